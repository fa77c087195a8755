/* Dooya's motor remotes. A short press ends with frames whose last four bits are inverted.
 *
 *     a pulse of 13 units, a gap of 4, serial:24 has_channels:4 channel:4 button:8 */
#include "makes/registry.h"

static const value_name actions[] = {
    {0x11, "up"},      {0x1E, "up"},      {0x33, "down"},      {0x3C, "down"}, {0x55, "stop"},
    {0x79, "up+down"}, {0x80, "up+stop"}, {0x81, "down+stop"}, {0xCC, "prog"}, {0, NULL}};

const make make_dooya = {
    .name = "dooya",
    .summary = "Dooya blinds and curtains",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(360),
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {40},
    .before = {ABOUT(4), ABOUT(13.3F)},
    .pause = {32, 46},
    .fields = {{"serial", AS_HEX, .spans = {{0, 24}}},
               {"button", AS_NUMBER, .spans = {{32, 8}}},
               {"action", AS_NAME, .spans = {{32, 8}}, .names = actions},
               {"channel", AS_NUMBER, .spans = {{28, 4}}}},
};
