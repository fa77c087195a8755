/* Whether a record is sure enough to act on. */
#ifndef FOBRX_EVENTS_DOUBT_H
#define FOBRX_EVENTS_DOUBT_H

#include <math.h>

#include "events/match.h"

/* Measures count as they are printed, so that a record shows why it gave an event or none. */
static inline double as_printed(double measure, double steps_in_one)
{
    return isfinite(measure) ? round(measure * steps_in_one) / steps_in_one : NAN;
}

/* Null if it is sure, or else a static phrase that says why not. `match` is the one that names the
 * record, or null. A provisional record is sure only where the signal leaves no doubt. */
const char *record_doubt(const fobrx_record *record, const document_item *match, bool provisional);

#endif
