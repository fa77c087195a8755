/* Works out what a burst is: tries demodulators, filter lengths and the AGC, and keeps the reading
 * with the highest score. */
#ifndef FOBRX_RECEIVER_SEARCH_H
#define FOBRX_RECEIVER_SEARCH_H

#include <fobrx/receiver.h>

#include "demod/demod.h"
#include "level/flatten.h"
#include "linecode/frames.h"

typedef struct {
    const fobrx_config *config;
    fft_plans *plans;
    scratch *pool;
    bool clear_only; /* faint levels, which are the costly ones, are left unread */
    bool is_folded;  /* the levels are one period of a press */
} search_context;

/* How the repeats of a press were read, so that its later windows need no search. */
typedef struct {
    bool known;
    demod_kind kind;
    double filter_samples; /* of the input, as are the code's widths */
    line_code code;
    double news_sample; /* for the owner to set: what lies before it has been read already */
} search_recipe;

/* All that it points to stays taken from the pool. */
typedef struct search_result {
    baseband band;
    flattening agc; /* null arrays for pulse input */
    bool flattened; /* either stage of the AGC has had a part in the reading */
    fobrx_modulation modulation;
    demodulation demod;
    float settled_power; /* of the carrier, on the scale of the input */
    double spike_db;
    code_choice choice;
    frame_list frames;
    bool conclusive; /* a longer look at the burst would read it no differently */
    search_recipe recipe;
    size_t steps; /* of work that it took; filtering one sample is one step */
} search_result;

/* The carrier lies between `low_hz` and `high_hz`, which count from the input's centre. The
 * recipe, if known, is tried first. */
void search_band(const search_context *context, const baseband *band, double low_hz, double high_hz,
                 const search_recipe *recipe, search_result *result);

/* For levels that need no demodulator. `pulses` are the ones to take the timings from. */
void search_levels(const search_context *context, const soft_levels *levels,
                   const span_list *pulses, search_result *result);

/* The main code's unit in cells, or the filter's length where there is no code. */
static inline float search_unit_cells(const search_result *result)
{
    return result->choice.code_count > 0 ? code_unit(&result->choice.codes[0].code)
                                         : result->demod.levels.blur_cells;
}

#endif
