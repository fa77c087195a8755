#include "learn/playback.h"

#include <string.h>

#include "learn/common_frame.h"
#include "learn/findings.h"
#include "makes/registry.h"
#include "station/pipeline.h"

/* Reading goes on this long past a range, so that a press on its edge is heard whole. */
static const double OVERRUN_S = 5;

typedef struct {
    playback *given;
    fobrx_makes makes;        /* borrowed */
    const frame_table *table; /* these two only while a draft is tried */
    bool *named;

    /* The recording at hand. */
    size_t index;
    size_t button;
    pipeline run;
} player;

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
static bool is_heard_already(const player *self, const sighting *seen, time_range time)
{
    const char *title = self->given->recordings[self->index].title;
    for (size_t at = 0; at < self->given->heard.settled_count; at++) {
        const sample *earlier = &self->given->heard.samples[at];
        if (earlier->button == self->button && earlier->time.from_s == time.from_s &&
            earlier->symbol_count == seen->count &&
            memcmp(earlier->symbols, seen->symbols, seen->count) == 0 &&
            strcmp(self->given->recordings[earlier->recording].title, title) == 0) {
            return true;
        }
    }
    return false;
}

static void take_sample(const sighting *seen, const fobrx_record *record, void *user)
{
    player *self = user;
    const sample origin = {.button = self->button,
                           .recording = self->index,
                           .time = time_of(record, self->run.start_s)};
    if (lies_mostly_in(origin.time, self->given->recordings[self->index].range) &&
        !is_heard_already(self, seen, origin.time)) {
        samples_add(&self->given->heard, &origin, seen, record);
    }
}

static void mark_named_rows(const fobrx_record *record, void *user)
{
    player *self = user;
    bool is_named = false;
    for (size_t i = 0; i < record->reading_count; i++) {
        const fobrx_reading *reading = record->readings[i];
        is_named = is_named || (strcmp(reading->protocol, self->given->name) == 0 &&
                                fields_name_action(reading->fields, reading->field_count,
                                                   self->given->heard.labels[self->button]));
    }
    for (size_t row = 0; is_named && self->table && row < self->table->count; row++) {
        const sample *sent = self->table->samples[row];
        self->named[row] |=
            sent->recording == self->index && ranges_overlap(sent->time, time_of(record, 0));
    }
}

static bool decode_recording(player *self, size_t index, const fobrx_config *config)
{
    const labelled_recording *recording = &self->given->recordings[index];
    self->index = index;
    self->button = samples_button_of(&self->given->heard, recording->label);
    char error[SOURCE_ERROR_SIZE] = "";
    source *file = recording->open(recording->user, error, sizeof error);
    if (!file) {
        return refuse(self->given->cause, "%s: %s", recording->title, error);
    }
    pipeline *run = &self->run;
    *run =
        (pipeline){.source = file, .config = *config, .on_record = mark_named_rows, .user = self};
    run->config.makes = &self->makes;
    while (pipeline_step(run) && pipeline_elapsed_s(run) < recording->range.to_s + OVERRUN_S) {
    }
    bool read =
        pipeline_finish(run) || refuse(self->given->cause, "%s: %s", recording->title, run->error);
    if (read && recording->range.from_s > pipeline_elapsed_s(run)) {
        read = refuse(self->given->cause, "%s: the time of '%s' lies past its end, at %.3f s",
                      recording->title, self->given->heard.labels[self->button],
                      pipeline_elapsed_s(run));
    }
    file->close(file);
    return read;
}

static bool hear_recordings(playback *given, fobrx_coding coding)
{
    sample_list *heard = &given->heard;
    heard->count = heard->settled_count = heard->press_count = 0;
    fobrx_config config = given->config;
    config.coding = coding;
    player self = {.given = given};
    makes_borrow(&self.makes, config.makes, given->name, NULL);
    self.makes.on_sighting = take_sample;
    self.makes.user = &self;
    for (size_t index = 0; index < given->count; index++) {
        if (!decode_recording(&self, index, &config)) {
            return false;
        }
        samples_end_recording(heard);
    }
    return true;
}

/* Periods of a square wave are PWM and Manchester at once, and the decoder may choose either for a
 * press, or doubt both. As Manchester their length depends on the data, so PWM is taken if it gives
 * more presses one length. */
bool playback_hear(playback *given)
{
    const sample_list *heard = &given->heard;
    if (!hear_recordings(given, given->config.coding)) {
        return false;
    }
    bool may_be_square = heard->count == 0;
    for (const sample *sent = heard->samples; sent < heard->samples + heard->count; sent++) {
        may_be_square = may_be_square || sent->code.coding == FOBRX_CODING_MANCHESTER;
    }
    if (given->config.coding != FOBRX_CODING_AUTO || !may_be_square) {
        return true;
    }
    const frame_support blind = common_frame_support(heard);
    if (blind.presses > 0 && blind.presses == heard->press_count) {
        return true;
    }
    if (!hear_recordings(given, FOBRX_CODING_PWM)) {
        return false;
    }
    const frame_support as_pwm = common_frame_support(heard);
    return (as_pwm.presses > blind.presses && 2 * as_pwm.symbol_count >= blind.symbol_count) ||
           hear_recordings(given, FOBRX_CODING_AUTO);
}

bool playback_try(playback *given, make *draft, const fobrx_config *config,
                  const frame_table *table, bool named[MOST_SAMPLES])
{
    memset(named, 0, table->count * sizeof *named);
    player self = {.given = given, .table = table, .named = named};
    makes_borrow(&self.makes, given->config.makes, given->name, draft);
    bool read = true;
    for (size_t index = 0; read && index < given->count; index++) {
        read = decode_recording(&self, index, config);
    }
    return read;
}
