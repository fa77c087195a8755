#include "demod/rhythm.h"

#include <float.h>
#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

/* Noise reaches this many deviations at one of the lags in about one burst in a hundred. */
static const double PERIOD_DEVIATIONS = 5;
/* An RC clock slows by up to this share during a press, as its battery sags. */
static const double MOST_CLOCK_DRIFT = 0.01;
/* A repeat is there if it is this like the others, as a share of how like them they are. */
static const double PRESENT_SHARE = 0.45;
/* So many repeats in a row, with less than this share of the usual likeness, are none. */
static const long SILENT_REPEATS = 5;
static const double SILENT_SHARE = 0.2;
enum {
    COMB_TEETH = 4,   /* multiples of a period that speak for it; drift blurs the further ones */
    PIECE_CELLS = 64, /* are moved as one, since no clock drifts by a cell in them */
    MOST_GRID_STEPS = 16
};

/* In units of the value at no lag. */
static float *autocorrelate(series keying, fft_plans *plans, scratch *pool)
{
    const size_t size = power_of_two_from(2 * (double)keying.count);
    float *lags = TAKE(pool, float, 2 * size);
    float *spectrum = TAKE(pool, float, 2 * size);
    if (!lags || !spectrum) {
        return NULL;
    }
    memset(lags, 0, 2 * size * sizeof *lags);
    for (size_t at = 0; at < keying.count; at++) {
        lags[2 * at] = keying.values[at];
    }
    if (!fft_transform(plans, size, 1, FFTW_FORWARD, lags, spectrum)) {
        return NULL;
    }
    for (float *bin = spectrum; bin < spectrum + 2 * size; bin += 2) {
        bin[0] = bin[0] * bin[0] + bin[1] * bin[1];
        bin[1] = 0;
    }
    if (!fft_transform(plans, size, 1, FFTW_FORWARD, spectrum, lags) || !(lags[0] > 0)) {
        return NULL;
    }
    const float unit = 1 / lags[0];
    for (size_t at = 0; at < keying.count; at++) {
        lags[at] = lags[2 * at] * unit;
    }
    return lags;
}

/* The bits' own rhythm fits in part at many lags, and a multiple of the period leaves fewer repeats
 * to overlap, so the period itself has the highest sum. 0 if there is none. */
static double best_period(const float *lags, size_t count, size_t blur_cells, size_t shortest_cells)
{
    float most = 0;
    size_t best = 0;
    for (size_t last = COMB_TEETH * shortest_cells; last < count; last++) {
        float sum = 0;
        for (size_t tooth = 1; tooth <= COMB_TEETH; tooth++) {
            sum += lags[(last * tooth + COMB_TEETH / 2) / COMB_TEETH];
        }
        best = sum > most ? last : best;
        most = GREATER(most, sum);
    }
    const double overlap = COMB_TEETH - (COMB_TEETH + 1) / 2.0 * (double)best / (double)count;
    const double variance = (2 * vector_dot(lags, lags, blur_cells) - 1) * overlap / (double)count;
    return most > PERIOD_DEVIATIONS * sqrt(variance) ? (double)best / COMB_TEETH : 0;
}

VECTORISED static void add_piece(const float *restrict values, long count, float *restrict sum)
{
    for (long at = 0; at < count; at++) {
        sum[at] += values[at];
    }
}

void rhythm_add(const rhythm *beat, series from, long first, long end, float *sum)
{
    for (long repeat = first; repeat < end; repeat++) {
        for (long cell = 0; cell < (long)beat->cells; cell += PIECE_CELLS) {
            const double middle = (double)cell + PIECE_CELLS / 2.0;
            const long shift = (long)floor(rhythm_cell(beat, repeat, middle) - middle + 0.5);
            const long start = GREATER(cell, -shift);
            const long stop =
                LESSER(LESSER(cell + PIECE_CELLS, (long)beat->cells), (long)from.count - shift);
            if (start < stop) {
                add_piece(from.values + (start + shift), stop - start, sum + start);
            }
        }
    }
}

static double folded_energy(const rhythm *beat, series keying, float *sum)
{
    memset(sum, 0, beat->cells * sizeof *sum);
    rhythm_add(beat, keying, beat->first, beat->end, sum);
    return vector_dot(sum, sum, beat->cells);
}

/* Tries clocks that move the outermost repeats by whole steps, and keeps the sharpest fold. */
static void tune_clock(series keying, double step_cells, long period_steps, long bend_steps,
                       rhythm *beat, float *sum)
{
    const rhythm rough = *beat;
    const double reach = (double)rhythm_repeats(beat) / 2;
    double most = 0;
    for (long bend = -bend_steps; bend <= bend_steps; bend++) {
        for (long period = -period_steps; period <= period_steps; period++) {
            rhythm tried = rough;
            tried.period += (double)period * step_cells / reach;
            tried.bend += (double)bend * 2 * step_cells / (reach * reach);
            const double energy = folded_energy(&tried, keying, sum);
            *beat = energy > most ? tried : *beat;
            most = fmax(most, energy);
        }
    }
}

bool rhythm_find(series keying, size_t blur_cells, size_t shortest_cells, fft_plans *plans,
                 rhythm *beat, scratch *pool)
{
    const scratch_mark mark = pool->top;
    float *lags = autocorrelate(keying, plans, pool);
    const double period = lags ? best_period(lags, keying.count, blur_cells, shortest_cells) : 0;
    if (period > 0) {
        const double middle = (double)keying.count / 2;
        const long reach = (long)ceil(middle / period);
        const double step_cells = (double)blur_cells / 2;
        const long bend_steps = lround(MOST_CLOCK_DRIFT * middle / 8 / step_cells);
        *beat = (rhythm){middle, period, 0, -reach, reach, (size_t)lround(period)};
        tune_clock(keying, step_cells, LESSER(reach, (long)MOST_GRID_STEPS),
                   LESSER(bend_steps, (long)MOST_GRID_STEPS), beat, lags);
    }
    pool->top = mark;
    return period > 0;
}

static void move_origin(rhythm *beat, long repeat, double folded_cell)
{
    beat->origin = rhythm_cell(beat, repeat, folded_cell);
    beat->period += 2 * beat->bend * ((double)repeat + folded_cell / (double)beat->cells);
    beat->first -= repeat;
    beat->end -= repeat;
}

/* The next press may fall in step with this one, and then only the silence between parts them. */
static long repeats_before_silence(const double *likeness, long count, double usual)
{
    for (long first = SILENT_REPEATS; first + SILENT_REPEATS < count; first++) {
        double sum = 0;
        for (long at = first; at < first + SILENT_REPEATS; at++) {
            sum += likeness[at];
        }
        if (sum < SILENT_SHARE * SILENT_REPEATS * usual &&
            likeness[first] < PRESENT_SHARE * usual) {
            return first;
        }
    }
    return count;
}

/* `sum` and `own` are overwritten. */
static void keep_present(series keying, rhythm *beat, float *sum, float *own, double *likeness)
{
    const rhythm all = *beat;
    double total = 0;
    double squares = 0;
    folded_energy(beat, keying, sum);
    for (long repeat = all.first; repeat < all.end; repeat++) {
        memset(own, 0, all.cells * sizeof *own);
        rhythm_add(&all, keying, repeat, repeat + 1, own);
        const double like = vector_dot(own, sum, all.cells) - vector_dot(own, own, all.cells);
        likeness[repeat - all.first] = like;
        total += fmax(like, 0);
        squares += like * fmax(like, 0);
    }
    double run = 0;
    double most = 0;
    beat->end = beat->first;
    for (long repeat = all.first, start = repeat; total > 0 && repeat < all.end; repeat++) {
        start = run > 0 ? start : repeat;
        run = fmax(run, 0) + likeness[repeat - all.first] - PRESENT_SHARE * squares / total;
        if (run > most) {
            most = run;
            beat->first = start;
            beat->end = repeat + 1;
        }
    }
    beat->end = beat->first + repeats_before_silence(likeness + (beat->first - all.first),
                                                     beat->end - beat->first,
                                                     squares / fmax(total, DBL_MIN));
}

bool rhythm_trim(series keying, size_t blur_cells, double folded_cell, rhythm *beat, scratch *pool)
{
    const scratch_mark mark = pool->top;
    move_origin(beat, 0, folded_cell);
    beat->first--;
    float *sum = TAKE(pool, float, beat->cells);
    float *own = TAKE(pool, float, beat->cells);
    double *likeness = TAKE(pool, double, rhythm_repeats(beat));
    if (!sum || !own || !likeness) {
        return false;
    }
    keep_present(keying, beat, sum, own, likeness);
    /* A repeat that the window cuts short would read as silence there. */
    const double slack = (double)beat->cells / 16;
    beat->first += rhythm_cell(beat, beat->first, slack) < 0;
    beat->end -= rhythm_cell(beat, beat->end, -slack) > (double)keying.count;
    const bool enough = beat->end - beat->first >= FEWEST_REPEATS;
    if (enough) {
        move_origin(beat, (beat->first + beat->end) / 2, 0);
        tune_clock(keying, (double)blur_cells / 8, 4, 3, beat, sum);
    }
    pool->top = mark;
    return enough;
}
