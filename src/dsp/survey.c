#include "dsp/survey.h"

#include "dsp/kinship.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    MOST_RIVALS = 4,
    RIVAL_APART_BINS = 3, /* from the track, and from each other */
    PROBE_BINS = 8        /* width of the bands that are compared */
};
/* A band holds the spectrum down to this share of its peak, or to the noise. */
static const float BAND_EDGE_SHARE = 2.5e-3F;
static const float BAND_EDGE_EXCESS = 2;
/* An FSK signal's rarer tone has at least this share of the other's power. */
static const float PARTNER_SHARE = 0.04F;
static const double PROBE_S = 0.15;
/* Strangers correlate by up to 0.2 over a probe. Noise dilutes a faint pair's -1 to about -0.1. */
static const double KIN_CORRELATION = 0.3;
static const double FAINT_PARTNER_CORRELATION = -0.04;
static const float FAINT_EXCESS = 30;
/* Clipping and IQ imbalance leave copies at least this much weaker. */
static const float GHOST_SHARE = 0.6F;

typedef struct {
    const track *patch;
    const detector *watch;
} view;

static float excess_at(view seen, long bin)
{
    return seen.patch->excess_sum[fft_bin(bin, seen.watch->tile.bins)] / (float)seen.patch->tiles;
}

static float power_at(view seen, long bin)
{
    return excess_at(seen, bin) * seen.watch->floor[fft_bin(bin, seen.watch->tile.bins)];
}

static long own_peak(view seen)
{
    long best = seen.patch->low_bin;
    for (long bin = best; bin <= seen.patch->high_bin; bin++) {
        best = power_at(seen, bin) > power_at(seen, best) ? bin : best;
    }
    return best;
}

/* The strongest other peaks in the track's time. Returns their number. */
static size_t find_rivals(view seen, long own, long *rivals)
{
    const size_t bins = seen.watch->tile.bins;
    /* Five deviations of the noise's mean over the track's tiles, and the floor's own error. */
    const float significant = 0.9F / sqrtf((float)seen.patch->tiles) + 0.06F;
    size_t count = 0;
    for (; count < MOST_RIVALS; count++) {
        float best_power = power_at(seen, own) * PARTNER_SHARE;
        bool any = false;
        for (long bin = own - (long)bins / 2; bin < own + (long)bins / 2; bin++) {
            const float power = power_at(seen, bin);
            if (power <= best_power || excess_at(seen, bin) < significant ||
                power < power_at(seen, bin - 1) || power < power_at(seen, bin + 1)) {
                continue;
            }
            bool apart = labs(track_distance(seen.patch, bin, bins)) >= RIVAL_APART_BINS;
            for (size_t at = 0; at < count; at++) {
                apart &= labs(fft_signed(bin - rivals[at], bins)) >= RIVAL_APART_BINS;
            }
            if (apart) {
                rivals[count] = bin;
                best_power = power;
                any = true;
            }
        }
        if (!any) {
            break;
        }
    }
    return count;
}

static bool compare_rivals(view seen, extractor *cutter, int64_t start, int64_t end,
                           const long *bins, size_t count, survey *found, scratch *pool)
{
    const spectrum *tile = &seen.watch->tile;
    baseband bands[1 + MOST_RIVALS];
    for (size_t at = 0; at < count; at++) {
        bands[at].center_hz = (double)bins[at] * tile->bin_hz;
    }
    const bool faint = excess_at(seen, bins[0]) < FAINT_EXCESS;
    const size_t length = faint ? 3 : 1;
    size_t samples = 0;
    const float *own = NULL;
    if (!extract_bands(cutter, start, end, tile->bins / PROBE_BINS, bands, count, pool) ||
        !(own = kinship_keying(&bands[0], length, &samples, pool))) {
        return false;
    }
    double most_opposed = faint ? FAINT_PARTNER_CORRELATION : -KIN_CORRELATION;
    for (size_t at = 1; at < count; at++) {
        const float *other = kinship_keying(&bands[at], length, &samples, pool);
        if (!other) {
            return false;
        }
        const double correlation = kinship_correlation(own, other, samples);
        const float share = power_at(seen, bins[0]) / power_at(seen, bins[at]);
        found->ghost |= share < GHOST_SHARE && correlation > KIN_CORRELATION;
        found->ghost |= share < PARTNER_SHARE &&
                        (correlation < -KIN_CORRELATION ||
                         kinship_edge_correlation(own, other, samples) > KIN_CORRELATION);
        if (share >= PARTNER_SHARE && correlation < most_opposed) {
            most_opposed = correlation;
            found->paired = true;
            found->partner_bin = bins[at];
        }
    }
    return true;
}

static long band_edge(view seen, long from, long direction, float peak_power)
{
    long edge = from;
    while (labs(edge - from) < (long)seen.watch->tile.bins / 2 &&
           excess_at(seen, edge + direction) > BAND_EDGE_EXCESS &&
           power_at(seen, edge + direction) > peak_power * BAND_EDGE_SHARE) {
        edge += direction;
    }
    return edge;
}

bool survey_track(const track *patch, const detector *watch, extractor *cutter, int64_t start,
                  int64_t end, bool alone, survey *found, scratch *pool)
{
    const view seen = {patch, watch};
    const spectrum *tile = &watch->tile;
    long bins[1 + MOST_RIVALS] = {own_peak(seen)};
    const size_t count = alone ? 1 : 1 + find_rivals(seen, bins[0], bins + 1);
    *found = (survey){0};
    if (count > 1) {
        const scratch_mark mark = pool->top;
        const int64_t probe_samples = (int64_t)(PROBE_S * cutter->sample_rate_hz);
        const int64_t probe_end =
            LESSER(end, GREATER(start, patch->loudest_sample - probe_samples / 2) + probe_samples);
        const bool ok = compare_rivals(seen, cutter, GREATER(start, probe_end - probe_samples),
                                       probe_end, bins, count, found, pool);
        pool->top = mark;
        if (!ok) {
            return false;
        }
    }
    /* A partner as far as the track drifts, since both tones move together. */
    const long apart = found->paired ? found->partner_bin - bins[0] : 0;
    const float peak_power = power_at(seen, bins[0]);
    found->low_hz =
        (double)band_edge(seen, patch->low_bin + LESSER(apart, 0), -1, peak_power) * tile->bin_hz;
    found->high_hz =
        (double)band_edge(seen, patch->high_bin + GREATER(apart, 0), 1, peak_power) * tile->bin_hz;
    found->own_low_hz = ((double)patch->low_bin - 1) * tile->bin_hz;
    found->own_high_hz = ((double)patch->high_bin + 1) * tile->bin_hz;

    float floors[7];
    for (size_t at = 0; at < COUNT_OF(floors); at++) {
        floors[at] = watch->floor[fft_bin(bins[0] + (long)at - 3, tile->bins)];
    }
    const size_t tiles = (size_t)(cutter->past->end - start) / tile->tile_samples + 1;
    found->noise_per_hz = vector_quantile(floors, COUNT_OF(floors), 0.5) *
                          detector_recent_gain(watch, tiles) /
                          (float)(SPECTRUM_NOISE_BINS * tile->bin_hz);
    return true;
}
