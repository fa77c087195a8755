/* Nice's fixed codes. The short frame is set by switches; the long one has no known parts.
 *
 *     36 units of pause, a short pulse, dip:10 button:2 or code:24 */
#include "makes/registry.h"

const make make_nice_flo = {
    .name = "nice-flo",
    .summary = "Nice FLO gate remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(700),
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {12, 24},
    .start = EDGE_ZERO,
    .pause = {27, 42},
    .inverted = true,
    .fields = {{"dip", AS_SWITCHES, .spans = {{0, 10}}, .only_with_bits = 12},
               {"button", AS_NUMBER, .spans = {{10, 2}}, .only_with_bits = 12}},
};
