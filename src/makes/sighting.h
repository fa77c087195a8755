/* A message as the makes see it, and how well a make fits it. */
#ifndef FOBRX_MAKES_SIGHTING_H
#define FOBRX_MAKES_SIGHTING_H

#include "linecode/frame.h"
#include "makes/make.h"

typedef struct {
    const line_code *code;
    const uint8_t *symbols;
    size_t count;
    const frame_context *context;
    size_t frames;
    float spacing_us; /* the least time from one repeat's last pulse to the next one's first; or NaN
                       */
    float frame_us;   /* from the first pulse to the last */
    bool weak;        /* noise may have cut up the runs of the context */
} sighting;

typedef enum {
    FIT_NONE,
    FIT_LIKELY, /* noise or the end of the press hides some framing, and what shows agrees */
    FIT_EXACT
} fit;

#endif
