/* Linear's Delta-3.
 *
 *     dip:8, 65 units of pause */
#include "makes/registry.h"

const make make_linear_delta3 = {
    .name = "linear-delta3",
    .summary = "Linear Delta-3 garage remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(500),
    .shapes = {{0, 1, 7}, {0, 4, 4}},
    .lengths = {8},
    .pause = {50, 82},
    .inverted = true,
    .fields = {{"dip", AS_SWITCHES, .spans = {{0, 8}}}},
};
