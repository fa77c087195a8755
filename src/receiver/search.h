/* Works out what a burst is: tries demodulators and filter lengths, and keeps the reading whose
 * line code explains the most. */
#ifndef FOBRX_RECEIVER_SEARCH_H
#define FOBRX_RECEIVER_SEARCH_H

#include <fobrx/receiver.h>

#include "demod/demod.h"
#include "level/flatten.h"
#include "linecode/choose.h"
#include "linecode/frame.h"

enum {
    MOST_CODES_PER_BURST = 3
};

typedef struct {
    const fobrx_config *config;
    fft_plans *plans;
    scratch *pool;
} search_context;

/* All that it points to stays taken from the pool. */
typedef struct search_result {
    baseband band;
    flattening agc; /* null arrays for pulse input */
    bool flattened; /* either stage of the AGC has had a part in the reading */
    fobrx_modulation modulation;
    demodulation demod;
    float settled_power; /* of the carrier, on the scale of the input */
    code_choice choice;
    trellis decoded;
    frame_list frames[MOST_CODES_PER_BURST]; /* of the chosen code, then of what it left over */
} search_result;

/* The carrier lies between `low_hz` and `high_hz`, which count from the input's centre. */
void search_band(const search_context *context, const baseband *band, double low_hz, double high_hz,
                 search_result *result);

/* For levels that need no demodulator. `proposing` are the pulses to take the timings from. */
void search_levels(const search_context *context, const soft_levels *levels,
                   const span_list *proposing, search_result *result);

#endif
