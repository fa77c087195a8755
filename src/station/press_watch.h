/* Makes events of what a pipeline hears: of provisional records while a button is down, and of the
 * final ones. */
#ifndef FOBRX_STATION_PRESS_WATCH_H
#define FOBRX_STATION_PRESS_WATCH_H

#include "events/presses.h"
#include "events/states.h"
#include "station/pipeline.h"
#include "station/record_filter.h"

/* Start from {0}, which ignores every call. */
typedef struct {
    press_tracker *tracker;
    state_tracker *states; /* may be null */
    const record_filter *filter;
    pipeline *run;
} press_watch;

/* Before the pipeline's first step. Takes over `tracker`; if that is null, it fails the pipeline.
 */
void watch_attach(press_watch *self, press_tracker *tracker, pipeline *run,
                  const record_filter *filter);

/* After that, for the sensors. Takes over `states` in the same way. */
void watch_attach_states(press_watch *self, state_tracker *states);

/* From the pipeline's hooks. The first is false for a record that is left out or too doubtful. */
bool watch_take_record(press_watch *self, const fobrx_record *record);
void watch_take_burst(press_watch *self, const tap_burst *burst);
void watch_take_gap(press_watch *self, uint64_t lost_samples);
void watch_settle(press_watch *self, double settled_s);

/* After pipeline_finish: releases every button, and frees the trackers. */
void watch_finish(press_watch *self);

#endif
