/* Linear's Multi-Code, and the Stanley remotes that share it.
 *
 *     dip:10, 41 units of pause */
#include "makes/registry.h"

const make make_linear = {
    .name = "linear",
    .summary = "Linear Multi-Code and Stanley garage remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(500),
    .shapes = {{0, 1, 3}, {0, 3, 1}},
    .lengths = {10},
    .pause = {30, 52},
    .fields = {{"dip", AS_SWITCHES, .spans = {{0, 10}}}},
};
