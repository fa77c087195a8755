#include "learn/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/safe_text.h"
#include "sources/file/name.h"
#include "sources/quantity.h"
#include "support/numeric.h"

static const double LEAST_CONFIDENCE = 0.9;
static const float SAME_CLOCK_RATIO = 1.2F;
enum {
    MOST_UNSENT_ZEROS = 16, /* as a make allows */
    TRUSTED_REPEATS = 3     /* beside which a lone frame is more likely damaged than another code */
};

/* Such as 433.92M or 250k; a bare number may be a button's. */
static bool is_rate_or_frequency(const char *word)
{
    double value;
    return parse_quantity(word, &value) && value >= FOBRX_MIN_RATE_HZ;
}

static void write_label(const char *path, char label[LABEL_SIZE])
{
    /* A third of the room, since a byte that is no UTF-8 becomes three. */
    char stem[LABEL_SIZE / 3];
    const char *name = base_name(path);
    snprintf(stem, sizeof stem, "%.*s", (int)(extension_of(path) - name), name);
    char *valid = valid_utf8_copy(stem);
    char *rest = valid;
    size_t used = 0;
    for (const char *word; (word = strsep(&rest, "_"));) {
        if (*word && !is_rate_or_frequency(word)) {
            used +=
                (size_t)snprintf(label + used, LABEL_SIZE - used, "%s%s", used ? "_" : "", word);
        }
    }
    free(valid);
    for (char *at = label; at < label + used; at++) {
        *at = (unsigned char)*at < ' ' || *at == 0x7F ? '_' : *at;
    }
    if (used == 0) {
        snprintf(label, LABEL_SIZE, "button");
    }
}

size_t samples_button_of(sample_list *list, const char *path)
{
    char label[LABEL_SIZE] = "";
    write_label(path, label);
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
                      .printed_bits = record->bit_count,
                      .repeats = record->repeats,
                      .spacing_us = seen->spacing_us};
    memcpy(added->symbols, seen->symbols, seen->count);
}

static bool has_frame_of(const sample *model, const sample *other)
{
    const float ratio = code_unit(&model->code) / code_unit(&other->code);
    const size_t unsent = model->code.step > 0 ? MOST_UNSENT_ZEROS : 0;
    return model->code.coding == other->code.coding &&
           model->code.symbol_count == other->code.symbol_count &&
           other->symbol_count <= model->symbol_count &&
           other->symbol_count + unsent >= model->symbol_count &&
           fmaxf(ratio, 1 / ratio) <= SAME_CLOCK_RATIO;
}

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
                symbols += other->repeats * other->symbol_count;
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

static bool is_sent_by_another_button(const sample_list *list, const sample *sent)
{
    for (const sample *other = list->samples; other < list->samples + list->count; other++) {
        if (other->button != sent->button &&
            memcmp(other->symbols, sent->symbols, sent->symbol_count) == 0) {
            return true;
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

void samples_keep_common_frame(sample_list *list)
{
    const sample model = *commonest_frame(list);
    bool trusted[MOST_BUTTONS] = {false};
    for (const sample *each = list->samples; each < list->samples + list->count; each++) {
        trusted[each->button] |= has_frame_of(&model, each) && each->repeats >= TRUSTED_REPEATS;
    }
    size_t kept = 0;
    for (const sample *each = list->samples; each < list->samples + list->count; each++) {
        if (has_frame_of(&model, each) && (each->repeats > 1 || !trusted[each->button])) {
            list->samples[kept] = *each;
            list->samples[kept++].symbol_count = model.symbol_count;
        }
    }
    list->count = kept;
    drop_shared_codes(list);
}
