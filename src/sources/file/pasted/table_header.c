#include "sources/file/pasted/table_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

enum {
    MOST_NAME_WORDS = 5 /* more are prose */
};

static const char *const role_words[] = {
    [ROLE_GROUP] = "frame packet burst press button capture ",
    [ROLE_TIME] = "time t ts timestamp ",
    [ROLE_DURATION] = "duration dur width length len delta dt diff interval timing run ",
    [ROLE_PULSE] = "pulse mark high hi on ",
    [ROLE_GAP] = "gap space pause low lo off silence ",
    [ROLE_PERIOD] = "period ",
    [ROLE_LEVEL] = "level state logic polarity ",
    [ROLE_INDEX] = "index idx no nr num number row ",
    [ROLE_IGNORED] = "rssi snr freq frequency trigger "};

static bool is_word_character(char character)
{
    return isalpha((unsigned char)character) || (unsigned char)character >= 0x80;
}

/* A word also ends where camelCase starts the next, but "uS" and "mSec" are units. */
static size_t word_length(const char *word, const char *end)
{
    size_t length = 1;
    while (word + length < end && is_word_character(word[length]) &&
           !(length > 1 && islower((unsigned char)word[length - 1]) &&
             isupper((unsigned char)word[length]) && (unsigned char)word[length - 2] < 0x80)) {
        length++;
    }
    return length;
}

static column_role role_of_word(const char *word, size_t length)
{
    const size_t singular =
        length - (length > 3 && tolower((unsigned char)word[length - 1]) == 's');
    for (size_t role = ROLE_GROUP; role < COUNT_OF(role_words); role++) {
        if (is_listed(word, singular, role_words[role]) ||
            (singular < length && is_listed(word, length, role_words[role]))) {
            return (column_role)role;
        }
    }
    return ROLE_UNKNOWN;
}

column_name read_column_name(const char *name, size_t length)
{
    column_name found = {0};
    bool names_an_instant = false;
    size_t word_count = 0;
    for (const char *at = name, *end = name + length; at < end;) {
        if (!is_word_character(*at)) {
            at++;
            continue;
        }
        if (++word_count > MOST_NAME_WORDS) {
            return (column_name){0};
        }
        const size_t size = word_length(at, end);
        const column_role role = role_of_word(at, size);
        const double unit_us = unit_of_word(at, size);
        found.role = GREATER(found.role, role);
        found.unit_us = unit_us > 0 ? unit_us : found.unit_us;
        found.counts_samples |= is_listed(at, size, "sample samples ");
        names_an_instant |= is_listed(at, size, "start begin end stop ");
        at += size;
    }
    const bool has_unit = found.unit_us > 0 || found.counts_samples;
    if (names_an_instant || (has_unit && found.role <= ROLE_GROUP)) {
        found.role = ROLE_TIME;
    }
    return found;
}

/* The first line of a wrapped list has a label, and is no header for that. */
static bool holds_a_timing(const char *line)
{
    for (const char *at = line; *at; at++) {
        const bool starts_word = at == line || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (starts_word && strspn(at, "0123456789") >= TIMING_DIGITS) {
            return true;
        }
    }
    return false;
}

/* Where spaces part the names, "Time [s]" and "Channel 0" are still one each. */
static bool belongs_to_last_name(const char *word)
{
    return *word == '[' || *word == '(' || isdigit((unsigned char)*word) ||
           unit_of_word(word, strlen(word)) > 0;
}

size_t read_table_header(const char *line, char separator, const table_row *row,
                         table_header *header)
{
    table_row cells;
    *header = (table_header){.count = 0};
    line += strncmp(line, "# ", 2) == 0 ? 2 : 0; /* as numpy writes it */
    if (holds_a_timing(line) || !split_row(line, separator, &cells)) {
        return 0;
    }
    size_t known = 0;
    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cell_at(&cells, i);
        const column_name name = read_column_name(cell, strlen(cell));
        const bool has_spare = header->count + cells.count - i > row->count;
        if (separator == ' ' && i > 0 && has_spare && belongs_to_last_name(cell)) {
            column_name *last = &header->names[header->count - 1];
            last->unit_us = name.unit_us > 0 ? name.unit_us : last->unit_us;
        } else {
            header->names[header->count++] = name;
            known += name.role != ROLE_UNKNOWN;
        }
    }
    /* pandas and R may leave out the index's name. */
    const size_t filled_count = header->count - (cells.count - cells.filled_count);
    const bool fits = header->count + 1 >= row->filled_count && filled_count <= row->count + 1 &&
                      (separator != ' ' || header->count <= row->count);
    return fits ? known : 0;
}

void read_units_row(const char *line, char separator, table_header *header)
{
    table_row cells;
    for (size_t i = 0; i < header->count && (i > 0 || split_row(line, separator, &cells)); i++) {
        const double unit_us =
            read_column_name(cell_at(&cells, i), strlen(cell_at(&cells, i))).unit_us;
        header->names[i].unit_us = unit_us > 0 ? unit_us : header->names[i].unit_us;
    }
}

bool numbers_its_columns(const table_row *row)
{
    const char *first = cell_at(row, 0);
    if (row->filled_count < 2 ||
        (*first && read_column_name(first, strlen(first)).role != ROLE_TIME)) {
        return false;
    }
    long last = -1;
    for (size_t i = 1; i < row->filled_count; i++) {
        char *end;
        const long number = strtol(cell_at(row, i), &end, 10);
        if (*end || number <= last || number >= MOST_COLUMNS) {
            return false;
        }
        last = number;
    }
    return true;
}
