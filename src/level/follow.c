#include "level/follow.h"

#include <string.h>

#include "level/extreme.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Noise passes this many times its RMS envelope once in 8,000 filter lengths. */
static const float ON_OVER_NOISE = 3;
/* After a gain step it is enough to pass the quietest stretch nearby by this ratio. */
static const float ON_OVER_QUIETEST = 7;
static const double FLOOR_REACH_S = 0.002;
static const float DEEPEST_STEP_RATIO = 10;
/* What is on the air in the gaps, such as a leak or a repeater's noise, fades with the carrier. The
 * carrier must pass its median by this ratio. It is measured against the peak within this time. */
static const float ON_OVER_GAPS = 4;
static const double PEAK_REACH_S = 0.005;
/* The band's filter rings beside an edge with less than this share of the level. */
static const float RINGING_SHARE = 0.16F;
/* From this many times the threshold on, no fade can have hidden the next pulse. */
static const float HEARD_RATIO = 2.5F;
/* Between these shares of its level, a carrier is neither on nor off. */
static const float LEAST_MIDDLE_SHARE = 0.12F;
static const float MOST_MIDDLE_SHARE = 0.7F;
enum {
    RINGING_CELLS = 2
};

static size_t edge_cells(float blur_cells)
{
    return (size_t)blur_cells + RINGING_CELLS;
}

/* What the carrier must pass to be no noise. A tuner that turns its gain down takes the noise with
 * it, and the opening of the envelope follows that step. */
static void find_floors(filtered_envelope input, const float *peaks, float *floors, float *work)
{
    const size_t count = input.filtered->count;
    const size_t reach = (size_t)(FLOOR_REACH_S * input.filtered->rate_hz);
    const float usual =
        ON_OVER_NOISE * sqrtf(input.filtered->noise_power * (1 + input.filters) / 2);
    memcpy(floors, peaks, count * sizeof *floors);
    slide_least(floors, count, reach, work);
    slide_most(floors, count, reach, work);
    for (size_t at = 0; at < count; at++) {
        floors[at] = CLAMPED(ON_OVER_QUIETEST * floors[at], usual / DEEPEST_STEP_RATIO, usual);
    }
}

static void find_thresholds(filtered_envelope input, float *thresholds, float *floors, float *peaks,
                            float *work)
{
    const size_t count = input.filtered->count;
    memcpy(peaks, input.envelope, count * sizeof *peaks);
    slide_most(peaks, count, edge_cells(input.blur_cells), work);
    find_floors(input, peaks, floors, work);
    memcpy(thresholds, peaks, count * sizeof *peaks);
    slide_most(thresholds, count, (size_t)(PEAK_REACH_S * input.filtered->rate_hz), work);
    size_t gap_count = 0;
    for (size_t at = 0; at < count; at++) {
        if (thresholds[at] > HEARD_RATIO * floors[at] && 2 * peaks[at] < thresholds[at]) {
            work[gap_count++] = input.envelope[at] / thresholds[at];
        }
    }
    const float share =
        gap_count > 0 ? fminf(ON_OVER_GAPS * vector_quantile(work, gap_count, 0.4), 0.5F) : 0;
    for (size_t at = 0; at < count; at++) {
        thresholds[at] =
            GREATER(GREATER(share * thresholds[at], floors[at]), RINGING_SHARE * peaks[at]);
    }
}

static void fill(float *values, size_t from, size_t to, float value)
{
    for (size_t at = from; at < to; at++) {
        values[at] = value;
    }
}

/* The carrier's level at each cell. Around an edge it is the pulse's level there, so that the edge
 * lies at half of it, and each half of a gap has that of the nearer pulse. Returns the number of
 * cells with a carrier, whose levels it lists in `on`. */
static size_t find_levels(filtered_envelope input, const float *thresholds, float *levels,
                          float *on)
{
    const float *envelope = input.envelope;
    const size_t count = input.filtered->count;
    size_t on_count = 0;
    size_t last_end = 0;
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && envelope[end] > thresholds[end];) {
            end++;
        }
        if ((float)(end - start) < input.blur_cells) {
            continue;
        }
        const size_t edge = LESSER(edge_cells(input.blur_cells), end - start);
        const size_t middle = last_end > 0 ? (last_end + start) / 2 : 0;
        fill(levels, last_end, middle, last_end > 0 ? levels[last_end - 1] : 0);
        memcpy(levels + start, envelope + start, (end - start) * sizeof *levels);
        fill(levels, middle, start + edge, vector_peak(envelope + start, edge));
        fill(levels, end - edge, end, vector_peak(envelope + end - edge, edge));
        memcpy(on + on_count, levels + start, (end - start) * sizeof *on);
        on_count += end - start;
        last_end = end;
    }
    fill(levels, last_end, count, last_end > 0 ? levels[last_end - 1] : 0);
    return on_count;
}

float follow_find(filtered_envelope input, float *gains, float *heard, scratch *pool)
{
    const size_t count = input.filtered->count;
    float *thresholds = TAKE(pool, float, count);
    float *floors = TAKE(pool, float, count);
    if (!thresholds || !floors) {
        return 0;
    }
    float *levels = gains;
    find_thresholds(input, thresholds, floors, levels, heard);
    const size_t on_count = find_levels(input, thresholds, levels, heard);
    if (on_count == 0) {
        return 0;
    }
    const float settled = vector_quantile(heard, on_count, 0.5);
    for (size_t at = 0; at < count; at++) {
        heard[at] = CLAMPED((levels[at] / floors[at] - 1) / (HEARD_RATIO - 1), 0.05F, 1.0F);
        gains[at] = settled / GREATER(levels[at], 2 * thresholds[at]);
    }
    return settled;
}

bool follow_is_needed(const soft_levels *levels, float snr)
{
    /* The nats are a straight line in the envelope, from minus to plus their clean value. */
    const float *nats = levels->carrier_nats ? levels->carrier_nats : levels->nats;
    const float clean_nats = snr / levels->blur_cells;
    const float low = clean_nats * (2 * fmaxf(LEAST_MIDDLE_SHARE, ON_OVER_NOISE / sqrtf(snr)) - 1);
    const float high = clean_nats * (2 * MOST_MIDDLE_SHARE - 1);
    const size_t longest = 2 * edge_cells(levels->blur_cells);
    size_t run = 0;
    for (size_t at = 0; low < 0 && at < levels->count && run <= longest; at++) {
        run = nats[at] > low && nats[at] < high ? run + 1 : 0;
    }
    return run > longest;
}
