#include "detect/tracker.h"

#include <limits.h>
#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

enum {
    JOIN_BINS = 4,
    SIDEBAND_BINS = 16,
    BUSY_REACH_BINS = 2,
    NOISE_TILES = 3,
    PAUSE_TILES = 3,
    TRIAL_TILES = 3, /* of what follows a pause, before it is compared with what went before */
    CARRIER_TILES = 20
};
static const float JOIN_POWER_RATIO = 20;
/* An LC oscillator can leap by 100 kHz between tiles. That shows as a strong peak that vanishes
 * while one of about the same power appears. */
static const float LEAP_OVER_NOISE = 100;
static const float LEAP_POWER_RATIO = 10;
static const double LEAP_HZ = 150e3;
/* Between frames it is allowed less, since there another fob may start. */
static const double STEP_HZ = 40e3;
/* If it comes back, it may have been further. */
static const double HOP_HZ = 80e3;
static const float CARRIER_OVER_NOISE = 3;
/* One transmitter's spectra before and after a pause are this alike. An OOK carrier on one of an
 * FSK signal's tones reaches 0.71. */
static const double SAME_SPECTRUM_COSINE = 0.8;

bool tracker_init(tracker *tracking, size_t bins, bool single, scratch *pool)
{
    *tracking =
        (tracker){.lesson = {TAKE(pool, unsigned char, bins), TAKE(pool, float, bins), false},
                  .single = single};
    for (size_t at = 0; at < MOST_TRACKS; at++) {
        tracking->tracks[at].excess_sum = TAKE(pool, float, bins);
    }
    return !pool->failed;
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

static bool has_peak(const track *subject, const detector *detection, float least_power)
{
    for (const peak *other = detection->peaks + 1; other < detection->peaks + detection->peak_count;
         other++) {
        if (other->power > least_power &&
            track_distance(subject, other->bin, detection->tile.bins) == 0) {
            return true;
        }
    }
    return false;
}

/* Only a lone signal can be followed through a leap. In a crowd, one fob often starts while another
 * pauses. */
static track *leaping_track(tracker *tracking, const detector *detection, int64_t tile_start)
{
    const peak *landed = &detection->peaks[0];
    const spectrum *tile = &detection->tile;
    track *leaper = NULL;
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        if (!takes_peaks(subject) || landed->over_noise < LEAP_OVER_NOISE ||
            landed->power > LEAP_POWER_RATIO * subject->loudest ||
            landed->power * LEAP_POWER_RATIO < subject->typical_power) {
            continue;
        }
        if (has_peak(subject, detection, 0)) {
            if (subject->tiles > NOISE_TILES &&
                has_peak(subject, detection, landed->power / LEAP_POWER_RATIO)) {
                return NULL;
            }
            continue;
        }
        const double apart_hz =
            (double)labs(track_distance(subject, landed->bin, tile->bins)) * tile->bin_hz;
        if (!leaper && apart_hz < (subject->last_sample == tile_start ? LEAP_HZ : STEP_HZ)) {
            leaper = subject;
        }
    }
    return leaper;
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
        track_begin(oldest, detection, first, tile_start);
    }
    return oldest;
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
        if (below > 1 || above < -1 || !track_has_room(kept, below, above, bins)) {
            continue;
        }
        if (other->loudest * JOIN_POWER_RATIO > kept->loudest) {
            track_take_in(kept, other, bins);
        }
        forget(other);
    }
}

/* Until a steady carrier is known as one, it makes a track. */
static void drop_if_carrier(track *subject, const detector *detection, int64_t tile_start)
{
    if (!subject->open || subject->keyed || subject->last_sample != tile_start ||
        subject->due_sample > 0 || subject->high_bin - subject->low_bin > 1) {
        return;
    }
    const float level = spurs_level_at(&detection->carriers, subject->loudest_bin);
    const float noise = floor_at(&detection->noise, subject->loudest_bin);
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
        (next->over_noise <= TRACK_SUDDEN_OVER_NOISE &&
         subject->typical_power <= track_sure_power(subject, detection))) {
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
    const bool minor = detection->peak_count > 0 &&
                       later->loudest * TRACK_SAME_POWER_RATIO < detection->peaks[0].power;
    const bool as_strong = later->loudest < TRACK_SAME_POWER_RATIO * earlier->loudest &&
                           later->loudest * TRACK_SAME_POWER_RATIO > earlier->typical_power;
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
            track_take_in(earlier, later, bins);
            track_note_loud(earlier, later->loud);
            earlier->last_sample = later->last_sample;
            earlier->typical_power = later->typical_power;
            forget(later);
            break;
        }
    }
    earlier->until_sample = replaced ? earlier->until_sample : 0;
}

/* A burst leaves a trail and sidebands in the long mean, which would only add noise to its band. */
static bool is_near_plain_track(const tracker *tracking, const detector *detection, long bin)
{
    bool near = false;
    for (const track *other = tracking->tracks; other < tracking->tracks + MOST_TRACKS; other++) {
        near |= other->open && other->tiles > 1 && track_is_plain(other, detection) &&
                labs(track_distance(other, bin, detection->tile.bins)) <= SIDEBAND_BINS;
    }
    return near;
}

void tracker_step(tracker *tracking, const detector *detection, int64_t end_sample)
{
    const size_t bins = detection->tile.bins;
    const int64_t tile_start = end_sample - (int64_t)detection->tile.tile_samples;
    for (size_t at = 0; at < detection->peak_count; at++) {
        const peak *next = &detection->peaks[at];
        if (next->long_faint && is_near_plain_track(tracking, detection, next->bin)) {
            continue;
        }
        track *subject = nearest_track(tracking, next, bins);
        if (!subject && at == 0) {
            subject = leaping_track(tracking, detection, tile_start);
        }
        subject = subject ? track_after_pause(tracking, detection, subject, next, tile_start)
                          : new_track(tracking, detection, next, tile_start);
        if (subject) {
            track_extend(subject, detection, next, end_sample);
            merge_neighbours(tracking, subject, bins);
        }
    }
    memset(tracking->lesson.uses, BIN_FREE, bins);
    tracking->lesson.has_background = false;
    for (track *subject = tracking->tracks; subject < tracking->tracks + MOST_TRACKS; subject++) {
        drop_if_carrier(subject, detection, tile_start);
        if (subject->open && subject->until_sample > 0 &&
            end_sample - TRIAL_TILES * (int64_t)detection->tile.tile_samples ==
                subject->until_sample) {
            resume_if_same(tracking, subject, detection);
        }
        for (long bin = subject->low_bin - BUSY_REACH_BINS;
             subject->open && bin <= subject->high_bin + BUSY_REACH_BINS; bin++) {
            tracking->lesson.uses[fft_bin(bin, bins)] = BIN_BUSY;
        }
    }
}

static bool is_hop_of(const track *away, const track *home, const detector *detection)
{
    const spectrum *tile = &detection->tile;
    const int64_t slack = (int64_t)tile->tile_samples; /* a hop falls within a tile */
    return takes_peaks(away) && takes_peaks(home) && away->due_sample == 0 &&
           away->tiles > NOISE_TILES && track_is_sure(away, detection) &&
           away->loud.start >= home->pause.start - slack &&
           away->loud.end <= home->pause.end + slack &&
           within_ratio(away->loudest, home->loudest, TRACK_SAME_POWER_RATIO) &&
           (double)labs(track_distance(home, away->loudest_bin, tile->bins)) * tile->bin_hz <
               HOP_HZ;
}

bool tracker_join_hop(tracker *tracking, track *subject, const detector *detection)
{
    for (track *other = tracking->tracks; other < tracking->tracks + MOST_TRACKS; other++) {
        const bool is_home = other != subject && is_hop_of(other, subject, detection);
        if (is_home || (other != subject && is_hop_of(subject, other, detection))) {
            track *away = is_home ? other : subject;
            track_take_in(is_home ? subject : other, away, detection->tile.bins);
            forget(away);
            return true;
        }
    }
    return false;
}

void tracker_name_background(tracker *tracking, const track *lasting, long low_bin, long high_bin,
                             bin_use use, size_t bins)
{
    for (long bin = low_bin - BUSY_REACH_BINS; bin <= high_bin + BUSY_REACH_BINS; bin++) {
        const size_t at = fft_bin(bin, bins);
        tracking->lesson.uses[at] = (unsigned char)use;
        tracking->lesson.excess[at] = lasting->excess_sum[at] / lasting->gain_sum;
    }
    tracking->lesson.has_background = true;
}
