/* Hormann's HSM. Frames follow each other without a pause.
 *
 *     a pulse of 24 units, a gap of 1, 11111111 code:24 button:4 code:6 11 */
#include "makes/registry.h"

const make make_hormann_hsm = {
    .name = "hormann-hsm",
    .summary = "Hormann HSM garage remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(500),
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {44},
    .start = EDGE_SYNC,
    .before = {ABOUT(1), ABOUT(24)},
    .pause = {20, 30},
    .fixed = {{{0, 8}, 0xFF}, {{42, 2}, 0x3}},
    .fields = {{"button", AS_NUMBER, .spans = {{32, 4}}}},
};
