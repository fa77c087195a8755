#include "receiver/search.h"

#include <string.h>

#include "level/relevel.h"
#include "linecode/split.h"
#include "support/numeric.h"

/* Slicing says nothing below the first ratio. Above the second, noise makes no false pulses, and
 * above the third, a longer filter helps only against glitches. */
static const float USABLE_SNR = 3.5F;
static const float CLEAR_SNR = 25;
static const float AMPLE_SNR = 400;
/* A code that explains this share of clear pulses needs no second opinion. */
static const float SETTLED_SHARE = 0.7F;
static const float SETTLED_NATS = 25;
static const float CLEAN_SHARE = 0.99F;
/* Slightly under a unit, since the clock is never known exactly. */
static const float MATCHED_UNITS = 0.9F;
/* Tones closer than this many symbol rates are better told apart by a discriminator. */
static const double ORTHOGONAL_TONES = 1.5;
static const double LIFTED_UNIT_SHARE = 0.6;
enum {
    FEWEST_PULSES = 4,
    FEWEST_LEFT_PULSES = 18 /* more than the usual preamble */
};

typedef struct {
    demod_kind kind;
    bool flattened;
    size_t length;
    demodulation demod;
    code_choice choice;
    trellis decoded;
} attempt;

static code_constraints constraints_for(const search_context *context, const soft_levels *levels)
{
    const fobrx_config *config = context->config;
    return (code_constraints){
        config->coding,
        (float)(config->symbol_us * 1e-6 * config->sample_rate_hz / levels->cell_samples), NULL};
}

static bool settled(const attempt *tried)
{
    return tried->choice.evidence > SETTLED_NATS && tried->choice.explained > SETTLED_SHARE;
}

static bool is_clean(const attempt *tried)
{
    return tried->choice.explained > CLEAN_SHARE && tried->demod.snr > CLEAR_SNR;
}

static bool is_levelled(const attempt *tried)
{
    return tried->flattened || tried->demod.relevelled;
}

static double unit_input_samples(const attempt *tried)
{
    return tried->choice.code.unit * tried->demod.levels.cell_samples;
}

static float unit_samples(const demodulator *demod, const attempt *tried)
{
    return (float)(unit_input_samples(tried) / demod->tones[0].step_samples);
}

/* A weak burst is read once more, through the filter that matches the symbol just found. */
static void match_filter(const search_context *context, const demodulator *demod, attempt *best)
{
    const float unit = unit_samples(demod, best);
    const float fitting = demod->kind == DEMOD_DISCRIMINATOR ? 0.6F * unit : MATCHED_UNITS * unit;
    /* No longer than the noise calls for: a carrier that chirps or jumps fades in a long filter. */
    const float wanted = fminf(fitting, (float)best->length * 1.5F * CLEAR_SNR / best->demod.snr);
    attempt matched = {.kind = best->kind,
                       .length = CLAMPED((size_t)lroundf(wanted), demod->shortest, demod->longest)};
    if (best->choice.evidence == 0 ||
        (best->demod.snr > CLEAR_SNR && (float)best->length <= fitting) ||
        !demod_reserve(demod, &matched.demod, context->pool) ||
        !demod_run(demod, matched.length, unit, &matched.demod, context->pool)) {
        return;
    }

    if (matched.demod.on_power < 0.7F * best->demod.on_power) {
        return;
    }
    const soft_levels *levels = &matched.demod.levels;
    code_constraints constraints = constraints_for(context, levels);
    const line_code code = code_scaled(
        best->choice.code, (float)(best->demod.levels.cell_samples / levels->cell_samples));
    constraints.hint = &code;
    matched.choice =
        choose_code(levels, &levels->pulses, constraints, &matched.decoded, context->pool);
    if (matched.choice.evidence >
        (best->demod.snr > CLEAR_SNR / 2 && matched.length > best->length ? 0.95F : 0.7F) *
            best->choice.evidence) {
        *best = matched;
    }
}

/* The symbol length is unknown, so filters are tried from short to long. */
static attempt search_lengths(const search_context *context, const demodulator *demod)
{
    attempt best = {0};
    int ample_tries = 0;
    for (size_t length = demod->shortest; length <= demod->longest && ample_tries < 3;) {
        const scratch_mark mark = context->pool->top;
        attempt tried = {.kind = demod->kind, .length = length};
        if (!demod_reserve(demod, &tried.demod, context->pool) ||
            !demod_run(demod, length, 0, &tried.demod, context->pool)) {
            break;
        }
        const soft_levels *levels = &tried.demod.levels;
        const float snr = tried.demod.snr;
        const size_t next =
            snr < USABLE_SNR / 2 || snr > CLEAR_SNR / 2 ? 2 * length : length + (length + 1) / 2;
        const bool usable = snr >= USABLE_SNR || next > demod->longest;
        if (usable && levels->pulses.count >= FEWEST_PULSES &&
            (context->config->modulation != FOBRX_MODULATION_AUTO ||
             demod_is_genuine(demod, &tried.demod))) {
            tried.choice = choose_code(levels, &levels->pulses, constraints_for(context, levels),
                                       &tried.decoded, context->pool);
        }
        /* Where there is no code, the first clear view is kept, to say what was seen. */
        if (choice_merit(&tried.choice) > choice_merit(&best.choice) ||
            (best.choice.evidence == 0 && usable && best.demod.snr < CLEAR_SNR)) {
            best = tried;
        } else {
            context->pool->top = mark;
        }
        if (settled(&best) &&
            (snr > CLEAR_SNR || (float)next > 1.3F * unit_samples(demod, &best))) {
            break;
        }
        ample_tries += snr > AMPLE_SNR && demod->kind != DEMOD_DISCRIMINATOR;
        length = next;
    }
    match_filter(context, demod, &best);
    return best;
}

static double carrier_samples(const soft_levels *levels)
{
    double cells = 0;
    for (size_t at = 0; at < levels->carrier.count; at++) {
        cells += levels->carrier.spans[at].end - levels->carrier.spans[at].start;
    }
    return cells * levels->cell_samples;
}

/* Evidence is not a count of pulses: a reading without the AGC may gain a little by losing the
 * faint ones. It must find more than a clean reading with the AGC does. */
static bool only_loses_pulses(const attempt *raw, const attempt *flat)
{
    const soft_levels *found = &raw->demod.levels;
    const soft_levels *known = &flat->demod.levels;
    return is_levelled(flat) && !is_levelled(raw) && flat->kind == raw->kind && is_clean(flat) &&
           raw->choice.evidence < flat->choice.evidence + SETTLED_NATS &&
           (found->pulses.count <= known->pulses.count ||
            (known->carrier.count > 0 && carrier_samples(found) <= carrier_samples(known)));
}

/* Returns whether the AGC had a part in this reading. */
static bool consider(const search_context *context, demod_kind kind, const search_result *result,
                     bool with_agc, const carrier *followed, attempt *best)
{
    const bool flattened = with_agc && result->agc.uneven;
    const baseband *band = flattened ? &result->agc.flat : &result->band;
    const scratch_mark mark = context->pool->top;
    demodulator demod;
    if (!demod_prepare(&demod, kind, band, followed, context->pool)) {
        return false;
    }
    demod.relevels = with_agc && result->agc.faint;
    attempt tried = search_lengths(context, &demod);
    tried.flattened = flattened;
    /* What only the AGC brings out, in a finer code than the burst's own, is what it has lifted. */
    const bool lifted = is_levelled(best) && !is_levelled(&tried) && settled(&tried) &&
                        unit_input_samples(best) < LIFTED_UNIT_SHARE * unit_input_samples(&tried);
    if (!best->demod.levels.nats || lifted ||
        (choice_merit(&tried.choice) > 1.02F * choice_merit(&best->choice) &&
         !only_loses_pulses(&tried, best))) {
        *best = tried;
    } else {
        context->pool->top = mark;
    }
    return is_levelled(&tried);
}

/* The AGC cannot tell a carrier that leaks between frames from one that has just dropped, nor two
 * clicks from a spike. The burst as it came settles that. */
static void consider_both(const search_context *context, demod_kind kind,
                          const search_result *result, const carrier *followed, attempt *best)
{
    if (context->config->no_agc || consider(context, kind, result, true, followed, best)) {
        consider(context, kind, result, false, followed, best);
    }
}

static attempt best_attempt(const search_context *context, const search_result *result,
                            const carrier *followed)
{
    const fobrx_config *config = context->config;
    const bool has_tones = config->input != FOBRX_INPUT_ENVELOPE;
    const bool may_be_fsk = has_tones && config->modulation != FOBRX_MODULATION_OOK;
    const bool may_be_ook = !has_tones || config->modulation != FOBRX_MODULATION_FSK;
    attempt best = {0};
    bool tones_apart = false;
    if (may_be_fsk && followed->second_tone_cycles != 0) {
        consider_both(context, DEMOD_TWO_TONES, result, followed, &best);
        const double unit_s = unit_input_samples(&best) / config->sample_rate_hz;
        tones_apart = 2 * best.demod.deviation_hz * unit_s >= ORTHOGONAL_TONES;
    }
    /* One short NRZ frame has little evidence. But where two tones explain every pulse of one
     * unbroken carrier, a reading as OOK would only slice its sag. */
    const bool plainly_fsk = is_clean(&best) && best.demod.levels.carrier.count == 1 &&
                             best.demod.levels.pulses.count >= FEWEST_LEFT_PULSES;
    if (may_be_ook && (!followed->tones_alternate || (!settled(&best) && !plainly_fsk))) {
        consider_both(context, DEMOD_AMPLITUDE, result, followed, &best);
    }
    if (may_be_fsk && (best.kind == DEMOD_TWO_TONES
                           ? !settled(&best) || !tones_apart
                           : best.choice.evidence < 4 * SETTLED_NATS && !settled(&best))) {
        consider_both(context, DEMOD_DISCRIMINATOR, result, followed, &best);
    }
    return best;
}

/* Copies the pulses that lie outside the frames. `left` may be `pulses`. */
static void pulses_outside(const soft_levels *levels, const span_list *pulses,
                           const frame_list *frames, span_list *left)
{
    const size_t count = pulses->count;
    left->count = 0;
    for (size_t at = 0, next = 0; at < count; at++) {
        const double middle =
            levels_sample(levels, (pulses->spans[at].start + pulses->spans[at].end) / 2);
        while (next < frames->count && frames->frames[next].end_sample < middle) {
            next++;
        }
        if (next == frames->count || middle < frames->frames[next].start_sample) {
            left->spans[left->count++] = pulses->spans[at];
        }
    }
}

static void silence_frames(soft_levels *levels, const frame_list *frames)
{
    for (const frame *done = frames->frames; done < frames->frames + frames->count; done++) {
        const double from =
            (done->start_sample - levels->first_sample) / levels->cell_samples - levels->blur_cells;
        const double to =
            (done->end_sample - levels->first_sample) / levels->cell_samples + levels->blur_cells;
        for (size_t cell = (size_t)fmax(from, 0); (double)cell < to && cell < levels->count;
             cell++) {
            levels->nats[cell] = -levels->clean_nats;
        }
    }
}

/* Some remotes send two or three codes in turn, and two fobs may follow each other closely. */
static void collect_frames(const search_context *context, const span_list *proposing,
                           search_result *result)
{
    scratch *pool = context->pool;
    const double rate_hz = context->config->sample_rate_hz;
    const soft_levels *levels = &result->demod.levels;
    if (!levels->nats || result->choice.evidence == 0 ||
        !split_frames(levels, &result->choice.code, &result->decoded, rate_hz, &result->frames[0],
                      pool)) {
        return;
    }
    soft_levels rest = *levels;
    span_list proposing_rest = {TAKE(pool, span, proposing->count), 0};
    rest.pulses.spans = TAKE(pool, span, levels->pulses.count);
    rest.nats = TAKE(pool, float, levels->count);
    for (size_t code = 1;
         code < MOST_CODES_PER_BURST && rest.nats && !pool->failed && result->demod.snr > CLEAR_SNR;
         code++) {
        const frame_list *done = &result->frames[code - 1];
        pulses_outside(levels, code == 1 ? proposing : &proposing_rest, done, &proposing_rest);
        if (proposing_rest.count < FEWEST_LEFT_PULSES) {
            return;
        }
        if (code == 1) {
            memcpy(rest.nats, levels->nats, levels->count * sizeof *rest.nats);
        }
        pulses_outside(levels, code == 1 ? &levels->pulses : &rest.pulses, done, &rest.pulses);
        silence_frames(&rest, done);
        trellis decoded;
        const code_choice choice =
            choose_code(&rest, &proposing_rest, constraints_for(context, &rest), &decoded, pool);
        if (choice.evidence < SETTLED_NATS ||
            !split_frames(&rest, &choice.code, &decoded, rate_hz, &result->frames[code], pool)) {
            return;
        }
    }
}

void search_band(const search_context *context, const baseband *band, double low_hz, double high_hz,
                 search_result *result)
{
    *result = (search_result){.band = *band};
    float no_offset = 0;
    carrier followed = {.alone.path = {&no_offset, 1, band->count},
                        .coherent_samples = (size_t)(band->rate_hz * 1e-3)};
    const bool has_tones = context->config->input != FOBRX_INPUT_ENVELOPE;
    if (!flatten_burst(band, &result->agc, context->pool) ||
        (has_tones && !carrier_follow(context->config->no_agc ? band : &result->agc.flat,
                                      low_hz - band->center_hz, high_hz - band->center_hz,
                                      context->plans, &followed, context->pool))) {
        return;
    }
    const attempt best = best_attempt(context, result, &followed);
    result->flattened = is_levelled(&best);
    result->modulation = best.kind == DEMOD_AMPLITUDE ? FOBRX_MODULATION_OOK : FOBRX_MODULATION_FSK;
    result->demod = best.demod;
    result->choice = best.choice;
    result->decoded = best.decoded;
    collect_frames(context, &result->demod.levels.pulses, result);
    result->settled_power = best.demod.on_power;
    const frame_list *found = &result->frames[0];
    if (best.flattened && found->count > 0) {
        const float gain =
            flatten_remeasure(&result->agc, &best.demod.levels, found->frames[0].start_sample,
                              found->frames[found->count - 1].end_sample, context->pool);
        result->settled_power *= gain * gain;
    }
    if (best.demod.relevelled && found->count > 0) {
        const double rest_db = relevel_spike_db(
            best.demod.gains, &best.demod.levels,
            found->frames[0].start_sample + SPIKE_WITHIN_S * context->config->sample_rate_hz);
        result->agc.spike_db = rest_db + (best.flattened ? result->agc.spike_db : 0);
    }
}

void search_levels(const search_context *context, const soft_levels *levels,
                   const span_list *proposing, search_result *result)
{
    *result = (search_result){.modulation = FOBRX_MODULATION_OOK,
                              .demod = {.levels = *levels, .snr = INFINITY}};
    result->choice = choose_code(levels, proposing, constraints_for(context, levels),
                                 &result->decoded, context->pool);
    collect_frames(context, proposing, result);
}
