/* Reads the part of a make's file that says what the bits mean. */
#ifndef FOBRX_MAKES_SCHEMA_RULES_H
#define FOBRX_MAKES_SCHEMA_RULES_H

#include "makes/schema_values.h"

/* The keys `fixed`, `never`, `checks` and `fields`. */
bool read_rules(schema *self, const document_item *root);

#endif
