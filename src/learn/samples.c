#include "learn/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/safe_text.h"
#include "support/numeric.h"

static const double SURE_CONFIDENCE = 0.9;
/* The code that ends a press may follow after 0.2 s, and a finger is seldom back within this. */
static const double PRESS_GAP_S = 0.3;
enum {
    MOST_PRESS_SAMPLES = 16 /* some remotes change their code in every frame */
};

/* The bytes of a control character, or of another that YAML takes for a line's end; else 0. */
static size_t control_length(const unsigned char *utf8)
{
    if (utf8[0] < ' ' || utf8[0] == 0x7F) {
        return 1;
    }
    if (utf8[0] == 0xC2 && utf8[1] < 0xA0) {
        return 2;
    }
    return utf8[0] == 0xE2 && utf8[1] == 0x80 && (utf8[2] == 0xA8 || utf8[2] == 0xA9) ? 3 : 0;
}

/* Valid UTF-8 on one line, so that YAML and a terminal take it as text. */
static void clean_label(const char *given, char label[LABEL_SIZE])
{
    char *valid = valid_utf8_copy(given);
    const unsigned char *at = (unsigned char *)(valid && *valid ? valid : "button");
    size_t used = 0;
    while (*at && used + 1 < LABEL_SIZE) {
        const size_t skipped = control_length(at);
        label[used++] = skipped ? '_' : (char)*at;
        at += skipped ? skipped : 1;
    }
    label[used] = '\0';
    free(valid);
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

static bool is_within_a_press(time_range one, time_range other)
{
    return ranges_overlap((time_range){one.from_s - PRESS_GAP_S, one.to_s + PRESS_GAP_S}, other);
}

void samples_add(sample_list *list, const sample *origin, const sighting *seen,
                 const fobrx_record *record)
{
    /* Strong repeats agree on their bits, so any doubt is only about the line code or the ends. */
    const bool is_repeated = record->repeats >= TRUSTED_REPEATS;
    const bool is_doubtful = record->confidence < SURE_CONFIDENCE && (seen->weak || !is_repeated);
    if ((is_doubtful && !is_repeated) ||
        seen->count * code_symbol_bits(seen->code) > MOST_MAKE_BITS) {
        return;
    }
    for (sample *earlier = list->samples + list->settled_count;
         earlier < list->samples + list->count; earlier++) {
        if (is_within_a_press(earlier->time, origin->time) &&
            earlier->symbol_count == seen->count &&
            memcmp(earlier->symbols, seen->symbols, seen->count) == 0) {
            earlier->time.to_s = fmax(earlier->time.to_s, origin->time.to_s);
            earlier->repeats += record->repeats;
            earlier->is_doubtful &= is_doubtful;
            earlier->spacing_us = fminf(earlier->spacing_us, seen->spacing_us);
            return;
        }
    }
    if (list->count - list->settled_count == MOST_RECORDING_SAMPLES) {
        return;
    }
    const fobrx_reading *named = record->reading_count > 0 ? record->readings[0] : NULL;
    sample *added = &list->samples[list->count++];
    *added = (sample){.button = origin->button,
                      .recording = origin->recording,
                      .time = origin->time,
                      .code = *seen->code,
                      .symbol_count = seen->count,
                      .printed_bits = record->bit_count,
                      .repeats = record->repeats,
                      .is_doubtful = is_doubtful,
                      .spacing_us = seen->spacing_us,
                      .protocol = named ? named->protocol : NULL,
                      .is_known_to_roll = named && named->rolling};
    memcpy(added->symbols, seen->symbols, seen->count);
}

static int by_start(const void *one, const void *other)
{
    const double lead_s = ((const sample *)one)->time.from_s - ((const sample *)other)->time.from_s;
    return (lead_s > 0) - (lead_s < 0);
}

void samples_end_recording(sample_list *list)
{
    sample *first = list->samples + list->settled_count;
    const sample *end = list->samples + list->count;
    qsort(first, (size_t)(end - first), sizeof *first, by_start);
    size_t of_button = 0;
    for (const sample *earlier = list->samples; first < end && earlier < first; earlier++) {
        of_button += earlier->button == first->button;
    }
    bool has_sure = false;
    for (const sample *sent = first; sent < end; sent++) {
        has_sure = has_sure || !sent->is_doubtful;
    }
    size_t of_press = 0;
    time_range press = {-INFINITY, -INFINITY};
    for (sample *sent = first; sent < end && of_button < MOST_BUTTON_SAMPLES; sent++) {
        if (sent->is_doubtful && has_sure) {
            continue;
        }
        if (!is_within_a_press(press, sent->time)) {
            list->press_count++;
            of_press = 0;
        }
        press.to_s = fmax(press.to_s, sent->time.to_s);
        sent->press = list->press_count - 1;
        if (of_press++ < MOST_PRESS_SAMPLES) {
            memmove(&list->samples[list->settled_count++], sent, sizeof *sent);
            of_button++;
        }
    }
    list->count = list->settled_count;
}

sighting sample_sighting(const sample *sent)
{
    return (sighting){.code = &sent->code,
                      .symbols = sent->symbols,
                      .count = sent->symbol_count,
                      .frames = sent->repeats,
                      .spacing_us = sent->spacing_us};
}
