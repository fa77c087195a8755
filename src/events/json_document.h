/* JSON as a configuration's document, so that the page's names meet the same checks as the file's.
 */
#ifndef FOBRX_EVENTS_JSON_DOCUMENT_H
#define FOBRX_EVENTS_JSON_DOCUMENT_H

#include <jansson.h>

#include "support/yaml_document.h"

/* Numbers, true and false become text, and every line is 0. `key` may be null. Free the result with
 * document_free; it is null if memory ran out. */
document_item *document_from_json(const char *key, const json_t *value);

#endif
