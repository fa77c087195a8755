/* JSON metadata, read within limits and with an eye for how people save it. */
#ifndef FOBRX_SOURCES_FILE_JSON_SIDECAR_H
#define FOBRX_SOURCES_FILE_JSON_SIDECAR_H

#include <jansson.h>

#include "sources/source.h"

/* A new reference, or null with a phrase in `error`. */
json_t *load_json_sidecar(const char *path, char error[SOURCE_ERROR_SIZE]);

/* The member whose key matches in any letter case. Null if it is missing or is JSON's null. */
json_t *json_member(json_t *object, const char *key);

#endif
