/* Spells a message out again as pulses, with the widths that were measured on it. */
#ifndef FOBRX_OUTPUT_PULSES_SHAPE_H
#define FOBRX_OUTPUT_PULSES_SHAPE_H

#include "output/pulses/train.h"
#include "press/message.h"

typedef struct {
    pulse_train pulses; /* of one frame; the first starts at 0 */
    double shortest_pulse_s, shortest_gap_s;
} frame_shape;

/* How much longer than whole units a code's pulses are; 0 for one that has no such grid. */
double code_bias_units(const line_code *code);

/* Free its pulses with train_free. */
frame_shape shape_of_message(const message *sent);

/* Whether both would be read as the same bits. */
bool shapes_agree(const frame_shape *one, const frame_shape *other);

static inline double shape_length_s(const frame_shape *shape)
{
    return shape->pulses.at[shape->pulses.count - 1].end_s;
}

#endif
