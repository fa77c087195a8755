/* Somfy RTS. Each byte is sent XORed with the one sent before it, which takes no key to undo.
 *
 *     square waves of 4 units, a pulse of 7, a gap of 1,
 *     seed:8 button:4 checksum:4 counter:16 serial:24, the serial's low byte first */
#include "makes/registry.h"
#include "support/numeric.h"

static const value_name actions[] = {
    {1, "my"},         {2, "up"},   {3, "my+up"},    {4, "down"},  {5, "my+down"}, {6, "up+down"},
    {7, "my+up+down"}, {8, "prog"}, {9, "sun+flag"}, {10, "flag"}, {0, NULL}};

static const field_rule plain_fields[] = {{"serial", AS_HEX, .spans = {{48, 8}, {40, 8}, {32, 8}}},
                                          {"button", AS_NUMBER, .spans = {{8, 4}}},
                                          {"action", AS_NAME, .spans = {{8, 4}}, .names = actions},
                                          {"counter", AS_NUMBER, .spans = {{16, 16}}}};

static void add_plain_fields(const bit_string *bits, field_list *list)
{
    bit_string plain = *bits;
    for (size_t at = 8; at < bits->count; at++) {
        plain.at[at] ^= bits->at[at - 8];
    }
    for (size_t i = 0; i < COUNT_OF(plain_fields); i++) {
        add_field(list, &plain_fields[i], &plain);
    }
}

/* All the plain nibbles XOR to zero, and the last byte sent is the XOR of all the plain bytes. */
static bool checksum_holds(const bit_string *bits)
{
    return bits_value(bits, 48, 4) == bits_value(bits, 52, 4);
}

const make make_somfy_rts = {
    .name = "somfy-rts",
    .summary = "Somfy RTS blinds, awnings and shutters",
    .rolling = true,
    .coding = FOBRX_CODING_MANCHESTER,
    .unit_us = NEAR_US(630),
    .shapes = {{1, 1, 0}, {0, 1, 1}},
    .lengths = {56},
    .before = {ABOUT(1), ABOUT(7.4F), ABOUT(4), ABOUT(4)},
    .inverted = true,
    .verify = checksum_holds,
    .add_fields = add_plain_fields,
};
