/* Kia car fobs that count their presses in the clear.
 *
 *     a run of zeros, 1111 counter:16 serial:28 button:4 crc:8, a pulse and a gap of 6 units */
#include "makes/registry.h"

static bool crc_holds(const bit_string *bits)
{
    return bits_crc8(bits, 4, 56, 0x7F) == 0;
}

const make make_kia = {
    .name = "kia",
    .summary = "Kia car fobs (FSK)",
    .rolling = true,
    .coding = FOBRX_CODING_MANCHESTER,
    .unit_us = NEAR_US(245),
    .lengths = {60},
    .after = {{0, 8}, ABOUT(6)},
    .square_periods = true,
    .fixed = {{{0, 4}, 0xF}},
    .verify = crc_holds,
    .fields = {{"serial", AS_HEX, .spans = {{20, 28}}},
               {"button", AS_NUMBER, .spans = {{48, 4}}},
               {"counter", AS_NUMBER, .spans = {{4, 16}}}},
};
