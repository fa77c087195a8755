/* Microchip's HCS362 in its PWM mode. Every field is sent from its lowest bit.
 *
 *     12 short pulses, 3 or 10 units of gap,
 *     encrypted:32 serial:28 button:4 battery_low crc:2 queue:2 */
#include "makes/registry.h"

enum {
    CRC_AT = 65
};

static bool crc_holds(const bit_string *bits)
{
    unsigned low = 0;
    unsigned high = 0;
    for (size_t at = 0; at < CRC_AT; at++) {
        const unsigned fed_back = low ^ bits->at[at];
        low = fed_back ^ high;
        high = fed_back;
    }
    return bits->at[CRC_AT] == low && bits->at[CRC_AT + 1] == high;
}

const make make_hcs362 = {
    .name = "hcs362",
    .summary = "KeeLoq HCS362: car fobs",
    .rolling = true,
    .coding = FOBRX_CODING_PWM,
    .unit_us = {75, 1000}, /* 100, 200, 400 or 800 */
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {69},
    .before = {{2.3F, 13}, ABOUT(1), ABOUT(1), ABOUT(1)},
    .inverted = true,
    .code_bits = 64,
    .verify = crc_holds,
    .fields = {{"serial", AS_HEX, .spans = {{32, 28}}, .lsb_first = true},
               {"button", AS_NUMBER, .spans = {{60, 4}}, .lsb_first = true},
               {"battery_low", AS_FLAG, .spans = {{64, 1}}},
               {"queue", AS_NUMBER, .spans = {{67, 2}}, .lsb_first = true},
               {"encrypted", AS_HEX, .spans = {{0, 32}}, .lsb_first = true}},
};
