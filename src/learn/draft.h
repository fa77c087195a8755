/* Writes a learnt layout as a make's file. */
#ifndef FOBRX_LEARN_DRAFT_H
#define FOBRX_LEARN_DRAFT_H

#include "learn/layout.h"

/* Each line of `findings` becomes a comment. Returns a text to free, or null if memory ran out. */
char *draft_text(const char *name, const char *findings, const frame_table *table,
                 const layout *found);

/* The same without comments, compiled. Null with the cause in `error`. */
make *draft_compile(const char *name, const frame_table *table, const layout *found,
                    document_error *error);

#endif
