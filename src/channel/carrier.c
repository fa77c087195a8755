#include "channel/carrier.h"

#include <float.h>
#include <string.h>

#include "detect/keying.h"
#include "support/numeric.h"
#include "support/vector.h"

static const double BIN_HZ = 1400; /* at most */
enum {
    ROW_FRAMES = 8,
    MOST_BINS = 1024,
    NEAREST_TONE_BINS = 4, /* closer tones are left to the discriminator */
    FINE_REACH_ROWS = 2,
    MOST_TONES_TRIED = 3
};
/* No row counts for more than this, so a spike does not outvote the rest of the burst. */
static const float MOST_ROW_NATS = 40;
static const float MOVE_NATS_PER_BIN = 2.5F;
static const float MIRROR_SHARE = 0.8F;
static const float SECOND_TONE_SHARE = 0.04F;
/* Two tones take turns. Noise dilutes their correlation, but seldom makes it this negative. */
static const double TONES_CORRELATION = -0.03;
static const double CLEAR_TONES_CORRELATION = -0.25;
static const double SURE_TONES_CORRELATION = -0.6;
/* A tone's own sidebands alternate with the first tone nearly as well as it does. */
static const double WEAKER_TONE_MARGIN = 1.6;
/* They are equally strong but for the tuner's passband. A spur that a burst suppresses is weaker.
 */
static const float TONES_LEVEL_RATIO = 2.2F;

/* Power over the noise, less 1, with bin `bins / 2` at the band's centre. */
typedef struct {
    float *excess;
    size_t rows, bins;
} spectrogram;

VECTORISED static void add_row(const float *restrict iq, size_t bins, float scale,
                               float *restrict row)
{
    for (size_t frame = 0; frame < ROW_FRAMES; frame++, iq += 2 * bins) {
        for (size_t bin = 0; bin < bins; bin++) {
            row[bin] += (iq[2 * bin] * iq[2 * bin] + iq[2 * bin + 1] * iq[2 * bin + 1]) * scale;
        }
    }
}

static bool measure_rows(const baseband *band, fft_plans *plans, spectrogram *picture,
                         scratch *pool)
{
    const size_t bins = picture->bins;
    const size_t row_samples = bins * ROW_FRAMES;
    float *frames = TAKE(pool, float, 2 * row_samples);
    float *transformed = TAKE(pool, float, 2 * row_samples);
    picture->excess = TAKE(pool, float, picture->rows *bins);
    if (!frames || !transformed || !picture->excess) {
        return false;
    }
    const float unit = 1 / sqrtf(band->noise_power * (float)bins);
    for (size_t row = 0; row < picture->rows; row++) {
        const size_t start = row * row_samples;
        const size_t count = LESSER(row_samples, band->count - start);
        memset(frames + 2 * count, 0, 2 * (row_samples - count) * sizeof(float));
        for (size_t at = 0; at < count; at++) {
            const float sign = at & 1 ? -unit : unit; /* moves the centre to the middle bin */
            frames[2 * at] = band->re[start + at] * sign;
            frames[2 * at + 1] = band->im[start + at] * sign;
        }
        if (!fft_transform(plans, bins, ROW_FRAMES, FFTW_FORWARD, frames, transformed)) {
            return false;
        }
        float *excess = picture->excess + row * bins;
        for (size_t bin = 0; bin < bins; bin++) {
            excess[bin] = -1;
        }
        add_row(transformed, bins, 1.0F / ROW_FRAMES, excess);
        /* A row gives about ROW_FRAMES / 2 nats for each unit of excess. */
        const float scale =
            fminf(ROW_FRAMES / 2.0F, MOST_ROW_NATS / (vector_peak(excess, bins) + FLT_MIN));
        for (size_t bin = 0; bin < bins; bin++) {
            excess[bin] *= scale;
        }
    }
    return true;
}

static float excess_at(const spectrogram *picture, size_t row, long bin)
{
    return picture->excess[row * picture->bins + fft_bin(bin, picture->bins)];
}

/* What a tone at `bin`, and one `apart` bins from it if that is not 0, would explain. */
static float tones_at(const spectrogram *picture, size_t row, long bin, long apart)
{
    return excess_at(picture, row, bin) + (apart ? excess_at(picture, row, bin + apart) : 0);
}

/* The Viterbi path through the rows: a strong carrier is followed anywhere, a weak one stays put.
 */
static bool find_ridge(const spectrogram *picture, long low, long high, long apart, long *ridge,
                       scratch *pool)
{
    const size_t width = (size_t)(high - low + 1);
    const scratch_mark mark = pool->top;
    float *scores = TAKE(pool, float, picture->rows *width);
    if (!scores) {
        return false;
    }
    for (size_t row = 0; row < picture->rows; row++) {
        float *score = scores + row * width;
        for (size_t at = 0; at < width; at++) {
            score[at] = row > 0 ? (score - width)[at] : 0;
        }
        for (size_t at = 1; at < width; at++) {
            score[at] = GREATER(score[at], score[at - 1] - MOVE_NATS_PER_BIN);
        }
        for (size_t at = width - 1; at-- > 0;) {
            score[at] = GREATER(score[at], score[at + 1] - MOVE_NATS_PER_BIN);
        }
        for (size_t at = 0; at < width; at++) {
            score[at] += tones_at(picture, row, low + (long)at, apart);
        }
    }
    for (size_t row = picture->rows; row-- > 0;) {
        float best = -FLT_MAX;
        ridge[row] = low;
        for (long bin = low; bin <= high; bin++) {
            const long moved = row + 1 < picture->rows ? labs(bin - ridge[row + 1]) : 0;
            const float score =
                scores[row * width + (size_t)(bin - low)] - MOVE_NATS_PER_BIN * (float)moved;
            if (score > best) {
                best = score;
                ridge[row] = bin;
            }
        }
    }
    pool->top = mark;
    return true;
}

/* Where a peak lies between three bins, from -1 to 1. */
static float centroid(float below, float at, float above)
{
    const float shared = GREATER(LESSER(below, above), 0);
    const float total =
        GREATER(below - shared, 0) + GREATER(at - shared, 0) + GREATER(above - shared, 0);
    return total > 0 ? (GREATER(above, 0) - GREATER(below, 0)) / total : 0;
}

static void refine_path(const spectrogram *picture, const long *ridge, long apart,
                        carrier_course *found)
{
    double weighted = 0;
    double weights = DBL_MIN;
    for (size_t row = 0; row < picture->rows; row++) {
        float around[3] = {0};
        const size_t end = LESSER(row + FINE_REACH_ROWS + 1, picture->rows);
        for (size_t near = row > FINE_REACH_ROWS ? row - FINE_REACH_ROWS : 0; near < end; near++) {
            for (long side = 0; side < 3; side++) {
                around[side] += excess_at(picture, near, ridge[row] + side - 1);
            }
        }
        const float bin = (float)ridge[row] + centroid(around[0], around[1], around[2]);
        found->path.cycles[row] = bin / (float)picture->bins - 0.5F;
        const double weight = fmaxf(tones_at(picture, row, ridge[row], apart), 0);
        weighted += weight * weight * found->path.cycles[row];
        weights += weight * weight;
    }
    found->mean_cycles = (float)(weighted / weights);
}

static void align_rows(const spectrogram *picture, const long *ridge, float *aligned)
{
    const size_t bins = picture->bins;
    memset(aligned, 0, bins * sizeof *aligned);
    for (size_t row = 0; row < picture->rows; row++) {
        const float *excess = picture->excess + row * bins;
        for (size_t offset = 0; offset < bins; offset++) {
            aligned[offset] += excess[fft_bin(ridge[row] + (long)offset, bins)];
        }
    }
}

/* The offset from the ridge, in bins, of the strongest peak that has no mirror image; 0 if none.
 * Keying an amplitude gives sidebands in pairs, and a second tone stands alone. The peak is then
 * cleared, so that another call gives the next. */
static float take_lone_peak(const spectrogram *picture, float *aligned)
{
    const long bins = (long)picture->bins;
    const float noise_deviation = sqrtf(3.0F * ROW_FRAMES / 4 * (float)picture->rows);
    float best = fmaxf(SECOND_TONE_SHARE * (aligned[bins - 1] + aligned[0] + aligned[1]),
                       4 * noise_deviation);
    long found = 0;
    for (long offset = NEAREST_TONE_BINS; offset <= bins - NEAREST_TONE_BINS; offset++) {
        const float *own = aligned + offset;
        const float *mirror = aligned + bins - offset;
        /* Half way round the band a tone is its own mirror image. */
        const bool opposite = labs(2 * offset - bins) < 2L * NEAREST_TONE_BINS;
        const float lone =
            own[-1] + own[0] + own[1] -
            (opposite ? 0 : MIRROR_SHARE * fmaxf(mirror[-1] + mirror[0] + mirror[1], 0));
        if (lone > best && own[0] >= own[-1] && own[0] >= own[1]) {
            best = lone;
            found = offset;
        }
    }
    if (found == 0) {
        return 0;
    }
    const float exact =
        (float)found + centroid(aligned[found - 1], aligned[found], aligned[found + 1]);
    memset(aligned + found - 2, 0, 5 * sizeof *aligned);
    return exact;
}

/* The correlation of the envelopes at the path and `apart_cycles` from it; 0 if they are unequal.
 */
static double tones_correlation(const baseband *band, const carrier *found, float apart_cycles,
                                scratch *pool)
{
    const scratch_mark mark = pool->top;
    /* A whole number of turns of the other tone, which the filter then cancels. */
    const float apart = fabsf(apart_cycles - roundf(apart_cycles));
    const size_t length =
        (size_t)lroundf(fmaxf(floorf(apart * (float)found->coherent_samples / 16), 1) / apart);
    keying tones[2] = {{0}};
    baseband mixed;
    for (size_t tone = 0; tone < 2 && baseband_like(band, &mixed, pool); tone++) {
        baseband_mix(band, &found->alone.path, tone ? apart_cycles : 0, &mixed);
        tones[tone] = keying_of(&mixed, length, pool);
    }
    const bool equal = tones[0].values && tones[1].values &&
                       within_ratio(tones[0].on_level, tones[1].on_level, TONES_LEVEL_RATIO);
    const double correlation =
        equal ? keying_correlation(tones[0].values, tones[1].values, tones[0].count) : 0;
    pool->top = mark;
    return correlation;
}

static void find_second_tone(const baseband *band, const spectrogram *picture, float *aligned,
                             carrier *found, scratch *pool)
{
    double best = TONES_CORRELATION;
    for (int tried = 0; tried < MOST_TONES_TRIED && best > SURE_TONES_CORRELATION; tried++) {
        float apart = take_lone_peak(picture, aligned) / (float)picture->bins;
        if (apart == 0) {
            return;
        }
        apart -=
            roundf(found->alone.mean_cycles + apart); /* the second tone lies within the band */
        const double correlation = tones_correlation(band, found, apart, pool);
        if (correlation < best * (found->second_tone_cycles != 0 ? WEAKER_TONE_MARGIN : 1)) {
            best = correlation;
            found->second_tone_cycles = apart;
            found->tones_alternate = correlation < CLEAR_TONES_CORRELATION;
        }
    }
}

bool carrier_follow(const baseband *band, double low_hz, double high_hz, fft_plans *plans,
                    carrier *found, scratch *pool)
{
    const size_t bins = power_of_two_from(CLAMPED(band->rate_hz / BIN_HZ, 16, MOST_BINS));
    spectrogram picture = {.rows = (band->count - 1) / (bins * ROW_FRAMES) + 1, .bins = bins};
    float *cycles = TAKE(pool, float, 2 * picture.rows);
    *found = (carrier){.alone.path = {cycles, picture.rows, bins * ROW_FRAMES},
                       .coherent_samples = bins};
    const scratch_mark mark = pool->top;
    long *ridge = TAKE(pool, long, picture.rows);
    float *aligned = TAKE(pool, float, bins);
    const long low = lround((low_hz / band->rate_hz + 0.5) * (double)bins);
    const long high =
        LESSER(lround((high_hz / band->rate_hz + 0.5) * (double)bins), low + (long)bins - 1);
    if (!cycles || !ridge || !aligned || !measure_rows(band, plans, &picture, pool) ||
        !find_ridge(&picture, low, high, 0, ridge, pool)) {
        return false;
    }
    refine_path(&picture, ridge, 0, &found->alone);
    found->paired = found->alone;
    align_rows(&picture, ridge, aligned);
    find_second_tone(band, &picture, aligned, found, pool);
    const long apart_bins = lroundf(found->second_tone_cycles * (float)bins);
    if (apart_bins != 0 && find_ridge(&picture, low, high, apart_bins, ridge, pool)) {
        found->paired.path.cycles = cycles + picture.rows;
        refine_path(&picture, ridge, apart_bins, &found->paired);
    }
    pool->top = mark;
    return !pool->failed;
}
