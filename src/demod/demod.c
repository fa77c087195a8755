#include "demod/demod.h"

#include <float.h>
#include <string.h>

#include "demod/discriminate.h"
#include "demod/slice.h"
#include "level/follow.h"
#include "level/relevel.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Real signals are never cleaner than this, and it keeps the levels in a float's range. */
static const float MOST_SNR = 1e6F;
static const float NO_SNR = 0.01F;
/* Slicing: a pulse or gap must be worth two edges, so about one filter length when strong. */
static const float SLICE_EDGE_NATS = 2;
static const float SLICE_MOST_NATS = 6;
/* A faint short pulse barely crosses the threshold, so it must pass on less. A longer filter then
 * deals with the noise, if there is a longer one. */
static const float FAINT_EDGE_NATS = 0.3F;
static const float FAINT_SNR = 25;
/* An FSK carrier comes and goes only with the frames. */
static const float CARRIER_EDGE_NATS = 12;
static const float CARRIER_DOUBT_BLURS = 5;
static const size_t FEWEST_PULSES_PER_CARRIER = 3;
/* This many pulses tell OOK from FSK as well as all. */
static const size_t CONTRAST_PULSES = 48;
/* Beyond this, the AGC has lifted the splatter of something that the filter keeps out. */
static const double MOST_FOLLOWED_CONTRAST = 1.8;
/* No shorter carrier holds a frame. */
static const float SHORTEST_CARRIER_BLURS = 24;
/* Taking the envelope costs each filter length this much. */
static const float DETECTION_LOSS_NATS = 3;
/* A filter as long as the symbol rounds the pulses, and they read this much too weak. */
static const float BLUR_POWER_LOSS = 0.25F;
/* A carrier chirps if a filter this long passes so much more of it after differential detection. */
static const double CHIRP_FILTER_S = 100e-6;
static const double CHIRP_ENERGY_RATIO = 1.15;

bool demod_prepare(demodulator *demod, demod_kind kind, const baseband *band,
                   const carrier *followed, scratch *pool)
{
    const float apart = demod_is_ook(kind) ? 0 : followed->second_tone_cycles;
    const carrier_course *course = demod_is_ook(kind) ? &followed->alone : &followed->paired;
    float middle_cycles = course->mean_cycles + apart / 2;
    *demod = (demodulator){.kind = kind,
                           .heard = *band,
                           .shortest = 1,
                           .longest = followed->coherent_samples,
                           .center_hz = band->center_hz + middle_cycles * band->rate_hz,
                           .deviation_hz = NAN};
    if (!baseband_like(band, &demod->tones[0], pool)) {
        return false;
    }
    if (kind == DEMOD_AMPLITUDE) {
        baseband_mix(band, &course->path, 0, &demod->tones[0]);
    } else if (kind == DEMOD_DIFFERENTIAL) {
        baseband_difference(band, &demod->tones[0]);
    } else if (kind == DEMOD_DISCRIMINATOR) {
        baseband_mix(band, &(frequency_path){&middle_cycles, 1, band->count}, 0, &demod->tones[0]);
        /* Over a longer lag the tones' phase steps wrap, and the upper passes for the lower. */
        if (followed->tones_alternate) {
            demod->longest = CLAMPED((size_t)(1 / fabsf(apart)), 1, demod->longest);
        }
    } else if (baseband_like(band, &demod->tones[1], pool)) {
        baseband_mix(band, &course->path, GREATER(apart, 0), &demod->tones[0]);
        baseband_mix(band, &course->path, LESSER(apart, 0), &demod->tones[1]);
        demod->deviation_hz = fabsf(apart) * band->rate_hz / 2;
        /* A shorter filter would pass much of the other tone. */
        demod->shortest = (size_t)ceilf(0.6F / fabsf(apart - roundf(apart)));
    }
    return !pool->failed;
}

static double energy_passed(demod_kind kind, const baseband *band, const carrier *followed,
                            scratch *pool)
{
    const scratch_mark mark = pool->top;
    demodulator demod;
    baseband narrow;
    float *envelope = TAKE(pool, float, band->count);
    double energy = 0;
    if (envelope && demod_prepare(&demod, kind, band, followed, pool) &&
        baseband_like(band, &narrow, pool)) {
        baseband_box_envelope(&demod.tones[0], (size_t)(CHIRP_FILTER_S * band->rate_hz) + 1,
                              &narrow, envelope);
        energy = vector_dot(envelope, envelope, narrow.count);
    }
    pool->top = mark;
    return energy;
}

bool demod_meets_chirp(const baseband *band, const carrier *followed, scratch *pool)
{
    return energy_passed(DEMOD_DIFFERENTIAL, band, followed, pool) >
           CHIRP_ENERGY_RATIO * energy_passed(DEMOD_AMPLITUDE, band, followed, pool);
}

bool demod_reserve(const demodulator *demod, demodulation *result, scratch *pool)
{
    const size_t count = demod->tones[0].count;
    *result = (demodulation){0};
    result->levels.nats = TAKE(pool, float, count);
    result->gains = demod->relevels || demod->follows ? TAKE(pool, float, count) : NULL;
    result->levels.pulses.spans = TAKE(pool, span, count / 2 + 1);
    if (!demod_is_ook(demod->kind)) {
        result->levels.carrier.spans = TAKE(pool, span, count / 2 + 1);
        result->levels.carrier_nats = TAKE(pool, float, count);
    }
    return !pool->failed;
}

/* The carrier's power over the noise, whatever its duty, from the second and fourth moments:
 * E[r^2] = d s + n and E[r^4] = d s^2 + 2 (n + 1) d s + n (n + 1), where r is in units of one
 * filter's noise and gathers `filters` (n) of them. */
static float keyed_snr(const float *envelope, size_t count, float noise_power, float filters)
{
    if (count == 0) {
        return NO_SNR;
    }
    /* A click would swamp the fourth moment. */
    const float most = 2 * vector_quantile(envelope, count, 0.98);
    const moments sums = vector_moments(envelope, count, most, 1 / sqrtf(noise_power));
    const double second = sums.second / (double)count - filters;
    const double fourth = sums.fourth / (double)count - filters * (filters + 1);
    return second > 0.02 ? (float)fmax(fourth / second - 2 * (filters + 1), second) : NO_SNR;
}

/* The Rice likelihood ratio is close to a straight line in the envelope. */
VECTORISED static void envelope_nats(const float *envelope, size_t count, float snr,
                                     float noise_power, float filters, float taps, float *nats)
{
    const float deviation = sqrtf(noise_power);
    const float threshold = sqrtf(filters + snr / 4);
    const float slope = 2 * sqrtf(snr) * snr / (snr + filters);
    for (size_t at = 0; at < count; at++) {
        nats[at] = (envelope[at] - threshold * deviation) * (slope / deviation / taps);
    }
}

/* Marks all that lies outside the carrier as firmly low. */
static void gate(soft_levels *levels)
{
    size_t at = 0;
    for (size_t next = 0; next <= levels->carrier.count; next++) {
        const bool last = next == levels->carrier.count;
        for (; at < (last ? levels->count : (size_t)lroundf(levels->carrier.spans[next].start));
             at++) {
            levels->nats[at] = -levels->clean_nats;
        }
        at = last ? at : (size_t)lroundf(levels->carrier.spans[next].end);
    }
}

/* Noise moves the ends of a faint carrier by whole symbols, so around them the upper tone is also
 * judged on its own: a pulse must beat silence as well as the lower tone. */
static void gate_softly(soft_levels *levels, const float *difference, const float *upper_alone)
{
    const float reach = CARRIER_DOUBT_BLURS * levels->blur_cells;
    for (size_t end = 0; end < 2 * levels->carrier.count; end++) {
        const span on = levels->carrier.spans[end / 2];
        const float cell = end % 2 ? on.end : on.start;
        for (size_t at = (size_t)fmaxf(cell - reach, 0);
             at < levels->count && (float)at < cell + reach; at++) {
            levels->nats[at] = LESSER(difference[at], upper_alone[at]);
        }
    }
}

/* Filters both tones. Leaves their difference in `difference`, and their joint envelope. */
static void compare_tones(const demodulator *demod, size_t length, baseband *narrow,
                          float *envelope, float *difference, float *upper_envelope)
{
    baseband_box_envelope(&demod->tones[1], length, narrow, difference);
    for (size_t at = 0; at < narrow->count; at++) {
        const float upper = upper_envelope[at] = envelope[at];
        const float lower = difference[at];
        envelope[at] = sqrtf(upper * upper + lower * lower);
        difference[at] = upper - lower;
    }
}

/* The share of the joint envelope by which the tones differ, when each filter passes some of the
 * other tone. */
static float tone_contrast(const demodulator *demod, double filter_samples)
{
    const double half_turn = 2 * M_PI * demod->deviation_hz / demod->tones[0].rate_hz;
    const double leak = fabs(sin(half_turn * filter_samples) / (filter_samples * sin(half_turn)));
    return (float)((1 - leak) / hypot(1, leak));
}

static bool has_lasting_carrier(const soft_levels *levels)
{
    float all = 0;
    float lasting = 0;
    for (size_t on = 0; on < levels->carrier.count; on++) {
        const float cells = levels->carrier.spans[on].end - levels->carrier.spans[on].start;
        all += cells;
        lasting += cells > SHORTEST_CARRIER_BLURS * levels->blur_cells ? cells : 0;
    }
    return 2 * lasting > all;
}

bool demod_run(const demodulator *demod, demod_filter filter, demodulation *result, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const size_t length = filter.length;
    soft_levels *levels = &result->levels;
    baseband narrow;
    float *envelope = TAKE(pool, float, demod->tones[0].count);
    float *work = TAKE(pool, float, demod->tones[0].count);
    float *upper = TAKE(pool, float, demod->kind == DEMOD_TWO_TONES ? demod->tones[0].count : 0);
    if (!envelope || !work || !upper || !baseband_like(&demod->tones[0], &narrow, pool)) {
        return false;
    }
    const float taps = (float)baseband_box_envelope(&demod->tones[0], length, &narrow, envelope);
    const size_t count = narrow.count;
    const float filters = demod->kind == DEMOD_TWO_TONES ? 2 : 1;
    if (demod->kind == DEMOD_TWO_TONES) {
        compare_tones(demod, length, &narrow, envelope, levels->nats, upper);
    }
    float snr = keyed_snr(envelope, count, narrow.noise_power, filters);
    result->snr = result->raw_snr = snr;
    if (snr * filters < filter.least_snr) {
        pool->top = mark;
        return true;
    }
    float *heard = TAKE(pool, float, demod->follows ? count : 0);
    const float followed = demod->follows && heard
                               ? follow_find((filtered_envelope){&narrow, envelope, filters, taps},
                                             result->gains, heard, pool)
                               : 0;
    result->relevelled =
        followed > 0 ||
        (demod->relevels && relevel_find(&narrow, envelope, filters, result->gains, pool));
    if (result->relevelled) {
        relevel_apply(result->gains, count, envelope);
        if (demod->kind == DEMOD_TWO_TONES) {
            relevel_apply(result->gains, count, levels->nats);
            relevel_apply(result->gains, count, upper);
        }
        snr = followed > 0 ? followed * followed / narrow.noise_power
                           : keyed_snr(envelope, count, narrow.noise_power, filters);
    }
    if (filter.symbol_samples > 0) {
        snr /= 1 - BLUR_POWER_LOSS * fminf((float)length / filter.symbol_samples, 1);
    }
    result->on_power = snr * narrow.noise_power;
    result->snr = snr;
    result->center_hz = demod->center_hz;
    result->deviation_hz = demod->deviation_hz;
    snr = fminf(snr, MOST_SNR);
    const float noise_power = result->on_power / snr;
    levels->count = count;
    levels->blur_cells = taps;
    levels->clean_nats = snr * filters / taps;
    levels->first_sample = narrow.first_sample;
    levels->cell_samples = narrow.step_samples;
    const float most_nats = SLICE_MOST_NATS / GREATER(taps, 2);
    if (demod_is_ook(demod->kind)) {
        envelope_nats(envelope, count, snr, noise_power, filters, taps, levels->nats);
    } else {
        envelope_nats(envelope, count, snr, noise_power, filters, taps, levels->carrier_nats);
        slice_levels(levels->carrier_nats, count, most_nats, CARRIER_EDGE_NATS, &levels->carrier);
        if (demod->kind == DEMOD_DISCRIMINATOR) {
            if (!has_lasting_carrier(levels)) {
                *result = (demodulation){.snr = result->snr};
                pool->top = mark;
                return true;
            }
            baseband_box(&demod->tones[0], length, &narrow);
            discriminate(&narrow, result, work);
            gate(levels);
        } else {
            const float slope = 2 * sqrtf(snr / noise_power) / taps;
            levels->clean_nats *=
                tone_contrast(demod, taps * narrow.step_samples / demod->tones[0].step_samples);
            for (size_t at = 0; at < count; at++) {
                work[at] = levels->nats[at] *= slope;
            }
            envelope_nats(upper, count, snr, noise_power, 1, taps, envelope);
            gate(levels);
            gate_softly(levels, work, envelope);
        }
    }
    if (followed > 0) {
        relevel_apply(heard, count, levels->nats);
    }
    const bool faint = snr * filters < FAINT_SNR && 2 * length <= demod->longest;
    slice_levels(levels->nats, count, most_nats, faint ? FAINT_EDGE_NATS : SLICE_EDGE_NATS,
                 &levels->pulses);
    pool->top = mark;
    return true;
}

float demod_long_pulse_cells(const demodulation *result, scratch *pool)
{
    const span_list *pulses = &result->levels.pulses;
    const scratch_mark mark = pool->top;
    float *widths = TAKE(pool, float, pulses->count);
    for (size_t at = 0; widths && at < pulses->count; at++) {
        widths[at] = pulses->spans[at].end - pulses->spans[at].start;
    }
    const float cells =
        widths && pulses->count > 0 ? vector_quantile(widths, pulses->count, 0.8) : 0;
    pool->top = mark;
    return cells;
}

void demod_smooth(demodulation *result, float snr, float most_cells, scratch *pool)
{
    soft_levels *levels = &result->levels;
    const scratch_mark mark = pool->top;
    const float gained_nats = levels_snr(levels) - DETECTION_LOSS_NATS;
    const float cells = levels->blur_cells * snr / gained_nats;
    float *raw = TAKE(pool, float, levels->count);
    if (raw && gained_nats > 0 && cells > levels->blur_cells && cells < most_cells) {
        const size_t reach = (size_t)(cells / 2) + 1;
        memcpy(raw, levels->nats, levels->count * sizeof *raw);
        vector_smooth(raw, levels->count, reach, levels->nats);
        levels->blur_cells = (float)(2 * reach + 1);
        slice_levels(levels->nats, levels->count, SLICE_MOST_NATS / levels->blur_cells,
                     SLICE_EDGE_NATS, &levels->pulses);
    }
    pool->top = mark;
}

/* How far the power of the whole band follows the pulses: 1 for OOK, 0 for FSK. */
static double power_contrast(const baseband *band, const demodulation *result)
{
    const soft_levels *levels = &result->levels;
    double energy[2] = {0, 0};
    double samples[2] = {DBL_MIN, DBL_MIN};
    const size_t stride = levels->pulses.count / CONTRAST_PULSES | 1U;
    for (size_t at = 0; at + 1 < levels->pulses.count; at += stride) {
        const span pulse = levels->pulses.spans[at];
        const float gain =
            result->relevelled ? result->gains[(size_t)((pulse.start + pulse.end) / 2)] : 1;
        /* Only as much of the gap as lies within a frame. */
        const float edges[3] = {
            pulse.start, pulse.end,
            fminf(levels->pulses.spans[at + 1].start, 2 * pulse.end - pulse.start)};
        for (size_t gap = 0; gap < 2; gap++) {
            const double from = baseband_position(band, levels_sample(levels, edges[gap]));
            const double to = baseband_position(band, levels_sample(levels, edges[gap + 1]));
            const size_t start = (size_t)lround(from + (to - from) / 5);
            const size_t end = LESSER((size_t)lround(to - (to - from) / 5), band->count);
            if (start < end) {
                energy[gap] += gain * gain *
                               (vector_dot(band->re + start, band->re + start, end - start) +
                                vector_dot(band->im + start, band->im + start, end - start));
                samples[gap] += (double)(end - start);
            }
        }
    }
    return (energy[0] / samples[0] - energy[1] / samples[1]) / result->on_power;
}

bool demod_is_genuine(const demodulator *demod, const demodulation *result)
{
    const double contrast = power_contrast(&demod->heard, result);
    if (demod_is_ook(demod->kind)) {
        return contrast > 0.4 && (!demod->follows || contrast < MOST_FOLLOWED_CONTRAST);
    }
    return fabs(contrast) < 0.6 &&
           result->levels.pulses.count > FEWEST_PULSES_PER_CARRIER * result->levels.carrier.count;
}
