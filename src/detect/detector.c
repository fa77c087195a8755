#include "detect/detector.h"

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

bool detector_init(detector *detection, double sample_rate_hz, fobrx_input input, scratch *pool)
{
    *detection = (detector){0};
    if (!spectrum_init(&detection->tile, sample_rate_hz, pool)) {
        return false;
    }
    const size_t bins = detection->tile.bins;
    float *arrays = TAKE(pool, float, 3 * bins);
    if (!arrays || !spurs_init(&detection->carriers, bins, pool)) {
        return false;
    }
    memset(arrays, 0, 3 * bins * sizeof *arrays);
    detection->floor = arrays;
    detection->excess = arrays + bins;
    detection->lasting_excess = arrays + 2 * bins;

    detection->least_noise = quantisation_noise(input) * (float)SPECTRUM_NOISE_BINS / (float)bins;
    return true;
}

/* A recording may start inside a burst, so the first floor is a median across frequency. */
static void guess_floor(detector *detection, float least_noise)
{
    const spectrum *tile = &detection->tile;
    const float typical = fmaxf(vector_quantile(tile->power, tile->bins, 0.4), least_noise);
    for (size_t bin = 0; bin < tile->bins; bin++) {
        float around[2 * FIRST_FLOOR_REACH_BINS + 1];
        for (size_t at = 0; at < COUNT_OF(around); at++) {
            around[at] =
                tile->power[fft_bin((long)(bin + at) - FIRST_FLOOR_REACH_BINS, tile->bins)];
        }
        const float shape = vector_quantile(around, COUNT_OF(around), 0.5) / typical;
        detection->floor[bin] = CLAMPED(shape, 0.25F, 2.0F);
    }
}

/* Clicks and gain steps move all bins together, so the median bin tells the gain. */
static void measure_gain(detector *detection, float least_noise)
{
    const spectrum *tile = &detection->tile;
    const size_t count = LESSER(tile->bins, (size_t)GAIN_BINS);
    float ratios[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        const size_t bin = at * (tile->bins / count);
        ratios[at] = tile->power[bin] / detection->floor[bin];
    }
    const float median = vector_quantile(ratios, count, 0.48);
    detection->noiseless = median < least_noise;
    detection->gain = fmaxf(median, least_noise);
    detection->gains[detection->tiles_seen++ % DETECT_GAIN_TILES] = detection->gain;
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

static void insert_peak(detector *detection, peak found)
{
    size_t at = detection->peak_count;
    detection->peak_count += at < DETECT_MOST_PEAKS;
    for (; at > 0 && detection->peaks[at - 1].power < found.power; at--) {
        if (at < DETECT_MOST_PEAKS) {
            detection->peaks[at] = detection->peaks[at - 1];
        }
    }
    if (at < DETECT_MOST_PEAKS) {
        detection->peaks[at] = found;
    }
}

static void drop_skirts(detector *detection)
{
    size_t kept = 0;
    for (size_t at = 0; at < detection->peak_count; at++) {
        const peak weaker = detection->peaks[at];
        bool masked = false;
        for (size_t stronger = 0; stronger < kept; stronger++) {
            const float apart = (float)fft_signed(weaker.bin - detection->peaks[stronger].bin,
                                                  detection->tile.bins);
            const float reach = GREATER(SKIRT_AT_ONE_BIN / (apart * apart), DYNAMIC_RANGE);
            masked |= weaker.power < detection->peaks[stronger].power * reach;
        }
        if (!masked) {
            detection->peaks[kept++] = weaker;
        }
    }
    detection->peak_count = kept;
}

static void find_peaks(detector *detection)
{
    const size_t bins = detection->tile.bins;
    const float *excess = detection->excess;
    for (long bin = 0; bin < (long)bins; bin++) {
        if (stands_out(excess[bin], detection->lasting_excess[bin]) &&
            excess[bin] > excess[fft_bin(bin - 1, bins)] &&
            excess[bin] >= excess[fft_bin(bin + 1, bins)]) {
            insert_peak(detection,
                        (peak){fft_signed(bin, bins),
                               excess[bin] * detection->floor[bin] * detection->gain, excess[bin]});
        }
    }
    drop_skirts(detection);
}

static void note_dc(detector *detection)
{
    const float *mean = detection->tile.mean;
    const float offset_power = mean[0] * mean[0] + mean[1] * mean[1];
    if (detection->excess[0] < SUDDEN_EXCESS ||
        detection->tile.power[0] < offset_power * STILL_DC_SHARE) {
        const size_t at = detection->dc_count++ % DETECT_DC_TILES;
        detection->dc_seen[0][at] = mean[0];
        detection->dc_seen[1][at] = mean[1];
    }
}

bool detector_step(detector *detection, const history *stored, int64_t start, fft_plans *plans)
{
    spectrum *tile = &detection->tile;
    detection->peak_count = 0;
    if (!spectrum_measure(tile, stored, start, plans)) {
        return false;
    }
    const float least_noise =
        fmaxf(detection->least_noise,
              fmaxf(vector_peak(tile->power, tile->bins) * NOISELESS_RANGE, 1e3F * FLT_MIN));
    if (detection->tiles_seen == 0) {
        guess_floor(detection, least_noise);
    }
    measure_gain(detection, least_noise);
    measure_excess(tile, detection->gain, detection->floor, detection->excess);
    spurs_hide(&detection->carriers, tile->flutter, detection->blinded, detection->excess);
    integrate(tile->bins, detection->excess, detection->lasting_excess);
    if (count_standing(tile->bins, detection->excess, detection->lasting_excess) > 0) {
        find_peaks(detection);
    }
    detection->blinded =
        detection->peak_count > 0 &&
        detection->peaks[0].over_noise * fmaxf(detection->gain / detection->calm_gain, 1) >
            BLINDING_OVER_NOISE;
    detection->calm_gain = detection->peak_count > 0 && detection->tiles_seen > 1
                               ? fminf(detection->calm_gain, detection->gain)
                               : detection->gain;
    if (detection->blinded) {
        memset(detection->lasting_excess, 0, tile->bins * sizeof(float));
    }
    note_dc(detection);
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
static void keep_floor_near_one(detector *detection)
{
    const size_t bins = detection->tile.bins;
    const size_t count = LESSER(bins, (size_t)GAIN_BINS);
    float floors[GAIN_BINS];
    for (size_t at = 0; at < count; at++) {
        floors[at] = detection->floor[at * (bins / count)];
    }
    const float median =
        CLAMPED(vector_quantile(floors, count, 0.5), 1 / MOST_RESCALING, MOST_RESCALING);
    for (size_t bin = 0; bin < bins; bin++) {
        detection->floor[bin] /= median;
    }
}

void detector_learn(detector *detection, const bool *busy)
{
    if (!detection->blinded && !detection->noiseless) {
        const float weight = 1 / fminf((float)detection->tiles_seen + 4, FLOOR_TILES);
        follow(detection->tile.bins, weight,
               common_excess(detection->tile.bins, detection->excess, busy), detection->excess,
               (const unsigned char *)busy, detection->floor);
    }
    if (detection->tiles_seen % (uint64_t)FLOOR_TILES == 0) {
        keep_floor_near_one(detection);
    }
}

double detector_band_noise(const detector *detection)
{
    const size_t bins = detection->tile.bins;
    return vector_sum(detection->floor, bins) * detection->gain / SPECTRUM_NOISE_BINS;
}

void detector_dc(const detector *detection, float dc[2])
{
    for (size_t part = 0; part < 2; part++) {
        dc[part] = vector_quantile(detection->dc_seen[part],
                                   LESSER(detection->dc_count, (size_t)DETECT_DC_TILES), 0.5);
    }
}
