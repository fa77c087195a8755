/* A track is one region of time and frequency: a transmitter, one
 * of an FSK signal's tones, or a product of something stronger. */
#ifndef FOBRX_DETECT_TRACK_H
#define FOBRX_DETECT_TRACK_H

#include "detect/detector.h"

/* Above this a burst shows in its first tile, and needs only a short lead-in. */
#define TRACK_SUDDEN_OVER_NOISE 10.0F
/* One transmitter's tiles are within this of each other. */
#define TRACK_SAME_POWER_RATIO 3.0F

typedef struct {
    int64_t start, end;
} sample_range;

typedef struct {
    bool open;              /* a closed track is kept while it may explain a product */
    long low_bin, high_bin; /* where its peaks have been; may run past the band's edge */
    int64_t born_sample;
    int64_t from_sample;  /* what lies before this needs no more work */
    int64_t last_sample;  /* the end of its latest tile */
    int64_t until_sample; /* where another signal took its place after a pause; else 0 */
    float loudest;        /* peak power over its tiles */
    int64_t loudest_sample;
    long loudest_bin;
    float typical_power;
    sample_range loud;  /* from the first to the last tile in which it was near its loudest */
    sample_range pause; /* the longest within that */
    /* Over its tiles: the power above the floor in every bin, in units of the floor's shape, and
     * the floor's gain. */
    float *excess_sum;
    float gain_sum;
    float peak_sum; /* and its own peak's power */
    size_t tiles;
    bool keyed;              /* in some tile, so it is no steady carrier however long it idles */
    size_t long_faint_tiles; /* of those, the ones that only the detector's long mean showed */

    /* For the owner; zero at birth. */
    uint64_t burst_id;
    int64_t due_sample;
    int64_t peeked_sample;
    unsigned vain_peeks; /* in a row */
    int64_t reported_sample;
    unsigned barren_windows; /* in a row: it was on, and gave no frame */
} track;

/* Keeps the array `excess_sum`. */
void track_begin(track *subject, const detector *detection, const peak *first, int64_t tile_start);

/* Adds a peak of the detector's last tile, which ended at `end_sample`. */
void track_extend(track *subject, const detector *detection, const peak *next, int64_t end_sample);

/* Whether it shows without the detector's long mean. */
bool track_is_plain(const track *subject, const detector *detection);

/* Adds a time at which it was near its loudest. */
void track_note_loud(track *subject, sample_range loud);

/* Whether the track can grow by these distances without going right round the band. */
bool track_has_room(const track *subject, long below, long above, size_t bins);

void track_take_in(track *kept, const track *other, size_t bins);

/* The power above which a burst in its bins shows in every tile. */
float track_sure_power(const track *subject, const detector *detection);

/* Whether it stands so far over the noise that each tile in which it was on shows it. */
bool track_is_sure(const track *subject, const detector *detection);

static inline bool track_is_over_by(const track *subject, int64_t sample)
{
    return subject->until_sample > 0 && subject->until_sample <= sample;
}

/* Weighs the tiles so far as one, so that the track's spectrum follows the signal. */
void track_age(track *lasting, size_t bins);

/* How far `bin` lies outside the track's bins, with its sign; 0 inside. */
long track_distance(const track *subject, long bin, size_t bins);

#endif
