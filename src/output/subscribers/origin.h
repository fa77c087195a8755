/* What the outputs add to a record or an event: its file, or its time by the clock. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_ORIGIN_H
#define FOBRX_OUTPUT_SUBSCRIBERS_ORIGIN_H

#include "output/json.h"
#include "output/sigmf.h"
#include "station/station.h"

/* The result points into `room`. */
static inline record_origin origin_of(const air_time *when, utc_text *room)
{
    *room = format_utc(when->utc);
    return (record_origin){when->file, when->file ? NULL : room->text};
}

#endif
