/* A match says which records are one button's: keys of a JSON record, or of its fields, as text. */
#ifndef FOBRX_EVENTS_MATCH_H
#define FOBRX_EVENTS_MATCH_H

#include <jansson.h>

#include "support/yaml_document.h"

/* What the makes call themselves and their fields, so that a slip of the pen can be told. */
typedef struct {
    bool (*has_make)(const char *name);
    bool (*has_field)(const char *name);
} make_vocabulary;

/* The keys that stay the same from press to press. A new reference, or null if memory ran out. */
json_t *match_suggest(const json_t *record);

/* Whether a configuration's item is a match that some record could fit. */
bool match_check(const document_item *match, const make_vocabulary *makes, document_error *error);

/* These take items that passed match_check. */
bool match_fits(const document_item *match, const json_t *record);
bool match_equals(const document_item *one, const document_item *other);

#endif
