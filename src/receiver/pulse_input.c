#include "receiver/pulse_input.h"

#include <string.h>

#include "linecode/regular.h"
#include "receiver/bursts.h"
#include "support/numeric.h"

enum {
    MOST_PULSES = 16384,
    MOST_CELLS = 1 << 19,
    CELLS_PER_WIDTH = 10
};
static const float BLUR_CELLS = 2;
static const float CERTAIN_NATS = 100;
static const double MARGIN_S = 0.004;
/* A frame that is longer than this is reported in pieces. */
static const double LONGEST_WINDOW_S = 30;

bool pulse_input_init(pulse_input *input, receiver_state *state)
{
    *input = (pulse_input){.state = state, .pulses = malloc(MOST_PULSES * sizeof(timed_pulse))};
    return input->pulses != NULL;
}

static int64_t samples_in(const pulse_input *input, double seconds)
{
    return (int64_t)(seconds * input->state->config.sample_rate_hz);
}

static void scale_spans(span_list *list, float factor)
{
    for (size_t at = 0; at < list->count; at++) {
        list->spans[at] = (span){list->spans[at].start * factor, list->spans[at].end * factor};
    }
}

static void render(soft_levels *levels)
{
    for (size_t cell = 0; cell < levels->count; cell++) {
        levels->nats[cell] = -CERTAIN_NATS;
    }
    for (const span *pulse = levels->pulses.spans;
         pulse < levels->pulses.spans + levels->pulses.count; pulse++) {
        for (size_t cell = (size_t)pulse->start; (float)cell < pulse->end && cell < levels->count;
             cell++) {
            levels->nats[cell] +=
                2 * CERTAIN_NATS *
                (fminf(pulse->end, (float)cell + 1) - fmaxf(pulse->start, (float)cell));
        }
    }
}

/* Returns the sample up to which the pulses are dealt with. */
static int64_t examine_window(pulse_input *input, burst_window *window)
{
    receiver_state *state = input->state;
    soft_levels levels = {.blur_cells = BLUR_CELLS,
                          .clean_nats = CERTAIN_NATS,
                          .first_sample = (double)window->start_sample,
                          .cell_samples = 1,
                          .pulses = {TAKE(&state->pool, span, input->count), input->count}};
    if (!levels.pulses.spans) {
        return window->end_sample;
    }
    for (size_t at = 0; at < input->count; at++) {
        levels.pulses.spans[at] = (span){(float)(input->pulses[at].start - window->start_sample),
                                         (float)(input->pulses[at].end - window->start_sample)};
    }
    span_list regular;
    const float short_width = regular_pick(&levels.pulses, &regular, &state->pool);
    search_result result = {.demod = {.levels = levels, .snr = INFINITY}};
    if (short_width > 0) {
        const double samples = (double)(window->end_sample - window->start_sample);
        levels.cell_samples = fmax(short_width / CELLS_PER_WIDTH, samples / MOST_CELLS);
        levels.count = (size_t)(samples / levels.cell_samples) + 1;
        levels.nats = TAKE(&state->pool, float, levels.count);
        if (!levels.nats) {
            return window->end_sample;
        }
        scale_spans(&levels.pulses, (float)(1 / levels.cell_samples));
        scale_spans(&regular, (float)(1 / levels.cell_samples));
        render(&levels);
        search_levels(
            &(search_context){&state->config, &state->plans, &state->pool, .clear_only = false},
            &levels, &regular, &result);
    }
    const fobrx_modulation modulation = state->config.modulation == FOBRX_MODULATION_FSK
                                            ? FOBRX_MODULATION_FSK
                                            : FOBRX_MODULATION_OOK;
    return submit_burst(state, &result,
                        &(signal_measures){modulation, NAN, NAN, NAN, NAN, NAN, false}, window);
}

static void examine_pulses(pulse_input *input, bool continues)
{
    receiver_state *state = input->state;
    const scratch_mark mark = state->pool.top;
    const int64_t margin = samples_in(input, MARGIN_S);
    const int64_t start = input->pulses[0].start - margin;
    input->burst_id = input->continued ? input->burst_id : ++state->last_burst_id;
    burst_window window = {.burst_id = input->burst_id,
                           .start_sample = start,
                           .end_sample = continues ? input->now
                                                   : input->pulses[input->count - 1].end + margin,
                           .reported_sample = input->reported_sample,
                           .continued = input->continued,
                           .continues = continues,
                           .may_wait = input->count < MOST_PULSES &&
                                       input->now - start < samples_in(input, LONGEST_WINDOW_S),
                           .bandwidth_hz = NAN};
    const int64_t handover = examine_window(input, &window);
    receiver_release(state, mark);
    size_t dropped = continues ? 0 : input->count;
    while (dropped < input->count &&
           (input->pulses[dropped].end < handover - samples_in(input, WINDOW_OVERLAP_S) ||
            (!window.may_wait && dropped < input->count / 2))) {
        dropped++;
    }
    input->count -= dropped;
    memmove(input->pulses, input->pulses + dropped, input->count * sizeof *input->pulses);
    input->continued = continues;
    input->reported_sample = continues ? handover : input->reported_sample;
    const int64_t kept = input->count > 0 ? input->now - input->pulses[0].start : 0;
    input->due_sample =
        input->now + GREATER(samples_in(input, submit_window_s(&state->config)), kept / 2);
}

static double unread_sample(const pulse_input *input)
{
    return (double)(input->count > 0 ? input->pulses[0].start : input->now);
}

static outlook message_horizon(const void *context, const message *sent)
{
    (void)sent;
    return (outlook){unread_sample(context), false};
}

static void take_run(pulse_input *input, int64_t run)
{
    const bool pending = input->count > 0;
    timed_pulse *last = &input->pulses[input->count - pending];
    receiver_state *state = input->state;
    if (run > 0 && pending && last->end == input->now) {
        last->end += run;
    } else if (run > 0) {
        if (!pending) {
            input->due_sample = input->now + samples_in(input, submit_window_s(&state->config));
        }
        input->pulses[input->count++] = (timed_pulse){input->now, input->now + run};
    }
    input->now += run < 0 ? -run : run;
    state->stats.samples = (uint64_t)input->now;
    if (run >= 0) {
        return;
    }
    if (pending && input->now - last->end >= samples_in(input, BURST_HANG_S)) {
        examine_pulses(input, false);
    } else if (pending && (input->now >= input->due_sample || input->count == MOST_PULSES)) {
        examine_pulses(input, true);
    }
    assembler_settle(&state->messages, (double)input->now, message_horizon, input);
    const double settled = assembler_earliest(
        &state->messages, unread_sample(input) - (double)samples_in(input, MARGIN_S));
    state->stats.settled_sample = (uint64_t)fmax(settled, (double)state->stats.settled_sample);
    bursts_settle(state, (double)state->stats.settled_sample);
}

void pulse_input_push(pulse_input *input, const void *elements, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        int32_t run = 0;
        memcpy(&run, (const char *)elements + at * sizeof run, sizeof run);
        take_run(input, run);
    }
}

void pulse_input_break(pulse_input *input, int64_t next_sample)
{
    if (input->count > 0) {
        examine_pulses(input, false);
    }
    input->now = next_sample;
    input->continued = false;
}

void pulse_input_free(pulse_input *input)
{
    free(input->pulses);
}
