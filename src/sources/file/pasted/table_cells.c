#include "sources/file/pasted/table_cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

#define DIGITS "0123456789"

enum {
    GROUP_DIGITS = 3,
    NUMBER_SIZE = 48
};

bool is_listed(const char *word, size_t length, const char *list)
{
    for (const char *end; (end = strchr(list, ' ')); list = end + 1) {
        if ((size_t)(end - list) == length && strncasecmp(list, word, length) == 0) {
            return true;
        }
    }
    return false;
}

double unit_of_word(const char *word, size_t length)
{
    static const struct {
        const char *names;
        double us;
    } units[] = {{"s sec secs second seconds ", 1e6},
                 {"ms msec millis millisecond milliseconds ", 1e3},
                 {"us usec usecs \xc2\xb5s \xce\xbcs \xb5s micros microsecond microseconds ", 1},
                 {"ns nsec nanos nanosecond nanoseconds ", 1e-3}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (is_listed(word, length, units[i].names)) {
            return units[i].us;
        }
    }
    return 0;
}

int level_of_word(const char *word, size_t length)
{
    return is_listed(word, length, "high hi h on pulse mark true rising rise ")          ? 1
           : is_listed(word, length, "low lo l off gap space pause false falling fall ") ? 0
                                                                                         : -1;
}

char find_separator(const char *line)
{
    for (const char *separator = "\t;|,"; *separator; separator++) {
        bool is_quoted = false;
        for (const char *at = line; *at; at++) {
            is_quoted ^= *at == '"';
            if (*at == *separator && !is_quoted) {
                return *separator;
            }
        }
    }
    return ' ';
}

/* Copies the cell at *from, and steps to the separator after it. Returns the end of the copy. */
static char *copy_cell(const char **from, char separator, char *to)
{
    const char *start = to;
    for (bool is_quoted = false; **from && (is_quoted || **from != separator); (*from)++) {
        if (**from == '"') {
            is_quoted = !is_quoted;
        } else if (to > start || !isspace((unsigned char)**from)) {
            *to++ = **from;
        }
    }
    while (to > start && isspace((unsigned char)to[-1])) {
        to--;
    }
    *to = '\0';
    return to;
}

bool split_row(const char *line, char separator, table_row *row)
{
    row->count = row->filled_count = 0;
    if (strnlen(line, ROW_SIZE) == ROW_SIZE) {
        return false;
    }
    for (char *to = row->text; row->count < MOST_COLUMNS; line++) {
        line += separator == ' ' ? strspn(line, " ") : 0;
        char *end = copy_cell(&line, separator, to);
        row->starts[row->count++] = (uint16_t)(to - row->text);
        row->filled_count = end > to ? row->count : row->filled_count;
        to = end + 1;
        if (!*line) {
            return true;
        }
    }
    return false;
}

const char *cell_at(const table_row *row, size_t column)
{
    return column < row->count ? row->text + row->starts[column] : "";
}

static bool starts_group(const char *at)
{
    return *at && strchr(".,' ", *at) && strspn(at + 1, DIGITS) == GROUP_DIGITS;
}

/* Reads "1194", "1.194e3", "1194,5" or "1 194,5". Returns the end, or null. */
static const char *read_magnitude(const char *at, bool groups_thousands, cell_value *found)
{
    char plain[NUMBER_SIZE];
    const size_t length = strspn(at, DIGITS ".,' eE+-");
    size_t count = strspn(at, DIGITS);
    if (count == 0 || length >= NUMBER_SIZE) {
        return NULL;
    }
    memcpy(plain, at, count);
    const bool may_group = count <= GROUP_DIGITS && *at != '0';
    at += count;
    const char group_mark = *at;
    if (may_group && starts_group(at) && toupper((unsigned char)at[1 + GROUP_DIGITS]) != 'E') {
        const char after = at[1 + GROUP_DIGITS];
        const bool must_group =
            group_mark == ' ' || group_mark == '\'' || after == '.' || after == ',';
        found->mark = must_group ? MARK_NONE : MARK_EITHER;
        for (; (must_group || groups_thousands) && *at == group_mark && starts_group(at);
             at += 1 + GROUP_DIGITS, count += GROUP_DIGITS) {
            memcpy(plain + count, at + 1, GROUP_DIGITS);
        }
    } else if (*at == '.' || *at == ',') {
        found->mark = MARK_DECIMAL;
    }
    const size_t rest = strspn(at, DIGITS ".,eE+-");
    memcpy(plain + count, at, rest);
    plain[count + rest] = '\0';
    if (plain[count] == ',') {
        plain[count] = '.';
    }
    char *end;
    found->value = strtod(plain, &end);
    return isfinite(found->value) ? at + (end - (plain + count)) : NULL;
}

bool read_cell_value(const char *cell, bool groups_thousands, cell_value *found)
{
    *found = (cell_value){0};
    if (isalpha((unsigned char)*cell)) {
        found->value = level_of_word(cell, strlen(cell));
        found->is_word = true;
        return found->value >= 0;
    }
    /* Accounting formats write a negative number as "(318)" or as "318-". */
    const char sign = *cell;
    cell += sign == '-' || sign == '+' || sign == '(';
    const char *end = read_magnitude(cell + strspn(cell, " "), groups_thousands, found);
    if (!end) {
        return false;
    }
    const bool is_closed = *end == (sign == '(' ? ')' : '-');
    found->value *= sign == '-' || is_closed ? -1 : 1;
    end += is_closed;
    end += strspn(end, " ");
    found->unit_us = *end ? unit_of_word(end, strlen(end)) : 0;
    return (!*end || found->unit_us > 0) && (sign != '(' || is_closed);
}
