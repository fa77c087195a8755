/* names.json in the state folder, where the names given on the page are kept. */
#ifndef FOBRX_STATION_NAMES_FILE_H
#define FOBRX_STATION_NAMES_FILE_H

#include <limits.h>

#include "events/page_names.h"

typedef struct {
    char folder[PATH_MAX]; /* empty where the user has no home */
    char path[PATH_MAX + sizeof "/names.json"];
} names_file;

/* `folder` is from --state, or null for the usual one. */
names_file names_file_in(const char *folder);

/* A new reference, with no names in it if there is no file. Null with the cause in `error`. */
json_t *names_file_read(const names_file *file, document_error *error);

/* Makes the folder, and keeps every other writer out, in any process, until the descriptor that it
 * returns is closed. -1 with the cause in errno. */
int names_file_lock(const names_file *file);

/* After a crash or a failure at any point, the file holds all of the old names or all of the new.
 * `lock` is from names_file_lock. Returns 0 or an errno value. */
int names_file_write(int lock, const json_t *names);

#endif
