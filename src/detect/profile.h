/* A track's profile: the mean spectrum of the whole band over the tiles in which it was on. Bins
 * are signed, and may run past the band's edge. */
#ifndef FOBRX_DETECT_PROFILE_H
#define FOBRX_DETECT_PROFILE_H

#include "detect/track.h"

typedef struct {
    const track *subject;
    const detector *detection;
} profile;

static inline float profile_excess(profile seen, long bin)
{
    return seen.subject->excess_sum[fft_bin(bin, seen.detection->tile.bins)] /
           seen.subject->gain_sum;
}

/* In units of the floor's gain. */
static inline float profile_power(profile seen, long bin)
{
    return profile_excess(seen, bin) *
           seen.detection->noise.shape[fft_bin(bin, seen.detection->tile.bins)];
}

/* The strongest of the track's own bins. */
long profile_own_peak(profile seen);

/* The peaks that stand out of the noise, away from the track and from each other, with at least
 * `least_power`. Gives up to `most` of them, the strongest first. */
size_t profile_other_peaks(profile seen, long own, float least_power, long *bins, size_t most);

/* How far the skirt of a signal of `peak_power` goes on from `bin`, upwards (1) or downwards (-1).
 */
long profile_skirt_end(profile seen, long bin, long direction, float peak_power);

/* The same for a hump of noise, which is followed until it hardly lifts the floor. */
long profile_flank_end(profile seen, long bin, long direction);

/* Whether the spectrum from one peak to another is that of one wide signal: filled, but for a null.
 */
bool profile_is_filled(profile seen, long from, long to);

/* Whether the signal fills the spectrum from `bin` to `summit`, with no valley far under `bin`. */
bool profile_joins(profile seen, long bin, long summit);

/* The power between `low` and `high` in units of a tile's peak: how wide the signal is at any one
 * time, however it drifts. A carrier reads 1.5. */
float profile_spread_bins(profile seen, long low, long high);

#endif
