#include "detect/track.h"

#include <limits.h>
#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

enum {
    JOIN_BINS = 4,
    BUSY_REACH_BINS = 2,
    NOISE_TILES = 3,
    SUDDEN_LEAD_TILES = 3,
    PAUSE_TILES = 3,
    TRIAL_TILES = 3, /* of what follows a pause, before it is compared with what went before */
    CARRIER_TILES = 20
};
static const float JOIN_POWER_RATIO = 20;
/* The typical power rises at once, and falls to this share in each tile that is weaker. */
static const float TYPICAL_DECAY = 0.7F;
/* Above this a burst shows in its first tile, and needs only a short lead-in. */
static const float SUDDEN_OVER_NOISE = 10;
/* An LC oscillator can leap by 100 kHz between tiles. That shows as a strong peak that vanishes
 * while one of about the same power appears. */
static const float LEAP_OVER_NOISE = 100;
static const float LEAP_POWER_RATIO = 10;
static const double LEAP_HZ = 150e3;
/* Between frames it is allowed less, since there another fob may start. */
static const double STEP_HZ = 40e3;
static const float CARRIER_OVER_NOISE = 3;
/* One transmitter's spectra before and after a pause are this alike. An OOK carrier on one of an
 * FSK signal's tones reaches 0.71. */
static const double SAME_SPECTRUM_COSINE = 0.8;
static const float SAME_POWER_RATIO = 3;

bool tracker_init(tracker *tracking, size_t bins, bool single, scratch *pool)
{
    *tracking = (tracker){.busy = TAKE(pool, bool, bins), .single = single};
    for (size_t at = 0; at < MOST_TRACKS; at++) {
        tracking->tracks[at].excess_sum = TAKE(pool, float, bins);
    }
    return !pool->failed;
}

long track_distance(const track *subject, long bin, size_t bins)
{
    const long middle = (subject->low_bin + subject->high_bin) / 2;
    const long unwrapped = middle + fft_signed(bin - middle, bins);
    return unwrapped - CLAMPED(unwrapped, subject->low_bin, subject->high_bin);
}

static float sure_power(const track *subject, const detector *detection)
{
    return SUDDEN_OVER_NOISE * detection->gain *
           detection->floor[fft_bin(subject->low_bin, detection->tile.bins)];
}

bool track_is_sure(const track *subject, const detector *detection)
{
    return subject->loudest > sure_power(subject, detection);
}

static bool takes_peaks(const track *subject)
{
    return subject->open && subject->until_sample == 0;
}

/* A peak beside a track is the same signal, drifting, only if it is about as strong. */
static track *nearest_track(tracker *tracking, const peak *next, size_t bins)
{
    track *nearest = NULL;
    const long reach = tracking->single ? (long)bins : JOIN_BINS;
    long least = LONG_MAX;
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        if (!takes_peaks(subject)) {
            continue;
        }
        const long distance = labs(track_distance(subject, next->bin, bins));
        const bool as_strong = next->power < JOIN_POWER_RATIO * subject->loudest &&
                               next->power * JOIN_POWER_RATIO > subject->typical_power;
        /* A carrier between two bins must not be lost to a track of noise in one of them. */
        const bool may_be_noise =
            subject->tiles <= NOISE_TILES || next->power > JOIN_POWER_RATIO * subject->loudest;
        const long rank = 2 * distance + (may_be_noise ? 3 : 0);
        if (rank < least && distance <= (as_strong || tracking->single ? reach : 1)) {
            nearest = subject;
            least = rank;
        }
    }
    return nearest;
}

static track *leaping_track(tracker *tracking, const detector *detection, int64_t tile_start)
{
    const peak *landed = &detection->peaks[0];
    const spectrum *tile = &detection->tile;
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        if (!takes_peaks(subject) || landed->over_noise < LEAP_OVER_NOISE) {
            continue;
        }
        bool vanished = true;
        for (size_t at = 1; at < detection->peak_count; at++) {
            vanished &= track_distance(subject, detection->peaks[at].bin, tile->bins) != 0;
        }
        const double apart_hz =
            (double)labs(track_distance(subject, landed->bin, tile->bins)) * tile->bin_hz;
        if (vanished && landed->power < LEAP_POWER_RATIO * subject->loudest &&
            landed->power * LEAP_POWER_RATIO > subject->typical_power &&
            apart_hz < (subject->last_sample == tile_start ? LEAP_HZ : STEP_HZ)) {
            return subject;
        }
    }
    return NULL;
}

static track *new_track(tracker *tracking, const detector *detection, const peak *first,
                        int64_t tile_start)
{
    track *oldest = NULL;
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        oldest = !subject->open && (!oldest || subject->last_sample < oldest->last_sample) ? subject
                                                                                           : oldest;
    }
    if (oldest) {
        const int64_t lead_tiles =
            SUDDEN_LEAD_TILES + (first->over_noise > SUDDEN_OVER_NOISE ? 0 : DETECT_LAG_TILES);
        *oldest =
            (track){.open = true,
                    .low_bin = first->bin,
                    .high_bin = first->bin,
                    .born_sample = tile_start,
                    .from_sample = tile_start - lead_tiles * (int64_t)detection->tile.tile_samples,
                    .excess_sum = oldest->excess_sum};
        memset(oldest->excess_sum, 0, detection->tile.bins * sizeof(float));
    }
    return oldest;
}

VECTORISED static void add_excess(size_t bins, const float *restrict excess, float *restrict sum)
{
    for (size_t bin = 0; bin < bins; bin++) {
        sum[bin] += excess[bin];
    }
}

static void extend(track *subject, const detector *detection, const peak *next, int64_t end_sample)
{
    const size_t bins = detection->tile.bins;
    const long distance = track_distance(subject, next->bin, bins);
    const bool sideband = next->power * LEAP_POWER_RATIO < subject->typical_power;
    if (!sideband && subject->high_bin - subject->low_bin + labs(distance) < (long)bins) {
        *(distance < 0 ? &subject->low_bin : &subject->high_bin) += distance;
    }
    if (subject->last_sample != end_sample) {
        /* A strong burst is faint in its first tile if it starts late in it. */
        if (subject->tiles == 1 && subject->due_sample == 0 &&
            next->over_noise > SUDDEN_OVER_NOISE) {
            subject->from_sample = GREATER(
                subject->from_sample,
                subject->born_sample - SUDDEN_LEAD_TILES * (int64_t)detection->tile.tile_samples);
        }
        subject->last_sample = end_sample;
        subject->typical_power = GREATER(next->power, TYPICAL_DECAY * subject->typical_power);
        if (next->power > subject->loudest) {
            subject->loudest = next->power;
            subject->loudest_sample = end_sample;
            subject->loudest_bin = next->bin;
        }
        subject->tiles++;
        add_excess(bins, detection->excess, subject->excess_sum);
    }
}

/* Whether the track can grow by these distances without going right round the band. */
static bool has_room(const track *subject, long below, long above, size_t bins)
{
    return subject->high_bin - subject->low_bin + labs(below) + labs(above) < (long)bins;
}

static void take_in(track *kept, const track *other, size_t bins)
{
    const long below = track_distance(kept, other->low_bin, bins);
    const long above = track_distance(kept, other->high_bin, bins);
    if (has_room(kept, below, above, bins)) {
        kept->low_bin += LESSER(below, 0);
        kept->high_bin += GREATER(above, 0);
    }
    kept->born_sample = LESSER(kept->born_sample, other->born_sample);
    kept->from_sample =
        kept->due_sample > 0 ? kept->from_sample : LESSER(kept->from_sample, other->from_sample);
    kept->tiles += other->tiles;
    add_excess(bins, other->excess_sum, kept->excess_sum);
}

static void forget(track *subject)
{
    subject->open = false;
    subject->loudest = 0;
}

/* A drifting carrier can leave two tracks that grow into each other. */
static void merge_neighbours(tracker *tracking, track *kept, size_t bins)
{
    for (track *other = tracking->tracks; other < tracking->tracks + MOST_TRACKS; other++) {
        if (other == kept || !takes_peaks(other) || other->due_sample > 0 ||
            other->loudest > kept->loudest) {
            continue;
        }
        const long below = track_distance(kept, other->low_bin, bins);
        const long above = track_distance(kept, other->high_bin, bins);
        if (below > 1 || above < -1 || !has_room(kept, below, above, bins)) {
            continue;
        }
        if (other->loudest * JOIN_POWER_RATIO > kept->loudest) {
            take_in(kept, other, bins);
        }
        forget(other);
    }
}

/* Until a steady carrier is known as one, it makes a track. */
static void drop_if_carrier(track *subject, const detector *detection, int64_t tile_start)
{
    if (!subject->open || subject->last_sample != tile_start || subject->due_sample > 0 ||
        subject->high_bin - subject->low_bin > 1) {
        return;
    }
    const float level = spurs_level_at(&detection->carriers, subject->loudest_bin);
    const float noise =
        detection->floor[fft_bin(subject->loudest_bin, detection->tile.bins)] * detection->gain;
    if (subject->tiles <= CARRIER_TILES && level > CARRIER_OVER_NOISE &&
        subject->loudest < 3 * level * noise) {
        forget(subject);
    }
}

/* After a pause, a peak may be another transmitter's. It gets a track of its own, on trial. */
static track *track_after_pause(tracker *tracking, const detector *detection, track *subject,
                                const peak *next, int64_t tile_start)
{
    const int64_t tile_samples = (int64_t)detection->tile.tile_samples;
    if (tile_start - subject->last_sample < PAUSE_TILES * tile_samples ||
        (next->over_noise <= SUDDEN_OVER_NOISE &&
         subject->typical_power <= sure_power(subject, detection))) {
        return subject;
    }
    track *later = new_track(tracking, detection, next, tile_start);
    if (!later) {
        return subject;
    }
    later->from_sample = GREATER(later->from_sample, subject->last_sample);
    subject->until_sample = tile_start;
    return later;
}

static bool are_one_signal(const track *earlier, const track *later, const detector *detection)
{
    const size_t bins = detection->tile.bins;
    const float *a = earlier->excess_sum;
    const float *b = later->excess_sum;
    /* A sideband or a ghost comes and goes with the data, so its own level says nothing. */
    const bool minor =
        detection->peak_count > 0 && later->loudest * SAME_POWER_RATIO < detection->peaks[0].power;
    const bool as_strong = later->loudest < SAME_POWER_RATIO * earlier->loudest &&
                           later->loudest * SAME_POWER_RATIO > earlier->typical_power;
    return (minor || as_strong) &&
           vector_dot(a, b, bins) >
               SAME_SPECTRUM_COSINE * sqrt(vector_dot(a, a, bins) * vector_dot(b, b, bins));
}

/* A track stays ended only if what took its place has proved to be another signal. */
static void resume_if_same(tracker *tracking, track *earlier, const detector *detection)
{
    const size_t bins = detection->tile.bins;
    bool replaced = false;
    for (track *later = tracking->tracks; later < tracking->tracks + MOST_TRACKS; later++) {
        if (!takes_peaks(later) || later->born_sample != earlier->until_sample ||
            (!tracking->single &&
             labs(track_distance(earlier, later->loudest_bin, bins)) > JOIN_BINS)) {
            continue;
        }
        replaced = later->due_sample > 0 || !are_one_signal(earlier, later, detection);
        if (!replaced) {
            take_in(earlier, later, bins);
            earlier->last_sample = later->last_sample;
            earlier->typical_power = later->typical_power;
            forget(later);
            break;
        }
    }
    earlier->until_sample = replaced ? earlier->until_sample : 0;
}

void tracker_step(tracker *tracking, detector *detection, int64_t end_sample)
{
    const size_t bins = detection->tile.bins;
    const int64_t tile_start = end_sample - (int64_t)detection->tile.tile_samples;
    for (size_t at = 0; at < detection->peak_count; at++) {
        const peak *next = &detection->peaks[at];
        track *subject = nearest_track(tracking, next, bins);
        if (!subject && at == 0) {
            subject = leaping_track(tracking, detection, tile_start);
        }
        subject = subject ? track_after_pause(tracking, detection, subject, next, tile_start)
                          : new_track(tracking, detection, next, tile_start);
        if (subject) {
            extend(subject, detection, next, end_sample);
            merge_neighbours(tracking, subject, bins);
        }
    }
    memset(tracking->busy, 0, bins * sizeof(bool));
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        drop_if_carrier(subject, detection, tile_start);
        if (subject->open && subject->until_sample > 0 &&
            end_sample - TRIAL_TILES * (int64_t)detection->tile.tile_samples ==
                subject->until_sample) {
            resume_if_same(tracking, subject, detection);
        }
        for (long bin = subject->low_bin - BUSY_REACH_BINS;
             subject->open && bin <= subject->high_bin + BUSY_REACH_BINS; bin++) {
            tracking->busy[fft_bin(bin, bins)] = true;
        }
    }
    detector_learn(detection, tracking->busy);
}

void track_absorb(const track *lasting, detector *detection)
{
    const size_t bins = detection->tile.bins;
    const long width =
        LESSER(lasting->high_bin - lasting->low_bin + 2L * BUSY_REACH_BINS + 1, (long)bins);
    for (long at = 0; at < width; at++) {
        const size_t bin = fft_bin(lasting->low_bin - BUSY_REACH_BINS + at, bins);
        detection->floor[bin] *= 1 + fmaxf(lasting->excess_sum[bin] / (float)lasting->tiles, 0);
        detection->lasting_excess[bin] = 0;
    }
}

void track_age(track *lasting, size_t bins)
{
    for (size_t bin = 0; bin < bins; bin++) {
        lasting->excess_sum[bin] /= (float)lasting->tiles;
    }
    lasting->tiles = 1;
    lasting->loudest = lasting->open ? lasting->typical_power : lasting->loudest;
}
