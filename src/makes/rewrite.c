#include "makes/rewrite.h"

static bool take_source(const rewrite_rule *rule, const bit_string *bits, bit_string *result)
{
    const word_list table = rule->table;
    const size_t group_bits = table.count ? bits_to_count(table.count) : 1;
    result->count = 0;
    for (size_t at = 0; at < rule->from.count; at += group_bits) {
        const uint64_t group = choice_value(bits, rule->from, at, group_bits);
        if (table.count == 0) {
            bits_append(result, group, 1);
        } else if (group < table.count) {
            bits_append(result, table.values[group], table.width);
        } else {
            return false;
        }
    }
    return true;
}

static void subtract_digits(const rewrite_rule *rule, const bit_string *bits, bit_string *result)
{
    const size_t base = rule->base;
    const size_t digit_bits = bits_to_count(base);
    for (size_t at = 0; at < rule->minus.count; at += digit_bits) {
        const uint64_t taken = choice_value(bits, rule->minus, at, digit_bits) % base;
        const uint64_t digit = (bits_value(result, at, digit_bits) + base - taken) % base;
        for (size_t i = 0; i < digit_bits; i++) {
            result->at[at + i] = digit >> (digit_bits - 1 - i) & 1U;
        }
    }
}

bool rewrite_bits(const rewrite_rule *rule, bit_string *bits)
{
    if (rule->set.reach > bits->count || rule->from.reach > bits->count ||
        rule->minus.reach > bits->count || !bits_pass(bits, rule->when)) {
        return true;
    }
    bit_string result;
    if (!take_source(rule, bits, &result)) {
        return false;
    }
    subtract_digits(rule, bits, &result);
    for (size_t at = 0; at < result.count; at++) {
        bits->at[rule->set.places[at]] = result.at[at] ^ rule->invert;
    }
    return true;
}
