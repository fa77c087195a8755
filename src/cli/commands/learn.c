/* fobrx learn: drafts a make from one recording of each button, and tries it on them. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/make_files.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "learn/learner.h"
#include "makes/registry.h"
#include "sources/file/name.h"
#include "sources/quantity.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    fobrx_config config;
    const char *name;
    const char *make_path;
} learn_settings;

typedef struct {
    const char *path;
    const file_options *input;
    char label[NAME_MAX + 1];
} recording_file;

static const option learn_options[] = {{'o', "make-file", "FILE.yaml", set_text,
                                        offsetof(learn_settings, make_path),
                                        "where to write the make; it must not exist yet"},
                                       {0}};

/* Such as 433.92M or 250k; a bare number may be a button's. */
static bool is_rate_or_frequency(const char *word)
{
    double value;
    return parse_quantity(word, &value) && value >= FOBRX_MIN_RATE_HZ;
}

static void label_by_name(recording_file *file)
{
    const char *path = file_path_without_format(file->path);
    const char *name = base_name(path);
    char stem[sizeof file->label];
    snprintf(stem, sizeof stem, "%.*s", (int)(extension_of(path) - name), name);
    char *rest = stem;
    size_t used = 0;
    for (const char *word; (word = strsep(&rest, "_"));) {
        if (*word && !is_rate_or_frequency(word)) {
            used += (size_t)snprintf(file->label + used, sizeof file->label - used, "%s%s",
                                     used ? "_" : "", word);
        }
    }
}

static source *open_again(void *user, char *error, size_t error_size)
{
    (void)error_size;
    const recording_file *file = user;
    return file_source_open(file->path, file->input, error);
}

/* Opens it once, to say how it will be read. */
static bool can_read(const recording_file *file)
{
    struct stat facts;
    if (stat(file_path_without_format(file->path), &facts) == 0 ? S_ISFIFO(facts.st_mode)
                                                                : strcmp(file->path, "-") == 0) {
        say_error("%s: each recording is read twice, so it must be a file",
                  recording_name(file->path));
        return false;
    }
    source *opened = open_recording(file->path, file->input);
    if (opened) {
        opened->close(opened);
    }
    return opened != NULL;
}

static bool save_make(const char *path, const char *text)
{
    FILE *file = fopen(path, "wx");
    const bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written) {
        return true;
    }
    say_error("cannot write %s: %s", path, strerror(errno));
    if (file) {
        unlink(path);
    }
    return false;
}

static int learn_and_save(const learn_settings *settings, const labelled_recording *recordings,
                          size_t count)
{
    learnt_make learnt;
    if (!learn_make(settings->name, recordings, count, &settings->config, &learnt)) {
        say_error("%s", learnt.error);
        return EXIT_FAILURE;
    }
    int status = EXIT_FAILURE;
    if (save_make(settings->make_path, learnt.make_text)) {
        fputs(learnt.findings, stdout);
        status = finish_output();
        char folder[PATH_MAX];
        say_note("wrote %s; load it with --makes, or put it in %s", settings->make_path,
                 users_make_folder(folder, sizeof folder) ? folder : "/etc/fobrx/makes");
    }
    learnt_make_clear(&learnt);
    return status;
}

static int learn_from_files(const learn_settings *settings, char **paths, size_t count)
{
    recording_file *files = calloc(count, sizeof *files);
    labelled_recording *recordings = calloc(count, sizeof *recordings);
    bool readable = files && recordings;
    if (!readable) {
        say_error("out of memory");
    }
    for (size_t i = 0; readable && i < count; i++) {
        files[i] = (recording_file){.path = paths[i], .input = &settings->input};
        label_by_name(files + i);
        recordings[i] =
            (labelled_recording){files[i].label, paths[i], {0, INFINITY}, open_again, files + i};
        readable = can_read(files + i);
    }
    const int status = readable ? learn_and_save(settings, recordings, count) : EXIT_FAILURE;
    free(recordings);
    free(files);
    return status;
}

int learn_command(int argc, char **argv)
{
    learn_settings settings = {.config = FOBRX_CONFIG_INIT};
    const option_group groups[] = {{"Output", learn_options, &settings},
                                   {"Input (a flag beats metadata, which beats the file's name)",
                                    input_options, &settings.input}};
    const command_syntax syntax = {
        .name = "learn",
        .operands = "NAME -o FILE.yaml RECORDING...",
        .description = "Drafts a make from one recording of each button, which the file's name "
                       "labels.\nPress the button a few times in each.",
        .examples = "  fobrx learn fan -o fan.yaml light_433.92M_250k.cu8 off_433.92M_250k.cu8",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int count;
    int status;
    if (!parse_options(&syntax, argc, argv, &count, &status)) {
        return status;
    }
    if (count < 2 || !settings.make_path) {
        return usage_error("learn", "give a name, -o FILE.yaml and a recording of each button");
    }
    if (!is_make_name(argv[1])) {
        return usage_error("learn",
                           "the name comes first, and takes up to 40 of a-z, 0-9, - and _, "
                           "not '%.200s'",
                           argv[1]);
    }
    settings.name = argv[1];
    if (access(settings.make_path, F_OK) == 0) {
        say_error("%s exists already; choose another name, or remove it", settings.make_path);
        return EXIT_FAILURE;
    }
    settings.config.makes = loaded_makes();
    if (!settings.config.makes) {
        return EXIT_USAGE;
    }
    const make *namesake = makes_find(settings.config.makes, settings.name, strlen(settings.name));
    if (namesake && namesake->built_in && strcmp(namesake->name, settings.name) == 0) {
        say_warning("this make will replace the built-in %s", settings.name);
    }
    return learn_from_files(&settings, argv + 2, (size_t)drop_sidecars(argv + 2, count - 1));
}
