/* The EV1527 and its many copies. The PT2262 and SC2260 send the same frame, as 12 tri-state pins.
 *
 *     serial:20 button:4, a short pulse, 31 units of pause */
#include "makes/registry.h"

const make make_ev1527 = {
    .name = "ev1527",
    .summary = "EV1527, PT2262 and SC2260: alarms, sockets, cheap fobs",
    .coding = FOBRX_CODING_PWM,
    .unit_us = {100, 900}, /* a resistor sets it */
    .shapes = {{0, 1, 3}, {0, 3, 1}},
    .lengths = {24},
    .stop = EDGE_ZERO,
    .stop_may_lack = true,
    .pause = {18, 45},
    .fields = {{"serial", AS_HEX, .spans = {{0, 20}}},
               {"button", AS_NUMBER, .spans = {{20, 4}}},
               {"tristate", AS_PAIRS, .spans = {{0, 24}}, .letters = "0F 1"}},
};
