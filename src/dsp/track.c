#include "dsp/track.h"

#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

enum {
    JOIN_BINS = 4,
    BUSY_REACH_BINS = 2,
    CARRIER_REACH_BINS = 32,
    SUDDEN_LEAD_TILES = 3
};
/* Above this a burst shows in its first tile, and needs only a short lead-in. */
static const float SUDDEN_OVER_NOISE = 10;
/* An LC oscillator can leap by 100 kHz between tiles. That shows as a strong peak that vanishes
 * while one of about the same power appears. */
static const float LEAP_OVER_NOISE = 100;
static const float LEAP_POWER_RATIO = 10;
static const double LEAP_HZ = 150e3;

bool tracker_init(tracker *following, size_t bins, bool single, scratch *pool)
{
    *following = (tracker){.busy = TAKE(pool, bool, bins), .single = single};
    for (size_t at = 0; at < MOST_TRACKS; at++) {
        following->tracks[at].excess_sum = TAKE(pool, float, bins);
    }
    return !pool->failed;
}

long track_distance(const track *patch, long bin, size_t bins)
{
    const long middle = (patch->low_bin + patch->high_bin) / 2;
    const long unwrapped = middle + fft_signed(bin - middle, bins);
    return unwrapped - CLAMPED(unwrapped, patch->low_bin, patch->high_bin);
}

static track *nearest_track(tracker *following, long bin, size_t bins)
{
    track *nearest = NULL;
    long least = following->single ? (long)bins : JOIN_BINS + 1;
    for (track *patch = following->tracks; patch < following->tracks + MOST_TRACKS; patch++) {
        const long distance = patch->open ? labs(track_distance(patch, bin, bins)) : least;
        if (distance < least) {
            nearest = patch;
            least = distance;
        }
    }
    return nearest;
}

static track *leaping_track(tracker *following, const detector *watch, int64_t tile_start)
{
    const peak *landed = &watch->peaks[0];
    const spectrum *tile = &watch->tile;
    for (track *patch = following->tracks; patch < following->tracks + MOST_TRACKS; patch++) {
        if (!patch->open || patch->last_sample != tile_start ||
            landed->over_noise < LEAP_OVER_NOISE) {
            continue;
        }
        bool vanished = true;
        for (size_t at = 1; at < watch->peak_count; at++) {
            vanished &= track_distance(patch, watch->peaks[at].bin, tile->bins) != 0;
        }
        const float ratio = landed->power / patch->latest_power;
        if (vanished && ratio < LEAP_POWER_RATIO && ratio > 1 / LEAP_POWER_RATIO &&
            (double)labs(track_distance(patch, landed->bin, tile->bins)) * tile->bin_hz < LEAP_HZ) {
            return patch;
        }
    }
    return NULL;
}

static void note_carriers(track *patch, const detector *watch)
{
    const spectrum *tile = &watch->tile;
    const long reach = LESSER((long)tile->bins / 2, CARRIER_REACH_BINS);
    for (long bin = patch->low_bin - reach; bin < patch->low_bin + reach; bin++) {
        const float power = tile->power[fft_bin(bin, tile->bins)];
        if (patch->carrier_count < TRACK_MOST_CARRIERS && detector_has_carrier(watch, bin) &&
            power > tile->power[fft_bin(bin - 1, tile->bins)] &&
            power >= tile->power[fft_bin(bin + 1, tile->bins)]) {
            patch->carrier_bins[patch->carrier_count++] = bin;
        }
    }
}

static track *new_track(tracker *following, const detector *watch, const peak *first,
                        int64_t tile_start)
{
    for (track *patch = following->tracks; patch < following->tracks + MOST_TRACKS; patch++) {
        if (patch->open) {
            continue;
        }
        const int64_t lead_tiles = first->over_noise > SUDDEN_OVER_NOISE
                                       ? SUDDEN_LEAD_TILES
                                       : SUDDEN_LEAD_TILES + DETECT_LAG_TILES;
        *patch = (track){.open = true,
                         .low_bin = first->bin,
                         .high_bin = first->bin,
                         .born_sample = tile_start,
                         .from_sample = tile_start - lead_tiles * (int64_t)watch->tile.tile_samples,
                         .excess_sum = patch->excess_sum};
        memset(patch->excess_sum, 0, watch->tile.bins * sizeof(float));
        note_carriers(patch, watch);
        return patch;
    }
    return NULL;
}

VECTORISED static void add_excess(size_t bins, const float *restrict excess, float *restrict sum)
{
    for (size_t bin = 0; bin < bins; bin++) {
        sum[bin] += excess[bin];
    }
}

static void extend(track *patch, const detector *watch, const peak *next, int64_t end_sample)
{
    const size_t bins = watch->tile.bins;
    if (patch->last_sample == end_sample && next->power < patch->latest_power / LEAP_POWER_RATIO) {
        return; /* a sideband */
    }
    const long distance = track_distance(patch, next->bin, bins);
    if (patch->high_bin - patch->low_bin + labs(distance) < (long)bins) {
        *(distance < 0 ? &patch->low_bin : &patch->high_bin) += distance;
    }
    if (patch->last_sample != end_sample) {
        patch->last_sample = end_sample;
        patch->latest_power = next->power;
        if (next->power > patch->loudest) {
            patch->loudest = next->power;
            patch->loudest_sample = end_sample;
        }
        patch->tiles++;
        add_excess(bins, watch->excess, patch->excess_sum);
    }
}

void tracker_step(tracker *following, detector *watch, int64_t end_sample)
{
    const size_t bins = watch->tile.bins;
    const int64_t tile_start = end_sample - (int64_t)watch->tile.tile_samples;
    for (size_t at = 0; at < watch->peak_count; at++) {
        const peak *next = &watch->peaks[at];
        track *patch = nearest_track(following, next->bin, bins);
        if (!patch && at == 0) {
            patch = leaping_track(following, watch, tile_start);
        }
        if (!patch) {
            patch = new_track(following, watch, next, tile_start);
        }
        if (patch) {
            extend(patch, watch, next, end_sample);
        }
    }
    memset(following->busy, 0, bins * sizeof(bool));
    for (const track *patch = following->tracks; patch < following->tracks + MOST_TRACKS; patch++) {
        for (long bin = patch->low_bin - BUSY_REACH_BINS;
             patch->open && bin <= patch->high_bin + BUSY_REACH_BINS; bin++) {
            following->busy[fft_bin(bin, bins)] = true;
        }
    }
    detector_learn(watch, following->busy);
}

void track_absorb(const track *lasting, detector *watch)
{
    const size_t bins = watch->tile.bins;
    const long width =
        LESSER(lasting->high_bin - lasting->low_bin + 2L * BUSY_REACH_BINS + 1, (long)bins);
    for (long at = 0; at < width; at++) {
        const size_t bin = fft_bin(lasting->low_bin - BUSY_REACH_BINS + at, bins);
        watch->floor[bin] *= 1 + fmaxf(lasting->excess_sum[bin] / (float)lasting->tiles, 0);
        watch->lasting_excess[bin] = 0;
    }
}

void track_age(track *lasting, size_t bins)
{
    for (size_t bin = 0; bin < bins; bin++) {
        lasting->excess_sum[bin] /= (float)lasting->tiles;
    }
    lasting->tiles = 1;
    lasting->loudest = lasting->latest_power;
}
