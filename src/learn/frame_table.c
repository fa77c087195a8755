/* The alignment says how the messages line up, and becomes a make without rules. That make then
 * reads the rows, so the draft counts its places in just the bits that decode will see. */
#include "learn/frame_table.h"

#include <stdlib.h>
#include <string.h>

#include "learn/common_frame.h"
#include "learn/widths.h"
#include "makes/match.h"
#include "support/numeric.h"

/* Repeats no further apart than this many of the code's longest gap have nothing between them. */
static const float GAPLESS_RATIO = 1.25F;
enum {
    PREAMBLE_BITS = 12,
    SHORT_SYNC_BITS = 8,
    FEWEST_DATA_BITS = 12, /* after a sync word */
    RAGGED_SYMBOLS = 2     /* by which whole frames' ends may differ */
};

/* Symbols as digits, before the make exists. */
typedef struct {
    aligned_row places[MOST_SAMPLES];
    char decoded[MOST_SAMPLES][MOST_MAKE_BITS];
    char viewed[MOST_SAMPLES][MOST_MAKE_BITS];
    size_t count;
    size_t first, end; /* the columns that every row has */
    size_t data_first; /* the column after the sync word */
} lineup;

static bool is_gapless(const sample_list *heard)
{
    size_t gapless = 0;
    for (const sample *sent = heard->samples; sent < heard->samples + heard->count; sent++) {
        if (sent->symbol_count != heard->samples->symbol_count || sent->code.step > 0) {
            return false;
        }
        gapless += sent->spacing_us <= GAPLESS_RATIO * code_longest_gap(&sent->code);
    }
    return 2 * gapless > heard->count;
}

static void line_up(lineup *lined, const sample_list *heard, fobrx_coding given,
                    frame_format *format)
{
    const bool is_differential = given == FOBRX_CODING_DIFF_MANCHESTER;
    const bool is_binary = format->model->code.symbol_count == 2;
    lined->count = heard->count;
    for (size_t row = 0; row < lined->count; row++) {
        const sample *sent = &heard->samples[row];
        for (size_t at = 0; at < sent->symbol_count; at++) {
            lined->decoded[row][at] = (char)('0' + sent->symbols[at]);
        }
        lined->places[row] =
            (aligned_row){.bits = lined->decoded[row], .count = sent->symbol_count};
        if (is_differential) {
            alignment_spell(VIEW_DIFFERENTIAL, &lined->places[row], lined->viewed[row]);
            memcpy(lined->decoded[row], lined->viewed[row], sent->symbol_count);
        }
    }
    const fobrx_coding coding = is_differential ? given : format->model->code.coding;
    format->is_cyclic = is_binary && !is_differential && is_gapless(heard);
    const unsigned allowed = format->is_cyclic
                                 ? VIEW_ROTATED | (alignment_views_of(coding) & VIEW_INVERTED)
                             : is_binary ? alignment_views_of(coding)
                                         : 0;
    const unsigned view = alignment_find(lined->places, lined->count, coding, allowed).view;
    format->view = view | (is_differential ? VIEW_DIFFERENTIAL : 0);
    lined->end = SIZE_MAX;
    for (size_t row = 0; row < lined->count; row++) {
        const aligned_row *place = &lined->places[row];
        alignment_spell(view, place, lined->viewed[row]);
        lined->first = GREATER(lined->first, place->first);
        lined->end = LESSER(lined->end, place->first + place->count);
    }
}

/* From this column on, in one row. */
static const char *bits_at(const lineup *lined, size_t row, size_t column)
{
    return lined->viewed[row] + (column - lined->places[row].first);
}

static bool is_still(const lineup *lined, size_t column)
{
    size_t row = 1;
    while (row < lined->count && *bits_at(lined, row, column) == *bits_at(lined, 0, column)) {
        row++;
    }
    return row == lined->count;
}

/* A run of one bit, or of two in turn. */
static bool is_preamble(const char *bits, size_t count)
{
    return memcmp(bits, bits + 2, count - 2) == 0;
}

static bool is_first_occurrence(const lineup *lined, size_t column, size_t count)
{
    for (size_t row = 0; row < lined->count; row++) {
        const char *word = bits_at(lined, row, column);
        for (const char *earlier = lined->viewed[row]; earlier < word; earlier++) {
            if (memcmp(earlier, word, count) == 0) {
                return false;
            }
        }
    }
    return true;
}

/* A frame of levels that opens with a preamble may lose any of it in the next press. */
static bool opens_with_preamble(const lineup *lined, fobrx_coding coding)
{
    if ((coding != FOBRX_CODING_MANCHESTER && coding != FOBRX_CODING_NRZ) ||
        lined->end < lined->first + PREAMBLE_BITS + 1) {
        return false;
    }
    size_t column = lined->first + 1; /* the first bit is often cut short */
    while (column <= lined->first + PREAMBLE_BITS && is_still(lined, column)) {
        column++;
    }
    return column > lined->first + PREAMBLE_BITS &&
           is_preamble(bits_at(lined, 0, lined->first + 1), PREAMBLE_BITS);
}

static bool take_sync_word(lineup *lined, size_t end, size_t count, frame_format *format)
{
    const char *word = bits_at(lined, 0, end - count);
    if (is_preamble(word + 1, count - 1) || !is_first_occurrence(lined, end - count, count)) {
        return false;
    }
    /* Only diff-manchester looks for its word after the transform. */
    const bool is_viewed = format_coding(format) == FOBRX_CODING_DIFF_MANCHESTER;
    memcpy(format->sync_word, is_viewed ? word : lined->decoded[0] + (word - lined->viewed[0]),
           count);
    lined->data_first = end;
    return true;
}

/* The first still word that breaks the preamble's pattern, and occurs nowhere before. It is short,
 * since a new press may have lost more of its preamble; but long if changing bits come before it,
 * in which a short one would turn up by chance. */
static void find_sync_word(lineup *lined, frame_format *format)
{
    for (size_t end = lined->first + 1, run = 0; end + FEWEST_DATA_BITS <= lined->end; end++) {
        run = is_still(lined, end - 1) ? run + 1 : 0;
        const bool opens_frame = end - run <= lined->first + RAGGED_SYMBOLS;
        const size_t count = opens_frame ? SHORT_SYNC_BITS : LONG_SYNC_BITS;
        if (run >= count && take_sync_word(lined, end, count, format)) {
            return;
        }
    }
}

static size_t data_length(const lineup *lined, size_t row, const frame_format *format)
{
    const aligned_row *place = &lined->places[row];
    return format->sync_word[0] ? place->first + place->count - lined->data_first : place->count;
}

/* The commonest first. A lone frame well short of that was cut off, and would narrow the table. */
static void list_lengths(const lineup *lined, const sample_list *heard, frame_format *format)
{
    size_t counts[MOST_MAKE_BITS + 1] = {0};
    size_t usual = 0;
    for (size_t row = 0; row < lined->count; row++) {
        const size_t length = data_length(lined, row, format);
        usual = ++counts[length] > counts[usual] ? length : usual;
    }
    format->lengths[0] = usual;
    counts[usual] = 0;
    for (size_t row = 0, listed = 1; row < lined->count && listed < MOST_LENGTHS; row++) {
        const size_t length = data_length(lined, row, format);
        if (counts[length] > 0 &&
            (heard->samples[row].repeats > 1 || length + RAGGED_SYMBOLS >= usual)) {
            format->lengths[listed++] = length;
            counts[length] = 0;
        }
    }
}

/* Final zeros look like the pause, so the frame may be longer than any that was heard. */
static size_t padded_length(const lineup *lined, const frame_format *format)
{
    size_t shortest = MOST_MAKE_BITS;
    size_t longest = 0;
    for (size_t row = 0; row < lined->count; row++) {
        shortest = LESSER(shortest, data_length(lined, row, format));
        longest = GREATER(longest, data_length(lined, row, format));
    }
    const size_t padding = format->sync_word[0] || shortest < longest ? MOST_TRAILING_SYMBOLS : 0;
    return LESSER(LESSER(longest + padding, shortest + MOST_UNSENT_ZEROS), (size_t)MOST_MAKE_BITS);
}

static void find_lengths(const lineup *lined, const sample_list *heard, frame_format *format)
{
    if (format->model->code.step > 0) {
        format->lengths[0] = padded_length(lined, format);
        return;
    }
    list_lengths(lined, heard, format);
    if (format->sync_word[0]) {
        const size_t shortest = format_shortest_length(format);
        memset(format->lengths, 0, sizeof format->lengths);
        format->lengths[0] = shortest;
    }
}

/* One pulse more than whole hex digits is a start or a stop, if it is short in every message. */
static void find_edge_symbol(const sample_list *heard, frame_format *format)
{
    const line_code *code = &format->model->code;
    const size_t count = format->lengths[0];
    bool has_edge = code->coding == FOBRX_CODING_PWM && code->symbol_count == 2 &&
                    !format->is_cyclic && !format->sync_word[0] && !format->lengths[1] &&
                    count > DIGIT_BITS && count % DIGIT_BITS == 1;
    for (size_t at = 0; has_edge && at < heard->count; at++) {
        has_edge = heard->samples[at].symbols[code->gap_first ? 0 : count - 1] == 0;
    }
    format->has_start = has_edge && code->gap_first;
    format->has_stop = has_edge && !code->gap_first;
    format->lengths[0] -= has_edge;
}

/* The middle of the longest run of still data columns is the surest to stay still. */
static void find_polarity_column(const lineup *lined, frame_format *format)
{
    format->flipped_bit = '0';
    for (size_t column = GREATER(lined->first, lined->data_first), run = 0, longest = 0;
         column < lined->end; column++) {
        run = is_still(lined, column) ? run + 1 : 0;
        if (run > longest) {
            longest = run;
            format->polarity_column = column - run / 2 - lined->data_first;
            format->flipped_bit = *bits_at(lined, 0, column - run / 2) == '0' ? '1' : '0';
        }
    }
}

static void find_framing(lineup *lined, const sample_list *heard, frame_format *format)
{
    const line_code *code = &format->model->code;
    if (format->view & VIEW_SHIFTED || (!format->is_cyclic && !(format->view & VIEW_XOR_CHAIN) &&
                                        opens_with_preamble(lined, code->coding))) {
        find_sync_word(lined, format);
    }
    find_lengths(lined, heard, format);
    find_edge_symbol(heard, format);
    if (format->view & VIEW_INVERTED) {
        find_polarity_column(lined, format);
    }
}

static make *compile_reader(const frame_format *format, document_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (memory) {
        fprintf(memory, "version: %d\nname: reader\n", MAKE_SCHEMA_VERSION);
        format_write(memory, format);
    }
    make *reader = NULL;
    if (memory && fclose(memory) == 0) {
        reader = make_compile(text, size, error);
    } else {
        document_fail(error, 0, "out of memory");
    }
    free(text);
    return reader;
}

/* A reader has no fixed bits by which to find a loop's start, so the alignment gives it. */
static void read_row(frame_table *table, const make *reader, const sample *sent, size_t rotation)
{
    uint8_t symbols[MOST_MAKE_BITS];
    for (size_t at = 0; at < sent->symbol_count; at++) {
        symbols[at] = sent->symbols[(at + rotation) % sent->symbol_count];
    }
    sighting seen = sample_sighting(sent);
    seen.symbols = symbols;
    match found;
    if (match_make(reader, &seen, &found) != MATCH_FOUND) {
        return;
    }
    for (size_t at = 0; at < found.plain.count; at++) {
        table->rows[table->count][at] = "01"[found.plain.at[at]];
    }
    table->width = table->count ? LESSER(table->width, found.plain.count) : found.plain.count;
    table->samples[table->count++] = sent;
}

/* Without a sync word, a make can read only the rows that start at one column. */
static size_t commonest_start(const lineup *lined)
{
    size_t counts[MOST_MAKE_BITS] = {0};
    size_t commonest = 0;
    for (const aligned_row *place = lined->places; place < lined->places + lined->count; place++) {
        commonest = ++counts[place->first] > counts[commonest] ? place->first : commonest;
    }
    return commonest;
}

bool frame_table_fill(frame_table *table, sample_list *heard, const fobrx_config *config,
                      document_error *error)
{
    frame_format *format = &table->format;
    *format = (frame_format){0};
    table->count = table->width = 0;
    table->heard = heard;
    format->inverts_all = config->invert;
    common_frame_keep(heard, format);
    lineup *lined = calloc(1, sizeof *lined);
    if (!lined) {
        return document_fail(error, 0, "out of memory");
    }
    if (format->source == BITS_ARE_SYMBOLS) {
        line_up(lined, heard, config->coding, format);
        find_framing(lined, heard, format);
    }
    make *reader = compile_reader(format, error);
    const size_t start = commonest_start(lined);
    for (size_t row = 0; reader && row < heard->count; row++) {
        if (format->sync_word[0] || lined->places[row].first == start) {
            read_row(table, reader, &heard->samples[row], lined->places[row].rotation);
        }
    }
    table->unread_count = heard->count - table->count;
    format->view &= format->sync_word[0] ? ~0U : ~(unsigned)VIEW_SHIFTED;
    const bool filled = reader != NULL;
    make_free(reader);
    free(lined);
    return filled;
}
