/* Holtek's HT12E. A button pulls its data pin low.
 *
 *     36 units of pause, a short pulse, dip:8 data:4 */
#include "makes/registry.h"

static void add_button(const bit_string *bits, field_list *list)
{
    add_number_field(list, "button", bits_value(bits, 8, 4) ^ 0xF);
}

const make make_holtek_ht12 = {
    .name = "holtek-ht12",
    .summary = "Holtek HT12E: fans, lights, kits",
    .coding = FOBRX_CODING_PWM,
    .unit_us = {130, 900}, /* a resistor sets it */
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {12},
    .start = EDGE_ZERO,
    .pause = {28, 40},
    .inverted = true,
    .fields = {{"dip", AS_SWITCHES, .spans = {{0, 8}}}},
    .add_fields = add_button,
};
