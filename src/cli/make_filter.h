/* --protocol: keeps only the records of some makes. */
#ifndef FOBRX_CLI_MAKE_FILTER_H
#define FOBRX_CLI_MAKE_FILTER_H

#include "cli/options.h"
#include "makes/registry.h"

/* Zero keeps every record. */
typedef struct {
    bool in_use;
    bool wanted[MAKE_COUNT + 1]; /* by place in the registry; the last is `unknown` */
} make_filter;

extern const option filter_options[]; /* make_filter */

/* Whether a wanted make is the record's, or among those that fit it as well. */
bool filter_keeps(const make_filter *filter, const fobrx_record *record);

/* Whether a make is called this, and whether some make has such a field. */
bool make_is_known(const char *name);
bool make_field_is_known(const char *name);

#endif
