/* The SMC5326 and AX5326. Each tri-state pin takes two bits, which are never 01.
 *
 *     dip:16 button:8 1, a pulse, 25 units of pause */
#include "makes/registry.h"

static bool has_tristate_pins(bit_string *bits)
{
    bool possible = true;
    for (size_t at = 0; at < 24; at += 2) {
        possible = possible && bits_value(bits, at, 2) != 1;
    }
    return possible;
}

const make make_smc5326 = {
    .name = "smc5326",
    .summary = "SMC5326 and AX5326 gate remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = {150, 600}, /* a resistor sets it */
    .shapes = {{0, 1, 3}, {0, 3, 1}},
    .lengths = {25},
    .stop = EDGE_EITHER,
    .pause = {17, 32},
    .unpack = has_tristate_pins,
    .fields = {{"dip", AS_PAIRS, .spans = {{0, 16}}, .letters = "- o+"},
               {"button", AS_PRESSED_PAIRS, .spans = {{16, 8}}}},
};
