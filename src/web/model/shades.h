/* Powers as the page draws them: one byte each, in half decibels over a floor, in base64. */
#ifndef FOBRX_WEB_MODEL_SHADES_H
#define FOBRX_WEB_MODEL_SHADES_H

#include <jansson.h>

#include "inspect/spectrogram.h"

/* Both give a new reference, or null if memory ran out. A byte of 0 stands for no samples. */
json_t *shades_to_json(const float *powers, size_t count, double floor_db);

/* The columns that overlap `range`, each from its lowest frequency up. JSON null if there are none.
 */
json_t *spectrogram_to_json(const spectrogram *grid, time_range range);

#endif
