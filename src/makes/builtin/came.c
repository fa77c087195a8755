/* CAME's fixed codes. The short frame is set by switches; the long one has no known parts.
 *
 *     a pause, a short pulse, dip:10 button:2 or code:24 */
#include "makes/registry.h"

const make make_came = {
    .name = "came",
    .summary = "CAME TOP and TAM gate remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(320),
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {12, 24},
    .start = EDGE_ZERO,
    .pause = {28, 90}, /* models differ */
    .inverted = true,
    .fields = {{"dip", AS_SWITCHES, .spans = {{0, 10}}, .only_with_bits = 12},
               {"button", AS_NUMBER, .spans = {{10, 2}}, .only_with_bits = 12}},
};
