/* Keeps a station current on a computer that cannot decode all that the radio hears. */
#ifndef FOBRX_STATION_LAG_H
#define FOBRX_STATION_LAG_H

#include "station/notice.h"
#include "station/pipeline.h"

/* Set the first three members and zero the rest. */
typedef struct {
    double limit_s; /* 0: decode everything, however late */
    bool (*stop_requested)(void);
    notifier say;
    double next_notice_s;
    uint64_t noticed_bursts;
    uint64_t noticed_samples;
} lag_guard;

/* Before each step: decides what the pipeline leaves out. Its source must be a radio. */
void lag_steer(const lag_guard *guard, pipeline *run);

/* Warns of what has been left out since the last warning, unless that was a moment ago. */
void lag_notice(lag_guard *guard, const pipeline *run);

/* Warns of all that was left out, if anything was. */
void lag_summarise(const lag_guard *guard, const pipeline *run);

#endif
