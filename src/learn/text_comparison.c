#include "learn/text_comparison.h"

#include <string.h>

#include "inspect/values.h"
#include "learn/fields.h"
#include "learn/widths.h"
#include "output/safe_text.h"
#include "support/numeric.h"

enum {
    BITS_IN_GROUP = 8,
    BITS_IN_LINE = 72,                   /* so that a 66-bit rolling code is not split */
    MOST_BINARY_BITS = 2 * BITS_IN_LINE, /* longer frames are shown as hex */
    MOST_ROWS = 24,
    MOST_VALUES = 8,
    MOST_FIELDS = 10,
    SCRAP_BITS = 4,
    MARGIN_WIDTH = 17
};

static const struct {
    field_kind mark;
    const char *style; /* blue and yellow differ to colour-blind readers too */
    const char *words;
} kinds[] = {{FIELD_FIXED, "0", "never change"},
             {FIELD_BUTTON, "1;33", "take a few values, as buttons do"},
             {FIELD_COUNTER, "1;36", "count"},
             {FIELD_RANDOM, "35", "look random"},
             {FIELD_CHECK, "32", "are a checksum"},
             {FIELD_PARTIAL, "2", "are not in every message"},
             {FIELD_CHANGING, "1", "change"}};

static size_t kind_index(char mark)
{
    size_t index = 0;
    while (index + 1 < COUNT_OF(kinds) && (char)kinds[index].mark != mark) {
        index++;
    }
    return index;
}

/* Writes the characters of `text`, which starts at column `first`, that fall in one line. */
static void write_cells(const text_page *page, const char *marks, size_t line_start,
                        const char *text, size_t first)
{
    const size_t end = LESSER(first + strlen(text), line_start + BITS_IN_LINE);
    for (size_t column = line_start; column < end; column++) {
        if (column % BITS_IN_GROUP == 0) {
            fputc(' ', page->stream);
        }
        if (column == line_start || marks[column] != marks[column - 1]) {
            page_style(page, "0");
            page_style(page, kinds[kind_index(marks[column])].style);
        }
        fputc(column < first ? ' ' : text[column - first], page->stream);
    }
    page_style(page, "0");
    fputc('\n', page->stream);
}

static bool starts_file(const json_t *messages, size_t row)
{
    return row == 0 || !json_equal(json_object_get(json_array_get(messages, row), "file"),
                                   json_object_get(json_array_get(messages, row - 1), "file"));
}

static size_t files_up_to(const json_t *messages, size_t end)
{
    size_t count = 0;
    for (size_t row = 0; row < end; row++) {
        count += starts_file(messages, row);
    }
    return count;
}

/* Whole hex digits at the start that some messages lack, or that never change and only alternate or
 * repeat one bit. */
static size_t preamble_bits(const json_t *message, const char *marks)
{
    const size_t first = (size_t)number_at(message, "first");
    const char *bits = text_at(message, "bits");
    const size_t start = strspn(marks, ".");
    size_t end = start;
    while (marks[end] == FIELD_FIXED &&
           (end < start + 2 || bits[end - first] == bits[end - first - 2])) {
        end++;
    }
    return marks[end] && end >= 2 * (size_t)BITS_IN_GROUP ? end - end % DIGIT_BITS : 0;
}

/* One line of a long frame. Without a message, each digit's most telling mark. */
static void write_digits(const text_page *page, const char *marks, size_t line_start,
                         const json_t *message)
{
    const size_t end = LESSER(strlen(marks), line_start + (size_t)DIGIT_BITS * BITS_IN_LINE);
    const char *bits = message ? text_at(message, "bits") : marks;
    const size_t first = message ? (size_t)number_at(message, "first") : 0;
    const size_t last = first + strlen(bits);
    for (size_t column = line_start; column < LESSER(end, last); column += DIGIT_BITS) {
        size_t value = 0;
        char mark = FIELD_FIXED;
        for (size_t at = column; at < column + DIGIT_BITS; at++) {
            value = 2 * value + (at >= first && at < last && bits[at - first] == '1');
            mark = at < end && mark == FIELD_FIXED ? marks[at] : mark;
        }
        if ((column - line_start) % ((size_t)DIGIT_BITS * BITS_IN_GROUP) == 0) {
            fputc(' ', page->stream);
        }
        page_style(page, kinds[kind_index(mark)].style);
        fputc(!message ? mark : column < first ? ' ' : "0123456789abcdef"[value], page -> stream);
        page_style(page, "0");
    }
    fputc('\n', page->stream);
}

static void write_table(const text_page *page, const json_t *messages, const char *marks)
{
    FILE *stream = page->stream;
    const size_t count = json_array_size(messages);
    const size_t shown = LESSER(count, (size_t)MOST_ROWS);
    const size_t width = strlen(marks);
    const bool several = files_up_to(messages, count) > 1;
    for (size_t row = 0; several && row < shown; row++) {
        if (starts_file(messages, row)) {
            fprintf(stream, "  [%zu] ", files_up_to(messages, row + 1));
            write_printable(stream, text_at(json_array_get(messages, row), "file"));
            fputc('\n', stream);
        }
    }
    const bool hex = width > MOST_BINARY_BITS;
    const size_t scale = hex ? DIGIT_BITS : 1;
    const size_t skipped = hex ? preamble_bits(json_array_get(messages, 0), marks) : 0;
    if (hex) {
        fprintf(stream, skipped ? "  In hex, without %zu bits of preamble.\n" : "  In hex.\n",
                skipped);
    }
    for (size_t start = skipped; start < width; start += scale * BITS_IN_LINE) {
        fprintf(stream, "\n%*s %zu", MARGIN_WIDTH, "bit ", start);
        for (size_t column = start + scale * BITS_IN_GROUP;
             column < LESSER(width, start + scale * BITS_IN_LINE);
             column += scale * BITS_IN_GROUP) {
            const int used = snprintf(NULL, 0, "%zu", column - scale * BITS_IN_GROUP);
            fprintf(stream, "%*s%zu", BITS_IN_GROUP + 1 - used, "", column);
        }
        fputc('\n', stream);
        for (size_t row = 0; row < shown; row++) {
            const json_t *message = json_array_get(messages, row);
            char file[32] = "";
            if (several) {
                snprintf(file, sizeof file, "[%zu]", files_up_to(messages, row + 1));
            }
            fprintf(stream, "  %-4s%8.3f s ", file, number_at(message, "time"));
            if (hex) {
                write_digits(page, marks, start, message);
            } else {
                write_cells(page, marks, start, text_at(message, "bits"),
                            (size_t)number_at(message, "first"));
            }
        }
        fprintf(stream, "%*s", MARGIN_WIDTH, "");
        if (hex) {
            write_digits(page, marks, start, NULL);
        } else {
            write_cells(page, marks, start, marks, 0);
        }
    }
    if (count > shown) {
        fprintf(stream, "  The marks also cover %zu more, which -F json lists.\n", count - shown);
    }
}

static void write_field(const text_page *page, const json_t *field, const char *marks)
{
    FILE *stream = page->stream;
    const size_t first = (size_t)number_at(field, "first");
    const size_t last = first + (size_t)number_at(field, "nbits") - 1;
    char place[64];
    snprintf(place, sizeof place, first == last ? "bit %zu" : "bits %zu-%zu", first, last);
    fprintf(stream, "  %c %-13s%s", marks[first], place, kinds[kind_index(marks[first])].words);
    if (marks[first] == FIELD_COUNTER) {
        fprintf(stream, " %s, %s bit first", flag_at(field, "down") ? "down" : "up",
                flag_at(field, "lsb_first") ? "low" : "high");
    }
    const json_t *values = json_object_get(field, "values");
    for (size_t at = 0; at < LESSER(json_array_size(values), (size_t)MOST_VALUES); at++) {
        fprintf(stream, "%s%s%s", at ? ", " : ": ", marks[first] == FIELD_FIXED ? "hex " : "",
                json_string_value(json_array_get(values, at)));
    }
    fputs(json_array_size(values) > MOST_VALUES ? ", ...\n" : "\n", stream);
}

static void write_verdict(FILE *stream, const char *verdict, const char *marks)
{
    if (strcmp(verdict, "rolling") == 0) {
        fputs("  A rolling code: it changes from press to press.\n", stream);
    } else if (strcmp(verdict, "fixed") == 0) {
        fputs("  A fixed code: separate presses sent the same bits.\n", stream);
    } else {
        fputs("  Fixed or rolling? To tell, record six presses of each of two buttons.\n", stream);
    }
    if (strchr(marks, FIELD_FIXED)) {
        fputs("  A serial that is sent in clear lies in the bits that never change.\n", stream);
    }
    if (!strchr(marks, FIELD_BUTTON)) {
        fputs("  To find the button bits, record each button several times in a row.\n", stream);
    }
}

void write_comparison_text(const text_page *page, const json_t *comparison)
{
    FILE *stream = page->stream;
    const json_t *messages = json_object_get(comparison, "messages");
    const json_t *fields = json_object_get(comparison, "fields");
    const char *marks = text_at(comparison, "marks");
    const carrier_text carrier = format_carrier(comparison);
    page_style(page, "1");
    fprintf(stream, "%zu messages compared", json_array_size(messages));
    page_style(page, "0");
    fprintf(stream, ": %s%s%s %s, %.0f us, %zu bits%s%s\n", carrier.text, *carrier.text ? ", " : "",
            text_at(comparison, "modulation"), text_at(comparison, "coding"),
            number_at(comparison, "symbol_us"), strlen(marks),
            *text_at(comparison, "protocol") ? ", " : "", text_at(comparison, "protocol"));
    const json_t *view = json_object_get(comparison, "view");
    for (size_t at = 0; at < json_array_size(view); at++) {
        fprintf(stream, "  %s\n", text_at(json_array_get(view, at), "text"));
    }
    write_table(page, messages, marks);
    fputc('\n', stream);
    for (size_t at = 0; at < json_array_size(fields); at++) {
        const json_t *field = json_array_get(fields, at);
        const char mark = marks[(size_t)number_at(field, "first")];
        /* In a scattered table, the marks say all there is to say of the scraps. */
        if (json_array_size(fields) <= MOST_FIELDS || number_at(field, "nbits") >= SCRAP_BITS ||
            (mark != FIELD_FIXED && mark != FIELD_CHANGING)) {
            write_field(page, field, marks);
        }
    }
    fputc('\n', stream);
    if (*text_at(comparison, "checksum")) {
        fprintf(stream, "  The checksum, as a make's file states it: %s\n",
                text_at(comparison, "checksum"));
    }
    write_verdict(stream, text_at(comparison, "verdict"), marks);
}
