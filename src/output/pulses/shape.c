#include "output/pulses/shape.h"

#include "support/numeric.h"

#define US 1e-6
/* Two measures of one width differ by less, and two widths of one code by more. */
#define SAME_WIDTH_RATIO 1.2F
/* Returns where the next symbol starts. */
static double spell_symbol(const line_code *code, size_t index, size_t symbol, double now_s,
                           pulse_train *pulses)
{
    if (code->coding == FOBRX_CODING_PIWM) {
        const size_t level = index % 2 == 0 ? HIGH : LOW;
        const double end_s = now_s + code->widths[level][symbol] * US;
        if (level == HIGH) {
            train_add(pulses, (interval){now_s, end_s});
        }
        return end_s;
    }
    const symbol_shape shape = code_shape(code, symbol);
    if (shape.pulse > 0) {
        train_add(pulses,
                  (interval){now_s + shape.lead * US, now_s + (shape.lead + shape.pulse) * US});
    }
    return now_s + shape_length(shape) * US;
}

double code_bias_units(const line_code *code)
{
    const double shortest_units = code->widths[HIGH][0] / code_unit(code);
    return code->coding == FOBRX_CODING_MANCHESTER ? shortest_units - 1
           : code->coding == FOBRX_CODING_NRZ      ? remainder(shortest_units, 1)
                                                   : 0;
}

frame_shape shape_of_message(const message *sent)
{
    const line_code *code = &sent->code;
    frame_shape shape = {.shortest_pulse_s = INFINITY, .shortest_gap_s = INFINITY};
    pulse_train *pulses = &shape.pulses;
    double now_s = 0;
    for (size_t at = 0; at < sent->count; at++) {
        now_s = spell_symbol(code, at, message_symbol(sent, at), now_s, pulses);
    }
    if (code->coding == FOBRX_CODING_PPM) { /* its last gap needs a pulse to end it */
        train_add(pulses, (interval){now_s, now_s + code->widths[HIGH][0] * US});
    }
    train_join(pulses, US);
    /* What thins pulses is mostly a threshold that noise has set too high. */
    const double bias_s = fmax(code_bias_units(code), 0) * code_unit(code) * US;
    const double first_s = pulses->count > 0 ? pulses->at[0].start_s : 0;
    for (size_t at = 0; at < pulses->count; at++) {
        interval *pulse = &pulses->at[at];
        *pulse = (interval){pulse->start_s - first_s, pulse->end_s - first_s + bias_s};
        shape.shortest_pulse_s = fmin(shape.shortest_pulse_s, interval_s(*pulse));
        shape.shortest_gap_s =
            fmin(shape.shortest_gap_s, at > 0 ? pulse->start_s - pulse[-1].end_s : INFINITY);
    }
    /* A frame may happen to lack the code's shortest widths. */
    shape.shortest_pulse_s = fmin(shape.shortest_pulse_s, code->widths[HIGH][0] * US);
    shape.shortest_gap_s = fmin(shape.shortest_gap_s, 2 * code_unit(code) * US);
    return shape;
}

bool shapes_agree(const frame_shape *one, const frame_shape *other)
{
    bool agree = one->pulses.count == other->pulses.count;
    for (size_t at = 0; agree && at < one->pulses.count; at++) {
        const interval *own = &one->pulses.at[at];
        const interval *its = &other->pulses.at[at];
        agree = within_ratio(interval_s(*own), interval_s(*its), SAME_WIDTH_RATIO) &&
                (at == 0 || within_ratio(own->start_s - own[-1].end_s, its->start_s - its[-1].end_s,
                                         SAME_WIDTH_RATIO));
    }
    return agree;
}
