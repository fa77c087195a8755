/* X10's radio remotes: two bytes, each followed by its complement.
 *
 *     a pulse of 16 units, a gap of 8, house:4 0 unit3 00, command unit2 off unit0 unit1 000 */
#include "makes/registry.h"

static bool complements_hold(const bit_string *bits)
{
    return (bits_value(bits, 0, 8) ^ bits_value(bits, 8, 8)) == 0xFF &&
           (bits_value(bits, 16, 8) ^ bits_value(bits, 24, 8)) == 0xFF;
}

static void add_address(const bit_string *bits, field_list *list)
{
    static const char houses[] = "MNOPCDABEFGHKLIJ";
    static const char *const commands[] = {"all-off", "bright", "all-on", "dim"};
    const uint8_t *bit = bits->at;
    add_text_field(list, "house", (char[]){houses[bits_value(bits, 0, 4)], '\0'});
    if (!bit[16]) {
        add_number_field(list, "button", 1U + 8U * bit[5] + 4U * bit[17] + 2U * bit[20] + bit[19]);
        add_text_field(list, "action", bit[18] ? "off" : "on");
    } else if (bits_value(bits, 17, 2) == 0) {
        add_text_field(list, "action", commands[bits_value(bits, 19, 2)]);
    }
}

const make make_x10 = {
    .name = "x10",
    .summary = "X10 home automation remotes",
    .coding = FOBRX_CODING_PPM,
    .unit_us = NEAR_US(560),
    .shapes = {{0, 1, 1}, {0, 1, 3}},
    .lengths = {32},
    .before = {ABOUT(8), ABOUT(16)},
    .pause = {70, 115},
    .verify = complements_hold,
    .add_fields = add_address,
};
