#include "makes/checks.h"

const char *const check_type_names[CHECK_TYPES + 1] = {"parity", "xor",        "sum", "crc",
                                                       "repeat", "complement", NULL};

static uint64_t reversed(uint64_t value, size_t width)
{
    uint64_t turned = 0;
    for (size_t i = 0; i < width; i++, value >>= 1) {
        turned = turned << 1 | (value & 1);
    }
    return turned;
}

static uint8_t input_bit(const check_rule *rule, const bit_string *bits, size_t index)
{
    return bits->at[rule->over.places[rule->reflect ? index ^ 7U : index]];
}

static uint64_t crc_of(const check_rule *rule, const bit_string *bits)
{
    const uint64_t top = low_bits(rule->at.count) ^ low_bits(rule->at.count) >> 1;
    uint64_t crc = rule->init;
    for (size_t i = 0; i < rule->over.count; i++) {
        crc = crc << 1 ^ (((crc & top) != 0) != input_bit(rule, bits, i) ? rule->poly : 0);
    }
    return crc;
}

static uint64_t total_of(const check_rule *rule, const bit_string *bits)
{
    const size_t width = rule->at.count;
    uint64_t total = rule->init;
    uint64_t word = 0;
    for (size_t i = 0, filled = 0; i < rule->over.count; i++) {
        word = word << 1 | input_bit(rule, bits, i);
        if (++filled == width) {
            total = rule->type == CHECK_SUM ? total + word : total ^ word;
            word = filled = 0;
        }
    }
    return total;
}

uint64_t check_value(const check_rule *rule, const bit_string *bits)
{
    const size_t width = rule->at.count;
    const uint64_t value = rule->type == CHECK_CRC ? crc_of(rule, bits) : total_of(rule, bits);
    return ((rule->reflect ? reversed(value, width) : value) ^ rule->xor_out) & low_bits(width);
}

static bool is_copy(const check_rule *rule)
{
    return rule->type == CHECK_REPEAT || rule->type == CHECK_COMPLEMENT;
}

uint8_t check_wanted_bit(const check_rule *rule, const bit_string *bits, size_t index)
{
    return is_copy(rule) ? bits->at[rule->over.places[index]] ^ (rule->type == CHECK_COMPLEMENT)
                         : check_value(rule, bits) >> (rule->at.count - 1 - index) & 1U;
}

static bool holds(const check_rule *rule, const bit_string *bits)
{
    if (!is_copy(rule)) {
        return check_value(rule, bits) == choice_value(bits, rule->at, 0, rule->at.count);
    }
    size_t same = 0;
    while (same < rule->at.count &&
           bits->at[rule->at.places[same]] == check_wanted_bit(rule, bits, same)) {
        same++;
    }
    return same == rule->at.count;
}

bool check_applies(const check_rule *rule, const bit_string *bits)
{
    return (!rule->only_with_bits || rule->only_with_bits == bits->count) &&
           rule->over.reach <= bits->count && rule->at.reach <= bits->count &&
           bits_pass(bits, rule->when);
}

fobrx_check checks_run(const check_rule *rules, const bit_string *bits, size_t *checked_bits)
{
    *checked_bits = 0;
    for (const check_rule *rule = rules; rule; rule = rule->next) {
        if (!check_applies(rule, bits)) {
            continue;
        }
        if (!holds(rule, bits)) {
            *checked_bits = 0;
            return FOBRX_CHECK_FAILED;
        }
        *checked_bits += rule->at.count;
    }
    return *checked_bits ? FOBRX_CHECK_OK : FOBRX_CHECK_NONE;
}
