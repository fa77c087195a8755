#include "web/model/report.h"

#include <stdlib.h>

#include "output/json.h"

json_t *report_to_json(const json_t *object,
                       void (*write_text)(const text_page *page, const json_t *object))
{
    if (!object) {
        return json_null();
    }
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    write_text(&(text_page){stream, false}, object);
    json_t *report = fclose(stream) == 0 ? text_to_json(text) : NULL;
    free(text);
    return report;
}
