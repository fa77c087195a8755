#include "detect/floor.h"

#include <float.h>
#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

/* This far under a tile's strongest bin, DC included, lies only the rounding of floats. */
static const float NOISELESS_RANGE = 1e-9F;

/* The first shape stays within these of the typical bin, unless it is plainly a hump of noise. */
static const float FIRST_LEAST_SHAPE = 0.25F;
static const float FIRST_MOST_SHAPE = 2;
static const float HUMP_SHAPE = 1.4F;
/* A hump has no bin this far over the slope through those beside it, and
 * flutters no more than noise does. */
static const float HUMP_PEAK_RATIO = 4;
static const float HUMP_FLUTTER = 1.25F;
static const float CARRIER_FLUTTER = 0.4F;

static const float LEARNING_TILES = 64;
static const float MOST_COMMON_EXCESS = 0.8F;
/* Noise is hardly ever this far under its floor. Something that was taken in has gone. */
static const float GONE_EXCESS = -0.6F;
static const float GONE_STEP = -0.25F;
/* Wide noise lifts the gain, and so reads low. What is too high is soon learned, since it makes no
 * tracks. */
static const float NOISE_MARGIN = 0.5F;
/* Small, since the gains of past tiles keep their scale. */
static const float MOST_RESCALING = 1.02F;

/* Clutter moves, so its ceiling lies this far over the strongest of three bins. */
static const float CEILING_HEADROOM = 2.5F;
/* In each tile: 40 dB of clutter is forgotten 0.7 s after it ends. */
static const float CEILING_DECAY = 0.9F;
static const float LEAST_CEILING_OVER_NOISE = 4;
enum {
    GAIN_BINS = 32,
    FIRST_REACH_BINS = 7,
    HUMP_REACH_BINS = 2,
    PEAK_REACH_BINS = 3,
    SETTLED_TILES = 2 /* the first tile with noise may still hold the end of a silence */
};

static float quantisation_noise(fobrx_input input)
{
    const float step = input == FOBRX_INPUT_CS16 ? 1.0F / 32768 : 1.0F / 128;
    return input == FOBRX_INPUT_CF32 || input == FOBRX_INPUT_ENVELOPE ? 0 : step * step / 6;
}

bool floor_init(noise_floor *noise, size_t bins, fobrx_input input, scratch *pool)
{
    *noise = (noise_floor){.bins = bins,
                           .shape = TAKE(pool, float, bins),
                           .ceiling = TAKE(pool, float, bins),
                           .converter_noise = quantisation_noise(input) *
                                              (float)SPECTRUM_NOISE_BINS / (float)bins};
    for (size_t bin = 0; !pool->failed && bin < bins; bin++) {
        noise->shape[bin] = 1;
        noise->ceiling[bin] = 0;
    }
    return !pool->failed;
}

/* A steady carrier does not count: it makes no skirts. */
static bool is_keyed_peak(const spectrum *tile, size_t bin)
{
    const float below = tile->power[fft_bin((long)bin - PEAK_REACH_BINS, tile->bins)];
    const float above = tile->power[fft_bin((long)bin + PEAK_REACH_BINS, tile->bins)];
    return tile->flutter[bin] > CARRIER_FLUTTER &&
           tile->power[bin] > HUMP_PEAK_RATIO * sqrtf(below) * sqrtf(above);
}

/* A recording may start inside a burst, so the first shape is a median across frequency. */
static float first_shape(const spectrum *tile, long bin, float typical)
{
    float powers[2 * FIRST_REACH_BINS + 1];
    float flutters[COUNT_OF(powers)];
    bool has_peak = false;
    for (size_t at = 0; at < COUNT_OF(powers); at++) {
        const size_t near = fft_bin(bin + (long)at - FIRST_REACH_BINS, tile->bins);
        powers[at] = tile->power[near] / typical;
        flutters[at] = tile->flutter[near];
        has_peak |= is_keyed_peak(tile, near);
    }
    const float median = vector_quantile(powers, COUNT_OF(powers), 0.5);
    if (median > HUMP_SHAPE && !has_peak &&
        vector_quantile(flutters, COUNT_OF(flutters), 0.5) < HUMP_FLUTTER) {
        /* The median cuts off a hump's top. A floor that starts too high does less harm. */
        return fmaxf(median, vector_quantile(powers + FIRST_REACH_BINS - HUMP_REACH_BINS,
                                             2 * HUMP_REACH_BINS + 1, 0.7));
    }
    return CLAMPED(median, FIRST_LEAST_SHAPE, FIRST_MOST_SHAPE);
}

/* Clicks and gain steps move all bins together, so the median bin tells the gain. */
static float median_gain(const noise_floor *noise, const spectrum *tile)
{
    const size_t count = LESSER(tile->bins, (size_t)GAIN_BINS);
    float ratios[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        const size_t bin = at * (tile->bins / count);
        ratios[at] = tile->power[bin] / noise->shape[bin];
    }
    return vector_quantile(ratios, count, 0.48);
}

VECTORISED static void measure_excess(size_t bins, float gain, const float *restrict power,
                                      const float *restrict shape, const float *restrict ceiling,
                                      float *restrict excess)
{
    for (size_t bin = 0; bin < bins; bin++) {
        const float over = power[bin] / (shape[bin] * gain) - 1;
        excess[bin] = power[bin] < ceiling[bin] ? 0 : over;
    }
}

void floor_compare(noise_floor *noise, const spectrum *tile, float *excess)
{
    const float dc_power = tile->mean[0] * tile->mean[0] + tile->mean[1] * tile->mean[1];
    const float rounding = fmaxf(vector_peak(tile->power, tile->bins), dc_power) * NOISELESS_RANGE;
    const float least = fmaxf(noise->converter_noise, fmaxf(rounding, 1e3F * FLT_MIN));
    const bool is_first = noise->gain == 0;
    float gain = median_gain(noise, tile);
    noise->noiseless = gain < least;
    if (!noise->noiseless) {
        noise->noisy_tiles += is_first ? SETTLED_TILES : 1;
        if (noise->noisy_tiles == SETTLED_TILES) {
            const float typical = fmaxf(vector_quantile(tile->power, tile->bins, 0.4), least);
            for (size_t bin = 0; bin < tile->bins; bin++) {
                noise->shape[bin] = first_shape(tile, (long)bin, typical);
            }
            gain = median_gain(noise, tile);
        }
    }
    noise->gain = fmaxf(gain, least);
    measure_excess(tile->bins, noise->gain, tile->power, noise->shape, noise->ceiling, excess);
}

/* The gain comes from a median, so noise has a small excess on average. Bins that learned it would
 * creep away from those that are busy. */
static float common_excess(size_t bins, const float *excess, const unsigned char *uses)
{
    float sum = 0;
    float count = 1;
    for (size_t bin = 0; bin < bins; bin += GREATER(bins / GAIN_BINS, (size_t)1)) {
        if (uses[bin] == BIN_FREE && fabsf(excess[bin]) < MOST_COMMON_EXCESS) {
            sum += excess[bin];
            count++;
        }
    }
    return sum / count;
}

VECTORISED static void follow(size_t bins, float weight, float common, const float *restrict excess,
                              const unsigned char *restrict uses, float *restrict shape)
{
    for (size_t bin = 0; bin < bins; bin++) {
        const float gone_excess = shape[bin] > FIRST_MOST_SHAPE ? GONE_EXCESS : -2;
        const float free_weight = weight * (float)(uses[bin] == BIN_FREE);
        const float step = excess[bin] < gone_excess
                               ? GONE_STEP
                               : free_weight * LESSER(excess[bin] - common, 1.0F);
        const float next = shape[bin] * (1 + step);
        shape[bin] = CLAMPED(next, 1e-4F, 1e9F);
    }
}

/* Only the product of shape and gain is measured, so in time the two would drift apart. */
static void keep_shape_near_one(noise_floor *noise)
{
    const size_t count = LESSER(noise->bins, (size_t)GAIN_BINS);
    float shapes[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        shapes[at] = noise->shape[at * (noise->bins / count)];
    }
    const float median = vector_quantile(shapes, count, 0.5);
    const float rescaling = CLAMPED(median, 1 / MOST_RESCALING, MOST_RESCALING);
    for (size_t bin = 0; bin < noise->bins; bin++) {
        noise->shape[bin] /= rescaling;
    }
}

static float ceiling_over(const spectrum *tile, size_t bin)
{
    const float below = tile->power[fft_bin((long)bin - 1, tile->bins)];
    const float above = tile->power[fft_bin((long)bin + 1, tile->bins)];
    const float beside = GREATER(below, above);
    return CEILING_HEADROOM * GREATER(tile->power[bin], beside);
}

/* Of noise, no more is taken in than is still there. */
static void take_in_background(noise_floor *noise, const spectrum *tile, const floor_lesson *lesson)
{
    for (size_t bin = 0; bin < noise->bins; bin++) {
        if (lesson->uses[bin] == BIN_NOISE) {
            const float lasted = noise->shape[bin] * (1 + lesson->excess[bin]) *
                                 (1 + fminf(lesson->excess[bin], NOISE_MARGIN));
            noise->shape[bin] =
                fmaxf(noise->shape[bin], fminf(lasted, ceiling_over(tile, bin) / noise->gain));
        } else if (lesson->uses[bin] == BIN_CLUTTER) {
            const float lasted = floor_at(noise, (long)bin) * (1 + lesson->excess[bin]);
            noise->ceiling[bin] = fmaxf(CEILING_HEADROOM * lasted, ceiling_over(tile, bin));
            noise->has_clutter = true;
        }
    }
}

/* A ceiling follows what changes by degrees, and spreads to the bins that it wanders into. A fob
 * leaps over it, and so makes its bins busy. */
static void follow_clutter(noise_floor *noise, const spectrum *tile, const unsigned char *uses)
{
    float *ceiling = noise->ceiling;
    float below = ceiling[noise->bins - 1];
    noise->has_clutter = false;
    for (size_t bin = 0; bin < noise->bins; bin++) {
        const float above = ceiling[fft_bin((long)bin + 1, noise->bins)];
        const float own = ceiling[bin];
        const float nearby = fmaxf(own, fmaxf(below, above));
        below = own;
        if (nearby > 0) {
            const float highest = uses[bin] == BIN_BUSY ? own : nearby / CEILING_DECAY;
            const float next = fmaxf(CEILING_DECAY * own, fminf(ceiling_over(tile, bin), highest));
            ceiling[bin] = next > LEAST_CEILING_OVER_NOISE * floor_at(noise, (long)bin) ? next : 0;
            noise->has_clutter |= ceiling[bin] > 0;
        }
    }
}

void floor_learn(noise_floor *noise, const spectrum *tile, const float *excess,
                 const floor_lesson *lesson)
{
    if (excess && !noise->noiseless) {
        const float weight = 1 / fminf((float)++noise->learned_tiles + 4, LEARNING_TILES);
        follow(noise->bins, weight, common_excess(noise->bins, excess, lesson->uses), excess,
               lesson->uses, noise->shape);
        if (noise->learned_tiles % (size_t)LEARNING_TILES == 0) {
            keep_shape_near_one(noise);
        }
    }
    if (lesson->has_background) {
        take_in_background(noise, tile, lesson);
    }
    if (noise->has_clutter) {
        follow_clutter(noise, tile, lesson->uses);
    }
}
