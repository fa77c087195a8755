/* The part of a learnt make that turns pulses into bits: timing, framing and transform. */
#ifndef FOBRX_LEARN_FRAME_FORMAT_H
#define FOBRX_LEARN_FRAME_FORMAT_H

#include <stdio.h>

#include "learn/alignment.h"
#include "learn/samples.h"

enum {
    LONG_SYNC_BITS = 16
};

/* In the last two, a frame's count of symbols depends on its data. */
typedef enum {
    BITS_ARE_SYMBOLS,
    BITS_ARE_LEVELS,        /* `runs_as_levels` */
    BITS_ARE_SQUARE_PERIODS /* `square_periods` */
} bit_source;

typedef struct {
    const sample *model; /* whose line code the make states */
    range unit_us;       /* as heard */
    bit_source source;
    unsigned view;                /* as in alignment.h */
    size_t lengths[MOST_LENGTHS]; /* in data symbols, the usual one first; 0 past the last */
    bool has_start, has_stop;
    bool is_cyclic;
    char sync_word[LONG_SYNC_BITS + 1]; /* or empty */
    /* In an inverted view, a still column, and its value in the messages that are flipped. */
    size_t polarity_column;
    char flipped_bit;
    bool inverts_all; /* as the user asked */
} frame_format;

/* The coding as the make states it. */
fobrx_coding format_coding(const frame_format *format);

size_t format_shortest_length(const frame_format *format);

/* Where data decide the length, a new press may be a little longer or shorter than those heard.
 * Adds such lengths, but none of under `least_bits`. */
void format_allow_near_lengths(frame_format *format, size_t least_bits);

/* As keys of a make's file, from `coding` on. */
void format_write(FILE *stream, const frame_format *format);

#endif
