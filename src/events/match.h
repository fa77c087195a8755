/* A match says which records are one button's: keys of a record, or of its fields, as text. */
#ifndef FOBRX_EVENTS_MATCH_H
#define FOBRX_EVENTS_MATCH_H

#include <fobrx/record.h>

#include "support/yaml_document.h"

/* What the makes call themselves and their fields, so that a slip of the pen can be told. */
typedef struct {
    bool (*has_make)(const char *name);
    bool (*has_field)(const char *name);
    bool (*has_flag)(const char *make_name, const char *field_name);
} make_vocabulary;

/* From worst to best. */
typedef enum {
    MATCH_MISSES,
    MATCH_FITS_BUT_FOR_ZEROS, /* some value has more or fewer leading zeros */
    MATCH_FITS_AS_WRITTEN
} match_fit;

/* A value without its 0x and its leading zeros, and with yes and no as true and false. */
const char *match_significant_text(const char *text);

/* Whether a configuration's item is a match that some record could fit. */
bool match_check(const document_item *match, const make_vocabulary *makes, document_error *error);

/* These take items that passed match_check. */
match_fit match_fits(const document_item *match, const fobrx_record *record);
bool match_equals(const document_item *one, const document_item *other);

/* The make's reading by which a match fits the record best. Null for a record of no make. */
const fobrx_reading *match_reading(const document_item *match, const fobrx_record *record);

/* These walk an item that is one match or a list of them. It may be null. */
static inline const document_item *match_first(const document_item *matches)
{
    return matches && matches->kind == ITEM_LIST && matches->count > 0 ? matches->first : matches;
}

static inline const document_item *match_next(const document_item *matches,
                                              const document_item *match)
{
    return match == matches ? NULL : match->next;
}

#endif
