#include "learn/learner.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "learn/draft.h"
#include "makes/registry.h"
#include "station/pipeline.h"

typedef struct {
    const char *name;
    const labelled_recording *recordings;
    size_t count;
    fobrx_config config;
    learnt_make *learnt;

    fobrx_makes makes; /* borrowed from the caller's */
    sample_list heard;
    layout found;

    /* The recording at hand. */
    const labelled_recording *recording;
    pipeline run;
    size_t button;
    size_t named_records;
} learner;

__attribute__((format(printf, 2, 3))) static bool refuse(learnt_make *learnt, const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(learnt->error, sizeof learnt->error, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_in_range(const learner *self, const fobrx_record *record, double start_s)
{
    const double from_s = start_s + record->time_s;
    return ranges_overlap((time_range){from_s, from_s + record->duration_s},
                          self->recording->range);
}

static void on_sighting(const sighting *seen, const fobrx_record *record, void *user)
{
    learner *self = user;
    if (is_in_range(self, record, self->run.start_s)) {
        samples_add(&self->heard, self->button, seen, record);
    }
}

static void on_record(const fobrx_record *record, void *user)
{
    learner *self = user;
    if (!is_in_range(self, record, 0) || record->reading_count == 0 ||
        strcmp(record->readings[0]->protocol, self->name) != 0) {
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

static bool decode_recording(learner *self, const labelled_recording *recording)
{
    self->recording = recording;
    self->button = samples_button_of(&self->heard, recording->label);
    self->named_records = 0;
    if (self->button == MOST_BUTTONS) {
        return refuse(self->learnt, "%s: more than %d buttons", recording->title, MOST_BUTTONS);
    }
    char error[SOURCE_ERROR_SIZE] = "";
    source *file = recording->open(recording->user, error, sizeof error);
    if (!file) {
        return refuse(self->learnt, "%s: %s", recording->title, error);
    }
    self->run =
        (pipeline){.source = file, .config = self->config, .on_record = on_record, .user = self};
    self->run.config.makes = &self->makes;
    while (pipeline_step(&self->run)) {
    }
    const bool read = pipeline_finish(&self->run) ||
                      refuse(self->learnt, "%s: %s", recording->title, self->run.error);
    file->close(file);
    return read;
}

static bool hear_every_button(learner *self)
{
    makes_borrow(&self->makes, self->config.makes, self->name, NULL);
    self->makes.on_sighting = on_sighting;
    self->makes.user = self;
    for (size_t i = 0; i < self->count; i++) {
        if (!decode_recording(self, self->recordings + i)) {
            return false;
        }
    }
    samples_keep_common_frame(&self->heard);
    for (size_t button = 0; button < self->heard.button_count; button++) {
        if (samples_of_button(&self->heard, button) == 0) {
            return refuse(self->learnt,
                          "'%s' has no clear frame%s; record it again or leave it out",
                          self->heard.labels[button],
                          self->heard.count ? " of the others' code and length" : "");
        }
    }
    return self->heard.count > 0 || refuse(self->learnt, "there is no recording to learn from");
}

static bool buttons_differ(const learner *self)
{
    const sample_list *heard = &self->heard;
    if (layout_count(&self->found, ROLE_BUTTON) > MOST_NUMBER_BITS) {
        return refuse(self->learnt,
                      "too many bits differ between the recordings: for a rolling code, record "
                      "four presses or more of each button, and use one remote only");
    }
    size_t buttons[2];
    if (layout_confuses(heard, &self->found, buttons)) {
        return refuse(
            self->learnt,
            "no bits tell '%s' from '%s': they are one button, or the button is encrypted",
            heard->labels[buttons[0]], heard->labels[buttons[1]]);
    }
    return true;
}

static bool write_texts(learner *self)
{
    size_t make_size;
    size_t findings_size;
    FILE *make_file = open_memstream(&self->learnt->make_text, &make_size);
    FILE *findings = open_memstream(&self->learnt->findings, &findings_size);
    if (make_file && findings) {
        draft_write_make(make_file, self->name, &self->heard, &self->found);
        draft_write_findings(findings, "", &self->heard, &self->found);
        fputs("The make names the button in every recording.\n", findings);
    }
    const bool make_written = make_file && fclose(make_file) == 0;
    const bool findings_written = findings && fclose(findings) == 0;
    return (make_written && findings_written) || refuse(self->learnt, "out of memory");
}

static bool try_draft(learner *self)
{
    document_error error = {.name = "the draft"};
    make *draft = make_compile(self->learnt->make_text, strlen(self->learnt->make_text), &error);
    if (!draft) {
        return refuse(self->learnt, "no make can describe these recordings: %s", error.text);
    }
    makes_borrow(&self->makes, self->config.makes, self->name, draft);
    bool named = true;
    for (size_t i = 0; named && i < self->count; i++) {
        named = decode_recording(self, self->recordings + i) &&
                (self->named_records > 0 ||
                 refuse(self->learnt, "%s: the draft does not name this recording",
                        self->recordings[i].title));
    }
    make_free(draft);
    return named;
}

static bool learn(learner *self)
{
    if (!hear_every_button(self)) {
        return false;
    }
    layout_find(&self->heard, &self->found);
    return buttons_differ(self) && write_texts(self) && try_draft(self);
}

bool learn_make(const char *name, const labelled_recording *recordings, size_t count,
                const fobrx_config *config, learnt_make *learnt)
{
    *learnt = (learnt_make){0};
    if (!is_make_name(name)) {
        return refuse(learnt, "a make's name takes up to 40 of a-z, 0-9, - and _");
    }
    fobrx_makes *built_in = NULL;
    learner *self = calloc(1, sizeof *self);
    if (!self || (!config->makes && fobrx_makes_create(&built_in) != FOBRX_OK)) {
        free(self);
        return refuse(learnt, "out of memory");
    }
    self->name = name;
    self->recordings = recordings;
    self->count = count;
    self->config = *config;
    self->config.makes = built_in ? built_in : config->makes;
    self->learnt = learnt;
    const bool done = learn(self);
    if (!done) {
        learnt_make_clear(learnt);
    }
    fobrx_makes_destroy(built_in);
    free(self);
    return done;
}

void learnt_make_clear(learnt_make *learnt)
{
    free(learnt->make_text);
    free(learnt->findings);
    learnt->make_text = learnt->findings = NULL;
}
