#include "events/offer.h"

#include <string.h>

#include "events/match.h"
#include "makes/registry.h"

/* Null for a record, or a match, of no make. */
static const make *make_of(const json_t *object, const fobrx_makes *makes)
{
    const char *name = json_string_value(json_object_get(object, "protocol"));
    return name ? makes_find(makes, name, strlen(name)) : NULL;
}

/* A key that `from` lacks is left out. False if memory ran out. */
static bool copy_as_text(json_t *keys, const json_t *from, const char *key)
{
    number_text room;
    const char *text = match_value_text(json_object_get(from, key), &room);
    return !text || json_object_set_new(keys, key, json_string(text)) == 0;
}

/* For a make that states no identity: whether one button sends more than one code. */
static bool code_varies(const json_t *record, const json_t *fields)
{
    return json_is_true(json_object_get(record, "rolling")) || json_object_get(fields, "counter") ||
           (json_object_get(fields, "battery_low") && json_object_get(fields, "serial"));
}

static bool copy_identity(json_t *keys, const json_t *record, const make *kind)
{
    const json_t *fields = json_object_get(record, "fields");
    if (kind && kind->identity) {
        bool complete = true;
        for (const document_item *name = kind->identity; name; name = name->next) {
            complete &= copy_as_text(keys, fields, name->text);
        }
        return complete;
    }
    if (!code_varies(record, fields)) {
        return copy_as_text(keys, record, "code");
    }
    return copy_as_text(keys, fields, "serial") &&
           copy_as_text(keys, fields, json_object_get(fields, "button") ? "button" : "action");
}

json_t *offer_keys(const json_t *record, const fobrx_makes *makes)
{
    json_t *keys = json_object();
    const bool complete = json_is_string(json_object_get(record, "protocol"))
                              ? copy_as_text(keys, record, "protocol") &&
                                    copy_identity(keys, record, make_of(record, makes))
                              : copy_as_text(keys, record, "hex");
    if (!complete) {
        json_decref(keys);
        return NULL;
    }
    return keys;
}

const char *offer_obstacle(const json_t *keys, const fobrx_makes *makes)
{
    const make *kind = make_of(keys, makes);
    if (!kind) {
        return NULL;
    }
    if (json_object_get(keys, "code")) {
        return kind->alternates
                   ? "its presses send two codes in turn, so name it with a list of both"
                   : NULL;
    }
    return json_object_get(keys, kind->identity ? kind->identity->text : "serial")
               ? NULL
               : "its code changes and shows no serial, so a match would fit every such remote";
}
