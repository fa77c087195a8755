/* Linear's MegaCode: one pulse in each slot of six units.
 *
 *     1 facility:4 serial:16 button:3, an empty slot */
#include "makes/registry.h"

const make make_megacode = {
    .name = "megacode",
    .summary = "Linear MegaCode garage and gate remotes",
    .coding = FOBRX_CODING_SLOT,
    .unit_us = NEAR_US(1000),
    .shapes = {{0, 1, 5}, {3, 1, 2}},
    .lengths = {24},
    .pause = {4, 14},
    .fixed = {{{0, 1}, 1}},
    .fields = {{"serial", AS_HEX, .spans = {{5, 16}}},
               {"button", AS_NUMBER, .spans = {{21, 3}}},
               {"facility", AS_NUMBER, .spans = {{1, 4}}}},
};
