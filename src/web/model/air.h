/* The live side of the page: a radio's spectra and status for the viewers, and its recent bursts.
 * While nobody watches, it only keeps the bursts. */
#ifndef FOBRX_WEB_MODEL_AIR_H
#define FOBRX_WEB_MODEL_AIR_H

#include "web/http/broadcast.h"
#include "web/model/burst_log.h"
#include "web/model/recent_samples.h"

enum {
    MOST_RECENT_BURSTS = 100,
    MOST_WATERFALL_BINS = 512
};

/* The highest power in each bin, over the tiles of one row of the waterfall. */
typedef struct {
    size_t bins; /* 0 while it is empty */
    time_range lasting;
    size_t tile_bins;
    float power[MOST_WATERFALL_BINS]; /* in the FFT's order */
} waterfall_row;

typedef struct {
    subscriber base;
    broadcast *news;
    burst_log bursts;
    recent_samples samples;
    waterfall_row row;
    double next_status_s;
    fobrx_stats at_last_status;
} air_watch;

void air_init(air_watch *self, broadcast *news);
void air_clear(air_watch *self);

/* The radio just now. Once the station has started; a new reference, or null without memory. */
json_t *air_status_to_json(const air_watch *self);

#endif
