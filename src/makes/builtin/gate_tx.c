/* Gate TX. The frame is three bytes, each sent from its lowest bit.
 *
 *     47 units of pause, a long pulse, serial:16 button:4 serial:4 */
#include "makes/registry.h"

const make make_gate_tx = {
    .name = "gate-tx",
    .summary = "Gate TX gate remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(350),
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {24},
    .start = EDGE_ONE,
    .pause = {35, 60},
    .inverted = true,
    .fields = {{"serial", AS_HEX, .spans = {{0, 8}, {8, 8}, {20, 4}}, .lsb_first = true},
               {"button", AS_NUMBER, .spans = {{16, 4}}, .lsb_first = true}},
};
