#include "channel/baseband.h"

#include <complex.h>
#include <float.h>

#include "support/numeric.h"
#include "support/vector.h"

enum {
    MIX_BLOCK = 32,
    BOX_TAPS = 6,
    MOST_BOX_TAPS = 8 /* that rounding the step can leave */
};

bool baseband_like(const baseband *model, baseband *copy, scratch *pool)
{
    *copy = *model;
    copy->re = TAKE(pool, float, model->count);
    copy->im = TAKE(pool, float, model->count);
    return copy->re && copy->im;
}

typedef struct {
    float re[MIX_BLOCK];
    float im[MIX_BLOCK];
} rotation;

INLINED void rotate(const rotation *restrict turn, float start_re, float start_im,
                    const float *restrict in_re, const float *restrict in_im, size_t count,
                    float *restrict out_re, float *restrict out_im)
{
    for (size_t at = 0; at < count; at++) {
        const float re = turn->re[at] * start_re - turn->im[at] * start_im;
        const float im = turn->re[at] * start_im + turn->im[at] * start_re;
        out_re[at] = in_re[at] * re - in_im[at] * im;
        out_im[at] = in_re[at] * im + in_im[at] * re;
    }
}

VECTORISED static void mix_rows(const baseband *in, const frequency_path *path, float offset_cycles,
                                baseband *out)
{
    double complex phasor = 1;
    for (size_t at = 0, row = 0; at < in->count; row++) {
        const bool last_row = row + 1 >= path->count;
        const size_t row_end = last_row ? in->count : LESSER(at + path->row_samples, in->count);
        const double complex step = cexp(-2 * M_PI * I * (path->cycles[row] + offset_cycles));
        double complex turned[MIX_BLOCK + 1] = {1};
        rotation turn;
        for (size_t tap = 0; tap < MIX_BLOCK; tap++) {
            turn.re[tap] = (float)creal(turned[tap]);
            turn.im[tap] = (float)cimag(turned[tap]);
            turned[tap + 1] = turned[tap] * step;
        }
        while (at < row_end) {
            const size_t count = LESSER(row_end - at, (size_t)MIX_BLOCK);
            rotate(&turn, (float)creal(phasor), (float)cimag(phasor), in->re + at, in->im + at,
                   count, out->re + at, out->im + at);
            phasor *= turned[count];
            at += count;
        }
    }
}

void baseband_mix(const baseband *in, const frequency_path *path, float offset_cycles,
                  baseband *out)
{
    mix_rows(in, path, offset_cycles, out);
}

VECTORISED static void turn_back(const float *restrict re, const float *restrict im, size_t count,
                                 float *restrict out_re, float *restrict out_im)
{
    for (size_t at = 1; at < count; at++) {
        const float scale = 1 / sqrtf(re[at - 1] * re[at - 1] + im[at - 1] * im[at - 1] + FLT_MIN);
        out_re[at] = (re[at] * re[at - 1] + im[at] * im[at - 1]) * scale;
        out_im[at] = (im[at] * re[at - 1] - re[at] * im[at - 1]) * scale;
    }
}

void baseband_difference(const baseband *in, baseband *out)
{
    out->re[0] = out->im[0] = 0;
    turn_back(in->re, in->im, in->count, out->re, out->im);
}

INLINED float sum_taps(const float *in, size_t taps)
{
    float sum = in[0];
    for (size_t tap = 1; tap < taps; tap++) {
        sum += in[tap];
    }
    return sum;
}

/* Here and below each number of taps gets its own loop, which then vectorises. */
VECTORISED static void slide(const float *restrict in, size_t count, size_t taps, float scale,
                             float *restrict out)
{
#pragma GCC unroll 8
    for (size_t known = 1; known <= MOST_BOX_TAPS; known++) {
        for (size_t at = 0; taps == known && at < count; at++) {
            out[at] = sum_taps(in + at, known) * scale;
        }
    }
}

VECTORISED static void slide_magnitude(const float *restrict re, const float *restrict im,
                                       size_t count, size_t taps, float scale, float *restrict out)
{
#pragma GCC unroll 8
    for (size_t known = 1; known <= MOST_BOX_TAPS; known++) {
        for (size_t at = 0; taps == known && at < count; at++) {
            const float mean_re = sum_taps(re + at, known) * scale;
            const float mean_im = sum_taps(im + at, known) * scale;
            out[at] = sqrtf(mean_re * mean_re + mean_im * mean_im);
        }
    }
}

typedef struct {
    const float *re, *im; /* summed over each step */
    size_t taps;
    float scale;
} box_filter;

/* Sets all of `out` but its samples. The steps' sums lie in the latter part of its arrays. */
static box_filter start_box(const baseband *in, size_t length, baseband *out)
{
    const size_t step = GREATER((length + BOX_TAPS / 2) / BOX_TAPS, 1);
    const size_t taps = GREATER((length + step / 2) / step, 1);
    const size_t steps = in->count / step;
    box_filter box = {in->re, in->im, taps, 1 / (float)(taps * step)};
    if (step > 1) {
        vector_sum_steps(in->re, steps, step, out->re + steps);
        vector_sum_steps(in->im, steps, step, out->im + steps);
        box.re = out->re + steps;
        box.im = out->im + steps;
    }
    out->count = steps >= taps ? steps - taps + 1 : 0;
    out->rate_hz = in->rate_hz / (double)step;
    out->center_hz = in->center_hz;
    out->step_samples = in->step_samples * (double)step;
    out->first_sample = in->first_sample + out->step_samples * (double)(taps - 1) / 2;
    out->noise_power = in->noise_power * box.scale;
    return box;
}

size_t baseband_box(const baseband *in, size_t length, baseband *out)
{
    const box_filter box = start_box(in, length, out);
    slide(box.re, out->count, box.taps, box.scale, out->re);
    slide(box.im, out->count, box.taps, box.scale, out->im);
    return box.taps;
}

size_t baseband_box_envelope(const baseband *in, size_t length, baseband *out, float *envelope)
{
    const box_filter box = start_box(in, length, out);
    slide_magnitude(box.re, box.im, out->count, box.taps, box.scale, envelope);
    return box.taps;
}

void baseband_magnitude(const baseband *in, float *magnitude)
{
    slide_magnitude(in->re, in->im, in->count, 1, 1, magnitude);
}

void baseband_flatten(const baseband *in, const float *level, float gain, baseband *out)
{
    for (size_t at = 0; at < in->count; at++) {
        out->re[at] = in->re[at] * gain / level[at];
    }
    for (size_t at = 0; at < in->count; at++) {
        out->im[at] = in->im[at] * gain / level[at];
    }
}
