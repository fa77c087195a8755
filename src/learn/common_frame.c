#include "learn/common_frame.h"

#include <string.h>

#include "learn/widths.h"
#include "makes/match.h"
#include "support/numeric.h"

/* An RC clock's drift, with a receiver module's bias on a short pulse. */
static const float SAME_CLOCK_RATIO = 1.35F;
enum {
    MOST_SQUARE_LENGTHS = 2, /* a button may add a byte */
    MOST_LENGTH_GAP = 32,    /* a preamble's start may be lost */
    FEWEST_LONG_PERIODS = 10 /* plain Manchester passes for each with odds of 1 to 1 */
};

static bool has_frame_of(const sample *model, const sample *other)
{
    const size_t gap = GREATER(model->symbol_count, other->symbol_count) -
                       LESSER(model->symbol_count, other->symbol_count);
    const size_t share = model->symbol_count / (model->code.coding == FOBRX_CODING_PIWM ? 4 : 8);
    const size_t unsent = model->code.step > 0 ? MOST_UNSENT_ZEROS : 0;
    return model->code.coding == other->code.coding &&
           model->code.symbol_count == other->code.symbol_count &&
           gap <= LESSER(share, (size_t)MOST_LENGTH_GAP) + unsent &&
           within_ratio(code_unit(&model->code), code_unit(&other->code), SAME_CLOCK_RATIO);
}

/* A message of the frame that most buttons send, and of the length that fills most air time. */
static const sample *commonest_frame(const sample_list *list)
{
    const sample *best = list->samples;
    size_t best_buttons = 0;
    size_t best_symbols = 0;
    for (const sample *model = list->samples; model < list->samples + list->count; model++) {
        bool heard[MOST_BUTTONS] = {false};
        size_t buttons = 0;
        size_t symbols = 0;
        for (const sample *other = list->samples; other < list->samples + list->count; other++) {
            if (has_frame_of(model, other)) {
                buttons += !heard[other->button];
                heard[other->button] = true;
                const size_t weight = other->symbol_count == model->symbol_count ? 2 : 1;
                symbols += weight * other->repeats * other->symbol_count;
            }
        }
        if (buttons > best_buttons || (buttons == best_buttons && symbols > best_symbols)) {
            best = model;
            best_buttons = buttons;
            best_symbols = symbols;
        }
    }
    return best;
}

static bool has_length(const sample *sent, bit_source source, size_t length)
{
    bit_string bits;
    if (source == BITS_ARE_SYMBOLS) {
        return sent->symbol_count == length;
    }
    if (source == BITS_ARE_LEVELS) {
        return bits_of_levels(sent->symbols, sent->symbol_count, length, &bits);
    }
    if (sent->code.coding != FOBRX_CODING_MANCHESTER ||
        !bits_of_square_periods(sent->symbols, sent->symbol_count, length, &bits)) {
        return false;
    }
    size_t long_periods = 0;
    for (size_t at = 0; at < length; at++) {
        long_periods += bits.at[at];
    }
    return long_periods >= FEWEST_LONG_PERIODS;
}

/* The length that most messages have, of those not yet `covered`; it then covers them. Square
 * periods fit a few lengths, as their end is open, so whole hex digits win a tie. 0 if none fits.
 */
static size_t cover_by_length(const sample_list *list, bit_source source, bool *covered)
{
    size_t best = 0;
    size_t best_score = 1;
    for (size_t length = 1; length <= MOST_MAKE_BITS; length++) {
        size_t score = length % DIGIT_BITS == 0;
        for (size_t at = 0; at < list->count; at++) {
            score += !covered[at] && has_length(&list->samples[at], source, length) ? 2 : 0;
        }
        if (score > best_score) {
            best = length;
            best_score = score;
        }
    }
    for (size_t at = 0; best > 0 && at < list->count; at++) {
        covered[at] = covered[at] || has_length(&list->samples[at], source, best);
    }
    return best;
}

frame_support common_frame_support(const sample_list *list)
{
    if (list->count == 0) {
        return (frame_support){0};
    }
    const sample *usual = commonest_frame(list);
    bool is_square[MOST_SAMPLES] = {false};
    for (size_t i = 0; i < MOST_SQUARE_LENGTHS; i++) {
        cover_by_length(list, BITS_ARE_SQUARE_PERIODS, is_square);
    }
    frame_support support = {usual->symbol_count, 0};
    for (size_t at = 0, latest_press = SIZE_MAX; at < list->count; at++) {
        const sample *sent = &list->samples[at];
        if (sent->press != latest_press && has_frame_of(usual, sent) &&
            (sent->symbol_count == usual->symbol_count || is_square[at])) {
            latest_press = sent->press;
            support.presses++;
        }
    }
    return support;
}

/* Finds the commonest `count` lengths, and returns how many messages have one of them. */
static size_t cover(const sample_list *list, bit_source source, size_t *lengths, size_t count)
{
    bool covered[MOST_SAMPLES] = {false};
    for (size_t i = 0; i < count; i++) {
        lengths[i] = cover_by_length(list, source, covered);
    }
    size_t messages = 0;
    for (size_t at = 0; at < list->count; at++) {
        messages += covered[at];
    }
    return messages;
}

/* Where the count of symbols depends on the data, another reading gives the frames their length. */
static void choose_source(const sample_list *list, frame_format *format)
{
    const fobrx_coding coding = list->samples->code.coding;
    size_t usual;
    size_t lengths[MOST_SQUARE_LENGTHS] = {0};
    if (coding == FOBRX_CODING_PIWM &&
        cover(list, BITS_ARE_LEVELS, lengths, 1) > cover(list, BITS_ARE_SYMBOLS, &usual, 1)) {
        format->source = BITS_ARE_LEVELS;
    } else if (coding == FOBRX_CODING_MANCHESTER &&
               cover(list, BITS_ARE_SQUARE_PERIODS, lengths, COUNT_OF(lengths)) >=
                   cover(list, BITS_ARE_SYMBOLS, &usual, 1)) {
        format->source = BITS_ARE_SQUARE_PERIODS;
    } else {
        return;
    }
    memcpy(format->lengths, lengths, sizeof lengths);
}

static void keep_only(sample_list *list, const bool *kept)
{
    size_t count = 0;
    for (size_t at = 0; at < list->count; at++) {
        if (kept[at]) {
            memmove(&list->samples[count++], &list->samples[at], sizeof(sample));
        }
    }
    list->count = count;
}

/* Where each symbol has a pulse of its own, a whole frame's length does not depend on its data. */
static bool has_set_length(const sample *sent)
{
    const fobrx_coding coding = sent->code.coding;
    return coding == FOBRX_CODING_PWM || coding == FOBRX_CODING_PPM || coding == FOBRX_CODING_SLOT;
}

static bool is_beside_repeats(const sample_list *list, const sample *sent)
{
    bool found = false;
    for (const sample *other = list->samples; other < list->samples + list->count; other++) {
        found = found || (other->recording == sent->recording && other->repeats >= TRUSTED_REPEATS);
    }
    return found;
}

static void drop_lone_frames(sample_list *list, size_t usual_count)
{
    bool has_usual[MOST_BUTTONS] = {false};
    bool kept[MOST_SAMPLES];
    for (const sample *sent = list->samples; sent < list->samples + list->count; sent++) {
        has_usual[sent->button] |= sent->symbol_count == usual_count;
    }
    for (size_t at = 0; at < list->count; at++) {
        const sample *sent = &list->samples[at];
        const bool is_cut =
            has_set_length(sent) && has_usual[sent->button] && sent->symbol_count != usual_count;
        kept[at] = sent->repeats > 1 || !(is_cut || is_beside_repeats(list, sent));
    }
    keep_only(list, kept);
}

void common_frame_keep(sample_list *list, frame_format *format)
{
    const sample *usual = commonest_frame(list);
    const size_t usual_count = usual->symbol_count;
    bool kept[MOST_SAMPLES];
    for (size_t at = 0; at < list->count; at++) {
        kept[at] = has_frame_of(usual, &list->samples[at]);
    }
    keep_only(list, kept);
    drop_lone_frames(list, usual_count);
    choose_source(list, format);
    format->model = list->samples;
    format->unit_us = (range){INFINITY, 0};
    for (const sample *sent = list->samples; sent < list->samples + list->count; sent++) {
        format->model = sent->repeats > format->model->repeats ? sent : format->model;
        format->unit_us.least = fminf(format->unit_us.least, code_unit(&sent->code));
        format->unit_us.most = fmaxf(format->unit_us.most, code_unit(&sent->code));
    }
}
