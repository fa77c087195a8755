/* Takes input that is already sliced into pulses, and hands it to the framing as soft levels. */
#ifndef FOBRX_RECEIVER_PULSE_INPUT_H
#define FOBRX_RECEIVER_PULSE_INPUT_H

#include "receiver/submit.h"

typedef struct {
    int64_t start, end;
} timed_pulse;

typedef struct {
    receiver_state *state;
    timed_pulse *pulses;
    size_t count;
    uint64_t burst_id;
    int64_t now;
    int64_t due_sample;
    int64_t reported_sample;
    bool continued;
} pulse_input;

bool pulse_input_init(pulse_input *input, receiver_state *state);
void pulse_input_push(pulse_input *input, const void *elements, size_t count);

/* Works on all that is pending; the next sample pushed is `next_sample`. */
void pulse_input_break(pulse_input *input, int64_t next_sample);

void pulse_input_free(pulse_input *input);

#endif
