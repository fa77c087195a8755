/* A private folder under $TMPDIR, for files that readers and writers want by name. */
#ifndef FOBRX_WEB_MODEL_TEMPORARY_FOLDER_H
#define FOBRX_WEB_MODEL_TEMPORARY_FOLDER_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
    char path[PATH_MAX - NAME_MAX - 1]; /* empty if there is none */
} temporary_folder;

typedef struct {
    char text[PATH_MAX];
} path_text;

/* False with the cause in errno. */
bool temporary_folder_create(temporary_folder *self);

path_text temporary_path(const temporary_folder *self, const char *name);

/* With the files in it. Does nothing if there is none. */
void temporary_folder_remove(temporary_folder *self);

#endif
