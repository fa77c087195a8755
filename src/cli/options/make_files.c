#include "cli/options/make_files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/options/watched_files.h"
#include "cli/terminal/messages.h"

#define SYSTEM_FOLDER "/etc/fobrx/makes"

static fobrx_makes *makes;
static bool is_broken;

static bool load_file(const char *path)
{
    /* One byte past the limit, for the library to refuse. */
    char *text = malloc(FOBRX_MAX_MAKE_BYTES + 1);
    FILE *file = text ? fopen(path, "r") : NULL;
    const size_t size = file ? fread(text, 1, FOBRX_MAX_MAKE_BYTES + 1, file) : 0;
    bool loaded = file && !ferror(file);
    if (!loaded) {
        say_error("%s: cannot read the make: %s", path, strerror(errno));
    } else if (fobrx_makes_add(makes, path, text, size) != FOBRX_OK) {
        say_error("%s", fobrx_makes_error(makes));
        loaded = false;
    }
    if (file) {
        fclose(file);
    }
    free(text);
    return loaded;
}

static int is_make_file(const struct dirent *entry)
{
    return fobrx_is_make_file_name(entry->d_name);
}

static bool load_path(const char *path, bool asked_for)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_make_file, alphasort);
    if (count < 0) {
        return load_file(path);
    }
    if (count == 0 && asked_for) {
        say_warning("%s holds no .yaml file", path);
    }
    bool loaded = true;
    for (int i = 0; i < count; i++) {
        char inner[PATH_MAX + NAME_MAX + 1];
        snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        loaded = loaded && load_file(inner);
        free(entries[i]);
    }
    free(entries);
    return loaded;
}

static bool load_if_there(const char *folder)
{
    watch_path(folder);
    return access(folder, R_OK) != 0 || load_path(folder, false);
}

bool users_make_folder(char *path, size_t size)
{
    const char *folder = getenv("XDG_CONFIG_HOME");
    const bool has_folder = folder && folder[0] == '/';
    folder = has_folder ? folder : getenv("HOME");
    snprintf(path, size, "%s%s/fobrx/makes", folder ? folder : "", has_folder ? "" : "/.config");
    return folder != NULL;
}

const fobrx_makes *loaded_makes(void)
{
    if (!makes && !is_broken) {
        char folder[PATH_MAX];
        if (fobrx_makes_create(&makes) != FOBRX_OK) {
            say_error("out of memory");
        }
        is_broken = !makes || !load_if_there(SYSTEM_FOLDER) ||
                    (users_make_folder(folder, sizeof folder) && !load_if_there(folder));
    }
    return is_broken ? NULL : makes;
}

fobrx_makes *set_makes_aside(void)
{
    fobrx_makes *earlier = makes;
    makes = NULL;
    return earlier;
}

void put_makes_back(fobrx_makes *earlier)
{
    fobrx_makes_destroy(makes);
    makes = earlier;
    is_broken = false;
}

static const char *add_makes(const char *text, void *target)
{
    (void)target;
    watch_path(text);
    return !loaded_makes() || load_path(text, true) ? NULL
                                                    : "a valid make file, or a folder of them";
}

const option make_options[] = {{0, "makes", "PATH", add_makes, 0,
                                "a make file, or a folder of them; may be repeated\n"
                                "(~/.config/fobrx/makes and " SYSTEM_FOLDER " always load)"},
                               {0}};
