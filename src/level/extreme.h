/* Sliding extremes: the dilation and erosion that closings and openings are made of. */
#ifndef FOBRX_LEVEL_EXTREME_H
#define FOBRX_LEVEL_EXTREME_H

#include <stddef.h>

/* Each replaces every value by the extreme within `reach` of it. `work` holds `count` values. */
void slide_most(float *values, size_t count, size_t reach, float *work);
void slide_least(float *values, size_t count, size_t reach, float *work);

#endif
