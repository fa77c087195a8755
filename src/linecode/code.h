/* A line code, as two symbols of at most one pulse each:
 *
 *     PWM         0 = #___    1 = ###_     or, gap first, 0 = __#  1 = _##
 *     PPM         0 = #__     1 = #____
 *     Manchester  0 = _#      1 = #_
 *     NRZ         0 = _       1 = #
 *     slot        0 = #_____  1 = ___#__
 *
 * So one decoder serves them all, and their likelihoods can be compared. */
#ifndef FOBRX_LINECODE_CODE_H
#define FOBRX_LINECODE_CODE_H

#include <fobrx/record.h>
#include <math.h>

typedef struct {
    float lead; /* low before the pulse */
    float pulse;
    float trail; /* low after it */
} symbol_shape;

/* Widths are in cells of the soft levels, or in microseconds once the code is in a frame. */
typedef struct {
    fobrx_coding coding;
    symbol_shape shapes[2];
    float unit; /* the shortest element, without the bias */
    float bias; /* Manchester and NRZ: how much longer a pulse is than its units */
} line_code;

static inline float shape_length(symbol_shape shape)
{
    return shape.lead + shape.pulse + shape.trail;
}

static inline bool shape_is_square(symbol_shape shape)
{
    const float gap = shape.lead + shape.trail;
    return fabsf(shape.pulse - gap) < 0.23F * (shape.pulse + gap);
}

static inline bool code_keeps_period(const line_code *code)
{
    const float period = shape_length(code->shapes[0]);
    return fabsf(shape_length(code->shapes[1]) - period) < 0.1F * period;
}

/* Whether every edge falls on a grid of units. */
static inline bool code_is_gridded(const line_code *code)
{
    return code->coding == FOBRX_CODING_NRZ || code->coding == FOBRX_CODING_MANCHESTER;
}

static inline line_code code_scaled(line_code code, float factor)
{
    for (size_t bit = 0; bit < 2; bit++) {
        code.shapes[bit].lead *= factor;
        code.shapes[bit].pulse *= factor;
        code.shapes[bit].trail *= factor;
    }
    code.unit *= factor;
    code.bias *= factor;
    return code;
}

#endif
