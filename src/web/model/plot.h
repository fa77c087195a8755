/* What `inspect` draws of a burst, as numbers for the page to draw: one column for each pixel. */
#ifndef FOBRX_WEB_MODEL_PLOT_H
#define FOBRX_WEB_MODEL_PLOT_H

#include "inspect/close_up.h"
#include "inspect/trace.h"
#include "web/model/excerpt.h"

/* Each gives a new reference: JSON null where there is no such thing, and a null pointer if memory
 * ran out. */

/* A spectrogram from the samples themselves, if they are IQ and neither too few nor too many. */
json_t *close_up_to_json(const excerpt *samples, time_range range);

/* The values of I and Q, or of the level, if there are few enough to be told apart. */
json_t *samples_to_json(const excerpt *samples, time_range range);

/* Each stage's lowest and highest value in every column, the symbols, and the fields. `view` may be
 * null. */
json_t *stages_to_json(const trace *view, time_range range, size_t columns);

#endif
