/* A comparison in words: the messages in a table, with a mark under each bit. */
#ifndef FOBRX_LEARN_TEXT_COMPARISON_H
#define FOBRX_LEARN_TEXT_COMPARISON_H

#include "inspect/text.h"

/* `comparison` comes from presses_compare. */
void write_comparison_text(const text_page *page, const json_t *comparison);

#endif
