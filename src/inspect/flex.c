#include "inspect/flex.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/numeric.h"

/* rtl_433 ends a message at a gap this much longer than any in the frame, or half way to the gap
 * around the frame if that is less. A gap that is longer by less than the second is no boundary. */
static const float RESET_MARGIN = 1.5F;
static const float DISTINCT_RATIO = 1.2F;
/* Another press may hold a longer run of zeros than this one. */
static const float LEAST_NRZ_RESET_UNITS = 20;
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
        (unsigned)(sent.chips << (4 * digits - sent.count)));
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
    float longest = sent->longest_gap_us;
    for (size_t pair = 0; pair < 4 && code->coding != FOBRX_CODING_NRZ; pair++) {
        longest = fmaxf(longest, code->shapes[pair / 2].trail + code->shapes[pair % 2].lead);
    }
    float reset = RESET_MARGIN * longest;
    if (code->coding == FOBRX_CODING_NRZ) {
        reset = fmaxf(reset, LEAST_NRZ_RESET_UNITS * code->unit);
    }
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
        bool distinct = sides[side][0] < reset;
        for (size_t bit = 0; bit < 2 && distinct; bit++) {
            const float ratio = sides[side][1] / sent->code.shapes[bit].pulse;
            distinct = fmaxf(ratio, 1 / ratio) > DISTINCT_RATIO;
        }
        if (distinct) {
            return sides[side][1];
        }
    }
    return 0;
}

static void word_pwm(flex_line *line, const frame_sketch *sent, size_t bit_count, float reset)
{
    const symbol_shape *shapes = sent->code.shapes;
    add(line, "PWM,s=%.0f,l=%.0f", shapes[0].pulse, shapes[1].pulse);
    const float sync_us = sync_pulse_us(sent, reset);
    if (sync_us > 0) {
        add(line, ",y=%.0f", sync_us);
    }
    if (sent->count > bit_count) {
        line->note = "rtl_433 reads the sync pulse as one more bit";
    }
}

/* For the codes that rtl_433 has no slicer for, and for a Manchester frame that starts with 1,
 * which its slicer takes for 0: it reads units as NRZ, and turns patterns of those into bits. */
static void word_patterns(flex_line *line, const frame_sketch *sent, float reset, bool invert)
{
    const line_code *code = &sent->code;
    const float unit_us = code->unit;
    const symbol_shape first = code->shapes[sent->first_bit];
    const float *before_us = sent->context.before_us;
    add(line, "PCM,s=%.0f,l=%.0f", unit_us, unit_us);
    pattern skipped = {0};
    if (before_us[0] < reset) {
        prepend(&skipped, false, before_us[0] - first.lead, unit_us);
        prepend(&skipped, true, before_us[1], unit_us);
        for (size_t run = 2; run < CONTEXT_RUNS && before_us[run] < reset; run += 2) {
            prepend(&skipped, false, before_us[run], unit_us);
            prepend(&skipped, true, before_us[run + 1], unit_us);
        }
    } else if (first.lead > unit_us / 2) {
        skipped = symbol_pattern((symbol_shape){0, first.pulse, first.trail}, unit_us);
        line->note = "rtl_433 leaves out the first bit";
    }
    if (skipped.count > 0) {
        add_pattern(line, "preamble", skipped);
    }
    add_pattern(line, "symbol_zero", symbol_pattern(code->shapes[invert], unit_us));
    add_pattern(line, "symbol_one", symbol_pattern(code->shapes[!invert], unit_us));
}

flex_line flex_for_frame(const frame_sketch *sent, fobrx_modulation modulation, size_t bit_count,
                         const fobrx_config *config)
{
    const line_code *code = &sent->code;
    const bool fsk = modulation == FOBRX_MODULATION_FSK;
    const float reset = reset_us(sent);
    bool invert = config->invert;
    size_t least_bits = bit_count;
    flex_line line = {0};
    add(&line, "n=fob,m=%s_", fsk ? "FSK" : "OOK");
    if (code->coding == FOBRX_CODING_PWM) {
        word_pwm(&line, sent, bit_count, reset);
        invert = !invert; /* to rtl_433 a short pulse is 1 */
    } else if (code->coding == FOBRX_CODING_PPM && !fsk) {
        add(&line, "PPM,s=%.0f,l=%.0f", code->shapes[0].trail, code->shapes[1].trail);
    } else if (code->coding == FOBRX_CODING_NRZ) {
        add(&line, "PCM,s=%.1f,l=%.1f", code->unit, code->unit);
        line.note = "rtl_433 may give more or fewer zeros at the frame's ends";
        least_bits -= bit_count / 8;
    } else if (code->coding == FOBRX_CODING_MANCHESTER && sent->first_bit == 0 &&
               sent->context.before_us[0] > reset) {
        add(&line, "MC_ZEROBIT,s=%.0f,l=%.0f", code->unit, code->unit);
    } else {
        word_patterns(&line, sent, reset, invert);
        invert = false;
        least_bits *= 2; /* counted before the patterns are turned into bits */
        least_bits -= 2;
    }
    add(&line, ",r=%.0f,bits>=%zu%s", reset, least_bits, invert ? ",invert" : "");
    if (config->coding == FOBRX_CODING_DIFF_MANCHESTER) {
        line.note = "rtl_433 gives these frames as plain Manchester";
    }
    return line;
}
