#include "cli/press_watch.h"

#include <math.h>

/* Its windows are then 0.24 s, which leaves 0.11 s of the promised 0.35 s to the radio. */
#define PROMPT_INTERVAL_S 0.3

static void take_record(press_watch *self, const fobrx_record *record, bool hasty)
{
    if (!self->tracker || !filter_keeps(self->filter, record)) {
        return;
    }
    json_t *json = record_to_json(record, NULL);
    if (!json || !presses_take_record(self->tracker, json, hasty)) {
        self->run->error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
    json_decref(json);
}

static void take_burst(press_watch *self, const pipeline *run, const tap_burst *burst)
{
    if (self->tracker && burst->verdict != VERDICT_TOO_WEAK) {
        presses_take_carrier(self->tracker, pipeline_time_s(run, (double)burst->start_sample),
                             pipeline_time_s(run, (double)burst->end_sample), burst->offset_hz);
    }
}

static void on_prompt_record(const fobrx_record *record, void *user)
{
    take_record(user, record, true);
}

static void on_prompt_burst(const tap_burst *burst, void *user)
{
    press_watch *self = user;
    take_burst(self, &self->prompt, burst);
}

void watch_attach(press_watch *self, press_tracker *tracker, pipeline *run,
                  const make_filter *filter)
{
    *self = (press_watch){.tracker = tracker, .filter = filter, .run = run};
    if (!tracker) {
        run->error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
}

void watch_promptly(press_watch *self)
{
    self->prompt = (pipeline){.source = self->run->source,
                              .config = self->run->config,
                              .on_record = on_prompt_record,
                              .on_burst = on_prompt_burst,
                              .user = self};
    self->prompt.config.report_interval_s = PROMPT_INTERVAL_S;
    self->prompt.config.each_frame = false;
    self->run->follower = &self->prompt;
}

void watch_take_record(press_watch *self, const fobrx_record *record)
{
    take_record(self, record, false);
}

void watch_take_burst(press_watch *self, const tap_burst *burst)
{
    take_burst(self, self->run, burst);
}

void watch_take_gap(press_watch *self, uint64_t lost_samples)
{
    if (self->tracker && lost_samples == 0) {
        presses_take_break(self->tracker);
    }
}

void watch_settle(press_watch *self, double settled_s)
{
    if (self->tracker) {
        presses_settle(self->tracker, settled_s);
    }
}

void watch_finish(press_watch *self)
{
    watch_settle(self, INFINITY);
    presses_destroy(self->tracker);
    self->tracker = NULL;
}
