/* Nice's FloR-S. The serial number lies in the encrypted part.
 *
 *     a pulse and a gap of 3 units, button:4 frame:4 encrypted:44, a pulse of 3 units */
#include "makes/registry.h"

/* The frames of a press are numbered from 1, and the number is sent XORed with NOT button. */
static void add_frame_number(const bit_string *bits, field_list *list)
{
    add_number_field(list, "frame", bits_value(bits, 0, 4) ^ bits_value(bits, 4, 4) ^ 0xF);
}

const make make_nice_flor_s = {
    .name = "nice-flor-s",
    .summary = "Nice FloR-S gate remotes",
    .rolling = true,
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(500),
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {52},
    .stop = EDGE_SYNC,
    .before = {ABOUT(3), ABOUT(3)},
    .pause = {36, 56},
    .fields = {{"button", AS_NUMBER, .spans = {{0, 4}}}, {"encrypted", AS_HEX, .spans = {{8, 44}}}},
    .add_fields = add_frame_number,
};
