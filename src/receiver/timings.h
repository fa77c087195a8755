/* Takes input that is already sliced into pulses, and hands it to the framing as soft levels. */
#ifndef FOBRX_RECEIVER_TIMINGS_H
#define FOBRX_RECEIVER_TIMINGS_H

#include "receiver/submit.h"

typedef struct {
    int64_t start, end;
} timed_pulse;

typedef struct {
    workshop *shop;
    timed_pulse *pulses;
    size_t count;
    int64_t now;
    int64_t due_sample;
    int64_t reported_sample;
    bool continued;
} timings;

bool timings_init(timings *input, workshop *shop);
void timings_push(timings *input, const void *elements, size_t count);

/* Works on all that is pending; the next sample pushed is `next_sample`. */
void timings_break(timings *input, int64_t next_sample);

void timings_free(timings *input);

#endif
