/* Finds square waves among pulses. They are preambles, which a code need not explain. */
#ifndef FOBRX_LINECODE_SQUARE_H
#define FOBRX_LINECODE_SQUARE_H

#include <stdbool.h>

#include "support/levels.h"

enum {
    PREAMBLE_PULSES = 6 /* fewer equal pulses in a row are just data */
};

bool in_square_wave(const span_list *pulses, size_t at);

/* The share of these pulses that lie in long square waves, however much their edges jitter. */
float square_wave_share(const span *pulses, size_t count);

#endif
