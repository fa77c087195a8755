/* Works out what a burst is: tries demodulators and filter lengths, and keeps the reading whose
 * line code explains the most. */
#ifndef FOBRX_RECEIVER_INTERPRET_H
#define FOBRX_RECEIVER_INTERPRET_H

#include <fobrx/receiver.h>

#include "dsp/demod.h"
#include "dsp/flatten.h"
#include "framing/choose.h"
#include "framing/frame.h"

enum {
    MOST_CODES_PER_BURST = 3
};

typedef struct {
    const fobrx_config *config;
    fft_plans *plans;
    scratch *pool;
} interpreter;

/* All that it points to stays taken from the pool. */
typedef struct interpretation {
    baseband band;
    flattening agc; /* null arrays for pulse input */
    bool flattened; /* either stage of the AGC has had a part in the reading */
    fobrx_modulation modulation;
    demodulation demod;
    float settled_power; /* of the carrier, on the scale of the input */
    code_choice choice;
    trellis decoded;
    frame_list frames[MOST_CODES_PER_BURST]; /* of the chosen code, then of what it left over */
} interpretation;

/* The carrier lies between `low_hz` and `high_hz`, which count from the input's centre. */
void interpret_band(const interpreter *tools, const baseband *band, double low_hz, double high_hz,
                    interpretation *result);

/* For levels that need no demodulator. `proposing` are the pulses to take the timings from. */
void interpret_levels(const interpreter *tools, const soft_levels *levels,
                      const span_list *proposing, interpretation *result);

#endif
