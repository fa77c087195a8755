/* One of `inspect`'s objects in its own words, so that the page need not word it again. */
#ifndef FOBRX_WEB_MODEL_REPORT_H
#define FOBRX_WEB_MODEL_REPORT_H

#include "inspect/text.h"

/* A string, or JSON null for no object. A new reference, or a null pointer if memory ran out. */
json_t *report_to_json(const json_t *object,
                       void (*write_text)(const text_page *page, const json_t *object));

#endif
