/* Which records reach the outputs and give events. */
#ifndef FOBRX_STATION_RECORD_FILTER_H
#define FOBRX_STATION_RECORD_FILTER_H

#include <fobrx/record.h>
#include <math.h>

/* Zero keeps every record. */
typedef struct {
    bool (*wants_make)(const void *context, const fobrx_record *record);
    const void *context;
    double min_snr_db; /* 0: no limit */
} record_filter;

/* To the tenth of a dB that is printed. Timings have no SNR, and pass. */
static inline bool record_filter_is_too_weak(const record_filter *filter, double snr_db)
{
    return filter->min_snr_db > 0 && round(snr_db * 10) / 10 < filter->min_snr_db;
}

static inline bool record_filter_keeps(const record_filter *filter, const fobrx_record *record)
{
    return !record_filter_is_too_weak(filter, record->snr_db) &&
           (!filter->wants_make || filter->wants_make(filter->context, record));
}

#endif
