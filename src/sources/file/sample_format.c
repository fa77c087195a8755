#include "sources/file/sample_format.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "sources/file/stream.h"
#include "support/numeric.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static const struct {
    const char *name;
    size_t bytes;
    fobrx_input iq_input;
    bool taken_as_stored; /* as IQ, in the machine's byte order */
} numbers[] = {[NUMBER_UNKNOWN] = {"", 1, FOBRX_INPUT_CU8, true},
               [NUMBER_U8] = {"u8", 1, FOBRX_INPUT_CU8, true},
               [NUMBER_S8] = {"s8", 1, FOBRX_INPUT_CS8, true},
               [NUMBER_U16] = {"u16", 2, FOBRX_INPUT_CS16, false},
               [NUMBER_S16] = {"s16", 2, FOBRX_INPUT_CS16, true},
               [NUMBER_S24] = {"s24", 3, FOBRX_INPUT_CF32, false},
               [NUMBER_S24_IN_32] = {"s24in32", 4, FOBRX_INPUT_CF32, false},
               [NUMBER_U32] = {"u32", 4, FOBRX_INPUT_CF32, false},
               [NUMBER_S32] = {"s32", 4, FOBRX_INPUT_CF32, false},
               [NUMBER_F32] = {"f32", 4, FOBRX_INPUT_CF32, true},
               [NUMBER_F64] = {"f64", 8, FOBRX_INPUT_CF32, false}};

sample_format parse_sample_format(const char *name)
{
    sample_format format = {.layout = LAYOUT_LEVEL};
    char lower[sizeof(sample_format_text)] = "";
    if (strlen(name) >= sizeof lower) {
        return format;
    }
    for (size_t i = 0; name[i]; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    char *order = strchr(lower, '_');
    if (order && (strcmp(order, "_le") == 0 || strcmp(order, "_be") == 0)) {
        format.big_endian = order[1] == 'b';
        *order = '\0';
    }
    if (lower[0] && lower[1] == 'c') {
        lower[1] = lower[0];
        lower[0] = 'c';
    }
    format.layout = lower[0] == 'c' ? LAYOUT_IQ : LAYOUT_LEVEL;
    char *number = lower + (lower[0] == 'c' || lower[0] == 'r');
    if (*number == 'i') {
        *number = 's';
    }
    for (size_t i = NUMBER_U8; i < COUNT_OF(numbers); i++) {
        if (strcmp(number, numbers[i].name) == 0) {
            format.number = (number_type)i;
            format.big_endian &= numbers[i].bytes > 1;
        }
    }
    return format;
}

sample_format_text sample_format_name(sample_format format)
{
    sample_format_text name;
    snprintf(name.text, sizeof name.text, "%s%s%s", format.layout == LAYOUT_IQ ? "c" : "",
             numbers[format.number].name, format.big_endian ? "_be" : "");
    return name;
}

size_t sample_bytes(sample_format format)
{
    return numbers[format.number].bytes * (format.layout == LAYOUT_LEVEL ? 1 : 2);
}

fobrx_input sample_input(sample_format format)
{
    return format.layout == LAYOUT_IQ ? numbers[format.number].iq_input : FOBRX_INPUT_ENVELOPE;
}

static void reverse_groups(uint8_t *bytes, size_t byte_count, size_t group_bytes)
{
    for (uint8_t *group = bytes; group < bytes + byte_count; group += group_bytes) {
        for (size_t low = 0, high = group_bytes - 1; low < high; low++, high--) {
            uint8_t kept = group[low];
            group[low] = group[high];
            group[high] = kept;
        }
    }
}

/* Called with a constant size, so that the copies become plain loads and stores. */
static inline void swap_pairs_of(uint8_t *bytes, size_t pair_count, size_t size)
{
    for (size_t i = 0; i < pair_count; i++, bytes += 2 * size) {
        uint8_t kept[sizeof(float)];
        memcpy(kept, bytes, size);
        memcpy(bytes, bytes + size, size);
        memcpy(bytes + size, kept, size);
    }
}

static void swap_pairs(void *elements, size_t count, fobrx_input input)
{
    if (input == FOBRX_INPUT_CF32) {
        swap_pairs_of(elements, count, sizeof(float));
    } else if (input == FOBRX_INPUT_CS16) {
        swap_pairs_of(elements, count, sizeof(int16_t));
    } else {
        swap_pairs_of(elements, count, 1);
    }
}

#define SCALE_EACH(type, zero, full_scale)                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        type value;                                                                                \
        memcpy(&value, bytes + i * sizeof value, sizeof value);                                    \
        floats[i] = (float)((value - (zero)) * (1 / (full_scale)));                                \
    }

/* From the machine's byte order, with the integers' full scale at 1. */
static void to_floats(number_type number, const uint8_t *bytes, size_t count, float *floats)
{
    switch (number) {
    case NUMBER_UNKNOWN:
    case NUMBER_U8:
        SCALE_EACH(uint8_t, 127.5F, 127.5F)
        break;
    case NUMBER_S8:
        SCALE_EACH(int8_t, 0, 0x1p7F)
        break;
    case NUMBER_U16:
        SCALE_EACH(uint16_t, 0x1p15F, 0x1p15F)
        break;
    case NUMBER_S16:
        SCALE_EACH(int16_t, 0, 0x1p15F)
        break;
    case NUMBER_S24:
        for (size_t i = 0; i < count; i++) {
            uint64_t offset = unpack_unsigned(bytes + 3 * i, 3, HOST_IS_BIG_ENDIAN) ^ 0x800000;
            floats[i] = (float)offset * 0x1p-23F - 1;
        }
        break;
    case NUMBER_S24_IN_32:
        SCALE_EACH(int32_t, 0, 0x1p23)
        break;
    case NUMBER_U32:
        SCALE_EACH(uint32_t, 0x1p31, 0x1p31)
        break;
    case NUMBER_S32:
        SCALE_EACH(int32_t, 0, 0x1p31)
        break;
    case NUMBER_F32:
        memcpy(floats, bytes, count * sizeof *floats);
        break;
    case NUMBER_F64:
        SCALE_EACH(double, 0, 1.0)
        break;
    }
}

const void *convert_samples(sample_format format, bool swap_iq, const uint8_t *bytes, size_t *count,
                            conversion_buffer *room)
{
    size_t number_bytes = numbers[format.number].bytes;
    bool iq = format.layout == LAYOUT_IQ;
    bool foreign_order = number_bytes > 1 && format.big_endian != HOST_IS_BIG_ENDIAN;
    if (iq && numbers[format.number].taken_as_stored && !foreign_order && !swap_iq &&
        (uintptr_t)bytes % number_bytes == 0) {
        return bytes;
    }
    *count = LESSER(*count, CONVERTED_SAMPLES);
    size_t byte_count = *count * sample_bytes(format);
    void *elements = memcpy(room->stored, bytes, byte_count);
    if (foreign_order) {
        reverse_groups(room->stored, byte_count, number_bytes);
    }
    fobrx_input input = sample_input(format);
    if (input == FOBRX_INPUT_CF32 || input == FOBRX_INPUT_ENVELOPE) {
        to_floats(format.number, room->stored, byte_count / number_bytes, room->floats);
        elements = room->floats;
    } else if (format.number == NUMBER_U16) {
        for (size_t i = HOST_IS_BIG_ENDIAN ? 0 : 1; i < byte_count; i += 2) {
            room->stored[i] ^= 0x80;
        }
    }
    for (size_t i = 0; !iq && format.layout != LAYOUT_LEVEL && i < *count; i++) {
        room->floats[i] = room->floats[2 * i + (format.layout == LAYOUT_RIGHT)];
    }
    if (iq && swap_iq) {
        swap_pairs(elements, *count, input);
    }
    return elements;
}
