#include "channel/tone.h"

#include <float.h>
#include <string.h>

#include "channel/extract.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Keying puts sidebands this far from a tone. */
static const double SIDEBAND_HZ = 5e3;
enum {
    BINS = 128, /* of some 250 Hz */
    ROW_FRAMES = 8,
    ROW_SAMPLES = BINS * ROW_FRAMES,
    SMOOTH_REACH_BINS = 3, /* a pulse's spectrum is about twice as wide */
    MOST_DRIFT_BINS = 12   /* either way, from the middle of a press to its end */
};

static bool measure_rows(const baseband *band, size_t rows, fft_plans *plans, float *power,
                         scratch *pool)
{
    float *frames = TAKE(pool, float, 2 * (size_t)ROW_SAMPLES);
    float *transformed = TAKE(pool, float, 2 * (size_t)ROW_SAMPLES);
    const float unit = 1 / sqrtf(band->noise_power);
    for (size_t row = 0; frames && transformed && row < rows; row++, power += BINS) {
        for (size_t at = 0; at < ROW_SAMPLES; at++) {
            const float sign = at & 1 ? -unit : unit; /* moves the centre to the middle bin */
            frames[2 * at] = band->re[row * ROW_SAMPLES + at] * sign;
            frames[2 * at + 1] = band->im[row * ROW_SAMPLES + at] * sign;
        }
        if (!fft_transform(plans, BINS, ROW_FRAMES, FFTW_FORWARD, frames, transformed)) {
            return false;
        }
        float once[BINS];
        memset(power, 0, sizeof once);
        for (size_t at = 0; at < ROW_SAMPLES; at++) {
            const float *value = transformed + 2 * at;
            power[at % BINS] += value[0] * value[0] + value[1] * value[1];
        }
        vector_smooth(power, BINS, SMOOTH_REACH_BINS, once);
        vector_smooth(once, BINS, SMOOTH_REACH_BINS, power);
    }
    return frames && transformed;
}

static float drift_at(long drift_bins, size_t row, size_t rows)
{
    return (float)drift_bins * ((float)(2 * row + 1) / (float)rows - 1);
}

static double bin_hz(const baseband *band, long bin)
{
    return band->center_hz + ((double)bin / BINS - 0.5) * band->rate_hz;
}

/* Returns the line's frequency in its middle. */
static double fit_line(const baseband *band, const float *power, double avoided_hz,
                       const frequency_path *path)
{
    const long margin = lround(BINS * (1 - EXTRACT_USABLE_SHARE) / 2);
    float most = 0;
    long best_bin = BINS / 2;
    long best_drift = 0;
    for (long drift = -MOST_DRIFT_BINS; drift <= MOST_DRIFT_BINS; drift++) {
        float sums[BINS] = {0};
        for (size_t row = 0; row < path->count; row++) {
            const long shift = lroundf(drift_at(drift, row, path->count));
            for (long bin = margin; bin < BINS - margin; bin++) {
                sums[bin] += power[row * BINS + (size_t)(bin + shift)];
            }
        }
        for (long bin = margin; bin < BINS - margin; bin++) {
            if (sums[bin] > most && !(fabs(bin_hz(band, bin) - avoided_hz) < SIDEBAND_HZ)) {
                most = sums[bin];
                best_bin = bin;
                best_drift = drift;
            }
        }
    }
    for (size_t row = 0; row < path->count; row++) {
        path->cycles[row] =
            ((float)best_bin + drift_at(best_drift, row, path->count)) / BINS - 0.5F;
    }
    return bin_hz(band, best_bin);
}

bool tone_isolate(const baseband *band, double avoided_hz, fft_plans *plans, baseband *tone,
                  scratch *pool)
{
    const size_t rows = band->count / ROW_SAMPLES;
    if (rows == 0 || !baseband_like(band, tone, pool)) {
        return false;
    }
    const scratch_mark mark = pool->top;
    const frequency_path path = {TAKE(pool, float, rows), rows, ROW_SAMPLES};
    float *power = TAKE(pool, float, rows *BINS);
    if (!path.cycles || !power || !measure_rows(band, rows, plans, power, pool)) {
        return false;
    }
    tone->center_hz = fit_line(band, power, avoided_hz, &path);
    baseband_mix(band, &path, 0, tone);
    tone->count /= 2;
    tone->rate_hz /= 2;
    tone->step_samples *= 2;
    tone->noise_power *= 2;
    vector_sum_steps(tone->re, tone->count, 2, tone->re);
    vector_sum_steps(tone->im, tone->count, 2, tone->im);
    pool->top = mark;
    return true;
}
