/* Marantec's Digital remotes.
 *
 *     1 unknown:4 serial:24 button:4 serial:8 crc:8, 8 units of pause */
#include "makes/registry.h"

static bool crc_holds(const bit_string *bits)
{
    return bits_crc8(bits, 1, 48, 0x1D) == 0;
}

const make make_marantec = {
    .name = "marantec",
    .summary = "Marantec Digital garage remotes",
    .coding = FOBRX_CODING_MANCHESTER,
    .unit_us = NEAR_US(1000),
    .shapes = {{1, 1, 0}, {0, 1, 1}},
    .lengths = {49},
    .pause = {5, 12},
    .inverted = true,
    .fixed = {{{0, 1}, 1}},
    .verify = crc_holds,
    .fields = {{"serial", AS_HEX, .spans = {{5, 24}, {33, 8}}},
               {"button", AS_NUMBER, .spans = {{29, 4}}}},
};
