#include "learn/draft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "learn/widths.h"
#include "support/numeric.h"

/* A pause varies more than the clock does, and with the symbols beside it. */
static const range PAUSE_SPREAD = {0.7F, 1.4F};
enum {
    PROVING_BITS = 16, /* fixed and checked; with fewer, the pause has to help */
    LISTING_BITS = 12, /* and with fewer than these, only the buttons that were heard are named */
    ENCRYPTED_BITS = 8,
    LINE_BITS = 32
};

typedef struct {
    FILE *stream;
    const frame_table *table;
    const layout *found;
} writer;

/* NaN for a message of one frame. */
static float pause_units(const sample *sent)
{
    const line_code *code = &sent->code;
    const float trail_us = code->coding == FOBRX_CODING_PPM
                               ? 0
                               : code_shape(code, sent->symbols[sent->symbol_count - 1]).trail;
    return (sent->spacing_us - code_shape(code, sent->symbols[0]).lead - trail_us) /
           code_unit(code);
}

/* Buttons may repeat at different rates. Of each the shortest pause counts, as frames get lost. */
static void write_pause(const writer *self)
{
    range pauses = {NAN, NAN};
    for (size_t button = 0; button < self->table->heard->button_count; button++) {
        float shortest = NAN;
        for (size_t row = 0; row < self->table->count; row++) {
            if (self->found->sorted.groups[row] == button) {
                shortest = fminf(shortest, pause_units(self->table->samples[row]));
            }
        }
        pauses = (range){fminf(pauses.least, shortest), fmaxf(pauses.most, shortest)};
    }
    if (self->table->format.is_cyclic && !isnan(pauses.most)) {
        fprintf(self->stream, "pause: 0..%.0f\n", ceilf(fmaxf(PAUSE_SPREAD.most * pauses.most, 1)));
    } else if (pauses.least > 2) {
        fprintf(self->stream, "pause: %.0f..%.0f\n", floorf(PAUSE_SPREAD.least * pauses.least),
                ceilf(PAUSE_SPREAD.most * pauses.most));
    }
}

static void write_frame(const writer *self)
{
    frame_format format = self->table->format;
    size_t used_bits = self->table->width;
    while (used_bits > 0 && self->found->roles[used_bits - 1] & (ROLE_ROLLING | ROLE_UNSURE)) {
        used_bits--;
    }
    if (layout_rolls(self->found)) {
        format_allow_near_lengths(&format, used_bits);
    }
    format_write(self->stream, &format);
    if (layout_proof_bits(self->table, self->found) < PROVING_BITS || format.is_cyclic) {
        write_pause(self);
    }
}

static size_t first_row_in_use(const writer *self)
{
    size_t row = 0;
    while (self->found->sorted.groups[row] == GROUP_UNUSED) {
        row++;
    }
    return row;
}

/* The rows in use that are the first with their button bits, and those bits. Returns the count. */
static size_t list_values(const writer *self, size_t *rows, uint64_t *values)
{
    size_t count = 0;
    for (size_t row = 0; row < self->table->count; row++) {
        rows[count] = row;
        values[count] = layout_value(self->table, self->found, row, ROLE_BUTTON);
        size_t same = 0;
        while (values[same] != values[count]) {
            same++;
        }
        count += same == count && self->found->sorted.groups[row] != GROUP_UNUSED;
    }
    return count;
}

static void write_button_list(const writer *self)
{
    size_t rows[MOST_SAMPLES];
    uint64_t values[MOST_SAMPLES];
    const size_t count = list_values(self, rows, values);
    fputs("  ", self->stream);
    layout_write_places(self->stream, self->found, ROLE_BUTTON);
    for (size_t at = 0; at < count; at++) {
        fputs(at ? ", " : ": [", self->stream);
        for (size_t weight = layout_count(self->found, ROLE_BUTTON); weight-- > 0;) {
            fputc("01"[values[at] >> weight & 1U], self -> stream);
        }
    }
    fputs("]\n", self->stream);
}

static void write_fixed(const writer *self)
{
    const uint8_t *roles = self->found->roles;
    const char *bits = self->table->rows[first_row_in_use(self)];
    fputs(
        "\n# These keep other remotes out. Remove those of the serial to name every remote of this "
        "model.\nfixed:\n",
        self->stream);
    for (size_t first = 0, end = 1; first < self->table->width; first = end++) {
        if (roles[first] == ROLE_FIXED) {
            while (end < self->table->width && end - first < LINE_BITS &&
                   roles[end] == ROLE_FIXED) {
                end++;
            }
            fprintf(self->stream, first + 1 == end ? "  %zu" : "  %zu-%zu", first, end - 1);
            fprintf(self->stream, ": %.*s\n", (int)(end - first), bits + first);
        }
    }
    if (layout_proof_bits(self->table, self->found) < LISTING_BITS &&
        layout_count(self->found, ROLE_BUTTON) > 0) {
        write_button_list(self);
    }
    if (self->found->check.at_count > 0) {
        char text[CHECKSUM_TEXT_SIZE];
        checksum_describe(&self->found->check, text);
        fprintf(self->stream, "\n# Its constant may hold for this remote only.\nchecks:\n  - %s\n",
                text);
    }
}

static void write_field(const writer *self, unsigned roles, const char *head, const char *tail)
{
    if (layout_count(self->found, roles) > 0) {
        fputs(head, self->stream);
        layout_write_places(self->stream, self->found, roles);
        fputs(tail, self->stream);
    }
}

static void write_action(const writer *self, size_t bit_count, uint64_t value, size_t button)
{
    fprintf(self->stream, "      0x%0*" PRIx64 ": '", (int)((bit_count + 3) / DIGIT_BITS), value);
    for (const char *letter = self->table->heard->labels[button]; *letter; letter++) {
        fprintf(self->stream, *letter == '\'' ? "'%c" : "%c", *letter);
    }
    fputs("'\n", self->stream);
}

static void write_actions(const writer *self)
{
    const size_t bit_count = layout_count(self->found, ROLE_BUTTON);
    const uint8_t *fixed = memchr(self->found->roles, ROLE_FIXED, self->table->width);
    if (bit_count == 0 && fixed) {
        /* A lone button's label hangs on any bit that every message has. */
        const size_t column = (size_t)(fixed - self->found->roles);
        fprintf(self->stream, "  action:\n    bits: %zu\n    names:\n", column);
        write_action(self, 1, self->table->rows[first_row_in_use(self)][column] == '1', 0);
        return;
    }
    write_field(self, ROLE_BUTTON, "  action:\n    bits: ", "\n    names:\n");
    size_t rows[MOST_SAMPLES];
    uint64_t values[MOST_SAMPLES];
    const size_t count = bit_count > 0 ? list_values(self, rows, values) : 0;
    for (size_t at = 0; at < count; at++) {
        const size_t group = self->found->sorted.groups[rows[at]];
        if (group_is_button(group)) {
            write_action(self, bit_count, values[at], group);
        }
    }
}

/* Its places go from the most significant, in runs. */
static void write_counter(const writer *self)
{
    const counter_place counter = self->found->counter;
    size_t weight = layout_count(self->found, ROLE_COUNTER);
    if (weight == 0) {
        return;
    }
    fputs("  counter: {bits:", self->stream);
    while (weight > 0) {
        const size_t from = counter_place_column(counter, --weight);
        size_t to = from;
        while (weight > 0 &&
               labs((long)counter_place_column(counter, weight - 1) - (long)to) == 1) {
            to = counter_place_column(counter, --weight);
        }
        fprintf(self->stream, from == to ? " %zu" : " %zu-%zu", from, to);
    }
    fputs(counter.way & COUNTS_DOWN ? ", as: number, invert: true}\n" : ", as: number}\n",
          self->stream);
}

static void write_fields(const writer *self)
{
    const bool is_wide = layout_count(self->found, ROLE_ROLLING) >= ENCRYPTED_BITS;
    fputs("\nfields:\n", self->stream);
    write_field(self, ROLE_FIXED, "  serial: ", "\n");
    write_field(self, ROLE_BUTTON, "  button: {bits: ", ", as: number}\n");
    write_actions(self);
    write_counter(self);
    write_field(self, ROLE_ROLLING, is_wide ? "  encrypted: " : "  toggle: ", "\n");
}

char *draft_text(const char *name, const char *findings, const frame_table *table,
                 const layout *found)
{
    char *text = NULL;
    size_t size = 0;
    const writer self = {open_memstream(&text, &size), table, found};
    if (!self.stream) {
        return NULL;
    }
    fputs("# Drafted by fobrx learn.\n#\n", self.stream);
    for (const char *line = findings, *end; (end = strchr(line, '\n')); line = end + 1) {
        fprintf(self.stream, "# %.*s\n", (int)(end - line), line);
    }
    fprintf(self.stream, "version: %d\nname: %s\nsummary: Learnt from recordings\n%s\n",
            MAKE_SCHEMA_VERSION, name, layout_rolls(found) ? "rolling: true\n" : "");
    write_frame(&self);
    write_fixed(&self);
    write_fields(&self);
    if (fclose(self.stream) != 0) {
        free(text);
        return NULL;
    }
    return text;
}

make *draft_compile(const char *name, const frame_table *table, const layout *found,
                    document_error *error)
{
    char *text = draft_text(name, "", table, found);
    if (!text) {
        document_fail(error, 0, "out of memory");
        return NULL;
    }
    make *draft = make_compile(text, strlen(text), error);
    free(text);
    return draft;
}
