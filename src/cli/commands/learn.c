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
#include "learn/draft.h"
#include "station/pipeline.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    const char *name;
    const char *make_path;
    char **paths;
    int path_count;

    fobrx_makes *makes;
    sample_list heard;
    layout found;
    char *text;
    size_t text_size;

    /* The recording at hand. */
    size_t button;
    size_t named_records;
} learner;

static const option learn_options[] = {{'o', "make-file", "FILE.yaml", set_text,
                                        offsetof(learner, make_path),
                                        "where to write the make; it must not exist yet"},
                                       {0}};

static void on_sighting(const sighting *seen, const fobrx_record *record, void *user)
{
    learner *self = user;
    samples_add(&self->heard, self->button, seen, record);
}

static void on_record(const fobrx_record *record, void *user)
{
    learner *self = user;
    if (record->reading_count == 0 || strcmp(record->readings[0]->protocol, self->name) != 0) {
        return;
    }
    bool right = self->heard.button_count == 1;
    for (size_t i = 0; i < record->readings[0]->field_count; i++) {
        const fobrx_field *field = record->readings[0]->fields[i];
        right = right || (strcmp(field->name, "action") == 0 && field->text &&
                          strcmp(field->text, self->heard.labels[self->button]) == 0);
    }
    self->named_records += right;
}

static bool is_sidecar(const learner *self, int index)
{
    char *const *path = self->paths + index;
    return (index > 0 && file_is_sidecar_of(path[0], path[-1])) ||
           (index + 1 < self->path_count && file_is_sidecar_of(path[0], path[1]));
}

static bool decode_recording(learner *self, const char *path)
{
    struct stat facts;
    if (stat(file_path_without_format(path), &facts) == 0 ? S_ISFIFO(facts.st_mode)
                                                          : strcmp(path, "-") == 0) {
        say_error("%s: each recording is read twice, so it must be a file", recording_name(path));
        return false;
    }
    self->button = samples_button_of(&self->heard, file_path_without_format(path));
    self->named_records = 0;
    if (self->button == MOST_BUTTONS) {
        say_error("%s: more than %d buttons", path, MOST_BUTTONS);
        return false;
    }
    source *file = open_recording(path, &self->input);
    if (!file) {
        return false;
    }
    pipeline run = {
        .source = file, .config = FOBRX_CONFIG_INIT, .on_record = on_record, .user = self};
    run.config.makes = self->makes;
    while (pipeline_step(&run)) {
    }
    const bool read = pipeline_finish(&run);
    if (!read) {
        say_error("%s: %s", path, run.error);
    }
    file->close(file);
    return read;
}

static bool hear_every_button(learner *self)
{
    self->makes->on_sighting = on_sighting;
    self->makes->user = self;
    for (int i = 0; i < self->path_count; i++) {
        if (!is_sidecar(self, i) && !decode_recording(self, self->paths[i])) {
            return false;
        }
    }
    self->makes->on_sighting = NULL;
    samples_keep_common_frame(&self->heard);
    for (size_t button = 0; button < self->heard.button_count; button++) {
        if (samples_of_button(&self->heard, button) == 0) {
            say_error("'%s' has no clear frame%s; look at it with fobrx decode, and record it "
                      "again or leave it out",
                      self->heard.labels[button],
                      self->heard.count ? " of the others' code and length" : "");
            return false;
        }
    }
    return self->heard.count > 0;
}

static bool buttons_differ(const learner *self)
{
    const sample_list *heard = &self->heard;
    if (layout_count(&self->found, ROLE_BUTTON) > MOST_NUMBER_BITS) {
        say_error("too many bits differ between the recordings: for a rolling code, record four "
                  "presses or more of each button, and use one remote only");
        return false;
    }
    size_t buttons[2];
    if (layout_confuses(heard, &self->found, buttons)) {
        say_error("no bits tell '%s' from '%s': they are one button, or the button is encrypted",
                  heard->labels[buttons[0]], heard->labels[buttons[1]]);
        return false;
    }
    return true;
}

static bool draft_and_try(learner *self)
{
    FILE *memory = open_memstream(&self->text, &self->text_size);
    if (memory) {
        draft_write_make(memory, self->name, &self->heard, &self->found);
    }
    if (!memory || fclose(memory) != 0) {
        say_error("out of memory");
        return false;
    }
    if (fobrx_makes_add(self->makes, "the draft", self->text, self->text_size) != FOBRX_OK) {
        say_error("no make can describe these recordings: %s", fobrx_makes_error(self->makes));
        return false;
    }
    const verbosity chosen = current_verbosity();
    set_verbosity(VERBOSITY_QUIET); /* it has said once how each file is read */
    bool named = true;
    for (int i = 0; named && i < self->path_count; i++) {
        if (!is_sidecar(self, i)) {
            named = decode_recording(self, self->paths[i]) && self->named_records > 0;
        }
        if (!named) {
            say_error("%s: the draft does not name this recording, so it was not written",
                      self->paths[i]);
        }
    }
    set_verbosity(chosen);
    return named;
}

static bool save_make(const learner *self)
{
    FILE *file = fopen(self->make_path, "wx");
    const bool written = file && fwrite(self->text, 1, self->text_size, file) == self->text_size;
    if (file && fclose(file) == 0 && written) {
        return true;
    }
    say_error("cannot write %s: %s", self->make_path, strerror(errno));
    if (file) {
        unlink(self->make_path);
    }
    return false;
}

static int learn(learner *self)
{
    if (access(self->make_path, F_OK) == 0) {
        say_error("%s exists already; choose another name, or remove it", self->make_path);
        return EXIT_FAILURE;
    }
    const make *namesake = makes_find(self->makes, self->name, strlen(self->name));
    if (namesake && strcmp(namesake->name, self->name) == 0) {
        say_warning("this make will replace the built-in %s", self->name);
    }
    if (!hear_every_button(self)) {
        return EXIT_FAILURE;
    }
    layout_find(&self->heard, &self->found);
    if (!buttons_differ(self) || !draft_and_try(self) || !save_make(self)) {
        return EXIT_FAILURE;
    }
    draft_write_findings(stdout, "", &self->heard, &self->found);
    puts("The make names the button in every recording.");
    const int status = finish_output();
    char folder[PATH_MAX];
    say_note("wrote %s; load it with --makes, or put it in %s", self->make_path,
             users_make_folder(folder, sizeof folder) ? folder : "/etc/fobrx/makes");
    return status;
}

static int parse_and_learn(learner *self, int argc, char **argv)
{
    const option_group groups[] = {{"Output", learn_options, self},
                                   {"Input (a flag beats metadata, which beats the file's name)",
                                    input_options, &self->input}};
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
    if (count < 2 || !self->make_path) {
        return usage_error("learn", "give a name, -o FILE.yaml and a recording of each button");
    }
    if (!is_make_name(argv[1])) {
        return usage_error("learn",
                           "the name comes first, and takes up to 40 of a-z, 0-9, - and _, "
                           "not '%.200s'",
                           argv[1]);
    }
    self->name = argv[1];
    self->paths = argv + 2;
    self->path_count = count - 1;
    return learn(self);
}

int learn_command(int argc, char **argv)
{
    learner *self = calloc(1, sizeof *self);
    if (!self || fobrx_makes_create(&self->makes) != FOBRX_OK) {
        free(self);
        say_error("out of memory");
        return EXIT_FAILURE;
    }
    const int status = parse_and_learn(self, argc, argv);
    fobrx_makes_destroy(self->makes);
    free(self->text);
    free(self);
    return status;
}
