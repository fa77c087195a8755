#include "inspect/flex.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/numeric.h"

/* rtl_433 ends a message at a gap this much longer than any in the frame, or half way to the gap
 * around the frame if that is less. A gap that is longer by less than the second is no boundary. */
static const float RESET_MARGIN = 1.5F;
static const float DISTINCT_RATIO = 1.2F;
/* A sync between the two widths narrows what rtl_433 takes for either, so it must be clear of both.
 */
static const float MIDDLE_SYNC_RATIO = 1.4F;
/* Another press may hold a longer run of zeros than this one. */
static const float LEAST_NRZ_RESET_UNITS = 20;
static const char NEIGHBOUR_NOTE[] = "rtl_433 also reads the pulses beside the frame as bits";
enum {
    MOST_PATTERN_CHIPS = 24 /* rtl_433's symbols hold 27 */
};

typedef struct {
    uint32_t chips;
    unsigned count;
} pattern;

__attribute__((format(printf, 2, 3))) static void add(flex_line *line, const char *format, ...)
{
    const size_t length = strlen(line->spec);
    va_list values;
    va_start(values, format);
    vsnprintf(line->spec + length, sizeof line->spec - length, format, values);
    va_end(values);
}

static void add_pattern(flex_line *line, const char *key, pattern sent)
{
    const unsigned digits = (sent.count + 3) / 4;
    add(line, ",%s={%u}%0*x", key, sent.count, (int)digits,
        (unsigned)((sent.chips & ((1U << sent.count) - 1)) << (4 * digits - sent.count)));
}

/* Puts a run before the pattern. What does not fit is left out. */
static void prepend(pattern *sent, bool high, float width_us, float unit_us)
{
    for (long left = lroundf(width_us / unit_us); left > 0 && sent->count < MOST_PATTERN_CHIPS;
         left--) {
        sent->chips |= (uint32_t)high << sent->count++;
    }
}

static pattern symbol_pattern(symbol_shape shape, float unit_us)
{
    pattern sent = {0};
    prepend(&sent, false, shape.trail, unit_us);
    prepend(&sent, true, shape.pulse, unit_us);
    prepend(&sent, false, shape.lead, unit_us);
    return sent;
}

static float reset_us(const frame_sketch *sent)
{
    const line_code *code = &sent->code;
    const float longest = fmaxf(sent->longest_gap_us, code->step > 0 ? 0 : code_longest_gap(code));
    float reset = fmaxf(RESET_MARGIN * longest, LEAST_NRZ_RESET_UNITS * code->step);
    const float around[2] = {sent->context.before_us[0], sent->context.after_us[0]};
    for (size_t side = 0; side < 2; side++) {
        if (around[side] > DISTINCT_RATIO * longest) {
            reset = fminf(reset, (longest + around[side]) / 2);
        }
    }
    return reset;
}

/* A neighbouring pulse of a third width that no long gap sets apart; 0 if there is none. */
static float sync_pulse_us(const frame_sketch *sent, float reset)
{
    const float *sides[2] = {sent->context.before_us, sent->context.after_us};
    for (size_t side = 0; side < 2; side++) {
        const float over_short = sides[side][1] / sent->code.widths[HIGH][0];
        const float over_long = sides[side][1] / sent->code.widths[HIGH][1];
        const bool between = over_short > MIDDLE_SYNC_RATIO && over_long < 1 / MIDDLE_SYNC_RATIO;
        if (sides[side][0] < reset && (over_long > DISTINCT_RATIO || between)) {
            return sides[side][1];
        }
    }
    return 0;
}

static bool has_close_neighbour(const frame_sketch *sent, float reset)
{
    return sent->context.before_us[0] < reset || sent->context.after_us[0] < reset;
}

static void word_pwm(flex_line *line, const frame_sketch *sent, size_t bit_count, float reset,
                     bool fsk)
{
    const symbol_shape shapes[2] = {code_shape(&sent->code, 0), code_shape(&sent->code, 1)};
    add(line, "PWM,s=%.0f,l=%.0f", shapes[0].pulse, shapes[1].pulse);
    if (fsk) {
        /* With a tolerance it ignores the glitch at the end of a carrier. */
        add(line, ",t=%.0f", fminf(shapes[1].pulse - shapes[0].pulse, shapes[0].pulse) / 2);
    }
    const float sync_us = sync_pulse_us(sent, reset);
    if (sync_us > 0) {
        add(line, ",y=%.0f", sync_us);
    }
    if (sent->count > bit_count) {
        line->note = "rtl_433 reads the sync pulse as one more bit";
    } else if (sync_us == 0 && has_close_neighbour(sent, reset)) {
        line->note = NEIGHBOUR_NOTE;
    }
}

/* Whether rtl_433 sees the frame start with its first pulse, and not with the low before that. */
static bool starts_at_pulse(const frame_sketch *sent, float reset)
{
    return sent->context.before_us[0] >= reset &&
           (sent->lead_in_us < code_unit(&sent->code) / 2 || sent->lead_in_us >= reset);
}

/* The units that rtl_433 reads before the frame's first symbol, whose pulse has this lead. */
static pattern units_before(const frame_sketch *sent, float lead_us, float reset)
{
    const float unit_us = code_unit(&sent->code);
    const float *before_us = sent->context.before_us;
    pattern units = {0};
    if (before_us[0] >= reset && !starts_at_pulse(sent, reset)) {
        prepend(&units, false, sent->lead_in_us - lead_us, unit_us);
    }
    for (size_t run = 0; run < CONTEXT_RUNS && before_us[run] < reset; run += 2) {
        prepend(&units, false, before_us[run] - (run == 0 ? lead_us : 0), unit_us);
        prepend(&units, true, before_us[run + 1], unit_us);
    }
    return units;
}

/* For the codes that rtl_433 has no slicer for, and for Manchester frames that its slicer would
 * start out of step: it reads units as NRZ, and turns patterns of those into bits. */
static void word_patterns(flex_line *line, const frame_sketch *sent, float reset, bool invert)
{
    const float unit_us = code_unit(&sent->code);
    symbol_shape shapes[2] = {code_shape(&sent->code, 0), code_shape(&sent->code, 1)};
    const symbol_shape first = shapes[sent->first_bit];
    pattern skipped = units_before(sent, first.lead, reset);
    if (sent->code.coding == FOBRX_CODING_PPM) {
        /* With the gap first, so that the pattern for 0 is not the start of that for 1. */
        const pattern pulse = symbol_pattern((symbol_shape){0, first.pulse, 0}, unit_us);
        skipped = (pattern){skipped.chips << pulse.count | pulse.chips,
                            LESSER(skipped.count + pulse.count, (unsigned)MOST_PATTERN_CHIPS)};
        for (size_t bit = 0; bit < 2; bit++) {
            shapes[bit] = (symbol_shape){shapes[bit].trail, shapes[bit].pulse, 0};
        }
    } else if (first.lead > unit_us / 2 && starts_at_pulse(sent, reset)) {
        skipped = symbol_pattern((symbol_shape){0, first.pulse, first.trail}, unit_us);
        line->note = "rtl_433 leaves out the first bit";
    }
    add(line, "PCM,s=%.0f,l=%.0f", unit_us, unit_us);
    if (skipped.count > 0) {
        add_pattern(line, "preamble", skipped);
    }
    add_pattern(line, "symbol_zero", symbol_pattern(shapes[invert], unit_us));
    add_pattern(line, "symbol_one", symbol_pattern(shapes[!invert], unit_us));
}

flex_line flex_for_frame(const frame_sketch *sent, fobrx_modulation modulation, size_t bit_count,
                         const fobrx_config *config)
{
    const line_code *code = &sent->code;
    const bool fsk = modulation == FOBRX_MODULATION_FSK;
    const float reset = reset_us(sent);
    const float unit_us = code_unit(code);
    bool invert = config->invert;
    size_t least_bits = bit_count;
    flex_line line = {0};
    add(&line, "n=fob,m=%s_", fsk ? "FSK" : "OOK");
    if (code->symbol_count > 2 || (code->coding == FOBRX_CODING_PIWM && fsk)) {
        add(&line, "PCM,s=%.0f,l=%.0f", unit_us, unit_us);
        line.note = "rtl_433 has no slicer for this code, and gives one bit for each unit of time";
        least_bits = sent->count;
    } else if (code->coding == FOBRX_CODING_PIWM) {
        const float widths_us[2] = {code_shape(code, 0).pulse, code_shape(code, 1).pulse};
        add(&line, "PIWM_DC,s=%.0f,l=%.0f,t=%.0f", widths_us[0], widths_us[1],
            (widths_us[1] - widths_us[0]) / 2);
        invert = !invert; /* to rtl_433 a short run is 1 */
    } else if (code->coding == FOBRX_CODING_RZ) {
        add(&line, "PCM,s=%.0f,l=%.1f", code->widths[HIGH][0], code->step);
        line.note = "rtl_433 may give more zeros at the frame's end";
    } else if (code->coding == FOBRX_CODING_PWM) {
        word_pwm(&line, sent, bit_count, reset, fsk);
        invert = !invert; /* to rtl_433 a short pulse is 1 */
    } else if (code->coding == FOBRX_CODING_PPM && !fsk) {
        add(&line, "PPM,s=%.0f,l=%.0f", code->widths[LOW][0], code->widths[LOW][1]);
        line.note = has_close_neighbour(sent, reset) ? NEIGHBOUR_NOTE : NULL;
    } else if (code->coding == FOBRX_CODING_NRZ) {
        add(&line, "PCM,s=%.1f,l=%.1f", unit_us, unit_us);
        line.note = "rtl_433 may give more or fewer zeros at the frame's ends";
        least_bits -= bit_count / 8;
    } else if (code->coding == FOBRX_CODING_MANCHESTER && sent->first_bit == 0 &&
               starts_at_pulse(sent, reset)) {
        add(&line, "MC_ZEROBIT,s=%.0f,l=%.0f", unit_us, unit_us);
    } else {
        word_patterns(&line, sent, reset, invert);
        invert = false;
        least_bits = 2 * (bit_count - 1); /* it counts units, and a bit has two or more */
    }
    add(&line, ",r=%.0f,bits>=%zu%s", reset, least_bits, invert ? ",invert" : "");
    if (config->coding == FOBRX_CODING_DIFF_MANCHESTER) {
        line.note = "rtl_433 gives these frames as plain Manchester";
    }
    return line;
}
