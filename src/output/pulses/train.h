/* A list of pulses in order of time, which grows as needed. */
#ifndef FOBRX_OUTPUT_PULSES_TRAIN_H
#define FOBRX_OUTPUT_PULSES_TRAIN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double start_s, end_s;
} interval;

static inline double interval_s(interval of)
{
    return of.end_s - of.start_s;
}

/* Start from {0}. */
typedef struct {
    interval *at;
    size_t count, room;
    bool failed; /* memory ran out, and something is missing */
} pulse_train;

void train_add(pulse_train *train, interval pulse);

/* Sorts the pulses, and joins those that overlap or have a shorter gap than this between them. */
void train_join(pulse_train *train, double shortest_gap_s);

void train_drop_narrow(pulse_train *train, double shortest_pulse_s);

/* Drops the pulses that start before this. */
void train_drop_before(pulse_train *train, double time_s);

void train_free(pulse_train *train);

#endif
