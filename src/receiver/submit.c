#include "receiver/submit.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

/* Long enough for several frames, and short enough to report a held button within a second. */
static const double WINDOW_S = 0.8;
static const double SHORTEST_WINDOW_S = 0.2;
/* Where a window shows no frame, this share of it is looked at again. */
static const double KEPT_SHARE = 0.3;
/* A faint frame of 3 ms symbols gives this much evidence. */
static const double LEAST_NATS_PER_S = 80;
/* People trim recordings close to the frames, but a loss falls anywhere. */
static const float WHOLE_AT_END = 0.8F;
static const float WHOLE_MAKE_AT_END = 0.98F; /* few pieces have just a make's length */
static const float WHOLE_AT_LOSS = 0.1F;
static const float SWAPPED_PAUSE_UNITS = 10; /* at least */
enum {
    FEWEST_KEYED_PULSES = 6
};

double submit_window_s(const fobrx_config *config)
{
    return fmax(WINDOW_S * fmin(config->report_interval_s, 1), SHORTEST_WINDOW_S);
}

static double samples_in(const receiver_state *state, float us)
{
    return us * 1e-6 * state->config.sample_rate_hz;
}

static bool may_go_on(const receiver_state *state, const frame *last, const burst_window *window)
{
    const float gap_us = code_longest_gap(&last->code);
    const float silent_us = gap_us + (last->code.step > 0 ? 4 * last->code.step : 3 * gap_us);
    /* Junk can look like one slow frame for ever. */
    const double lasted_s = (last->end_sample - last->start_sample) / state->config.sample_rate_hz;
    const bool promising = last->evidence > LEAST_NATS_PER_S * lasted_s;
    return promising &&
           last->end_sample + samples_in(state, silent_us) > (double)window->end_sample;
}

/* Where the next window must take over: at the end of the last whole frame. */
static double handover_sample(const receiver_state *state, const search_result *result,
                              const burst_window *window)
{
    const double rate_hz = state->config.sample_rate_hz;
    if (!window->continues) {
        return (double)window->end_sample;
    }
    double whole_end = (double)GREATER(window->reported_sample, window->start_sample);
    double latest =
        (double)window->end_sample - KEPT_SHARE * submit_window_s(&state->config) * rate_hz;
    for (size_t at = 0; at < result->frames.count; at++) {
        const frame *next = &result->frames.frames[at];
        /* Frames with nothing between them can be found only while enough are in view. */
        const double in_view = (next->end_sample - next->start_sample) *
                               (3 + (double)FEWEST_REPEATED_SYMBOLS / (double)next->count);
        if (window->may_wait && may_go_on(state, next, window)) {
            latest = fmin(latest, next->edges[0] - WINDOW_OVERLAP_S * rate_hz);
        } else if (window->may_wait && next->periodic &&
                   next->start_sample + in_view > (double)window->end_sample) {
            latest = fmin(latest, next->start_sample);
        } else {
            whole_end = fmax(whole_end, next->end_sample);
        }
    }
    return fmax(whole_end, latest);
}

bool submit_is_worth_a_peek(const receiver_state *state, const search_result *result,
                            const burst_window *window)
{
    const double handover = handover_sample(state, result, window);
    size_t longest_over = 0;
    size_t longest = 0;
    for (size_t at = 0; at < result->frames.count; at++) {
        const frame *next = &result->frames.frames[at];
        longest = GREATER(longest, next->count);
        longest_over = next->end_sample <= handover ? longest : longest_over;
    }
    return result->conclusive && longest_over > 0 &&
           (float)longest <= SAME_RATIO * (float)longest_over;
}

static burst_verdict judge(const receiver_state *state, const search_result *result)
{
    size_t longest = 0;
    for (size_t at = 0; at < result->frames.count; at++) {
        longest = GREATER(longest, result->frames.frames[at].count *
                                       code_symbol_bits(&result->frames.frames[at].code));
    }
    if (longest > 0) {
        return longest >= state->config.min_bits ? VERDICT_DECODED : VERDICT_TOO_SHORT;
    }
    if (result->demod.snr < 2 * CLEAR_SNR / 3) {
        return VERDICT_TOO_WEAK;
    }
    return result->demod.levels.pulses.count < FEWEST_KEYED_PULSES ? VERDICT_NOT_KEYED
                                                                   : VERDICT_NO_LINE_CODE;
}

static void show_burst(receiver_state *state, const search_result *result,
                       const signal_measures *measures, const burst_window *window, double handover,
                       repeat_times times)
{
    const double last_delay_samples = times.delays_samples[times.count - 1];
    const soft_levels *levels = &result->demod.levels;
    tap_pulse *pulses = TAKE(&state->pool, tap_pulse, levels->pulses.count);
    double start = (double)GREATER(window->start_sample, window->reported_sample);
    double end = fmax(handover, start);
    size_t count = 0;
    for (size_t at = 0; pulses && at < levels->pulses.count; at++) {
        const span pulse = levels->pulses.spans[at];
        pulses[count] = (tap_pulse){fmax(levels_sample(levels, pulse.start), 0),
                                    fmax(levels_sample(levels, pulse.end), 0)};
        const double middle = (pulses[count].start_sample + pulses[count].end_sample) / 2;
        count += middle >= start && middle < end;
    }
    const span_list *on = levels->carrier.count > 0 ? &levels->carrier : &levels->pulses;
    if (on->count > 0) {
        start = window->continued ? start
                                  : CLAMPED(levels_sample(levels, on->spans[0].start), start, end);
        end =
            window->continues
                ? end
                : CLAMPED(levels_sample(levels, on->spans[on->count - 1].end) + last_delay_samples,
                          start, end);
    }
    const tap_burst burst = {.id = window->burst_id,
                             .start_sample = (uint64_t)start,
                             .end_sample = (uint64_t)end,
                             .continued = window->continued,
                             .continues = window->continues,
                             .is_folded = last_delay_samples > 0,
                             .repeats = times,
                             .verdict = judge(state, result),
                             .modulation = measures->modulation,
                             .offset_hz = measures->offset_hz,
                             .bandwidth_hz = window->bandwidth_hz,
                             .deviation_hz = measures->deviation_hz,
                             .snr_db = measures->snr_db,
                             .spike_db = measures->spike_db,
                             .pulses = pulses,
                             .pulse_count = count,
                             .stages = result};
    state->on_burst(&burst, state->burst_user);
}

/* A frame that touches the edge of the input may have gone on beyond it. */
static float chance_uncut(const receiver_state *state, const frame *next)
{
    const line_code *code = &next->code;
    const double reach =
        samples_in(state, code->step > 0 ? 3 * code->step
                                         : code_longest_gap(code) +
                                               code_shape(code, code->symbol_count - 1).pulse +
                                               code_unit(code));
    const double clearances[2] = {next->start_sample - state->edges[0].sample,
                                  state->edges[1].sample - next->end_sample};
    float chance = 1;
    for (size_t side = 0; side < 2; side++) {
        const float at_end = next->has_set_ends ? WHOLE_MAKE_AT_END : WHOLE_AT_END;
        chance = clearances[side] < reach
                     ? fminf(chance, state->edges[side].lost ? WHOLE_AT_LOSS : at_end)
                     : chance;
    }
    return chance;
}

/* Where a pin or a sound card inverts the signal, the pauses become long pulses. Some makes do have
 * such a sync, so only a frame of no make counts. */
static bool seems_swapped(const receiver_state *state, const soft_levels *levels, const frame *next)
{
    bool is_named = false;
    for (size_t at = 0; at < next->claims.count; at++) {
        is_named |= next->claims.items[at].framing != FRAMING_ABSENT;
    }
    const fobrx_input input = state->config.input;
    if (is_named || next->code.step > 0 ||
        (input != FOBRX_INPUT_ENVELOPE && input != FOBRX_INPUT_PULSES)) {
        return false;
    }
    const float us_cells = (float)(samples_in(state, 1) / levels->cell_samples);
    const float reach = (code_longest_gap(&next->code) + code_unit(&next->code)) * us_cells;
    const float start = (float)levels_cell(levels, next->start_sample);
    const float end = (float)levels_cell(levels, next->end_sample);
    const span_list *pulses = &levels->pulses;
    size_t long_count = 0;
    for (size_t at = spans_ending_after(pulses, start - reach);
         at < pulses->count && pulses->spans[at].start < end + reach; at++) {
        long_count += pulses->spans[at].end - pulses->spans[at].start >
                      SWAPPED_PAUSE_UNITS * code_unit(&next->code) * us_cells;
    }
    return long_count == 2;
}

/* The part of a frame that no earlier window has dealt with. It overwrites the odds before it. */
static frame frame_from(const frame *whole, double sample, double slack_samples)
{
    size_t seen = 0;
    while (whole->start_sample + slack_samples < sample && seen < whole->count &&
           whole->edges[seen] + slack_samples / 2 < sample) {
        seen++;
    }
    frame rest = *whole;
    if (seen > 0) {
        rest.odds += seen;
        rest.edges += seen;
        rest.count -= seen;
        rest.start_sample = rest.edges[0];
        rest.evidence *= (float)rest.count / (float)whole->count;
        rest.has_start_pulse = false;
        for (long at = -FRAME_MARGIN; at < 0; at++) {
            rest.odds[at] = odds_outside(rest.code.symbol_count);
        }
    }
    return rest;
}

int64_t submit_burst(receiver_state *state, const search_result *result,
                     const signal_measures *measures, const burst_window *window)
{
    const double handover = handover_sample(state, result, window);
    if (result->frames.count > 0 || !window->faint || window->continued || window->continues) {
        state->stats.bursts += !window->continued;
        if (state->on_burst) {
            show_burst(state, result, measures, window, handover, (repeat_times){&(double){0}, 1});
        }
    }
    for (size_t at = 0; at < result->frames.count; at++) {
        const frame *next = &result->frames.frames[at];
        /* An edge is not found at quite the same sample in two windows. */
        const double slack = samples_in(state, code_unit(&next->code));
        frame rest = frame_from(
            next, window->continued ? (double)window->reported_sample : -INFINITY, slack);
        /* Nor at the very sample where the input took up again. */
        rest.start_sample = fmax(rest.start_sample, (double)state->stats.settled_sample);
        if (rest.count >= FEWEST_SYMBOLS && (!window->continues || next->end_sample <= handover)) {
            const frame_origin origin = {window->burst_id, window->emitter_id, *measures,
                                         chance_uncut(state, next)};
            state->stats.swapped_frames += seems_swapped(state, &result->demod.levels, next);
            state->stats.overlong_frames += next->piece == 1;
            state->out_of_memory |= !assembler_add(&state->messages, &rest, &origin);
        }
    }
    return (int64_t)ceil(handover);
}

void submit_repeats(receiver_state *state, const search_result *result,
                    const signal_measures *measures, const burst_window *window, repeat_times times)
{
    const soft_levels *levels = &result->demod.levels;
    const double last_delay_samples = times.delays_samples[times.count - 1];
    state->stats.bursts += !window->continued;
    if (state->on_burst) {
        show_burst(state, result, measures, window,
                   levels_sample(levels, (double)levels->count) + last_delay_samples, times);
    }
    for (size_t at = 0; at < result->frames.count; at++) {
        const frame_origin origin = {window->burst_id, window->emitter_id, *measures, 1};
        state->out_of_memory |=
            !assembler_add_repeats(&state->messages, &result->frames.frames[at], &origin, times);
    }
}
