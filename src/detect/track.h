/* Follows peaks from tile to tile. A track is one region of time and frequency: a transmitter, one
 * of an FSK signal's tones, or a ghost of something stronger. */
#ifndef FOBRX_DETECT_TRACK_H
#define FOBRX_DETECT_TRACK_H

#include "detect/detector.h"

enum {
    MOST_TRACKS = 24
};

typedef struct {
    bool open;              /* a closed track is kept while it may explain a ghost */
    long low_bin, high_bin; /* where its peaks have been; may run past the band's edge */
    int64_t born_sample;
    int64_t from_sample;  /* what lies before this needs no more work */
    int64_t last_sample;  /* the end of its latest tile */
    int64_t until_sample; /* where another signal took its place after a pause; else 0 */
    float loudest;        /* peak power over its tiles */
    int64_t loudest_sample;
    long loudest_bin;
    float typical_power;
    float *excess_sum; /* the whole band's, over its tiles */
    size_t tiles;

    /* For the owner; zero at birth. */
    uint64_t burst_id;
    int64_t due_sample;
    int64_t reported_sample;
} track;

typedef struct {
    track tracks[MOST_TRACKS];
    bool *busy;  /* the bins of open tracks */
    bool single; /* an envelope has no frequencies to tell apart */
} tracker;

/* Its arrays stay taken from `pool`. */
bool tracker_init(tracker *tracking, size_t bins, bool single, scratch *pool);

/* Takes in the detector's last tile, which ended at `end_sample`. */
void tracker_step(tracker *tracking, detector *detection, int64_t end_sample);

/* Whether it stands so far over the noise that each tile in which it was on shows it. */
bool track_is_sure(const track *subject, const detector *detection);

static inline bool track_is_over_by(const track *subject, int64_t sample)
{
    return subject->until_sample > 0 && subject->until_sample <= sample;
}

/* Lets the floor take in a track that has lasted and holds no code. */
void track_absorb(const track *lasting, detector *detection);

/* Weighs the tiles so far as one, so that the track's spectrum follows the signal. */
void track_age(track *lasting, size_t bins);

/* How far `bin` lies outside the track's bins, with its sign; 0 inside. */
long track_distance(const track *subject, long bin, size_t bins);

#endif
