#include "demod/fold.h"

#include <string.h>

#include "demod/slice.h"
#include "support/numeric.h"
#include "support/vector.h"

/* The filter in which the period is sought: near the shortest pulse of most fobs. */
static const double SEEKING_FILTER_S = 300e-6;
static const double SHORTEST_PERIOD_S = 12e-3;
static const double SHORTEST_PAUSE_S = 2.5e-3;
/* The power's mean over this long either side is no part of the keying. */
static const double MEAN_REACH_S = 4e-3;
/* A faint press stays under this, so a click or a passing burst counts for no more. */
static const float MOST_EXCESS = 25;
/* Two tones take turns if their correlation is this many of the noise's deviations below zero. */
static const double TURNS_DEVIATIONS = 4;
/* A pause has less than this share of the mean power. The second allows for an error in the floor,
 * but may take in a sparse end of the frame. */
static const float PAUSE_SHARES[] = {0.35F, 0.6F};
/* The filter rounds the pulses, so their moments read this much too weak. */
static const float BLUR_POWER_RATIO = 1.2F;
/* An edge has a quarter of the power. On is noisier than off, which moves the best cut up. */
static const float THRESHOLD_SHARE = 0.3F;
static const float SLICE_EDGE_NATS = 1;
static const float SLICE_MOST_NATS = 6;
static const float CARRIER_EDGE_NATS = 12;
static const float CARRIER_DOUBT_BLURS = 2;
/* The odds, beforehand, that something changes from one repeat to the next. */
static const double CHANGING_ODDS = 0.05;

static series filtered_excess(const baseband *tone, size_t length, scratch *pool)
{
    const series excess = {TAKE(pool, float, tone->count), tone->count};
    const double unit = 1 / ((double)length * tone->noise_power);
    const size_t lead = length / 2;
    double re = 0;
    double im = 0;
    for (size_t at = 0; excess.values && at < tone->count + lead; at++) {
        if (at < tone->count) {
            re += tone->re[at];
            im += tone->im[at];
        }
        if (at >= length) {
            re -= tone->re[at - length];
            im -= tone->im[at - length];
        }
        if (at >= lead) {
            excess.values[at - lead] = (float)LESSER((re * re + im * im) * unit - 1, MOST_EXCESS);
        }
    }
    return excess;
}

static series without_mean(series excess, double rate_hz, scratch *pool)
{
    const series keying = {excess.values ? TAKE(pool, float, excess.count) : NULL, excess.count};
    if (keying.values) {
        vector_smooth(excess.values, excess.count, (size_t)(MEAN_REACH_S * rate_hz), keying.values);
        for (size_t at = 0; at < excess.count; at++) {
            keying.values[at] = excess.values[at] - keying.values[at];
        }
    }
    return keying;
}

static bool take_turns(const series keying[2], size_t length)
{
    const size_t count = keying[0].count;
    const double variance = vector_dot(keying[0].values, keying[0].values, count) *
                            vector_dot(keying[1].values, keying[1].values, count) * (double)length /
                            (2 * (double)count);
    return vector_dot(keying[0].values, keying[1].values, count) <
           -TURNS_DEVIATIONS * sqrt(variance);
}

static float *mean_repeat(const rhythm *beat, series excess, scratch *pool)
{
    float *mean = excess.values ? TAKE(pool, float, beat->cells) : NULL;
    if (mean) {
        memset(mean, 0, beat->cells * sizeof *mean);
        rhythm_add(beat, excess, beat->first, beat->end, mean);
        for (size_t at = 0; at < beat->cells; at++) {
            mean[at] /= (float)rhythm_repeats(beat);
        }
    }
    return mean;
}

/* The quietest long stretch, which may run round the end. */
static span find_pause(const float *mean, size_t cells, float share)
{
    const float threshold = share * (float)vector_sum(mean, cells) / (float)cells;
    span pause = {0};
    float run = 0;
    float most = 0;
    for (size_t at = 0, start = 0; threshold > 0 && at < 2 * cells; at++) {
        start = run > 0 ? start : at;
        run = GREATER(run, 0) + threshold - mean[at % cells];
        if (run > most) {
            most = run;
            pause = (span){(float)start, (float)at + 1};
        }
    }
    return pause;
}

static bool find_repeats(fold *press, fft_plans *plans, scratch *pool)
{
    const double rate_hz = press->tones[0].rate_hz;
    const size_t length = (size_t)ceil(SEEKING_FILTER_S * rate_hz);
    series excess[2];
    series keying[2];
    for (size_t tone = 0; tone < 2; tone++) {
        excess[tone] = filtered_excess(&press->tones[tone], length, pool);
        keying[tone] = without_mean(excess[tone], rate_hz, pool);
    }
    if (!keying[0].values || !keying[1].values) {
        return false;
    }
    press->tone_count = take_turns(keying, length) ? 2 : 1;
    for (size_t at = 0; press->tone_count == 2 && at < keying[0].count; at++) {
        keying[0].values[at] -= keying[1].values[at];
        excess[0].values[at] += excess[1].values[at];
    }
    rhythm *beat = &press->beat;
    const float *mean =
        rhythm_find(keying[0], length, (size_t)(SHORTEST_PERIOD_S * rate_hz), plans, beat, pool)
            ? mean_repeat(beat, excess[0], pool)
            : NULL;
    if (!mean) {
        return false;
    }
    for (size_t at = 0; at < COUNT_OF(PAUSE_SHARES); at++) {
        const span pause = find_pause(mean, beat->cells, PAUSE_SHARES[at]);
        if (pause.end - pause.start > SHORTEST_PAUSE_S * rate_hz) {
            const double middle = fmod((pause.start + pause.end) / 2, (double)beat->cells);
            return rhythm_trim(keying[0], length, middle, beat, pool);
        }
    }
    return false;
}

bool fold_find(fold *press, fft_plans *plans, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const bool found = find_repeats(press, plans, pool);
    pool->top = mark;
    if (found && press->tone_count == 2 && press->tones[0].center_hz < press->tones[1].center_hz) {
        const baseband lower = press->tones[0];
        press->tones[0] = press->tones[1];
        press->tones[1] = lower;
    }
    return found;
}

/* Turns a mean excess into the log odds of on, in place, and returns those of a clean pulse. The
 * root of a mean power is close to Gaussian, with much the same variance on and off. */
static float weigh_excess(float *mean, const rhythm *beat, float snr, size_t length)
{
    const float swing = sqrtf(1 + snr) - 1;
    const float variance = (1 + (1 + 2 * snr) / (1 + snr)) / 8 / (float)rhythm_repeats(beat);
    const float slope = swing / variance / (float)length;
    const float threshold = sqrtf(1 + THRESHOLD_SHARE * snr);
    for (size_t at = 0; at < beat->cells; at++) {
        mean[at] = slope * (sqrtf(GREATER(1 + mean[at], 0)) - threshold);
    }
    return slope * swing / 2;
}

/* Within the carrier the tones compete. Around it the upper one must beat silence as well. */
static bool compare_tones(soft_levels *levels, const float *lower_nats, scratch *pool)
{
    levels->carrier.spans = TAKE(pool, span, levels->count / 2 + 1);
    levels->carrier_nats = TAKE(pool, float, levels->count);
    if (!levels->carrier.spans || !levels->carrier_nats) {
        return false;
    }
    for (size_t at = 0; at < levels->count; at++) {
        levels->carrier_nats[at] = GREATER(levels->nats[at], lower_nats[at]);
    }
    slice_levels(levels->carrier_nats, levels->count, SLICE_MOST_NATS / levels->blur_cells,
                 CARRIER_EDGE_NATS, &levels->carrier);
    const float doubt_cells = CARRIER_DOUBT_BLURS * levels->blur_cells;
    for (size_t at = 0; at < levels->count; at++) {
        const size_t next = spans_ending_after(&levels->carrier, (float)at + doubt_cells);
        const bool within = next < levels->carrier.count &&
                            levels->carrier.spans[next].start + doubt_cells < (float)at;
        levels->nats[at] -= within ? lower_nats[at] : GREATER(lower_nats[at], 0);
    }
    levels->clean_nats *= 2;
    return true;
}

bool fold_levels(const fold *press, size_t length, folded_levels *folded, scratch *pool)
{
    const rhythm *beat = &press->beat;
    float *means[2] = {NULL, NULL};
    double sum = 0;
    double squares = 0;
    for (size_t tone = 0; tone < press->tone_count; tone++) {
        folded->excess[tone] = filtered_excess(&press->tones[tone], length, pool);
        means[tone] = mean_repeat(beat, folded->excess[tone], pool);
        if (!means[tone]) {
            return false;
        }
        const double own = vector_sum(means[tone], beat->cells);
        sum += own;
        squares += vector_dot(means[tone], means[tone], beat->cells) -
                   ((double)beat->cells + 2 * own) / (double)rhythm_repeats(beat);
    }
    span *pulses = TAKE(pool, span, beat->cells / 2 + 1);
    if (!pulses || !means[0] || sum <= 0 || squares <= 0) {
        return false;
    }
    folded->snr = BLUR_POWER_RATIO * (float)(squares / sum);
    const baseband *band = &press->tones[0];
    const double start = rhythm_cell(beat, beat->first, length % 2 ? 0 : 0.5);
    soft_levels *levels = &folded->levels;
    *levels = (soft_levels){.nats = means[0],
                            .count = beat->cells,
                            .blur_cells = (float)length,
                            .clean_nats = weigh_excess(means[0], beat, folded->snr, length),
                            .first_sample = band->first_sample + start * band->step_samples,
                            .cell_samples = band->step_samples * beat->period / (double)beat->cells,
                            .pulses.spans = pulses};
    if (means[1]) {
        weigh_excess(means[1], beat, folded->snr, length);
        if (!compare_tones(levels, means[1], pool)) {
            return false;
        }
    }
    slice_levels(levels->nats, levels->count, SLICE_MOST_NATS / levels->blur_cells, SLICE_EDGE_NATS,
                 &levels->pulses);
    return true;
}

/* Rice's log odds of on over off, with a close fit for the logarithm of the Bessel function. */
static float on_nats(const fold *press, const folded_levels *folded, size_t tone, long repeat,
                     float cell)
{
    const series excess = folded->excess[tone];
    const long at = (long)floor(rhythm_cell(&press->beat, repeat, cell));
    if (tone >= press->tone_count || at < 0 || at >= (long)excess.count) {
        return 0;
    }
    const float squared = 4 * folded->snr * GREATER(1 + excess.values[at], 0);
    const float root = sqrtf(1 + squared);
    return root - 1 - logf((1 + root) / 2) + logf(1 + squared / 16) / 4 - folded->snr;
}

/* The odds that half of the repeats have the other level, in the unit at `cell` or in that and the
 * one before. `before` holds each repeat's log odds for the level of the one before. */
static double odds_of_change(const fold *press, const folded_levels *folded, float cell, bool high,
                             float *before)
{
    double alone = 0;
    double paired = 0;
    for (long repeat = press->beat.first; repeat < press->beat.end; repeat++, before++) {
        const float nats =
            on_nats(press, folded, 0, repeat, cell) - on_nats(press, folded, 1, repeat, cell);
        const float agreeing = high ? nats : -nats;
        alone += log((1 + exp(-(double)agreeing)) / 2);
        paired += log((1 + exp(-(double)(agreeing + *before))) / 2);
        *before = agreeing;
    }
    return (exp(alone) + exp(paired)) / 2;
}

float fold_sameness(const fold *press, const folded_levels *folded, const span_list *pulses,
                    float unit_cells, scratch *pool)
{
    float *before = TAKE(pool, float, rhythm_repeats(&press->beat));
    if (!before) {
        return 0;
    }
    memset(before, 0, rhythm_repeats(&press->beat) * sizeof *before);
    double odds = 0;
    long places = 0;
    for (size_t run = 0; run + 1 < 2 * pulses->count; run++) {
        const span *pulse = pulses->spans + run / 2;
        const span level = run % 2 ? (span){pulse->end, pulse[1].start} : *pulse;
        const long units = GREATER(lroundf((level.end - level.start) / unit_cells), 1);
        for (long unit = 0; unit < units; unit++, places++) {
            const float share = ((float)unit + 0.5F) / (float)units;
            odds += odds_of_change(press, folded, level.start + share * (level.end - level.start),
                                   run % 2 == 0, before);
        }
    }
    return (float)(1 / (1 + CHANGING_ODDS * odds / (double)GREATER(places, 1)));
}
