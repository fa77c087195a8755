#include "makes/fields.h"

#include <string.h>

/* The first digit takes the odd bits, as in a number. */
static void write_digits(char text[FIELD_TEXT_SIZE], const bit_string *bits, size_t width,
                         size_t digit_bits, const char *letters)
{
    size_t length = 0;
    for (size_t at = 0; at < width && length < MOST_FIELD_CHARACTERS; length++) {
        const size_t taken = (width - at - 1) % digit_bits + 1;
        text[length] = letters[bits_value(bits, at, taken)];
        at += taken;
    }
    text[length] = '\0';
}

void write_hex(char text[FIELD_TEXT_SIZE], const bit_string *bits, size_t width)
{
    write_digits(text, bits, width, 4, "0123456789abcdef");
}

static uint64_t pressed_pairs(uint64_t value)
{
    uint64_t pressed = 0;
    for (size_t pair = 0; value != 0; pair++, value >>= 2) {
        pressed |= (uint64_t)((value & 3) == 3) << pair;
    }
    return pressed;
}

static const char *name_of(const value_name *names, uint64_t value)
{
    while (names && names->value != value) {
        names = names->next;
    }
    return names ? names->name : NULL;
}

/* False if the field is to be left out. */
static bool give_value(const field_rule *rule, const bit_string *own, char text[FIELD_TEXT_SIZE],
                       fobrx_field *field)
{
    *field = (fobrx_field){.name = rule->name, .type = FOBRX_FIELD_TEXT, .text = text};
    const uint64_t value = bits_value(own, 0, own->count);
    switch (rule->form) {
    case AS_HEX:
        write_hex(text, own, own->count);
        return true;
    case AS_SWITCHES:
        write_digits(text, own, own->count, 1, "01");
        return true;
    case AS_LETTERS:
        write_digits(text, own, own->count, rule->letter_bits, rule->letters);
        return !strchr(text, ' ');
    case AS_NAME:
        field->text = name_of(rule->names, value);
        return field->text != NULL;
    case AS_FLAG:
        *field = (fobrx_field){rule->name, FOBRX_FIELD_FLAG, NULL, value != 0};
        return true;
    default:
        *field = (fobrx_field){
            rule->name, FOBRX_FIELD_NUMBER, NULL,
            (int64_t)((rule->form == AS_NUMBER ? value : pressed_pairs(value)) + rule->add)};
        return true;
    }
}

/* Leaves as many bits as the greatest such number needs. False if a digit is out of range. */
static bool convert_to_binary(bit_string *digits, size_t base)
{
    const size_t digit_bits = bits_to_count(base);
    uint64_t value = 0;
    uint64_t greatest = 0;
    for (size_t at = 0; at < digits->count; at += digit_bits) {
        const uint64_t digit = bits_value(digits, at, digit_bits);
        if (digit >= base) {
            return false;
        }
        value = value * base + digit;
        greatest = greatest * base + base - 1;
    }
    size_t width = 1;
    while (low_bits(width) < greatest) {
        width++;
    }
    digits->count = 0;
    bits_append(digits, value, width);
    return true;
}

bool field_applies(const field_rule *rule, const bit_string *bits)
{
    return (!rule->only_with_bits || rule->only_with_bits == bits->count) &&
           rule->bits.reach <= bits->count && rule->xor_bits.reach <= bits->count &&
           bits_pass(bits, rule->when);
}

void read_fields(field_list *list, const field_rule *rules, const bit_string *bits)
{
    list->count = 0;
    for (const field_rule *rule = rules; rule && list->count < MOST_FIELDS; rule = rule->next) {
        const size_t index = list->count;
        if (!field_applies(rule, bits) ||
            (index > 0 && list->fields[index - 1].name == rule->name)) {
            continue;
        }
        bit_string own;
        for (own.count = 0; own.count < rule->bits.count; own.count++) {
            const uint8_t mask =
                rule->xor_bits.count ? bits->at[rule->xor_bits.places[own.count]] : 0;
            own.at[own.count] = bits->at[rule->bits.places[own.count]] ^ mask ^ rule->invert;
        }
        if (rule->base && !convert_to_binary(&own, rule->base)) {
            continue;
        }
        list->pointers[index] = &list->fields[index];
        list->count += give_value(rule, &own, list->texts[index], &list->fields[index]);
    }
}
