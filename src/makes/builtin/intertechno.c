/* Intertechno's self-learning code, also sold as Nexa, Proove and KlikAanKlikUit. Each bit is two
 * gaps: short and long for 0, long and short for 1. A dimmer sends two short ones in place of `on`.
 *
 *     a pulse, 10 units of gap, serial:26 group on button:4 [level:4], a pulse */
#include "makes/registry.h"

enum {
    ON_AT = 27,
    SWITCH_BITS = 32,
    DIMMER_BITS = 36
};

static bool join_gaps(bit_string *bits)
{
    bits->count /= 2;
    for (size_t at = 0; at < bits->count; at++) {
        const uint8_t first = bits->at[2 * at];
        const bool dims = at == ON_AT && bits->count == DIMMER_BITS && first == 0;
        if (first == bits->at[2 * at + 1] && !dims) {
            return false;
        }
        bits->at[at] = first;
    }
    return true;
}

static const value_name actions[] = {{0, "off"}, {1, "on"}, {0, NULL}};

const make make_intertechno = {
    .name = "intertechno",
    .summary = "Intertechno, Nexa, Proove and KlikAanKlikUit sockets",
    .coding = FOBRX_CODING_PPM,
    .unit_us = NEAR_US(265),
    .shapes = {{0, 1, 1}, {0, 1, 5}},
    .lengths = {2 * SWITCH_BITS, 2 * DIMMER_BITS},
    .before = {ABOUT(10), ABOUT(1)},
    .pause = {42, 58},
    .unpack = join_gaps,
    .fields = {{"serial", AS_HEX, .spans = {{0, 26}}},
               {"button", AS_NUMBER, .spans = {{28, 4}}},
               {"action", AS_NAME, .spans = {{ON_AT, 1}}, .names = actions,
                .only_with_bits = SWITCH_BITS},
               {"level", AS_NUMBER, .spans = {{32, 4}}, .only_with_bits = DIMMER_BITS},
               {"group", AS_FLAG, .spans = {{26, 1}}}},
};
