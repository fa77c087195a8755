/* Writes a learnt layout as a make's file, and in words. */
#ifndef FOBRX_LEARN_DRAFT_H
#define FOBRX_LEARN_DRAFT_H

#include <stdio.h>

#include "learn/layout.h"

/* What was found and how sure that is, with `prefix` before each line. */
void draft_write_findings(FILE *stream, const char *prefix, const sample_list *list,
                          const layout *found);

/* For a layout of up to MOST_NUMBER_BITS of buttons, whose values tell all buttons apart. */
void draft_write_make(FILE *stream, const char *name, const sample_list *list, const layout *found);

#endif
