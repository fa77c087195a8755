#include "receiver/submit.h"

#include "support/numeric.h"

/* Long enough for several frames, and short enough to report a held button within a second. */
static const double WINDOW_S = 0.8;
static const double SHORTEST_WINDOW_S = 0.2;
/* Where a window shows no frame, this share of it is looked at again. */
static const double KEPT_SHARE = 0.3;
/* An NRZ frame may go on after this many zeros. */
static const float NRZ_SILENT_UNITS = 44;
static const float CLEAR_SNR = 16;
static const float CHANCE_NATS = 20;
static const float CLUTTER_NATS = 40;
static const float FAINT_NATS = 20;
/* People trim recordings close to the frames, but a loss falls anywhere. */
static const float WHOLE_AT_END = 0.8F;
static const float WHOLE_AT_LOSS = 0.1F;
enum {
    FEWEST_KEYED_PULSES = 6
};

double submit_window_s(const fobrx_config *config)
{
    return fmax(WINDOW_S * fmin(config->report_interval_s, 1), SHORTEST_WINDOW_S);
}

static bool may_go_on(const frame *last, const burst_window *window, double rate_hz)
{
    const line_code *code = &last->code;
    const float silent_us =
        code->coding == FOBRX_CODING_NRZ
            ? NRZ_SILENT_UNITS * code->unit
            : 3 * fmaxf(shape_length(code->shapes[0]), shape_length(code->shapes[1]));
    return last->end_sample + silent_us * 1e-6 * rate_hz > (double)window->end_sample;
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
    for (const frame_list *list = result->frames; list < result->frames + MOST_CODES_PER_BURST;
         list++) {
        for (const frame *next = list->frames; next < list->frames + list->count; next++) {
            if (window->may_wait && may_go_on(next, window, rate_hz)) {
                latest = fmin(latest, next->edges[0] - WINDOW_OVERLAP_S * rate_hz);
            } else {
                whole_end = fmax(whole_end, next->end_sample);
            }
        }
    }
    return fmax(whole_end, latest);
}

static burst_verdict judge(const receiver_state *state, const search_result *result)
{
    size_t longest = 0;
    for (size_t at = 0; at < result->frames[0].count; at++) {
        longest = GREATER(longest, result->frames[0].frames[at].count);
    }
    if (longest > 0) {
        return longest >= state->config.min_bits ? VERDICT_DECODED : VERDICT_TOO_SHORT;
    }
    if (result->demod.snr < CLEAR_SNR) {
        return VERDICT_TOO_WEAK;
    }
    return result->demod.levels.pulses.count < FEWEST_KEYED_PULSES ? VERDICT_NOT_KEYED
                                                                   : VERDICT_NO_LINE_CODE;
}

static void show_burst(receiver_state *state, const search_result *result,
                       const signal_measures *measures, const burst_window *window, double handover)
{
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
        end = window->continues
                  ? end
                  : CLAMPED(levels_sample(levels, on->spans[on->count - 1].end), start, end);
    }
    const tap_burst burst = {.id = window->burst_id,
                             .start_sample = (uint64_t)start,
                             .end_sample = (uint64_t)end,
                             .continued = window->continued,
                             .continues = window->continues,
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
static float wholeness(const receiver_state *state, const frame *next)
{
    const symbol_shape *shapes = next->code.shapes;
    const float gap_us = fmaxf(shapes[0].lead + shapes[0].trail, shapes[1].lead + shapes[1].trail);
    const double reach =
        (code_is_gridded(&next->code) ? 3 : 1.3) * gap_us * 1e-6 * state->config.sample_rate_hz;
    const double clearances[2] = {next->start_sample - state->edges[0].sample,
                                  state->edges[1].sample - next->end_sample};
    float chance = 1;
    for (size_t side = 0; side < 2; side++) {
        chance = clearances[side] < reach
                     ? fminf(chance, state->edges[side].lost ? WHOLE_AT_LOSS : WHOLE_AT_END)
                     : chance;
    }
    return chance;
}

/* The search tries many filters and codes, so even noise shows some evidence for one of them. */
static float chance_nats(const search_result *result, bool left_over)
{
    const float clutter = left_over ? 1 : 1 - result->choice.explained;
    return CHANCE_NATS + CLUTTER_NATS * clutter +
           (result->demod.snr < CLEAR_SNR * 3 ? FAINT_NATS : 0);
}

int64_t submit_burst(receiver_state *state, const search_result *result,
                     const signal_measures *measures, const burst_window *window)
{
    const double handover = handover_sample(state, result, window);
    if (result->frames[0].count > 0 || !window->faint || window->continued || window->continues) {
        state->stats.bursts += !window->continued;
        if (state->on_burst) {
            show_burst(state, result, measures, window, handover);
        }
    }
    for (const frame_list *list = result->frames; list < result->frames + MOST_CODES_PER_BURST;
         list++) {
        for (frame *next = list->frames; next < list->frames + list->count; next++) {
            next->wholeness = wholeness(state, next);
            next->chance_nats = chance_nats(result, list != result->frames);
            /* An edge is not found at quite the same sample in two windows. */
            const double slack = next->code.unit * 1e-6 * state->config.sample_rate_hz;
            const bool is_new =
                !window->continued || next->start_sample + slack >= (double)window->reported_sample;
            if (is_new && (!window->continues || next->end_sample <= handover) &&
                !assembler_add(&state->messages, next, measures)) {
                state->out_of_memory = true;
            }
        }
    }
    return (int64_t)ceil(handover);
}
