#include "sources/file/pasted/number_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/log_prefix.h"
#include "sources/file/text.h"
#include "support/numeric.h"

#define DIGITS "0123456789"

enum {
    LONGEST_LINE_END = 256 /* characters that count after a row, so that a line is read once */
};

static bool is_digit(char character)
{
    return isdigit((unsigned char)character);
}

static bool is_letter(char character)
{
    return isalpha((unsigned char)character);
}

static bool is_among(char character, const char *set)
{
    return character && strchr(set, character);
}

/* Beyond ASCII lie curly quotes, and spaces that were saved in another encoding. */
static const char *skip_separators(const char *at)
{
    while (is_among(*at, " ,;|\"'\\") || (unsigned char)*at >= 0x80) {
        at++;
    }
    return at;
}

bool is_empty_line(const char *line)
{
    return line[strspn(line, " ,;\"'")] == '\0';
}

/* What programs write in a cell that has no value. Returns its end, or null. */
static const char *skip_missing_value(const char *at)
{
    static const char *const marks[] = {"nan", "n/a",  "na",      "<na>",  "null",  "none",
                                        "inf", "#n/a", "#value!", "#ref!", "#num!", "#div/0!"};
    at += *at == '-';
    for (size_t i = 0; !is_digit(*at) && i < COUNT_OF(marks); i++) {
        const char *end = starts_with(at, marks[i]) ? at + strlen(marks[i]) : NULL;
        if (end && (!*end || is_among(*end, ",;|\"']") || (*end == ' ' && !is_letter(end[1])))) {
            return end;
        }
    }
    return NULL;
}

bool is_missing_value(const char *cell)
{
    return skip_missing_value(cell);
}

static bool holds_empty_cell(const char *separators, const char *end)
{
    size_t count = 0;
    for (const char *at = separators; at < end; at++) {
        count += is_among(*at, ",;");
    }
    return count > 1;
}

static const char *skip_unit(const char *at)
{
    static const char *const units[] = {"usec", "us", "\xc2\xb5s", "\xce\xbcs"};
    const char *unit = at + (*at == ' ');
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (starts_with(unit, units[i]) && !is_letter(unit[strlen(units[i])])) {
            return unit + strlen(units[i]);
        }
    }
    return at;
}

/* rtl_433_ESP may follow each gap with its signal strength: "+350-1050(-35)". */
static const char *skip_strength(const char *at)
{
    if (strncmp(at, "(-", 2) != 0) {
        return at;
    }
    const char *end = at + 2 + strspn(at + 2, DIGITS);
    return *end == ')' ? end + 1 : at;
}

/* Whether a spreadsheet grouped these digits, as in "1.050" or "10,850". A comma or a space does so
 * only where it does not also part the number from its neighbours. */
static bool groups_thousands(const char *digits, size_t count, char separator_before)
{
    const char *mark = digits + count;
    if (count > 2 || *digits == '0' || !is_among(*mark, ",. ") || strspn(mark + 1, DIGITS) != 3) {
        return false;
    }
    bool separates_next = mark[4] == *mark && is_among(mark[5], "+-" DIGITS);
    return *mark != separator_before && !separates_next && !is_among(mark[4], "eE");
}

/* Returns the end of the digits, or null if there are none. */
static const char *read_magnitude(const char *at, char separator_before, double *us)
{
    size_t count = strspn(at, DIGITS);
    bool is_pronto_hex = count == 4 && strncmp(at, "00", 2) == 0;
    if (count == 0 || is_pronto_hex || starts_with(at, "0x")) {
        return NULL;
    }
    char *end;
    if (groups_thousands(at, count, separator_before)) {
        *us = 1000 * (double)strtol(at, NULL, 10) + (double)strtol(at + count + 1, &end, 10);
        return end;
    }
    *us = strtod(at, &end);
    bool ends_sentence = end[-1] == '.';
    bool is_hex = is_among(at[count], "eE") && is_digit(at[count + 1]); /* "01E1" */
    return is_hex ? NULL : end - ends_sentence;
}

/* Returns the end of the number, or null where it is none, or is part of a word or a clock time.
 * `last_end` is that of the number before it in its row, or null. A dash and a space make a sign
 * only within a row, since before one they are a bullet. */
static const char *read_number(const char *at, const char *last_end, double *us)
{
    char separator_before = last_end && last_end + 1 == at ? *last_end : (char)'\0';
    bool is_negative = *at == '-';
    if (is_negative || *at == '+') {
        at += at[1] == ' ' && (last_end || !is_negative) ? 2 : 1;
    }
    const char *end = read_magnitude(at, separator_before, us);
    if (!end) {
        return NULL;
    }
    end = skip_unit(end);
    if (is_letter(*end) || is_among(*end, "_:%" DIGITS) ||
        (is_among(*end, "./") && is_digit(end[1]))) {
        return NULL;
    }
    *us = is_negative ? -*us : *us;
    return skip_strength(end);
}

static const char *read_cell(const char *at, const char *last_end, double *us)
{
    *us = 0;
    const char *end = skip_missing_value(at);
    return end ? end : read_number(at, last_end, us);
}

/* A word may be a date, a clock time or a name such as "esp-01". */
static const char *skip_word(const char *at, bool *is_label)
{
    for (const char *start = at;; at++) {
        bool after_digit = at > start && is_digit(at[-1]);
        bool joins = is_among(*at, "._-") || (after_digit && is_among(*at, ":/"));
        if (!is_letter(*at) && !is_digit(*at) && !(joins && isalnum((unsigned char)at[1]))) {
            return at;
        }
        *is_label |= is_letter(*at) && !after_digit; /* not the T and Z of a timestamp */
    }
}

static void pass_over_text(row_scanner *scanner)
{
    char character = *scanner->at;
    if (is_letter(character) || is_digit(character)) {
        scanner->at = skip_word(scanner->at, &scanner->after_label);
        return;
    }
    scanner->at++;
    if (is_among(character, "[{(")) {
        scanner->open_brackets++;
    } else if (is_among(character, "]})")) {
        scanner->open_brackets -= scanner->open_brackets > 0;
        scanner->after_label &= character != ']';
    } else if (is_among(character, "=#/")) {
        scanner->after_label = true;
    }
}

static row_end end_at(const char *at)
{
    if (!*at || *at == '#' || starts_with(at, "//") || starts_with(at, "/*")) {
        return ROW_ENDS_LINE;
    }
    return is_among(*at, "]})`.") ? ROW_IS_CLOSED : ROW_MEETS_WORDS;
}

static bool starts_prefix(const char *at)
{
    return skip_log_prefix(at) != at;
}

static size_t piece_length(const char *last_end, const char *at, const char *end)
{
    const size_t length = strspn(at, DIGITS);
    const bool after_space = !last_end || (last_end < at && last_end + strspn(last_end, " ") == at);
    return after_space && at + length == end ? length : 0;
}

static void end_row(row_scanner *scanner, number_row *row, size_t count)
{
    /* A few numbers before a clock time are its date, unless the line has had its prefix. */
    row->meets_prefix =
        starts_prefix(scanner->at) && (count > DATE_NUMBERS || starts_prefix(scanner->line));
    row->ends_with_minus = count > DATE_NUMBERS && strcmp(scanner->at, "-") == 0;
    row->end = row->meets_prefix || row->ends_with_minus ? ROW_ENDS_LINE : end_at(scanner->at);
    row->line_length = (size_t)(scanner->at - scanner->line) +
                       (row->meets_prefix ? 0 : strnlen(scanner->at, LONGEST_LINE_END));
}

bool next_number_row(row_scanner *scanner, run_queue *queue, number_row *row, run_list *numbers,
                     run_list *piece_digits)
{
    double us = 0;
    const char *end;
    while (!(end = read_cell(scanner->at, NULL, &us))) {
        if (!*scanner->at) {
            return false;
        }
        pass_over_text(scanner);
    }
    *row = (number_row){.start = scanner->at,
                        .is_introduced = scanner->after_label || scanner->open_brackets > 0,
                        .in_brackets = scanner->open_brackets > 0};
    clear_list(numbers);
    clear_list(piece_digits);
    const char *last_end = NULL;
    for (bool after_empty = false; end;
         end = starts_prefix(scanner->at) ? NULL : read_cell(scanner->at, end, &us)) {
        if (after_empty) {
            add_run(queue, numbers, 0);
            add_run(queue, piece_digits, 0);
        }
        add_run(queue, piece_digits, (double)piece_length(last_end, scanner->at, end));
        last_end = end;
        row->lacks_a_cell |= after_empty || skip_missing_value(scanner->at);
        add_run(queue, numbers, us);
        scanner->at = skip_separators(end);
        /* Between a row's only two numbers, it is more likely a table's empty column. */
        const bool in_a_table =
            numbers->count == 1 && is_empty_line(scanner->at + strcspn(scanner->at, ",;"));
        after_empty = !in_a_table && holds_empty_cell(end, scanner->at);
        row->ends_with_comma = memchr(end, ',', (size_t)(scanner->at - end));
        row->has_commas |= row->ends_with_comma;
    }
    end_row(scanner, row, numbers->count);
    return true;
}

size_t spoilt_number_length(const row_scanner *scanner)
{
    bool is_label = false;
    const char *word = scanner->at + is_among(*scanner->at, "+-");
    const char *end = skip_word(word, &is_label);
    size_t length = (size_t)(end - word);
    bool has_digit = false;
    for (size_t i = 0; i < length; i++) {
        has_digit |= is_digit(word[i]);
    }
    double us;
    bool is_spoilt =
        has_digit && !memchr(word, ':', length) && read_number(skip_separators(end), end, &us);
    return is_spoilt ? (size_t)(end - scanner->at) : 0;
}
