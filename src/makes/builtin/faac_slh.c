/* FAAC's SLH. Frames follow each other without a pause.
 *
 *     a pulse and a gap of 4 units, serial:28 button:4 encrypted:32 */
#include "makes/registry.h"

const make make_faac_slh = {
    .name = "faac-slh",
    .summary = "FAAC SLH gate remotes",
    .rolling = true,
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(288),
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {64},
    .before = {ABOUT(4), ABOUT(4)},
    .pause = {6, 10},
    .fields = {{"serial", AS_HEX, .spans = {{0, 28}}},
               {"button", AS_NUMBER, .spans = {{28, 4}}},
               {"encrypted", AS_HEX, .spans = {{32, 32}}}},
};
