/* Honda car fobs. The frame is Kia's, but it ends otherwise, and its last byte is not Kia's CRC.
 *
 *     a run of zeros, 1111 counter:16 serial:28 button:4 unknown:8, a short pulse */
#include "makes/registry.h"

static const value_name actions[] = {{3, "lock"}, {4, "unlock"}, {5, "boot"}, {0, NULL}};

const make make_honda = {
    .name = "honda",
    .summary = "Honda car fobs (FSK)",
    .rolling = true,
    .coding = FOBRX_CODING_MANCHESTER,
    .unit_us = NEAR_US(250),
    .lengths = {60},
    .after = {{10, INFINITY}},
    .square_periods = true,
    .fixed = {{{0, 4}, 0xF}},
    .fields = {{"serial", AS_HEX, .spans = {{20, 28}}},
               {"button", AS_NUMBER, .spans = {{48, 4}}},
               {"action", AS_NAME, .spans = {{48, 4}}, .names = actions},
               {"counter", AS_NUMBER, .spans = {{4, 16}}}},
};
