/* A line code: its kind, and the widths of its runs.
 *
 *     coding      symbols                  pulses       gaps
 *     pwm         #___  ###_  and more     each one's   each one's: after it, or before
 *     ppm         #__   #____ and more     one          each one's
 *     manchester  _#    #_                 short, long  short, long
 *     piwm        # or _, ## or __         short, long  short, long
 *     slot        #_____  ___#__           one          short, middle, long
 *     nrz         _     #                  shortest     shortest, and whole steps more
 *     rz          __    #_                 one          shortest, and whole steps more */
#ifndef FOBRX_LINECODE_CODE_H
#define FOBRX_LINECODE_CODE_H

#include <fobrx/record.h>

enum {
    MOST_SYMBOLS = 8,
    LOW = 0,
    HIGH = 1
};

/* Widths are in cells of the soft levels, or in microseconds once the code is in a frame. */
typedef struct {
    size_t symbol_count;
    fobrx_coding coding;
    bool gap_first;
    float widths[2][MOST_SYMBOLS]; /* by level, in the order of the symbols; 0 past the last */
    float step;                    /* 0 unless runs are counted */
    float jitter;                  /* the deviation of a width */
} line_code;

typedef struct {
    float lead; /* low before the pulse */
    float pulse;
    float trail; /* low after it */
} symbol_shape;

static inline float shape_length(symbol_shape shape)
{
    return shape.lead + shape.pulse + shape.trail;
}

/* The shortest element, without the on/off bias. */
float code_unit(const line_code *code);

/* For PIWM, the shape that the symbol has as a pulse. */
symbol_shape code_shape(const line_code *code, size_t symbol);

/* The longest gap that a frame may hold. */
float code_longest_gap(const line_code *code);

/* Whether both are of one kind, with as many symbols and about the same clock. */
bool code_resembles(const line_code *code, const line_code *other);

/* The fewest bits that hold one symbol. */
size_t code_symbol_bits(const line_code *code);

line_code code_scaled(line_code code, float factor);

#endif
