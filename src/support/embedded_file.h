/* A file that cmake/EmbedFiles.cmake has put into the program. A list ends with a null name. */
#ifndef FOBRX_SUPPORT_EMBEDDED_FILE_H
#define FOBRX_SUPPORT_EMBEDDED_FILE_H

#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *text;
    size_t size;
} embedded_file;

#endif
