#include "learn/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/safe_text.h"
#include "support/numeric.h"

static const double LEAST_CONFIDENCE = 0.9;
static const float SAME_CLOCK_RATIO = 1.2F;
enum {
    MOST_UNSENT_ZEROS = 16, /* as a make allows */
    TRUSTED_REPEATS = 3     /* beside which a lone frame is more likely damaged than another code */
};

/* Valid UTF-8 without control characters, so that YAML can hold it. */
static void clean_label(const char *given, char label[LABEL_SIZE])
{
    /* A third of the room, since a byte that is no UTF-8 becomes three. */
    char cut[LABEL_SIZE / 3];
    snprintf(cut, sizeof cut, "%s", given);
    char *valid = valid_utf8_copy(cut);
    snprintf(label, LABEL_SIZE, "%s", valid && *valid ? valid : "button");
    free(valid);
    for (char *at = label; *at; at++) {
        *at = (unsigned char)*at < ' ' || *at == 0x7F ? '_' : *at;
    }
}

size_t samples_button_of(sample_list *list, const char *given)
{
    char label[LABEL_SIZE] = "";
    clean_label(given, label);
    size_t button = 0;
    while (button < list->button_count && strcmp(list->labels[button], label) != 0) {
        button++;
    }
    if (button == list->button_count && button < MOST_BUTTONS) {
        memcpy(list->labels[list->button_count++], label, sizeof label);
    }
    return button;
}

size_t samples_of_button(const sample_list *list, size_t button)
{
    size_t count = 0;
    for (size_t at = 0; at < list->count; at++) {
        count += list->samples[at].button == button;
    }
    return count;
}

void samples_add(sample_list *list, size_t button, const sighting *seen, const fobrx_record *record)
{
    if (record->confidence < LEAST_CONFIDENCE || record->continued ||
        seen->count * code_symbol_bits(seen->code) > MOST_MAKE_BITS ||
        samples_of_button(list, button) == MOST_BUTTON_SAMPLES) {
        return;
    }
    sample *added = &list->samples[list->count++];
    *added = (sample){.button = button,
                      .code = *seen->code,
                      .symbol_count = seen->count,
                      .level_count = level_count(seen->symbols, seen->count),
                      .printed_bits = record->bit_count,
                      .repeats = record->repeats,
                      .spacing_us = seen->spacing_us};
    memcpy(added->symbols, seen->symbols, seen->count);
}

static bool has_length_of(const sample *model, const sample *other, bool as_levels)
{
    if (as_levels) {
        return model->code.coding == FOBRX_CODING_PIWM && model->level_count <= MOST_MAKE_BITS &&
               (other->level_count == model->level_count ||
                other->level_count + 1 == model->level_count);
    }
    const size_t unsent = model->code.step > 0 ? MOST_UNSENT_ZEROS : 0;
    return other->symbol_count <= model->symbol_count &&
           other->symbol_count + unsent >= model->symbol_count;
}

static bool has_frame_of(const sample *model, const sample *other, bool as_levels)
{
    const float ratio = code_unit(&model->code) / code_unit(&other->code);
    return model->code.coding == other->code.coding &&
           model->code.symbol_count == other->code.symbol_count &&
           has_length_of(model, other, as_levels) && fmaxf(ratio, 1 / ratio) <= SAME_CLOCK_RATIO;
}

typedef struct {
    const sample *model;
    size_t buttons, symbols; /* that have its frame */
} frame_support;

static frame_support commonest_frame(const sample_list *list, bool as_levels)
{
    frame_support best = {.model = list->samples};
    for (const sample *model = list->samples; model < list->samples + list->count; model++) {
        bool heard[MOST_BUTTONS] = {false};
        frame_support tried = {.model = model};
        for (const sample *other = list->samples; other < list->samples + list->count; other++) {
            if (has_frame_of(model, other, as_levels)) {
                tried.buttons += !heard[other->button];
                heard[other->button] = true;
                tried.symbols += other->repeats * other->symbol_count;
            }
        }
        if (tried.buttons > best.buttons ||
            (tried.buttons == best.buttons && tried.symbols > best.symbols)) {
            best = tried;
        }
    }
    return best;
}

/* How many symbols two messages differ in, the toggle apart, and the last of them. */
static size_t count_differences(const sample_list *list, const sample *one, const sample *other,
                                size_t *last)
{
    size_t count = 0;
    for (size_t at = 0; at < one->symbol_count; at++) {
        if (one->symbols[at] != other->symbols[at] && at != list->toggle_at) {
            *last = at;
            count++;
        }
    }
    return count;
}

/* Marks the symbols in which alone two of a button's messages differ. */
static void mark_lone_flips(const sample_list *list, size_t button, bool flips[MOST_MAKE_BITS])
{
    for (const sample *one = list->samples; one < list->samples + list->count; one++) {
        for (const sample *other = list->samples; one->button == button && other < one; other++) {
            size_t last;
            if (other->button == button && count_differences(list, one, other, &last) == 1) {
                flips[last] = true;
            }
        }
    }
}

/* In one button alone, such a flip may as well be damage, or the step to another code. */
static void find_toggle(sample_list *list)
{
    list->toggle_at = NO_TOGGLE;
    size_t flipping_buttons[MOST_MAKE_BITS] = {0};
    size_t count = 0;
    size_t place = 0;
    for (size_t button = 0; button < list->button_count; button++) {
        bool flips[MOST_MAKE_BITS] = {false};
        mark_lone_flips(list, button, flips);
        for (size_t at = 0; at < MOST_MAKE_BITS; at++) {
            if (flips[at] && ++flipping_buttons[at] == 2) {
                place = at;
                count++;
            }
        }
    }
    list->toggle_at = count == 1 ? place : NO_TOGGLE; /* several are the low bits of a number */
}

static bool is_sent_by_another_button(const sample_list *list, const sample *sent)
{
    for (const sample *other = list->samples; other < list->samples + list->count; other++) {
        size_t last;
        if (other->button != sent->button && count_differences(list, sent, other, &last) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_recurring_code(const sample_list *list)
{
    for (const sample *one = list->samples; one < list->samples + list->count; one++) {
        for (const sample *other = list->samples; other < one; other++) {
            if (memcmp(one->symbols, other->symbols, one->symbol_count) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Many remotes end each press with one code, whatever the button. It would pass for rolling. */
static void drop_shared_codes(sample_list *list)
{
    bool shared[MOST_SAMPLES] = {false};
    bool has_own[MOST_BUTTONS] = {false};
    for (size_t at = 0; at < list->count; at++) {
        shared[at] = is_sent_by_another_button(list, list->samples + at);
        has_own[list->samples[at].button] |= !shared[at];
    }
    size_t kept = 0;
    for (size_t at = 0; at < list->count; at++) {
        if (!shared[at] || !has_own[list->samples[at].button]) {
            list->samples[kept++] = list->samples[at];
        }
    }
    list->count = kept;
}

static void drop_lone_frames(sample_list *list)
{
    bool trusted[MOST_BUTTONS] = {false};
    for (const sample *each = list->samples; each < list->samples + list->count; each++) {
        trusted[each->button] |= each->repeats >= TRUSTED_REPEATS;
    }
    size_t kept = 0;
    for (const sample *each = list->samples; each < list->samples + list->count; each++) {
        if (each->repeats > 1 || !trusted[each->button]) {
            list->samples[kept++] = *each;
        }
    }
    list->count = kept;
}

static void fit_to_model(sample *sent, const sample *model, bool as_levels)
{
    bit_string levels;
    if (as_levels &&
        bits_of_levels(sent->symbols, sent->symbol_count, model->level_count, &levels)) {
        memcpy(sent->symbols, levels.at, levels.count);
    }
    sent->symbol_count = as_levels ? model->level_count : model->symbol_count;
}

void samples_keep_common_frame(sample_list *list)
{
    /* Where a PIWM frame always lasts as long, its count of runs depends on the data. */
    const frame_support by_symbols = commonest_frame(list, false);
    const frame_support by_levels = commonest_frame(list, true);
    const bool as_levels = list->as_levels = by_levels.buttons > by_symbols.buttons;
    const sample model = as_levels ? *by_levels.model : *by_symbols.model;
    size_t kept = 0;
    for (const sample *each = list->samples; each < list->samples + list->count; each++) {
        if (has_frame_of(&model, each, as_levels)) {
            list->samples[kept] = *each;
            fit_to_model(&list->samples[kept++], &model, as_levels);
        }
    }
    list->count = kept;
    find_toggle(list);
    drop_lone_frames(list);
    list->code_recurs = has_recurring_code(list);
    drop_shared_codes(list);
}
