/* Holtek's HT600, HT640 and HT680. Each of the 18 tri-state pins takes two bits.
 *
 *     36 units of pause, a short pulse, 0101 serial:20 data:16 */
#include "makes/registry.h"

const make make_holtek_ht6 = {
    .name = "holtek-ht6",
    .summary = "Holtek HT600, HT640 and HT680: sockets, gates",
    .coding = FOBRX_CODING_PWM,
    .unit_us = {200, 900}, /* a resistor sets it */
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {40},
    .start = EDGE_ZERO,
    .pause = {25, 45},
    .inverted = true,
    .fixed = {{{0, 4}, 0x5}},
    .fields = {{"serial", AS_HEX, .spans = {{4, 20}}, .lsb_first = true},
               {"button", AS_PRESSED_PAIRS, .spans = {{24, 16}}}},
};
