/* Draws an inspection: the recording's spectrogram, and one burst stage by stage. */
#ifndef FOBRX_INSPECT_PICTURE_H
#define FOBRX_INSPECT_PICTURE_H

#include <stdio.h>

#include "inspect/inspection.h"

typedef enum {
    PICTURE_PNG,
    PICTURE_SVG
} picture_format;

#ifdef FOBRX_HAS_CAIRO
#define CAN_DRAW true

/* Returns null, or why it failed. */
const char *picture_write(FILE *stream, picture_format format, const inspection *seen,
                          const json_t *recording);
#else
#define CAN_DRAW false
#define picture_write(stream, format, seen, recording) ((void)(seen), (void)(recording), "no cairo")
#endif

#endif
