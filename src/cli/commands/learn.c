/* fobrx learn: drafts a make from recordings of each button. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/labelled_files.h"
#include "cli/options/make_files.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "learn/learner.h"
#include "makes/registry.h"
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
} recording_file;

static const option learn_options[] = {{'o', "make-file", "FILE.yaml", set_text,
                                        offsetof(learn_settings, make_path),
                                        "where to write the make; it must not exist yet"},
                                       {0}};

static source *open_again(void *user, char *error, size_t error_size)
{
    (void)error_size;
    const recording_file *file = user;
    return file_source_open(file->path, file->input, error);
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

static bool learn_from_files(const learn_settings *settings, const labelled_files *list,
                             learnt_make *learnt)
{
    recording_file *files = calloc(GREATER(list->count, 1), sizeof *files);
    labelled_recording *recordings = calloc(GREATER(list->count, 1), sizeof *recordings);
    *learnt = (learnt_make){.error = "out of memory"};
    for (size_t i = 0; files && recordings && i < list->count; i++) {
        const labelled_file *given = &list->files[i];
        files[i] = (recording_file){given->path, &settings->input};
        recordings[i] =
            (labelled_recording){given->label, given->path, given->range, open_again, files + i};
    }
    const bool done =
        files && recordings &&
        learn_make(settings->name, recordings, list->count, &settings->config, learnt);
    free(recordings);
    free(files);
    return done;
}

/* In a/x a/y b/x b/y, only the codes can show whether the names or the folders are the buttons. */
static bool learn_by_names_or_folders(const learn_settings *settings, labelled_files *list,
                                      learnt_make *learnt)
{
    const label_source labels = labelled_files_source(list);
    if (labels != LABELS_BY_FOLDER) {
        const bool done = learn_from_files(settings, list, learnt);
        if (done || labels == LABELS_BY_NAME) {
            return done;
        }
        say_note("labelled by the files' names, %s", learnt->error);
    }
    say_note("files of one name lie in different folders, so the folders label the buttons; "
             "LABEL=FILE chooses otherwise");
    labelled_files_use_folders(list);
    return learn_from_files(settings, list, learnt);
}

static int learn_and_save(const learn_settings *settings, labelled_files *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const char *path = list->files[i].path;
        const bool is_checked = i > 0 && strcmp(path, list->files[i - 1].path) == 0;
        if (!is_checked && !recording_can_be_reread(path, &settings->input)) {
            return EXIT_FAILURE;
        }
    }
    learnt_make learnt;
    if (!learn_by_names_or_folders(settings, list, &learnt)) {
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

static int learn_from_operands(const learn_settings *settings, char **operands, int count)
{
    labelled_files list = {0};
    bool parsed = true;
    for (int i = 0; parsed && i < count; i++) {
        parsed = labelled_files_add(&list, operands[i]);
    }
    const int status = parsed ? learn_and_save(settings, &list) : EXIT_USAGE;
    free(list.files);
    return status;
}

int learn_command(int argc, char **argv)
{
    learn_settings settings = {.config = FOBRX_CONFIG_INIT};
    const option_group groups[] = {
        {"Output", learn_options, &settings},
        {"Input (a flag beats metadata, which beats the file's name)", input_options,
         &settings.input},
        {"Decoding (inferred unless given)", decoding_options, &settings.config},
        {NULL, make_options, &settings}};
    const command_syntax syntax = {
        .name = "learn",
        .operands = "NAME -o FILE.yaml [LABEL=]FILE[@FROM-TO]...",
        .description = "Drafts a make from recordings of each button, and tries it on presses that "
                       "it held out.\nPress each button three times or more, with pauses. Without "
                       "LABEL, the file's name is the label.\nFROM and TO are seconds in the file.",
        .examples = "  fobrx learn fan -o fan.yaml light_433.92M_250k.cu8 off_433.92M_250k.cu8\n"
                    "  fobrx learn gate -o gate.yaml open=all.cu8@0-4.5 close=all.cu8@4.5-9",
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
    return learn_from_operands(&settings, argv + 2, drop_sidecars(argv + 2, count - 1));
}
