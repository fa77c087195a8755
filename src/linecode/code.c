#include "linecode/code.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

/* Widths that differ only by the bias have the unit halfway between them. */
static float unbiased(float pulse, float gap, float most_ratio)
{
    return within_ratio(pulse, gap, most_ratio) ? (pulse + gap) / 2 : LESSER(pulse, gap);
}

float code_unit(const line_code *code)
{
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const size_t last = code->symbol_count - 1;
    switch (code->coding) {
    case FOBRX_CODING_PWM:
        /* With a constant period the symbols are mirror images, however large the bias. */
        return within_ratio(pulses[0] + gaps[0], pulses[last] + gaps[last], SAME_RATIO)
                   ? unbiased(pulses[0], gaps[last], 2.2F)
                   : LESSER(pulses[0], gaps[last]);
    case FOBRX_CODING_PPM:
    case FOBRX_CODING_RZ:
        return unbiased(pulses[0], gaps[0], 1.5F);
    case FOBRX_CODING_SLOT:
        return pulses[0];
    case FOBRX_CODING_NRZ:
        return code->step;
    default:
        return (pulses[0] + gaps[0]) / 2;
    }
}

symbol_shape code_shape(const line_code *code, size_t symbol)
{
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const float unit = code_unit(code);
    const float shift = symbol ? (gaps[2] - gaps[0]) / 2 : 0;
    switch (code->coding) {
    case FOBRX_CODING_PWM:
        return code->gap_first ? (symbol_shape){gaps[symbol], pulses[symbol], 0}
                               : (symbol_shape){0, pulses[symbol], gaps[symbol]};
    case FOBRX_CODING_PPM:
        return (symbol_shape){0, pulses[0], gaps[symbol]};
    case FOBRX_CODING_PIWM:
        return (symbol_shape){0, (pulses[symbol] + gaps[symbol]) / 2, 0};
    case FOBRX_CODING_SLOT:
        return (symbol_shape){shift, pulses[0], gaps[1] - shift};
    case FOBRX_CODING_NRZ:
        return symbol ? (symbol_shape){0, unit, 0} : (symbol_shape){unit, 0, 0};
    case FOBRX_CODING_RZ:
        return symbol ? (symbol_shape){0, pulses[0], code->step - pulses[0]}
                      : (symbol_shape){code->step, 0, 0};
    default:
        return symbol ? (symbol_shape){0, unit, unit} : (symbol_shape){unit, unit, 0};
    }
}

float code_longest_gap(const line_code *code)
{
    float longest = MOST_SILENT_STEPS * code->step;
    for (size_t at = 0; at < MOST_SYMBOLS; at++) {
        longest = GREATER(longest, code->widths[LOW][at]);
    }
    return longest;
}

bool code_resembles(const line_code *code, const line_code *other)
{
    bool same = code->coding == other->coding && code->symbol_count == other->symbol_count;
    for (size_t symbol = 0; same && symbol < code->symbol_count; symbol++) {
        same = within_ratio(shape_length(code_shape(code, symbol)),
                            shape_length(code_shape(other, symbol)), SAME_RATIO);
    }
    return same;
}

size_t code_symbol_bits(const line_code *code)
{
    return code->symbol_count > 4 ? 3 : code->symbol_count > 2 ? 2 : 1;
}

line_code code_scaled(line_code code, float factor)
{
    for (size_t at = 0; at < MOST_SYMBOLS; at++) {
        code.widths[LOW][at] *= factor;
        code.widths[HIGH][at] *= factor;
    }
    code.step *= factor;
    code.jitter *= factor;
    return code;
}
