/* Compiles a make's `transform` and `unscramble`. */
#ifndef FOBRX_MAKES_SCHEMA_STEPS_H
#define FOBRX_MAKES_SCHEMA_STEPS_H

#include "makes/schema_values.h"

/* Which steps there are, which is enough to tell how long a frame they leave. */
bool read_steps(schema *self, const document_item *list, transform_list *steps);

/* Then the rules of those that are spelt out. `bit_count` is that of the longest frame before the
 * first step. */
bool read_rewrites(schema *self, const document_item *list, size_t bit_count,
                   transform_list *steps);

#endif
