#include "receiver/reading.h"

#include <float.h>

#include "channel/beat.h"
#include "linecode/mixture.h"
#include "linecode/regular.h"
#include "linecode/tuning.h"
#include "receiver/tuning.h"
#include "support/numeric.h"

code_constraints reading_constraints(const fobrx_config *config, const soft_levels *levels)
{
    return (code_constraints){.coding = config->coding,
                              .unit_cells = (float)(config->symbol_us * 1e-6 *
                                                    config->sample_rate_hz / levels->cell_samples),
                              .least_bits = config->min_bits};
}

bool reading_is_settled(const reading *tried)
{
    return tried->choice.score > SETTLED_NATS && tried->choice.explained > SETTLED_SHARE;
}

bool reading_explains_from(const reading *tried, double sample)
{
    if (tried->choice.score <= SETTLED_NATS) {
        return false;
    }
    const soft_levels *levels = &tried->demod->levels;
    const span_list *pulses = &levels->pulses;
    const size_t first =
        spans_ending_after(pulses, (float)((sample - levels->first_sample) / levels->cell_samples));
    size_t framed = 0;
    for (const span *pulse = pulses->spans + first; pulse < pulses->spans + pulses->count;
         pulse++) {
        framed +=
            frames_within(&tried->choice.codes[0], pulse->start, pulse->end, false).symbol_count >
            0;
    }
    return (float)framed > CONCLUSIVE_SHARE * (float)(pulses->count - first);
}

static float framed_cells(const reading *tried)
{
    const decoding *decoded = &tried->choice.codes[0];
    float cells = 0;
    for (size_t at = 0; at < decoded->frame_count; at++) {
        cells += decoded->frames[at].end - decoded->frames[at].start;
    }
    return cells;
}

bool reading_leaves_carrier(const reading *tried)
{
    const float framed = framed_cells(tried);
    bool leaves = false;
    for (size_t at = 0; tried->demod && at < tried->demod->levels.pulses.count; at++) {
        const span pulse = tried->demod->levels.pulses.spans[at];
        leaves |= pulse.end - pulse.start > framed;
    }
    return leaves;
}

/* Where a burst sinks into the noise, the clear part may be only its spike. */
static bool is_clear(const demodulator *demod, const reading *tried)
{
    return demod->relevels && framed_cells(tried) < FILLED_SHARE * (float)tried->demod->levels.count
               ? tried->demod->snr >= 2 * CLEAR_SNR
               : levels_snr(&tried->demod->levels) >= CLEAR_SNR;
}

double reading_unit_input_samples(const reading *tried)
{
    return tried->choice.code_count > 0
               ? code_unit(&tried->choice.codes[0].code) * tried->demod->levels.cell_samples
               : 0;
}

static float unit_samples(const demodulator *demod, const reading *tried)
{
    return (float)(reading_unit_input_samples(tried) / demod->tones[0].step_samples);
}

static bool demodulate(reading_work *work, const demodulator *demod, demod_filter filter,
                       reading *tried)
{
    *tried = (reading){
        .kind = demod->kind, .length = filter.length, .demod = TAKE(work->pool, demodulation, 1)};
    if (!tried->demod || !demod_reserve(demod, tried->demod, work->pool) ||
        !demod_run(demod, filter, tried->demod, work->pool)) {
        return false;
    }
    work->steps += (demod->tones[0].count + LEVEL_STEPS * tried->demod->levels.count) *
                   (demod_is_ook(demod->kind) ? 1 : 2);
    return true;
}

/* Only a frame of mostly equal periods can be one. */
static bool is_beat(const demodulator *demod, const soft_levels *levels, const line_code *code,
                    const path_frame *frame)
{
    const baseband *band = &demod->heard;
    const double cell_samples = levels->cell_samples / band->step_samples;
    const double start = baseband_position(band, levels_sample(levels, frame->start));
    const double end = start + (frame->end - frame->start) * cell_samples;
    return demod_is_ook(demod->kind) && 2 * frame->varied_runs < frame->last - frame->first &&
           beat_fills(band, (size_t)fmax(start, 0), (size_t)fmax(end, 0),
                      code_unit(code) * cell_samples);
}

/* Takes them out with their share of the score, so that a filter which parts the two carriers can
 * win. */
static void leave_out_beats(const demodulator *demod, const soft_levels *levels,
                            code_choice *choice)
{
    float all_nats = FLT_MIN;
    float kept_nats = FLT_MIN;
    size_t kept_codes = 0;
    for (size_t at = 0; at < choice->code_count; at++) {
        decoding code = choice->codes[at];
        const path_frame *end = code.frames + code.frame_count;
        code.frame_count = 0;
        for (const path_frame *frame = code.frames; frame < end; frame++) {
            all_nats += frame->score;
            if (!is_beat(demod, levels, &code.code, frame)) {
                kept_nats += frame->score;
                code.frames[code.frame_count++] = *frame;
            }
        }
        if (code.frame_count > 0) {
            choice->codes[kept_codes++] = code;
        }
    }
    choice->code_count = kept_codes;
    choice->score *= kept_nats / all_nats;
    choice->runner_up_score *= kept_nats / all_nats;
    if (kept_codes == 0) {
        *choice = (code_choice){0};
    }
}

static code_choice choose(reading_work *work, const demodulator *demod, const soft_levels *levels,
                          const line_code *hint)
{
    code_constraints constraints = reading_constraints(work->config, levels);
    constraints.hint = hint;
    /* Audio comes from another receiver's slicer, which turns its noise into clear pulses. */
    span_list pulses;
    if (work->config->input != FOBRX_INPUT_ENVELOPE || levels_snr(levels) < CLEAR_SNR ||
        regular_pick(&levels->pulses, &pulses, work->pool) == 0) {
        pulses = levels->pulses;
    }
    code_choice choice = choose_codes(levels, &pulses, constraints, &work->steps, work->pool);
    leave_out_beats(demod, levels, &choice);
    return choice;
}

static line_code code_in_cells_of(const reading *source, const soft_levels *levels)
{
    return code_scaled(source->choice.codes[0].code,
                       (float)(source->demod->levels.cell_samples / levels->cell_samples));
}

/* A longer filter gives the null more to fit, and still the surer symbols of the same code. */
static bool is_surer(const reading *tried, const reading *best)
{
    if (!best->demod || tried->choice.score <= best->choice.score / 2 || best->choice.score == 0 ||
        levels_snr(&best->demod->levels) >= CLEAR_SNR / 2) {
        return false;
    }
    const line_code code = code_in_cells_of(best, &tried->demod->levels);
    return code_resembles(&tried->choice.codes[0].code, &code);
}

/* A weak burst is read once more, through the filter that matches the symbol just found. */
static void match_filter(reading_work *work, const demodulator *demod, reading *best)
{
    const float unit = unit_samples(demod, best);
    const float fitting = MATCHED_UNITS * unit / (demod->kind == DEMOD_DISCRIMINATOR ? 1.5F : 1);
    /* No longer than the noise calls for. */
    const float wanted =
        fminf(fitting, (float)best->length * 1.5F * CLEAR_SNR / levels_snr(&best->demod->levels));
    const size_t length = CLAMPED((size_t)lroundf(wanted), demod->shortest, demod->longest);
    reading matched;
    if ((is_clear(demod, best) && (float)best->length <= fitting) ||
        !demodulate(work, demod, (demod_filter){length, unit, 0}, &matched) ||
        matched.demod->on_power < COHERENT_SHARE * best->demod->on_power) {
        return;
    }
    const soft_levels *levels = &matched.demod->levels;
    const line_code code = code_in_cells_of(best, levels);
    matched.choice = choose(work, demod, levels, &code);
    if (is_surer(&matched, best) || matched.choice.score > best->choice.score) {
        *best = matched;
    }
}

/* The longest filter is read whatever it shows, so that there is something to say of the burst. */
static float least_snr(const demodulator *demod, size_t length)
{
    return demod->kind == DEMOD_DISCRIMINATOR ? DISCRIMINATOR_SNR
           : 2 * length > demod->longest      ? 0
                                              : USABLE_SNR;
}

/* Whether a longer filter could add nothing. Among faint levels, scraps of a finer code may score
 * well. */
static bool is_enough(const demodulator *demod, const reading *best, bool clear, float snr,
                      size_t next_length)
{
    const bool too_long = (float)next_length > SAME_RATIO * unit_samples(demod, best);
    return reading_is_settled(best)
               ? too_long || clear
               : too_long && best->choice.score > SURE_NATS && snr > CLEAR_SNR / 2;
}

reading reading_repeat(reading_work *work, const demodulator *demod, size_t length,
                       const line_code *code_in_samples)
{
    reading tried;
    if (!demodulate(work, demod, (demod_filter){length, 0, 0}, &tried) ||
        levels_snr(&tried.demod->levels) < CLEAR_SNR) {
        return (reading){0};
    }
    const soft_levels *levels = &tried.demod->levels;
    const line_code code = code_scaled(*code_in_samples, (float)(1 / levels->cell_samples));
    code_constraints constraints = reading_constraints(work->config, levels);
    constraints.hint = &code;
    /* These two also spell damaged Manchester, and so must win each window anew. */
    constraints.trusts_hint = code.coding != FOBRX_CODING_NRZ && code.coding != FOBRX_CODING_PIWM;
    if (levels->pulses.count >= FEWEST_PULSES) {
        tried.choice = choose_codes(levels, &levels->pulses, constraints, &work->steps, work->pool);
    }
    return tried;
}

reading reading_find(reading_work *work, const demodulator *demod)
{
    reading best = {0};
    int ample_tries = 0;
    for (size_t length = demod->shortest; length <= demod->longest && ample_tries < AMPLE_TRIES &&
                                          work->steps < work->budget_steps;) {
        const scratch_mark mark = work->pool->top;
        reading tried;
        const demod_filter filter = {length, 0, least_snr(demod, length)};
        if (!demodulate(work, demod, filter, &tried)) {
            break;
        }
        const float harmless_cells =
            HARMLESS_SHARE * demod_long_pulse_cells(tried.demod, work->pool);
        if (tried.demod->snr < CLEAR_SNR) {
            demod_smooth(tried.demod, 1.5F * CLEAR_SNR, harmless_cells, work->pool);
        }
        const soft_levels *levels = &tried.demod->levels;
        const float snr = tried.demod->snr;
        const size_t next =
            snr < USABLE_SNR / 2 || snr > CLEAR_SNR / 2 ? 2 * length : length + (length + 1) / 2;
        /* Faint levels are costly to decode: not while a longer filter can only be better. */
        const bool usable = levels_snr(levels) >= CLEAR_SNR || next > demod->longest ||
                            (snr >= USABLE_SNR && levels->blur_cells > harmless_cells);
        if (usable && levels->pulses.count >= FEWEST_PULSES &&
            (!work->clear_only || levels_snr(levels) >= CLEAR_SNR) &&
            (work->config->modulation != FOBRX_MODULATION_AUTO ||
             demod_is_genuine(demod, tried.demod))) {
            tried.choice = choose(work, demod, levels, NULL);
        }
        const bool clear = is_clear(demod, &tried);
        /* Where there is no code, the first clear view is kept, to say what was seen. */
        if (tried.choice.score > best.choice.score ||
            (is_surer(&tried, &best) && (float)length < unit_samples(demod, &best) &&
             levels_snr(levels) > levels_snr(&best.demod->levels)) ||
            (best.choice.score == 0 && usable && levels->count > 0 &&
             (!best.demod || best.demod->snr < CLEAR_SNR))) {
            best = tried;
        } else {
            work->pool->top = mark;
        }
        if (is_enough(demod, &best, clear, snr, next)) {
            break;
        }
        ample_tries += snr > AMPLE_SNR && demod->kind != DEMOD_DISCRIMINATOR;
        length = next;
    }
    if (best.demod && best.choice.score > 0) {
        match_filter(work, demod, &best);
    }
    return best;
}
