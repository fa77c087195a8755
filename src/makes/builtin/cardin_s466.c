/* Cardin's S466-TX2. Each of its nine three-way switches takes two bits that lie apart: the first
 * is 1 for "-", and otherwise the second is 1 for "o". The last four bits give the channel.
 *
 *     a pulse of 8 units, first:8 second:8 first second 11 channel:4 */
#include "makes/registry.h"

enum {
    SWITCHES = 9,
    CHANNEL_AT = 20
};

/* The channel is 1100, 1001, 0110 or 0011. */
static bool has_channel(bit_string *bits)
{
    return (bits_value(bits, CHANNEL_AT, 2) ^ bits_value(bits, CHANNEL_AT + 2, 2)) == 3;
}

static void add_switches(const bit_string *bits, field_list *list)
{
    static const uint8_t first[SWITCHES] = {4, 3, 2, 1, 0, 16, 7, 6, 5};
    static const uint8_t second[SWITCHES] = {12, 11, 10, 9, 8, 17, 15, 14, 13};
    char switches[SWITCHES + 1] = "";
    for (size_t i = 0; i < SWITCHES; i++) {
        switches[i] = "+o--"[2 * bits->at[first[i]] + bits->at[second[i]]];
    }
    add_text_field(list, "dip", switches);
    add_number_field(list, "button", bits_value(bits, CHANNEL_AT, 2));
}

const make make_cardin_s466 = {
    .name = "cardin-s466",
    .summary = "Cardin S466 gate remotes",
    .coding = FOBRX_CODING_PWM,
    .unit_us = NEAR_US(710),
    .shapes = {{2, 1, 0}, {1, 2, 0}},
    .lengths = {24},
    .start = EDGE_SYNC,
    .before = {NO_GAP, ABOUT(8.5F)},
    .pause = {42, 62},
    .unpack = has_channel,
    .fixed = {{{18, 2}, 0x3}},
    .add_fields = add_switches,
};
