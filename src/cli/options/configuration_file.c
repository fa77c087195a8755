/* Finds the configuration and reads it. */
#include "cli/options/configuration.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options/make_filter.h"
#include "cli/options/watched_files.h"
#include "cli/terminal/messages.h"
#include "events/review.h"

#define SYSTEM_PATH "/etc/fobrx/config.yaml"

const option configuration_options[] = {{0, "config", "FILE", set_text,
                                         offsetof(configuration, named_path),
                                         "settings, remotes and sensors; flags beat it (default\n"
                                         "~/.config/fobrx/config.yaml, then " SYSTEM_PATH ")"},
                                        {0}};

/* systemd names the service's folder. Another service that runs fobrx hands down its own. */
static const char *service_folder(void)
{
    const char *folder = getenv("CONFIGURATION_DIRECTORY");
    const char *last_part = folder ? strrchr(folder, '/') : NULL;
    return last_part && strcmp(last_part, "/fobrx") == 0 ? folder : NULL;
}

static bool find_file(const configuration *self, char path[PATH_MAX])
{
    const char *named = self->named_path ? self->named_path : getenv("FOBRX_CONFIG");
    if (named && *named) {
        snprintf(path, PATH_MAX, "%s", named);
        watch_path(path);
        return true;
    }
    const char *folder = service_folder();
    if (folder) {
        /* It may be absent, but the service must not pass over one that it cannot read. */
        snprintf(path, PATH_MAX, "%s/config.yaml", folder);
        watch_path(path);
        struct stat facts;
        return lstat(path, &facts) == 0 || errno != ENOENT;
    }
    folder = getenv("XDG_CONFIG_HOME");
    const bool has_folder = folder && folder[0] == '/';
    folder = has_folder ? folder : getenv("HOME");
    snprintf(path, PATH_MAX, "%s%s/fobrx/config.yaml", folder ? folder : "",
             has_folder ? "" : "/.config");
    watch_path(path);
    if (folder && access(path, F_OK) == 0) {
        return true;
    }
    /* One that is kept from this user is the service's own. */
    snprintf(path, PATH_MAX, "%s", SYSTEM_PATH);
    watch_path(path);
    return access(path, R_OK) == 0;
}

/* Reads one byte past the limit, for the parser to refuse. Returns 0 or an errno value. */
static int read_file(const char *path, char *text, size_t *size)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        return errno;
    }
    *size = fread(text, 1, DOCUMENT_MAX_BYTES + 1, file);
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

bool configuration_load(configuration *self, const option_parser *parser,
                        bool (*is_for_another_command)(const char *name))
{
    if (!find_file(self, self->path)) {
        self->path[0] = '\0';
        return true;
    }
    const configuration_words words = {is_for_another_command, loaded_vocabulary};
    document_error error = {.name = self->path};
    char *text = malloc(DOCUMENT_MAX_BYTES + 1);
    size_t size = 0;
    const int failure = text ? read_file(self->path, text, &size) : ENOMEM;
    const bool loaded =
        failure ? document_fail(&error, 0, "cannot read the configuration: %s", strerror(failure))
                : configuration_apply(self, text, size, parser, &words, &error);
    free(text);
    if (loaded) {
        review_matches(&self->names, loaded_makes(), self->path, pass_on_warning);
    } else {
        say_error("%s", error.text);
    }
    return loaded;
}
