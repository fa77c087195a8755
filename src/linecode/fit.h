/* Fits a code to the runs that it has decoded. */
#ifndef FOBRX_LINECODE_FIT_H
#define FOBRX_LINECODE_FIT_H

#include "linecode/propose.h"
#include "linecode/score.h"

/* The code with the mean widths and the jitter of its frames. Where the unit is given, counted
 * runs keep their clock. */
line_code fit_code(const decoding *decoded, const lattice *edges, code_constraints constraints);

/* The same for a code that is known, whatever symbols its frames lack. */
line_code fit_widths(const decoding *decoded, const lattice *edges);

/* Gives `warped` the edges on a time scale on which a clock that drifts runs evenly. A long run can
 * be counted only so. */
bool fit_clock(const decoding *decoded, const line_code *fitted, const lattice *edges,
               lattice *warped, scratch *pool);

#endif
