#include "events/json_document.h"

#include <stdlib.h>
#include <string.h>

static bool add_entries(document_item *item, json_t *value)
{
    document_item **link = &item->first;
    void *member = json_object_iter(value);
    for (; item->count < json_array_size(value) + json_object_size(value); item->count++) {
        *link = member ? document_from_json(json_object_iter_key(member),
                                            json_object_iter_value(member))
                       : document_from_json(NULL, json_array_get(value, item->count));
        if (!*link) {
            return false;
        }
        link = &(*link)->next;
        member = json_object_iter_next(value, member);
    }
    return true;
}

static bool fill(document_item *item, const json_t *value)
{
    if (json_is_object(value) || json_is_array(value)) {
        item->kind = json_is_object(value) ? ITEM_MAP : ITEM_LIST;
        return add_entries(item, (json_t *)value); /* jansson has no iterator over a constant */
    }
    if (!value || json_is_null(value)) {
        return true;
    }
    item->kind = ITEM_TEXT;
    item->text = json_is_string(value) ? strdup(json_string_value(value))
                                       : json_dumps(value, JSON_ENCODE_ANY);
    return item->text != NULL;
}

document_item *document_from_json(const char *key, const json_t *value)
{
    document_item *item = calloc(1, sizeof *item);
    if (item && ((key && !(item->key = strdup(key))) || !fill(item, value))) {
        document_free(item);
        return NULL;
    }
    return item;
}
