/* Which records reach the outputs and give events. */
#ifndef FOBRX_STATION_RECORD_FILTER_H
#define FOBRX_STATION_RECORD_FILTER_H

#include <fobrx/record.h>

/* Zero keeps every record. */
typedef struct {
    bool (*wants_make)(const void *context, const fobrx_record *record);
    const void *context;
} record_filter;

static inline bool record_filter_keeps(const record_filter *filter, const fobrx_record *record)
{
    return !filter->wants_make || filter->wants_make(filter->context, record);
}

#endif
