#include "dsp/detect.h"

#include <float.h>
#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

/* Noise in one tile has a deviation of 0.18, and passes this about once in a million bins. */
static const float SUDDEN_EXCESS = 1.3F;
/* Averaged over some 11 tiles the deviation is 0.055. The tile itself must take part. */
static const float LASTING_WEIGHT = 1.0F / 6;
static const float LASTING_EXCESS = 0.3F;
static const float MOST_LASTING_EXCESS = 0.4F;
static const float LASTING_TILE_EXCESS = 0.3F;

/* A burst's keying spreads as 1/f^2, and nothing this far under it is told from its distortion. */
static const float SKIRT_AT_ONE_BIN = 2.0F;
static const float DYNAMIC_RANGE = 3e-4F;
/* Where a recording has no noise at all, the floor lies this far under the strongest bin. */
static const float NOISELESS_RANGE = 1e-9F;

/* An offset whose variance is this small a share of its power is not keyed. */
static const float STILL_DC_SHARE = 0.02F;

static const float FLOOR_TILES = 64;
static const float MOST_COMMON_EXCESS = 0.8F;
/* Small, since the gains of past tiles keep their scale. */
static const float MOST_RESCALING = 1.02F;
/* A burst this strong lifts or, by clipping, lowers every bin: nothing is learned meanwhile. */
static const float BLINDING_OVER_NOISE = 100;
enum {
    GAIN_BINS = 32,
    FIRST_FLOOR_REACH_BINS = 7
};

static float quantisation_noise(fobrx_input input)
{
    const float step = input == FOBRX_INPUT_CS16 ? 1.0F / 32768 : 1.0F / 128;
    return input == FOBRX_INPUT_CF32 || input == FOBRX_INPUT_ENVELOPE ? 0 : step * step / 6;
}

bool detector_init(detector *watch, double sample_rate_hz, fobrx_input input, scratch *pool)
{
    *watch = (detector){0};
    if (!spectrum_init(&watch->tile, sample_rate_hz, pool)) {
        return false;
    }
    const size_t bins = watch->tile.bins;
    float *arrays = TAKE(pool, float, 3 * bins);
    if (!arrays || !spurs_init(&watch->carriers, bins, pool)) {
        return false;
    }
    memset(arrays, 0, 3 * bins * sizeof *arrays);
    watch->floor = arrays;
    watch->excess = arrays + bins;
    watch->lasting_excess = arrays + 2 * bins;

    watch->least_noise = quantisation_noise(input) * (float)SPECTRUM_NOISE_BINS / (float)bins;
    return true;
}

/* A recording may start inside a burst, so the first floor is a median across frequency. */
static void guess_floor(detector *watch, float least_noise)
{
    const spectrum *tile = &watch->tile;
    const float typical = fmaxf(vector_quantile(tile->power, tile->bins, 0.4), least_noise);
    for (size_t bin = 0; bin < tile->bins; bin++) {
        float around[2 * FIRST_FLOOR_REACH_BINS + 1];
        for (size_t at = 0; at < COUNT_OF(around); at++) {
            around[at] =
                tile->power[fft_bin((long)(bin + at) - FIRST_FLOOR_REACH_BINS, tile->bins)];
        }
        const float shape = vector_quantile(around, COUNT_OF(around), 0.5) / typical;
        watch->floor[bin] = CLAMPED(shape, 0.25F, 2.0F);
    }
}

/* Clicks and gain steps move all bins together, so the median bin tells the gain. */
static void measure_gain(detector *watch, float least_noise)
{
    const spectrum *tile = &watch->tile;
    const size_t count = LESSER(tile->bins, (size_t)GAIN_BINS);
    float ratios[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        const size_t bin = at * (tile->bins / count);
        ratios[at] = tile->power[bin] / watch->floor[bin];
    }
    const float median = vector_quantile(ratios, count, 0.48);
    watch->noiseless = median < least_noise;
    watch->gain = fmaxf(median, least_noise);
    watch->gains[watch->tiles_seen++ % DETECT_GAIN_TILES] = watch->gain;
}

VECTORISED static void measure_excess(const spectrum *tile, float gain, const float *restrict floor,
                                      float *restrict excess)
{
    const float *restrict power = tile->power;
    for (size_t bin = 0; bin < tile->bins; bin++) {
        excess[bin] = power[bin] / (floor[bin] * gain) - 1;
    }
}

static inline bool stands_out(float excess, float lasting_excess)
{
    return excess > (lasting_excess > LASTING_EXCESS ? LASTING_TILE_EXCESS : SUDDEN_EXCESS);
}

VECTORISED static void integrate(size_t bins, const float *restrict excess, float *restrict lasting)
{
    for (size_t bin = 0; bin < bins; bin++) {
        /* A burst that shows at once leaves no trail, which would delay its end. */
        const float next = lasting[bin] + LASTING_WEIGHT * (excess[bin] - lasting[bin]);
        const float most = excess[bin] > 2 * SUDDEN_EXCESS ? 0 : MOST_LASTING_EXCESS;
        lasting[bin] = LESSER(next, most);
    }
}

VECTORISED static int count_standing(size_t bins, const float *excess, const float *lasting)
{
    int count = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        count += stands_out(excess[bin], lasting[bin]);
    }
    return count;
}

static void insert_peak(detector *watch, peak found)
{
    size_t at = watch->peak_count;
    watch->peak_count += at < DETECT_MOST_PEAKS;
    for (; at > 0 && watch->peaks[at - 1].power < found.power; at--) {
        if (at < DETECT_MOST_PEAKS) {
            watch->peaks[at] = watch->peaks[at - 1];
        }
    }
    if (at < DETECT_MOST_PEAKS) {
        watch->peaks[at] = found;
    }
}

static void drop_skirts(detector *watch)
{
    size_t kept = 0;
    for (size_t at = 0; at < watch->peak_count; at++) {
        const peak weaker = watch->peaks[at];
        bool masked = false;
        for (size_t stronger = 0; stronger < kept; stronger++) {
            const float apart =
                (float)fft_signed(weaker.bin - watch->peaks[stronger].bin, watch->tile.bins);
            const float reach = GREATER(SKIRT_AT_ONE_BIN / (apart * apart), DYNAMIC_RANGE);
            masked |= weaker.power < watch->peaks[stronger].power * reach;
        }
        if (!masked) {
            watch->peaks[kept++] = weaker;
        }
    }
    watch->peak_count = kept;
}

static void find_peaks(detector *watch)
{
    const size_t bins = watch->tile.bins;
    const float *excess = watch->excess;
    for (long bin = 0; bin < (long)bins; bin++) {
        if (stands_out(excess[bin], watch->lasting_excess[bin]) &&
            excess[bin] > excess[fft_bin(bin - 1, bins)] &&
            excess[bin] >= excess[fft_bin(bin + 1, bins)]) {
            insert_peak(watch, (peak){fft_signed(bin, bins),
                                      excess[bin] * watch->floor[bin] * watch->gain, excess[bin]});
        }
    }
    drop_skirts(watch);
}

static void note_dc(detector *watch)
{
    const float *mean = watch->tile.mean;
    const float offset_power = mean[0] * mean[0] + mean[1] * mean[1];
    if (watch->excess[0] < SUDDEN_EXCESS || watch->tile.power[0] < offset_power * STILL_DC_SHARE) {
        const size_t at = watch->dc_count++ % DETECT_DC_TILES;
        watch->dc_seen[0][at] = mean[0];
        watch->dc_seen[1][at] = mean[1];
    }
}

bool detector_step(detector *watch, const history *past, int64_t start, fft_plans *plans)
{
    spectrum *tile = &watch->tile;
    watch->peak_count = 0;
    if (!spectrum_measure(tile, past, start, plans)) {
        return false;
    }
    const float least_noise =
        fmaxf(watch->least_noise,
              fmaxf(vector_peak(tile->power, tile->bins) * NOISELESS_RANGE, 1e3F * FLT_MIN));
    if (watch->tiles_seen == 0) {
        guess_floor(watch, least_noise);
    }
    measure_gain(watch, least_noise);
    measure_excess(tile, watch->gain, watch->floor, watch->excess);
    spurs_hide(&watch->carriers, tile->flutter, watch->blinded, watch->excess);
    integrate(tile->bins, watch->excess, watch->lasting_excess);
    if (count_standing(tile->bins, watch->excess, watch->lasting_excess) > 0) {
        find_peaks(watch);
    }
    watch->blinded =
        watch->peak_count > 0 &&
        watch->peaks[0].over_noise * fmaxf(watch->gain / watch->calm_gain, 1) > BLINDING_OVER_NOISE;
    watch->calm_gain = watch->peak_count > 0 && watch->tiles_seen > 1
                           ? fminf(watch->calm_gain, watch->gain)
                           : watch->gain;
    if (watch->blinded) {
        memset(watch->lasting_excess, 0, tile->bins * sizeof(float));
    }
    note_dc(watch);
    return true;
}

/* The gain comes from a median, so noise has a small excess on average. Bins that learned it would
 * creep away from those that are busy. */
static float common_excess(size_t bins, const float *excess, const bool *busy)
{
    float sum = 0;
    float count = 1;
    for (size_t bin = 0; bin < bins; bin += GREATER(bins / GAIN_BINS, (size_t)1)) {
        if (!busy[bin] && fabsf(excess[bin]) < MOST_COMMON_EXCESS) {
            sum += excess[bin];
            count++;
        }
    }
    return sum / count;
}

VECTORISED static void follow(size_t bins, float weight, float common, const float *restrict excess,
                              const unsigned char *restrict busy, float *restrict floor)
{
    for (size_t bin = 0; bin < bins; bin++) {
        /* Far under the floor, something that was taken into it has gone. */
        const float gone_excess = floor[bin] > 2 ? -0.6F : -2;
        const float step =
            excess[bin] < gone_excess ? -0.25F : weight * LESSER(excess[bin] - common, 1.0F);
        const float next = floor[bin] * (1 + step * (float)(1 - busy[bin]));
        floor[bin] = CLAMPED(next, 1e-4F, 1e9F);
    }
}

/* Only the product of floor and gain is measured, so in time the two would drift apart. */
static void keep_floor_near_one(detector *watch)
{
    const size_t bins = watch->tile.bins;
    const size_t count = LESSER(bins, (size_t)GAIN_BINS);
    float floors[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        floors[at] = watch->floor[at * (bins / count)];
    }
    const float median =
        CLAMPED(vector_quantile(floors, count, 0.5), 1 / MOST_RESCALING, MOST_RESCALING);
    for (size_t bin = 0; bin < bins; bin++) {
        watch->floor[bin] /= median;
    }
}

void detector_learn(detector *watch, const bool *busy)
{
    if (!watch->blinded && !watch->noiseless) {
        const float weight = 1 / fminf((float)watch->tiles_seen + 4, FLOOR_TILES);
        follow(watch->tile.bins, weight, common_excess(watch->tile.bins, watch->excess, busy),
               watch->excess, (const unsigned char *)busy, watch->floor);
    }
    if (watch->tiles_seen % (uint64_t)FLOOR_TILES == 0) {
        keep_floor_near_one(watch);
    }
}

double detector_band_noise(const detector *watch)
{
    const size_t bins = watch->tile.bins;
    return vector_sum(watch->floor, bins) * watch->gain / SPECTRUM_NOISE_BINS;
}

void detector_dc(const detector *watch, float dc[2])
{
    for (size_t part = 0; part < 2; part++) {
        dc[part] = vector_quantile(watch->dc_seen[part],
                                   LESSER(watch->dc_count, (size_t)DETECT_DC_TILES), 0.5);
    }
}
