#include "output/json.h"

#include <fobrx/json.h>
#include <stdlib.h>

#include "output/safe_text.h"

json_t *text_to_json(const char *text)
{
    char *valid = valid_utf8_copy(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

char record_hex_digit(const fobrx_record *record, size_t index)
{
    unsigned digit = 0;
    for (size_t bit = 4 * index; bit < 4 * index + 4; bit++) {
        digit = digit << 1 | (bit < record->bit_count && record->bits[bit]);
    }
    return "0123456789abcdef"[digit];
}

static json_t *parsed_record(const fobrx_record *record)
{
    const size_t size = fobrx_record_json(record, NULL, 0) + 1;
    char *text = malloc(size);
    if (!text) {
        return NULL;
    }
    fobrx_record_json(record, text, size);
    char *valid = valid_utf8_copy(text);
    json_t *object = valid ? json_loads(valid, 0, NULL) : NULL;
    free(valid);
    free(text);
    return object;
}

json_t *record_to_json(const fobrx_record *record, const record_origin *origin)
{
    json_t *keys = parsed_record(record);
    json_t *object = json_object();
    /* Keys keep the place where they were first set, and `utc` belongs beside `time`. Each call
     * fails on a null object or value. */
    const bool failed = json_object_set(object, "time", json_object_get(keys, "time")) != 0 ||
                        (origin && origin->utc &&
                         json_object_set_new(object, "utc", text_to_json(origin->utc)) != 0) ||
                        json_object_update(object, keys) != 0 ||
                        (origin && origin->file &&
                         json_object_set_new(object, "file", text_to_json(origin->file)) != 0);
    json_decref(keys);
    if (failed) {
        json_decref(object);
        return NULL;
    }
    return object;
}
