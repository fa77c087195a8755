#include "makes/fields.h"

#include <string.h>

static void append(field_list *list, fobrx_field field)
{
    if (list->count < MOST_FIELDS) {
        list->fields[list->count] = field;
        list->pointers[list->count] = &list->fields[list->count];
        list->count++;
    }
}

void add_number_field(field_list *list, const char *name, uint64_t number)
{
    append(list,
           (fobrx_field){.name = name, .type = FOBRX_FIELD_NUMBER, .number = (int64_t)number});
}

void add_text_field(field_list *list, const char *name, const char *text)
{
    if (list->count < MOST_FIELDS) {
        char *kept = list->texts[list->count];
        const size_t length = strnlen(text, FIELD_TEXT_SIZE - 1);
        memcpy(kept, text, length);
        kept[length] = '\0';
        append(list, (fobrx_field){.name = name, .type = FOBRX_FIELD_TEXT, .text = kept});
    }
}

static void write_digits(char text[FIELD_TEXT_SIZE], uint64_t value, size_t width,
                         size_t digit_bits, const char *letters)
{
    size_t length = (width + digit_bits - 1) / digit_bits;
    length = length < FIELD_TEXT_SIZE ? length : FIELD_TEXT_SIZE - 1;
    text[length] = '\0';
    for (; length-- > 0; value >>= digit_bits) {
        text[length] = letters[value & ((1U << digit_bits) - 1)];
    }
}

void write_hex(char text[FIELD_TEXT_SIZE], uint64_t value, size_t width)
{
    write_digits(text, value, width, 4, "0123456789abcdef");
}

static uint64_t pressed_pairs(uint64_t value)
{
    uint64_t pressed = 0;
    for (size_t pair = 0; value != 0; pair++, value >>= 2) {
        pressed |= (uint64_t)((value & 3) == 3) << pair;
    }
    return pressed;
}

static void add_name(field_list *list, const field_rule *rule, uint64_t value)
{
    for (const value_name *each = rule->names; each->name; each++) {
        if (each->value == value) {
            add_text_field(list, rule->name, each->name);
        }
    }
}

void add_field(field_list *list, const field_rule *rule, const bit_string *bits)
{
    if (rule->only_with_bits && rule->only_with_bits != bits->count) {
        return;
    }
    uint64_t value = 0;
    size_t width = 0;
    for (size_t i = 0; i < MOST_FIELD_SPANS && rule->spans[i].width; i++) {
        const bit_span span = rule->spans[i];
        value = (i ? value << span.width : 0) |
                (rule->lsb_first ? bits_value_lsb_first : bits_value)(bits, span.first, span.width);
        width += span.width;
    }
    char text[FIELD_TEXT_SIZE];
    switch (rule->form) {
    case AS_HEX:
        write_hex(text, value, width);
        add_text_field(list, rule->name, text);
        break;
    case AS_NUMBER:
        add_number_field(list, rule->name, value);
        break;
    case AS_FLAG:
        append(list,
               (fobrx_field){.name = rule->name, .type = FOBRX_FIELD_FLAG, .number = value != 0});
        break;
    case AS_SWITCHES:
        write_digits(text, value, width, 1, "01");
        add_text_field(list, rule->name, text);
        break;
    case AS_PAIRS:
        write_digits(text, value, width, 2, rule->letters);
        if (!strchr(text, ' ')) {
            add_text_field(list, rule->name, text);
        }
        break;
    case AS_PRESSED_PAIRS:
        add_number_field(list, rule->name, pressed_pairs(value));
        break;
    case AS_NAME:
        add_name(list, rule, value);
        break;
    }
}
