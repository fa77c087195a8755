/* Compares a make's symbol shapes with those of a message. */
#ifndef FOBRX_MAKES_TIMING_H
#define FOBRX_MAKES_TIMING_H

#include "makes/sighting.h"

/* The unit with which the make's shapes explain the message's, or 0 if there is none. */
float fitting_unit_us(const make *kind, const sighting *seen);

/* For clear pulses that were read in another line code: sets `code` to the make's, at their clock.
 * Returns its unit in cells, or 0 if they do not have its widths. */
float nominal_code(const make *kind, const span_list *pulses, const float median_cells[2],
                   float cell_us, line_code *code);

#endif
