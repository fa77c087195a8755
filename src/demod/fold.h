/* Lays the repeats of a faint press over each other. Each pulse is integrated coherently, and the
 * repeats by their power, since a fob's phase starts anew with every pulse. */
#ifndef FOBRX_DEMOD_FOLD_H
#define FOBRX_DEMOD_FOLD_H

#include "channel/baseband.h"
#include "demod/rhythm.h"
#include "support/levels.h"

typedef struct {
    baseband tones[2]; /* at zero: the carrier, or the upper and the lower tone */
    size_t tone_count;
    rhythm beat; /* each repeat starts in the middle of the pause */
} fold;

typedef struct {
    soft_levels levels; /* of one repeat, at the time of the first */
    series excess[2];   /* each tone's filtered power over the noise, less 1, before folding */
    float snr;          /* of one repeat, after the filter */
} folded_levels;

/* `press` brings the carrier, and a second tone to consider. False if nothing repeats with a pause.
 */
bool fold_find(fold *press, fft_plans *plans, scratch *pool);

/* Through a filter of `length` cells. */
bool fold_levels(const fold *press, size_t length, folded_levels *folded, scratch *pool);

/* The chance that every repeat has these pulses, and not only most of them. */
float fold_sameness(const fold *press, const folded_levels *folded, const span_list *pulses,
                    float unit_cells, scratch *pool);

#endif
