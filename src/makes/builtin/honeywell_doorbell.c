/* Honeywell's ActivLink doorbells and their sensors. Frames follow each other without a pause.
 *
 *     a gap of 3 units, serial:20 unknown:5 device:3 unknown:10 alert:2 unknown:3
 *     secret_knock relayed unknown battery_low parity, a pulse of 3 units */
#include "makes/registry.h"

static bool parity_is_even(const bit_string *bits)
{
    return !__builtin_parityll(bits_value(bits, 0, bits->count));
}

static const value_name devices[] = {{1, "motion"}, {2, "doorbell"}, {5, "contact"}, {0, NULL}};

const make make_honeywell_doorbell = {
    .name = "honeywell-doorbell",
    .summary = "Honeywell ActivLink doorbells (OOK and FSK)",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(162),
    .shapes = {{0, 1, 2}, {0, 2, 1}},
    .lengths = {48},
    .stop = EDGE_SYNC,
    .after = {NO_GAP, ABOUT(3)},
    .pause = {4.5F, 7.5F},
    .verify = parity_is_even,
    .fields = {{"serial", AS_HEX, .spans = {{0, 20}}},
               {"device", AS_NAME, .spans = {{25, 3}}, .names = devices},
               {"alert", AS_NUMBER, .spans = {{38, 2}}},
               {"secret_knock", AS_FLAG, .spans = {{43, 1}}},
               {"relayed", AS_FLAG, .spans = {{44, 1}}},
               {"battery_low", AS_FLAG, .spans = {{46, 1}}}},
};
