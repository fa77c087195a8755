/* An unbroken stretch of samples or timings in memory, which can be read as a source any number of
 * times. The page decodes a burst's excerpt again for each question about it. */
#ifndef FOBRX_WEB_MODEL_EXCERPT_H
#define FOBRX_WEB_MODEL_EXCERPT_H

#include "inspect/segment.h"
#include "sources/file.h"

typedef struct {
    source base;        /* its `close` frees the excerpt */
    time_range lasting; /* in the stream that it was cut from; its own time starts from 0 */
    size_t count, capacity;
    size_t read_count;
    char *elements;
} excerpt;

/* Empty, with the kind of input, the rate and the centre of `like`. Null if memory ran out. */
excerpt *excerpt_create(const source *like, double start_s);

/* Takes as much of `wanted` as lies in one piece with the time `core_s`, up to a limit. Null with
 * the cause in `error`. */
excerpt *excerpt_of_file(const char *path, const file_options *options, time_range wanted,
                         double core_s, char error[SOURCE_ERROR_SIZE]);

/* For samples. False once it can take no more. */
bool excerpt_append(excerpt *self, const void *samples, size_t count);

/* As a source, from its start. */
source *excerpt_rewind(excerpt *self);

/* Accepts null. */
void excerpt_free(excerpt *self);

#endif
