#include "station/press_watch.h"

#include <math.h>

static record_fate take_record(press_watch *self, const fobrx_record *record, bool provisional)
{
    if (!self->tracker) {
        return RECORD_TAKEN;
    }
    if (!record_filter_keeps(self->filter, record)) {
        return RECORD_DOUBTED;
    }
    if (self->states) {
        states_take_record(self->states, record, provisional);
    }
    const record_fate fate = presses_take_record(self->tracker, record, provisional);
    if (fate == RECORD_NO_MEMORY) {
        self->run->error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
    return fate;
}

/* False where a provisional record must wait for more of its press. */
static bool on_provisional(const fobrx_record *record, void *user)
{
    const record_fate fate = take_record(user, record, true);
    return fate == RECORD_TAKEN || fate == RECORD_DOUBTED;
}

void watch_attach(press_watch *self, press_tracker *tracker, pipeline *run,
                  const record_filter *filter)
{
    *self = (press_watch){.tracker = tracker, .filter = filter, .run = run};
    run->on_provisional = on_provisional;
    run->provisional_user = self;
    if (!tracker) {
        run->error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
}

void watch_attach_states(press_watch *self, state_tracker *states)
{
    self->states = states;
    if (!states) {
        self->run->error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
}

bool watch_take_record(press_watch *self, const fobrx_record *record)
{
    return take_record(self, record, false) != RECORD_DOUBTED;
}

void watch_take_burst(press_watch *self, const tap_burst *burst)
{
    if (self->tracker && burst->verdict != VERDICT_TOO_WEAK) {
        presses_take_carrier(self->tracker, pipeline_time_s(self->run, (double)burst->start_sample),
                             pipeline_time_s(self->run, (double)burst->end_sample),
                             burst->offset_hz);
    }
}

void watch_take_gap(press_watch *self, uint64_t lost_samples)
{
    if (self->tracker && lost_samples == 0) {
        presses_take_break(self->tracker);
    }
    /* Timers that ran out during an outage, before the radio counts as online again. */
    if (self->states) {
        states_settle(self->states, pipeline_elapsed_s(self->run));
    }
}

void watch_settle(press_watch *self, double settled_s)
{
    if (self->tracker) {
        presses_settle(self->tracker, settled_s);
    }
    if (self->states) {
        states_settle(self->states, fmin(settled_s, pipeline_elapsed_s(self->run)));
    }
}

void watch_finish(press_watch *self)
{
    watch_settle(self, INFINITY);
    presses_destroy(self->tracker);
    states_destroy(self->states);
    self->tracker = NULL;
    self->states = NULL;
}
