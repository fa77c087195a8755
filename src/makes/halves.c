#include "makes/halves.h"

#include <string.h>

static bool is_half(const frame_reading *frame, size_t half)
{
    return bits_pass(&frame->plain, frame->kind->halves[half]);
}

bool are_halves(const frame_reading *one, const frame_reading *other)
{
    const size_t half = is_half(one, 0) ? 0 : 1;
    return one->kind == other->kind && has_halves(one->kind) &&
           one->plain.count == other->plain.count && is_half(one, half) &&
           is_half(other, 1 - half) && !is_half(other, half);
}

void join_halves(const frame_reading *one, const frame_reading *other, char code[FIELD_TEXT_SIZE],
                 field_list *fields)
{
    const make *kind = one->kind;
    const frame_reading *first = is_half(one, 0) ? one : other;
    const frame_reading *second = first == one ? other : one;

    bit_string joined = first->code;
    joined.count = kind->code_bits ? kind->code_bits : first->code.count;
    const size_t added = kind->code_bits ? kind->code_bits : second->code.count;
    memcpy(joined.at + joined.count, second->code.at, added);
    write_hex(code, &joined, joined.count + added);

    /* Zeros fill a short first frame, so that the second one's places do not depend on it. */
    joined = (bit_string){.count = kind->second_half_at + second->plain.count};
    memcpy(joined.at, first->plain.at, first->plain.count);
    memcpy(joined.at + kind->second_half_at, second->plain.at, second->plain.count);
    read_fields(fields, kind->fields, &joined);
}
