#include "cli/commands/recording.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/terminal/messages.h"
#include "sources/quantity.h"

enum {
    PHRASE_SIZE = 160
};

const char *recording_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static void pass_warning(const char *text, void *name)
{
    say_warning("%s: %s", (const char *)name, text);
}

static void describe(const char *name, const source *file)
{
    file_facts facts = file_source_facts(file);
    char rate[PHRASE_SIZE] = "";
    char centre[PHRASE_SIZE] = "";
    if (facts.rate_reason) {
        snprintf(rate, sizeof rate, ", %s (%s%s)",
                 format_quantity(file->sample_rate_hz, "S/s").text, facts.rate_reason,
                 facts.rate_assumed ? ": give the true rate with -s for true timings" : "");
    }
    if (facts.freq_reason) {
        snprintf(centre, sizeof centre, ", %s (%s)",
                 format_quantity(file->center_freq_hz, "Hz").text, facts.freq_reason);
    }
    say_note("%s: %s (%s)%s%s", name, facts.format, facts.format_reason, rate, centre);
}

source *open_recording(const char *path, const file_options *options)
{
    const char *name = recording_name(path);
    file_options reporting = *options;
    reporting.on_warning = pass_warning;
    reporting.user = (void *)name;
    char error[SOURCE_ERROR_SIZE];
    source *file = file_source_open(path, &reporting, error);
    if (file) {
        describe(name, file);
    } else {
        say_error("%s: %s", name, error);
    }
    return file;
}

int drop_sidecars(char **paths, int count)
{
    int kept = 0;
    const char *previous = NULL;
    for (int at = 0; at < count; at++) {
        char *path = paths[at];
        if (!(previous && file_is_sidecar_of(path, previous)) &&
            !(at + 1 < count && file_is_sidecar_of(path, paths[at + 1]))) {
            paths[at] = paths[kept];
            paths[kept++] = path;
        }
        previous = path;
    }
    return kept;
}

bool recording_can_be_reread(const char *path, const file_options *options)
{
    const char *plain = file_path_without_format(path);
    struct stat facts;
    if (stat(plain, &facts) == 0 ? S_ISFIFO(facts.st_mode) : strcmp(plain, "-") == 0) {
        say_error("%s: each recording is read twice or more, so it must be a file",
                  recording_name(path));
        return false;
    }
    source *file = open_recording(path, options);
    if (file) {
        file->close(file);
    }
    return file != NULL;
}
