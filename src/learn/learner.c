/* Hears the recordings, lines the messages up, finds their layout, and judges the draft twice: on
 * presses that were held out, and by decoding the recordings with it. */
#include "learn/learner.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "learn/common_frame.h"
#include "learn/draft.h"
#include "learn/findings.h"
#include "makes/registry.h"
#include "station/pipeline.h"
#include "support/numeric.h"

/* Reading goes on this long past a range, so that a press on its edge is heard whole. */
static const double OVERRUN_S = 5;
/* With more messages than this out of line, the make would miss too many presses. */
static const double MOST_UNREAD_SHARE = 0.25;

enum {
    CIPHER_BITS = 28 /* so many that were found to roll are the whole of a cipher, near enough */
};

typedef struct {
    const char *name;
    const labelled_recording *recordings; /* the parts of one file in their order in time */
    size_t count;
    fobrx_config config;
    FILE *cause; /* of a refusal */

    sample_list heard;
    frame_table table;
    layout found;
    trial judged;
    bool named[MOST_SAMPLES]; /* by row: the draft names its press when decoding */
    bool needs_options;       /* but only with the user's decoding options */

    /* The recording at hand. */
    size_t index;
    size_t button;
    fobrx_makes makes; /* borrowed from the caller's */
    pipeline run;
} learner;

__attribute__((format(printf, 2, 3))) static bool refuse(const learner *self, const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(self->cause, format, arguments);
    va_end(arguments);
    return false;
}

static time_range time_of(const fobrx_record *record, double start_s)
{
    return (time_range){start_s + record->time_s, start_s + record->time_s + record->duration_s};
}

/* A range that was typed by eye may graze the next button's press. */
static bool lies_mostly_in(time_range message, time_range wanted)
{
    const time_range shared = {fmax(message.from_s, wanted.from_s),
                               fmin(message.to_s, wanted.to_s)};
    return 2 * range_length_s(shared) >= fmin(range_length_s(message), range_length_s(wanted));
}

/* A press that was given twice would pass for a code that came again. */
static bool is_heard_already(const learner *self, const sighting *seen, time_range time)
{
    const char *title = self->recordings[self->index].title;
    for (size_t at = 0; at < self->heard.settled_count; at++) {
        const sample *earlier = &self->heard.samples[at];
        if (earlier->button == self->button && earlier->time.from_s == time.from_s &&
            earlier->symbol_count == seen->count &&
            memcmp(earlier->symbols, seen->symbols, seen->count) == 0 &&
            strcmp(self->recordings[earlier->recording].title, title) == 0) {
            return true;
        }
    }
    return false;
}

static void take_sample(const sighting *seen, const fobrx_record *record, void *user)
{
    learner *self = user;
    const sample origin = {.button = self->button,
                           .recording = self->index,
                           .time = time_of(record, self->run.start_s)};
    if (lies_mostly_in(origin.time, self->recordings[self->index].range) &&
        !is_heard_already(self, seen, origin.time)) {
        samples_add(&self->heard, &origin, seen, record);
    }
}

static void mark_named_rows(const fobrx_record *record, void *user)
{
    learner *self = user;
    bool is_named = false;
    for (size_t i = 0; i < record->reading_count; i++) {
        const fobrx_reading *reading = record->readings[i];
        is_named = is_named || (strcmp(reading->protocol, self->name) == 0 &&
                                fields_name_action(reading->fields, reading->field_count,
                                                   self->heard.labels[self->button]));
    }
    for (size_t row = 0; is_named && row < self->table.count; row++) {
        const sample *sent = self->table.samples[row];
        self->named[row] |=
            sent->recording == self->index && ranges_overlap(sent->time, time_of(record, 0));
    }
}

static bool decode_recording(learner *self, size_t index, const fobrx_config *config)
{
    const labelled_recording *recording = &self->recordings[index];
    self->index = index;
    self->button = samples_button_of(&self->heard, recording->label);
    char error[SOURCE_ERROR_SIZE] = "";
    source *file = recording->open(recording->user, error, sizeof error);
    if (!file) {
        return refuse(self, "%s: %s", recording->title, error);
    }
    pipeline *run = &self->run;
    *run =
        (pipeline){.source = file, .config = *config, .on_record = mark_named_rows, .user = self};
    run->config.makes = &self->makes;
    while (pipeline_step(run) && pipeline_elapsed_s(run) < recording->range.to_s + OVERRUN_S) {
    }
    bool read = pipeline_finish(run) || refuse(self, "%s: %s", recording->title, run->error);
    if (read && recording->range.from_s > pipeline_elapsed_s(run)) {
        read = refuse(self, "%s: the time of '%s' lies past its end, at %.3f s", recording->title,
                      self->heard.labels[self->button], pipeline_elapsed_s(run));
    }
    file->close(file);
    return read;
}

/* A counter shows only if the presses come in the order in which they were sent. */
static void copy_in_order(labelled_recording *sorted, const labelled_recording *given, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        size_t place = 0;
        while (place < index && !(sorted[place].range.from_s > given[index].range.from_s &&
                                  strcmp(sorted[place].title, given[index].title) == 0)) {
            place++;
        }
        memmove(sorted + place + 1, sorted + place, (index - place) * sizeof *sorted);
        sorted[place] = given[index];
    }
}

static bool take_labels(learner *self)
{
    if (!is_make_name(self->name)) {
        return refuse(self, "a make's name takes up to 40 of a-z, 0-9, - and _");
    }
    for (size_t index = 0; index < self->count; index++) {
        const labelled_recording *recording = &self->recordings[index];
        if (strlen(recording->label) > MOST_LABEL_BYTES) {
            return refuse(self, "%s: a label takes up to %d bytes", recording->title,
                          MOST_LABEL_BYTES);
        }
        if (samples_button_of(&self->heard, recording->label) == MOST_BUTTONS) {
            return refuse(self, "%s: more than %d buttons", recording->title, MOST_BUTTONS);
        }
    }
    return self->count > 0 || refuse(self, "there is no recording to learn from");
}

/* The first button that no sample has; past the last if all have one. */
static size_t unheard_button(const learner *self, const sample *const *samples, size_t count)
{
    bool heard[MOST_BUTTONS + 1] = {false};
    for (size_t at = 0; at < count; at++) {
        heard[samples[at]->button] = true;
    }
    size_t button = 0;
    while (button < self->heard.button_count && heard[button]) {
        button++;
    }
    return button;
}

static bool hear_recordings(learner *self, fobrx_coding coding)
{
    sample_list *heard = &self->heard;
    heard->count = heard->settled_count = heard->press_count = 0;
    fobrx_config config = self->config;
    config.coding = coding;
    /* An earlier make of this name is about to be replaced, so it has no say. */
    makes_borrow(&self->makes, self->config.makes, self->name, NULL);
    self->makes.on_sighting = take_sample;
    self->makes.user = self;
    for (size_t index = 0; index < self->count; index++) {
        if (!decode_recording(self, index, &config)) {
            return false;
        }
        samples_end_recording(heard);
    }
    return true;
}

/* Periods of a square wave are PWM and Manchester at once, and the decoder may choose either for a
 * press. As Manchester their length depends on the data, so PWM is taken if it gives more presses
 * one length. */
static bool hear_in_one_coding(learner *self)
{
    const sample_list *heard = &self->heard;
    if (!hear_recordings(self, self->config.coding)) {
        return false;
    }
    bool has_manchester = false;
    for (const sample *sent = heard->samples; sent < heard->samples + heard->count; sent++) {
        has_manchester = has_manchester || sent->code.coding == FOBRX_CODING_MANCHESTER;
    }
    if (self->config.coding != FOBRX_CODING_AUTO || !has_manchester) {
        return true;
    }
    const frame_support blind = common_frame_support(heard);
    if (blind.presses == heard->press_count) {
        return true;
    }
    if (!hear_recordings(self, FOBRX_CODING_PWM)) {
        return false;
    }
    const frame_support as_pwm = heard->count ? common_frame_support(heard) : (frame_support){0};
    return (as_pwm.presses > blind.presses && 2 * as_pwm.symbol_count >= blind.symbol_count) ||
           hear_recordings(self, FOBRX_CODING_AUTO);
}

static bool hear_every_button(learner *self)
{
    const sample_list *heard = &self->heard;
    if (!hear_in_one_coding(self)) {
        return false;
    }
    const sample *samples[MOST_SAMPLES];
    for (size_t at = 0; at < heard->count; at++) {
        samples[at] = &heard->samples[at];
    }
    const size_t unheard = unheard_button(self, samples, heard->count);
    return unheard == heard->button_count ||
           refuse(self,
                  "'%s' has no clear frame; see what fobrx inspect says of it, and record it "
                  "again or leave it out",
                  heard->labels[unheard]);
}

static bool line_up_messages(learner *self)
{
    frame_table *table = &self->table;
    document_error error = {.name = "the draft"};
    if (!frame_table_fill(table, &self->heard, &self->config, &error)) {
        return refuse(self, "no make can describe these recordings: %s", error.text);
    }
    const size_t unheard = unheard_button(self, table->samples, table->count);
    if (unheard < self->heard.button_count) {
        return refuse(self,
                      "'%s' has no clear frame like the others', which are %zu symbols of %s at "
                      "%.0f us; record it again or leave it out",
                      self->heard.labels[unheard], table->format.model->symbol_count,
                      fobrx_coding_name(table->format.model->code.coding),
                      code_unit(&table->format.model->code));
    }
    return (double)table->unread_count <= MOST_UNREAD_SHARE * (double)self->heard.count ||
           refuse(self,
                  "%zu of %zu messages start or end at other bits than the rest, and no fixed word "
                  "shows where their data lie; record them again, closer by",
                  table->unread_count, self->heard.count);
}

static bool find_layout(learner *self)
{
    const layout_outcome outcome = layout_find(&self->table, &self->found);
    if (outcome == LAYOUT_OUT_OF_MEMORY) {
        return refuse(self, "out of memory");
    }
    if (outcome != LAYOUT_FOUND) {
        findings_write_no_layout(self->cause, &self->table, &self->found, outcome);
    }
    return outcome == LAYOUT_FOUND;
}

static bool names_held_out_presses(learner *self)
{
    if (!trial_run(&self->table, &self->found, &self->judged)) {
        return refuse(self, "out of memory");
    }
    for (size_t button = 0; button < self->heard.button_count; button++) {
        if (!trial_is_passed(&self->found, &self->judged.buttons[button])) {
            findings_write_failed_trial(self->cause, &self->table, &self->found, &self->judged,
                                        button);
            return false;
        }
    }
    /* With one press of each button, a make that names the remote knows better than the bits. */
    const bool is_misread = self->table.format.model->is_known_to_roll &&
                            self->judged.presses == self->heard.button_count &&
                            layout_count(&self->found, ROLE_ROLLING) < CIPHER_BITS;
    return !is_misread ||
           refuse(self, "this is a rolling code, and one press of each button does not show which "
                        "bits roll; record each three times");
}

/* The first row of a button whose presses the decoder named less than half of; else the count. */
static size_t first_unnamed_row(const learner *self)
{
    const frame_table *table = &self->table;
    size_t named_presses[MOST_BUTTONS] = {0};
    for (size_t row = 0, latest = SIZE_MAX; row < table->count; row++) {
        if (self->named[row] && table->samples[row]->press != latest) {
            latest = table->samples[row]->press;
            named_presses[table->samples[row]->button]++;
        }
    }
    size_t row = 0;
    for (; row < table->count; row++) {
        const size_t button = self->found.sorted.groups[row];
        if (group_is_button(button) && !self->named[row] &&
            2 * named_presses[button] <= self->judged.buttons[button].presses) {
            break;
        }
    }
    return row;
}

static bool decode_all(learner *self, const fobrx_config *config)
{
    memset(self->named, 0, sizeof self->named);
    bool read = true;
    for (size_t index = 0; read && index < self->count; index++) {
        read = decode_recording(self, index, config);
    }
    return read;
}

/* The held-out presses tried its bits. This tries its timing and framing, and without the options
 * that the user may have needed, since a make should stand in for them. */
static bool names_recordings(learner *self)
{
    document_error error = {.name = "the draft"};
    make *draft = draft_compile(self->name, &self->table, &self->found, &error);
    if (!draft) {
        return refuse(self, "no make can describe these recordings: %s", error.text);
    }
    makes_borrow(&self->makes, self->config.makes, self->name, draft);
    bool read = decode_all(self, &(fobrx_config)FOBRX_CONFIG_INIT);
    self->needs_options = read && first_unnamed_row(self) < self->table.count;
    read = read && (!self->needs_options || decode_all(self, &self->config));
    make_free(draft);
    const size_t row = first_unnamed_row(self);
    if (!read || row == self->table.count) {
        return read;
    }
    const sample *sent = self->table.samples[row];
    return refuse(self,
                  "%s: the draft fits the bits of '%s', but the decoder does not name its press at "
                  "%.3f s; the pulse widths differ from the others', or another make takes it",
                  self->recordings[sent->recording].title, self->heard.labels[sent->button],
                  sent->time.from_s);
}

static void write_unused_recordings(FILE *stream, const learner *self)
{
    size_t unused = self->count;
    for (size_t row = 0; row < self->table.count; row++) {
        unused -= row == 0 ||
                  self->table.samples[row]->recording != self->table.samples[row - 1]->recording;
    }
    if (unused > 0) {
        fprintf(stream, "%zu of the %zu recordings held no new, clear frame of the remote.\n",
                unused, self->count);
    }
}

static bool write_texts(const learner *self, learnt_make *learnt)
{
    size_t size;
    FILE *memory = open_memstream(&learnt->findings, &size);
    if (memory) {
        findings_write(memory, &self->table, &self->found, &self->judged);
        write_unused_recordings(memory, self);
        fputs(self->needs_options ? "It needs the decoding options that it was learnt with.\n" : "",
              memory);
    }
    if (memory && fclose(memory) == 0) {
        learnt->make_text = draft_text(self->name, learnt->findings, &self->table, &self->found);
    }
    return learnt->make_text || refuse(self, "out of memory");
}

static bool learn(learner *self, learnt_make *learnt)
{
    if (!take_labels(self) || !hear_every_button(self) || !line_up_messages(self)) {
        return false;
    }
    if (find_layout(self) && names_held_out_presses(self)) {
        return names_recordings(self) && write_texts(self, learnt);
    }
    const char *protocol = self->table.format.model->protocol;
    if (protocol) {
        fprintf(self->cause, ". fobrx decode already names it as %s", protocol);
    }
    return false;
}

bool learn_make(const char *name, const labelled_recording *recordings, size_t count,
                const fobrx_config *config, learnt_make *learnt)
{
    *learnt = (learnt_make){0};
    fobrx_makes *built_in = NULL;
    learner *self = calloc(1, sizeof *self);
    labelled_recording *sorted = calloc(count + 1, sizeof *sorted);
    FILE *cause = self && sorted ? fmemopen(learnt->error, sizeof learnt->error - 1, "w") : NULL;
    bool done = cause && (config->makes || fobrx_makes_create(&built_in) == FOBRX_OK);
    if (done) {
        self->name = name;
        copy_in_order(sorted, recordings, count);
        self->recordings = sorted;
        self->count = count;
        self->config = *config;
        self->config.makes = built_in ? built_in : config->makes;
        self->config.each_frame = false;
        self->cause = cause;
        done = learn(self, learnt);
    }
    if (cause) {
        fclose(cause);
    }
    if (!done) {
        learnt_make_clear(learnt);
    }
    if (!done && !learnt->error[0]) {
        snprintf(learnt->error, sizeof learnt->error, "out of memory");
    }
    fobrx_makes_destroy(built_in);
    free(sorted);
    free(self);
    return done;
}

void learnt_make_clear(learnt_make *learnt)
{
    free(learnt->make_text);
    free(learnt->findings);
    learnt->make_text = learnt->findings = NULL;
}
