/* Microchip's HCS200, HCS300 and HCS301. Every field is sent from its lowest bit.
 *
 *     12 short pulses, 10 units of gap, encrypted:32 serial:28 button:4 battery_low repeat */
#include "makes/registry.h"

const make make_keeloq = {
    .name = "keeloq",
    .summary = "KeeLoq HCS200, HCS300 and HCS301: gates, garages, alarms",
    .rolling = true,
    .coding = FOBRX_CODING_PWM,
    .unit_us = {65, 660}, /* 100, 200 or 400, from an oscillator with a wide spread */
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {66},
    .before = {ABOUT(10), ABOUT(1), ABOUT(1), ABOUT(1)},
    .pause = {60, 85},
    .inverted = true,
    .code_bits = 64,
    .fields = {{"serial", AS_HEX, .spans = {{32, 28}}, .lsb_first = true},
               {"button", AS_NUMBER, .spans = {{60, 4}}, .lsb_first = true},
               {"battery_low", AS_FLAG, .spans = {{64, 1}}},
               {"repeat", AS_FLAG, .spans = {{65, 1}}},
               {"encrypted", AS_HEX, .spans = {{0, 32}}, .lsb_first = true}},
};
