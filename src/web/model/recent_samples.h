/* The samples of a radio's recent bursts, in a bounded cache of fixed pages.
 *
 * The radio's ring still holds a burst when the receiver tells of it, so quiet air is never copied,
 * and bursts that overlap share their pages. */
#ifndef FOBRX_WEB_MODEL_RECENT_SAMPLES_H
#define FOBRX_WEB_MODEL_RECENT_SAMPLES_H

#include "web/model/excerpt.h"

enum {
    SAMPLE_PAGES = 512
};

typedef struct {
    uint64_t stretch; /* counts the gaps before it */
    uint64_t first_sample;
    size_t count;
    double center_hz;
    bool is_decoded; /* some of it is a decoded burst's */
    uint64_t last_use;
    char *samples;
} sample_page;

/* Start from {0}. Samples are numbered as the radio does, gaps included. */
typedef struct {
    uint64_t stretch, stretch_start;
    uint64_t owed_from, owed_until; /* wanted, but the radio had yet to give them */
    uint64_t use_count;
    size_t page_bytes;
    size_t count;
    sample_page pages[SAMPLE_PAGES];
} recent_samples;

/* Keeps this time, with a margin either side. `center_hz` is what the radio was tuned to then. */
void recent_keep(recent_samples *self, const source *radio, double center_hz, time_range burst);

/* After each read, for the margin after the last burst. */
void recent_catch_up(recent_samples *self, const source *radio, double center_hz);

/* The next samples come at `now_s`, and do not join on to those before. */
void recent_take_gap(recent_samples *self, const source *radio, double now_s);

void recent_mark_decoded(recent_samples *self, const source *radio, time_range burst);

/* The burst with its margins, which then counts as new. Null if its samples are no longer kept. */
excerpt *recent_excerpt(recent_samples *self, const source *radio, time_range burst);

void recent_clear(recent_samples *self);

#endif
