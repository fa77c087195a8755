#include "sender.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const sender *sender_at(size_t index)
{
    const sender *const lists[] = {fixed_senders, rolling_senders};
    for (size_t list = 0; list < 2; list++) {
        for (const sender *each = lists[list]; each->protocol; each++) {
            if (index-- == 0) {
                return each;
            }
        }
    }
    return NULL;
}

const sender *sender_named(const char *protocol)
{
    size_t index = 0;
    while (sender_at(index) && strcmp(sender_at(index)->protocol, protocol) != 0) {
        index++;
    }
    return sender_at(index);
}

unsigned pick(remote *fob, unsigned width)
{
    return (unsigned)(gen_next(fob->random) >> (64 - width));
}

void put(remote *fob, uint64_t value, unsigned width)
{
    for (char *end = strchr(fob->data, '\0'); width-- > 0; end++) {
        *end = value >> width & 1 ? '1' : '0';
    }
}

void put_lsb_first(remote *fob, uint64_t value, unsigned width)
{
    for (unsigned bit = 0; bit < width; bit++) {
        put(fob, value >> bit, 1);
    }
}

unsigned put_random(remote *fob, unsigned width)
{
    const unsigned value = pick(fob, width);
    put(fob, value, width);
    return value;
}

unsigned crc8_of_last(const remote *fob, unsigned width, unsigned polynomial)
{
    const char *bits = strchr(fob->data, '\0') - width;
    unsigned remainder = 0;
    for (unsigned at = 0; at < width + 8; at++) {
        remainder = remainder << 1 | (at < width && bits[at] == '1');
        remainder ^= remainder & 0x100 ? 0x100 | polynomial : 0;
    }
    return remainder ^ fob->spoil_check;
}

const char *as_sent(remote *fob)
{
    return memcpy(fob->bits, fob->data, sizeof fob->bits);
}

const char *inverted(remote *fob)
{
    for (size_t at = 0; fob->data[at]; at++) {
        fob->bits[at] = fob->data[at] == '1' ? '0' : '1';
    }
    return fob->bits;
}

void add_runs(remote *fob, const char *signed_us)
{
    gen_runs_add_text(&fob->frame, signed_us);
}

void add_gap_first(remote *fob, const char *bits, double unit_us)
{
    for (; *bits; bits++) {
        gen_runs_add(&fob->frame, false, *bits == '1' ? unit_us : 2 * unit_us);
        gen_runs_add(&fob->frame, true, *bits == '1' ? 2 * unit_us : unit_us);
    }
}

void expect(remote *fob, size_t code_bits, const char *format, ...)
{
    uint64_t code = 0;
    for (size_t at = 0; at < code_bits; at++) {
        code = code << 1 | (fob->data[at] == '1');
    }
    const size_t length =
        (size_t)snprintf(fob->reading, TEXT_SIZE, "%0*" PRIx64, (int)(code_bits + 3) / 4, code);
    va_list fields;
    va_start(fields, format);
    vsnprintf(fob->reading + length, TEXT_SIZE - length, format, fields);
    va_end(fields);
}
