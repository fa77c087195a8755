/* Says why a record of a named button or sensor has fired nothing. */
#ifndef FOBRX_STATION_MISSES_H
#define FOBRX_STATION_MISSES_H

#include "events/names.h"
#include "station/notice.h"
#include "station/record_filter.h"

/* The last that was told, so that a long press gets one line. Start from {0}. */
typedef struct {
    char name[LABEL_MAX_BYTES + sizeof ": " + LABEL_MAX_BYTES];
    const char *reason;
    double time_s;
} miss_log;

/* For a final record that the filter left out, or that is no part of any press. */
void misses_explain(miss_log *self, const fobrx_record *record, const device_names *names,
                    const record_filter *filter, notifier say);

#endif
