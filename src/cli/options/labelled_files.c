#include "cli/options/labelled_files.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/recording.h"
#include "cli/options/options.h"
#include "cli/terminal/messages.h"
#include "sources/file/name.h"
#include "sources/quantity.h"

/* Such as 433.92M or 250k; a bare number may be a button's. */
static bool is_rate_or_frequency(const char *word)
{
    double value;
    return parse_quantity(word, &value) && value >= FOBRX_MIN_RATE_HZ;
}

static void label_by_name(labelled_file *file)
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

/* An empty end keeps its value. */
static bool parse_seconds(const char *text, size_t length, double *seconds)
{
    char number[NAME_MAX];
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    return length == 0 || parse_number(number, 0, LATEST_TIME_S, seconds);
}

static bool parse_time_range(const char *text, time_range *range)
{
    const char *dash = strchr(text, '-');
    return dash && text[1] && parse_seconds(text, (size_t)(dash - text), &range->from_s) &&
           parse_seconds(dash + 1, strlen(dash + 1), &range->to_s);
}

/* Cuts at `equals` and at `at`, either of which may be null. False if no range follows `at`. */
static bool split(const char *operand, const char *equals, const char *at, labelled_file *file)
{
    const char *path = equals ? equals + 1 : operand;
    *file = (labelled_file){.range = {0, INFINITY}, .has_own_label = equals != NULL};
    if (at && (at < path || !parse_time_range(at + 1, &file->range))) {
        return false;
    }
    snprintf(file->label, sizeof file->label, "%.*s", equals ? (int)(equals - operand) : 0,
             operand);
    snprintf(file->path, sizeof file->path, "%.*s", (int)(at ? (size_t)(at - path) : strlen(path)),
             path);
    return true;
}

static bool exists(const labelled_file *file)
{
    return access(file_path_without_format(file->path), F_OK) == 0;
}

/* Paths may hold = and @ too, so the cut that leaves the longest path of an existing file wins. */
static bool split_at_existing_file(const char *operand, labelled_file *file)
{
    const char *at = strrchr(operand, '@');
    const char *equals = NULL;
    do {
        if ((split(operand, equals, NULL, file) && exists(file)) ||
            (at && split(operand, equals, at, file) && exists(file))) {
            return true;
        }
        equals = strchr(equals ? equals + 1 : operand, '=');
    } while (equals);
    return false;
}

static bool append(labelled_files *list, const labelled_file *file, const char *path)
{
    labelled_file *files = reallocarray(list->files, list->count + 1, sizeof *files);
    if (!files) {
        say_error("out of memory");
        return false;
    }
    list->files = files;
    labelled_file *added = &files[list->count++];
    *added = *file;
    snprintf(added->path, sizeof added->path, "%s", path);
    if (!added->has_own_label) {
        label_by_name(added);
    }
    return true;
}

/* A shell expands no wildcard behind a label. Where none matches, opening the file will say so. */
static bool append_matches(labelled_files *list, const labelled_file *file)
{
    glob_t matches;
    if (glob(file->path, GLOB_TILDE, NULL, &matches) != 0) {
        return append(list, file, file->path);
    }
    bool added = true;
    const int count = drop_sidecars(matches.gl_pathv, (int)matches.gl_pathc);
    for (int i = 0; added && i < count; i++) {
        added = append(list, file, matches.gl_pathv[i]);
    }
    globfree(&matches);
    return added;
}

bool labelled_files_add(labelled_files *list, const char *operand)
{
    labelled_file file;
    const bool found = split_at_existing_file(operand, &file);
    const char *equals = strchr(operand, '=');
    const char *at = strrchr(operand, '@');
    bool has_bad_range = false;
    if (!found && !split(operand, equals, at, &file)) {
        split(operand, equals, NULL, &file);
        labelled_file bare = file;
        char *cut = strrchr(bare.path, '@');
        has_bad_range = cut && (*cut = '\0', exists(&bare));
    }
    if (has_bad_range || file.range.from_s >= file.range.to_s) {
        usage_error("learn", "after @ come the seconds FROM-TO, such as @1.5-4, not '%.200s'", at);
        return false;
    }
    if (file.has_own_label && (!file.label[0] || !file.path[0])) {
        usage_error("learn", "LABEL=FILE needs both, not '%.200s'", operand);
        return false;
    }
    return found ? append(list, &file, file.path) : append_matches(list, &file);
}

/* The file's folder, or the one `levels` above that, in full. */
static void find_folder(const labelled_file *file, size_t levels, char folder[PATH_MAX])
{
    const char *path = file_path_without_format(file->path);
    char given[PATH_MAX];
    snprintf(given, sizeof given, "%.*s.", (int)(base_name(path) - path), path);
    if (!realpath(given, folder)) {
        folder[0] = '\0';
    }
    for (char *slash; levels > 0 && (slash = strrchr(folder, '/')); levels--) {
        *slash = '\0';
    }
}

label_source labelled_files_source(const labelled_files *list)
{
    bool name_recurs = false;
    bool folder_has_several = false;
    char folders[2][PATH_MAX];
    for (const labelled_file *file = list->files; file < list->files + list->count; file++) {
        find_folder(file, 0, folders[0]);
        for (const labelled_file *other = list->files; !file->has_own_label && other < file;
             other++) {
            find_folder(other, 0, folders[1]);
            const bool same_name = strcmp(file->label, other->label) == 0;
            const bool same_folder = strcmp(folders[0], folders[1]) == 0;
            name_recurs |= !other->has_own_label && same_name && !same_folder;
            folder_has_several |= !other->has_own_label && !same_name && same_folder;
        }
    }
    return !name_recurs ? LABELS_BY_NAME : folder_has_several ? LABELS_BY_EITHER : LABELS_BY_FOLDER;
}

/* Climbs until the folders' names differ, as on/raw and off/raw do one level up. */
void labelled_files_use_folders(labelled_files *list)
{
    bool differ = false;
    bool has_folder = true;
    for (size_t levels = 0; !differ && has_folder; levels++) {
        const char *first_label = NULL;
        has_folder = false;
        for (labelled_file *file = list->files; file < list->files + list->count; file++) {
            if (!file->has_own_label) {
                char folder[PATH_MAX];
                find_folder(file, levels, folder);
                snprintf(file->label, sizeof file->label, "%s", base_name(folder));
                first_label = first_label ? first_label : file->label;
                differ |= strcmp(first_label, file->label) != 0;
                has_folder |= folder[0] != '\0';
            }
        }
    }
}
