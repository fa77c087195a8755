/* One transmitter's messages as a JSON object: lined up, with their fields and a verdict. */
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "learn/checksum.h"
#include "learn/presses.h"
#include "support/numeric.h"

enum {
    ROLLING_RANDOM_BITS = 12 /* fewer may be a command and a checksum that was not found */
};

typedef struct {
    const press *members[MOST_PRESSES];
    const char *rows[MOST_PRESSES];
    bit_table table;
    aligned_row places[MOST_PRESSES];
    unsigned view;
    char *cells; /* the rows, then the marks, then the ways */
    char *marks;
    unsigned char *ways;
    checksum check; /* of no bits, if none was found */
} lineup;

static void gather(lineup *lined, const press_list *list, size_t leader)
{
    lined->table.rows = lined->rows;
    for (const press *sent = list->presses; sent < list->presses + list->count; sent++) {
        if (sent->leader == leader) {
            lined->members[lined->table.count++] = sent;
        }
    }
}

static bool fill(lineup *lined)
{
    const size_t count = lined->table.count;
    lined->view = presses_align(lined->members, count, lined->places).view;
    size_t width = 0;
    for (const aligned_row *place = lined->places; place < lined->places + count; place++) {
        width = GREATER(width, place->first + place->count);
    }
    lined->table.width = width;
    lined->cells = malloc((count + 2) * width + 1);
    if (!lined->cells) {
        return false;
    }
    memset(lined->cells, ' ', count * width);
    for (size_t row = 0; row < count; row++) {
        const aligned_row *place = &lined->places[row];
        lined->rows[row] = lined->cells + row * width;
        alignment_spell(lined->view, place, lined->cells + row * width + place->first);
    }
    lined->marks = lined->cells + count * width;
    lined->ways = (unsigned char *)lined->marks + width;
    return true;
}

static json_t *hex_of(const char *bits, size_t count)
{
    const size_t digits = (count + 3) / 4;
    char *hex = calloc(digits + 1, 1);
    /* From the left and padded on the right, like a record's. */
    for (size_t at = 0; hex && at < 4 * digits; at++) {
        hex[at / 4] = (char)(2 * hex[at / 4] + (at < count && bits[at] == '1'));
    }
    for (size_t at = 0; hex && at < digits; at++) {
        hex[at] = "0123456789abcdef"[(size_t)hex[at]];
    }
    json_t *text = json_string(hex);
    free(hex);
    return text;
}

/* Each value once, in the order seen: as bits for buttons, and as hex for a fixed field. */
static json_t *values_of(const lineup *lined, size_t first, size_t count)
{
    json_t *values = json_array();
    if (lined->marks[first] == FIELD_FIXED) {
        return appended(values, hex_of(lined->rows[0] + first, count));
    }
    for (size_t row = 0; lined->marks[first] == FIELD_BUTTON && row < lined->table.count; row++) {
        size_t same = 0;
        while (memcmp(lined->rows[same] + first, lined->rows[row] + first, count) != 0) {
            same++;
        }
        values =
            same == row ? appended(values, json_stringn(lined->rows[row] + first, count)) : values;
    }
    return values;
}

static const char *kind_name(char mark)
{
    switch (mark) {
    case FIELD_FIXED:
        return "fixed";
    case FIELD_BUTTON:
        return "button";
    case FIELD_COUNTER:
        return "counter";
    case FIELD_RANDOM:
        return "random";
    case FIELD_CHECK:
        return "check";
    case FIELD_PARTIAL:
        return "partial";
    default:
        return "changing";
    }
}

static json_t *field_to_json(const lineup *lined, size_t first, size_t count)
{
    json_t *field =
        json_pack("{sI sI ss so}", "first", (json_int_t)first, "nbits", (json_int_t)count, "kind",
                  kind_name(lined->marks[first]), "values", values_of(lined, first, count));
    const unsigned way = lined->ways[first];
    if (lined->marks[first] == FIELD_COUNTER &&
        json_object_update_new(field, json_pack("{sb sb}", "down", (way & COUNTS_DOWN) != 0,
                                                "lsb_first", (way & COUNTS_LOW_BIT_FIRST) != 0))) {
        json_decref(field);
        return NULL;
    }
    return field;
}

static json_t *fields_to_json(const lineup *lined)
{
    json_t *fields = json_array();
    for (size_t first = 0, end = 1; first < lined->table.width; first = end++) {
        while (end < lined->table.width && lined->marks[end] == lined->marks[first] &&
               lined->ways[end] == lined->ways[first]) {
            end++;
        }
        fields = appended(fields, field_to_json(lined, first, end - first));
    }
    return fields;
}

static json_t *messages_to_json(const lineup *lined)
{
    json_t *messages = json_array();
    for (size_t row = 0; row < lined->table.count; row++) {
        const json_t *record = lined->members[row]->record;
        const aligned_row *place = &lined->places[row];
        /* clang-format off */
        messages = appended(messages, json_pack("{sO sI ss% ss sI sb sO?}",
                                                "time", json_object_get(record, "time"),
                                                "first", (json_int_t)place->first,
                                                "bits", lined->rows[row] + place->first, place->count,
                                                "decoded_bits", place->bits,
                                                "rotation", (json_int_t)place->rotation,
                                                "inverted", place->inverted,
                                                "file", json_object_get(record, "file")));
        /* clang-format on */
    }
    return messages;
}

static json_t *view_to_json(unsigned view)
{
    json_t *steps = json_array();
    for (view_flag flag = 1; flag < VIEW_END; flag *= 2) {
        if (view & flag) {
            steps = appended(steps, json_pack("{ss ss}", "name", view_name(flag), "text",
                                              view_explanation(flag)));
        }
    }
    return steps;
}

static size_t count_marks(const lineup *lined, field_kind kind)
{
    size_t count = 0;
    for (size_t column = 0; column < lined->table.width; column++) {
        count += lined->marks[column] == (char)kind;
    }
    return count;
}

/* No rolling code sends the same bits in two recordings, unless one is a copy of the other. */
static bool recurs_in_another_file(const lineup *lined)
{
    for (size_t row = 1; row < lined->table.count; row++) {
        const press *sent = lined->members[row];
        for (size_t earlier = 0; lined->members[earlier]->file_index < sent->file_index;
             earlier++) {
            if (lined->members[earlier]->start_s != sent->start_s &&
                memcmp(lined->rows[earlier], lined->rows[row], lined->table.width) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* A code rolls only if one button gives different bits. Buttons pressed in turn can pass for a
 * counter, and each recording may be of another button. */
static bool shows_rolling(const lineup *lined)
{
    bool differs_in_a_file = false;
    for (size_t row = 1; row < lined->table.count; row++) {
        differs_in_a_file |=
            lined->members[row]->file_index == lined->members[row - 1]->file_index &&
            memcmp(lined->rows[row], lined->rows[row - 1], lined->table.width) != 0;
    }
    const size_t random_bits = count_marks(lined, FIELD_RANDOM);
    const bool counts = count_marks(lined, FIELD_COUNTER) > 0;
    if (flag_at(lined->members[0]->record, "rolling")) {
        return counts || random_bits > 0;
    }
    if (recurs_in_another_file(lined)) {
        return false;
    }
    return (random_bits >= ROLLING_RANDOM_BITS && (counts || differs_in_a_file)) ||
           (counts && differs_in_a_file && count_marks(lined, FIELD_BUTTON) > 0);
}

/* Fixed needs proof as well: the same bits from two presses, as a rule and not once by chance. */
static const char *verdict_of(const lineup *lined)
{
    const bit_table *table = &lined->table;
    if (shows_rolling(lined)) {
        return "rolling";
    }
    size_t again = 0;
    for (size_t row = 1; row < table->count; row++) {
        bool seen = false;
        for (size_t earlier = 0; earlier < row && !seen; earlier++) {
            size_t column = 0;
            while (column < table->width &&
                   (lined->marks[column] == FIELD_PARTIAL ||
                    table->rows[row][column] == table->rows[earlier][column])) {
                column++;
            }
            seen = column == table->width;
        }
        again += seen;
    }
    return again > 0 && 5 * again >= table->count ? "fixed" : "unknown";
}

static json_t *lineup_to_json(const lineup *lined)
{
    const json_t *record = lined->members[0]->record;
    char check[CHECKSUM_TEXT_SIZE];
    checksum_describe(&lined->check, check);
    /* clang-format off */
    return json_pack("{ss sO sO sO sO sO sO sI so ss ss? ss% so so}",
                     "type", "comparison",
                     "freq_hz", json_object_get(record, "freq_hz"),
                     "offset_hz", json_object_get(record, "offset_hz"),
                     "modulation", json_object_get(record, "modulation"),
                     "coding", json_object_get(record, "coding"),
                     "symbol_us", json_object_get(record, "symbol_us"),
                     "protocol", json_object_get(record, "protocol"),
                     "nbits", (json_int_t)lined->table.width,
                     "view", view_to_json(lined->view),
                     "verdict", verdict_of(lined),
                     "checksum", lined->check.at_count ? check : NULL,
                     "marks", lined->marks, lined->table.width,
                     "fields", fields_to_json(lined),
                     "messages", messages_to_json(lined));
    /* clang-format on */
}

json_t *presses_compare(const press_list *list, size_t leader)
{
    lineup lined = {0};
    gather(&lined, list, leader);
    if (lined.table.count < 2) {
        return json_null();
    }
    if (!fill(&lined)) {
        return NULL;
    }
    checksum_find(&lined.table, &lined.check);
    fields_mark(&lined.table, lined.check.at_first, lined.check.at_count, lined.marks, lined.ways);
    json_t *comparison = lineup_to_json(&lined);
    free(lined.cells);
    return comparison;
}
