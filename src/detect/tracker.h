/* Follows peaks from tile to tile, and so keeps the tracks. */
#ifndef FOBRX_DETECT_TRACKER_H
#define FOBRX_DETECT_TRACKER_H

#include "detect/track.h"

enum {
    MOST_TRACKS = 48
};

typedef struct {
    track tracks[MOST_TRACKS];
    floor_lesson lesson; /* for the detector, after each tile */
    bool single;         /* an envelope has no frequencies to tell apart */
} tracker;

/* Its arrays stay taken from `pool`. */
bool tracker_init(tracker *tracking, size_t bins, bool single, scratch *pool);

/* Takes in the detector's last tile, which ended at `end_sample`. */
void tracker_step(tracker *tracking, const detector *detection, int64_t end_sample);

/* A carrier may hop away for a frame and come back. Joins the tracks that this has left. Returns
 * whether `subject` has changed, or has been taken into another. */
bool tracker_join_hop(tracker *tracking, track *subject, const detector *detection);

/* Adds to the lesson that what a track has seen between these bins is background. */
void tracker_name_background(tracker *tracking, const track *lasting, long low_bin, long high_bin,
                             bin_use use, size_t bins);

#endif
