#include "channel/carrier.h"

#include <float.h>
#include <string.h>

#include "channel/keying.h"
#include "support/numeric.h"
#include "support/vector.h"

static const double BIN_HZ = 1400; /* at most */
enum {
    ROW_FRAMES = 8,
    MOST_BINS = 1024,
    NEAREST_TONE_BINS = 4, /* closer tones are left to the discriminator */
    FINE_REACH_ROWS = 2,
    MOST_TONES_TRIED = 3,
    PROBE_ROWS = 12
};
/* No row counts for more than this, so a spike does not outvote the rest of the burst. */
static const float MOST_ROW_NATS = 40;
/* Rows this far under the strongest hold only what else is on the air, and count for less. */
static const float BURST_ROW_SHARE = 0.02F;
static const float MOVE_NATS_PER_BIN = 2.5F;
/* A row's peak over the noise, in a burst that is strong, and in one that is faint. */
static const float PROBE_EXCESS = 100;
static const float FAINT_EXCESS = 25;
/* The filter that parts two tones lasts up to this share of a frame: some 60 us. */
static const float PARTING_FRAME_SHARE = 1.0F / 16;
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
    float *peaks; /* of each row, before it was scaled down */
    size_t rows, bins;
} spectrogram;

/* The alternating sign moves the band's centre to the middle bin. */
VECTORISED static void interleave_centred(const float *restrict re, const float *restrict im,
                                          size_t count, float scale, float *restrict iq)
{
    for (size_t at = 0; at < count; at++) {
        const float signed_scale = scale * (float)(1 - 2 * ((int)at & 1));
        iq[2 * at] = re[at] * signed_scale;
        iq[2 * at + 1] = im[at] * signed_scale;
    }
}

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
    picture->peaks = TAKE(pool, float, picture->rows);
    if (!frames || !transformed || !picture->excess || !picture->peaks) {
        return false;
    }
    const float unit = 1 / sqrtf(band->noise_power * (float)bins);
    for (size_t row = 0; row < picture->rows; row++) {
        const size_t start = row * row_samples;
        const size_t count = LESSER(row_samples, band->count - start);
        memset(frames + 2 * count, 0, 2 * (row_samples - count) * sizeof(float));
        interleave_centred(band->re + start, band->im + start, count, unit, frames);
        if (!fft_transform(plans, bins, ROW_FRAMES, FFTW_FORWARD, frames, transformed)) {
            return false;
        }
        float *excess = picture->excess + row * bins;
        for (size_t bin = 0; bin < bins; bin++) {
            excess[bin] = -1;
        }
        add_row(transformed, bins, 1.0F / ROW_FRAMES, excess);
        /* A row gives about ROW_FRAMES / 2 nats for each unit of excess. */
        picture->peaks[row] = vector_peak(excess, bins) + FLT_MIN;
        const float scale = fminf(ROW_FRAMES / 2.0F, MOST_ROW_NATS / picture->peaks[row]);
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
    const float least_peak = BURST_ROW_SHARE * vector_peak(picture->peaks, picture->rows);
    memset(aligned, 0, bins * sizeof *aligned);
    for (size_t row = 0; row < picture->rows; row++) {
        const float *excess = picture->excess + row * bins;
        const float weight = fminf(picture->peaks[row] / least_peak, 1);
        for (size_t offset = 0; offset < bins; offset++) {
            aligned[offset] += weight * excess[fft_bin(ridge[row] + (long)offset, bins)];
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
        /* Half way round the band a tone's mirror image falls on its own skirt. */
        const bool opposite = labs(2 * offset - bins) < GREATER(2L * NEAREST_TONE_BINS, bins / 6);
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

static bool is_faint(const spectrogram *picture)
{
    return vector_peak(picture->peaks, picture->rows) < FAINT_EXCESS;
}

/* A whole number of turns of the other tone, which the filter then cancels. Faint keying shows only
 * in a longer filter, and cannot be fast. */
static size_t parting_length(const spectrogram *picture, float apart_cycles)
{
    const float apart = fabsf(apart_cycles - roundf(apart_cycles));
    const float longest =
        (float)picture->bins * PARTING_FRAME_SHARE * (is_faint(picture) ? 2.0F : 1.0F);
    return (size_t)lroundf(fmaxf(floorf(apart * longest), 1) / apart);
}

/* A rare tone has no on-level to speak of, but swings as far as the other. */
static double correlation_if_equal(const keying tones[2])
{
    const double correlation = keying_correlation(&tones[0], &tones[1]);
    const bool equal = within_ratio(tones[0].on_level, tones[1].on_level, TONES_LEVEL_RATIO) ||
                       (correlation < CLEAR_TONES_CORRELATION &&
                        within_ratio(tones[0].swing, tones[1].swing, TONES_LEVEL_RATIO));
    return equal ? correlation : 0;
}

/* The correlation of the envelopes at the path and `apart_cycles` from it; 0 if they are unequal.
 */
static double tones_correlation(const baseband *band, const frequency_path *path,
                                float apart_cycles, size_t length, scratch *pool)
{
    const scratch_mark mark = pool->top;
    keying tones[2] = {{0}};
    baseband mixed;
    const bool has_room = baseband_like(band, &mixed, pool);
    for (size_t tone = 0; tone < 2 && has_room; tone++) {
        baseband_mix(band, path, tone ? apart_cycles : 0, &mixed);
        tones[tone] = keying_of(&mixed, length, pool);
    }
    const double correlation = tones[0].values && tones[1].values ? correlation_if_equal(tones) : 0;
    pool->top = mark;
    return correlation;
}

/* Cuts a strong burst down to a few rows, around the one with most of the tone `apart_bins` from
 * the ridge. They tell as much as all of it. */
static void narrow_to_probe(const spectrogram *picture, const long *ridge, long apart_bins,
                            baseband *band, frequency_path *path)
{
    size_t best = 0;
    float most = 0;
    for (size_t row = 0; row < picture->rows; row++) {
        const float both = fminf(excess_at(picture, row, ridge[row]),
                                 excess_at(picture, row, ridge[row] + apart_bins));
        if (both * picture->peaks[row] > most) {
            most = both * picture->peaks[row];
            best = row;
        }
    }
    if (picture->peaks[best] <= PROBE_EXCESS) {
        return;
    }
    const float least_peak = BURST_ROW_SHARE * picture->peaks[best];
    size_t first = best - LESSER(best, (size_t)PROBE_ROWS / 2);
    size_t end = LESSER(first + PROBE_ROWS, picture->rows);
    /* Silence would only dilute a brief frame. */
    while (picture->peaks[first] < least_peak) {
        first++;
    }
    while (picture->peaks[end - 1] < least_peak) {
        end--;
    }
    const size_t skipped = first * path->row_samples;
    band->re += skipped;
    band->im += skipped;
    band->count = LESSER(band->count - skipped, (end - first) * path->row_samples);
    path->cycles += first;
    path->count = end - first;
}

static void find_second_tone(const baseband *band, const spectrogram *picture, const long *ridge,
                             float *aligned, carrier *found, scratch *pool)
{
    double best = TONES_CORRELATION;
    for (int tried = 0; tried < MOST_TONES_TRIED && best > SURE_TONES_CORRELATION; tried++) {
        float apart = take_lone_peak(picture, aligned) / (float)picture->bins;
        if (apart == 0) {
            return;
        }
        apart -=
            roundf(found->alone.mean_cycles + apart); /* the second tone lies within the band */
        baseband probe = *band;
        frequency_path path = found->alone.path;
        narrow_to_probe(picture, ridge, lroundf(apart * (float)picture->bins), &probe, &path);
        const size_t length = parting_length(picture, apart);
        double correlation = tones_correlation(&probe, &path, apart, length, pool);
        /* Tones this far apart may be keyed faster than that filter can follow. */
        const size_t one_turn = (size_t)lroundf(1 / fabsf(apart - roundf(apart)));
        if (correlation > SURE_TONES_CORRELATION && 2 * one_turn <= length && !is_faint(picture)) {
            correlation =
                fmin(correlation, tones_correlation(&probe, &path, apart, one_turn, pool));
        }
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
    find_second_tone(band, &picture, ridge, aligned, found, pool);
    const long apart_bins = lroundf(found->second_tone_cycles * (float)bins);
    if (apart_bins != 0 && find_ridge(&picture, low, high, apart_bins, ridge, pool)) {
        found->paired.path.cycles = cycles + picture.rows;
        refine_path(&picture, ridge, apart_bins, &found->paired);
    }
    pool->top = mark;
    return !pool->failed;
}
