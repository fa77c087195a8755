/* RfRaw, from the Portisch firmware of Tasmota's RF bridges and from rtl_433's links:
 *
 *     AA B1 count widths... runs... 55        AA B0 length count repeats widths... runs... 55
 *
 * A width is 16 bits of microseconds. A run is one digit: the index of its width, plus 8 for a
 * pulse. Early firmware marks no pulses, starts with one, and pads an odd count with an F. */
#include <ctype.h>
#include <stdlib.h>

#include "sources/file/pasted/packet.h"
#include "sources/file/text.h"

enum {
    RECEIVED = 0xaab1,
    TO_SEND = 0xaab0,
    END_DIGIT = 5,
    MOST_WIDTHS = 8,
    PULSE_MARK = 8,
    PADDING_DIGIT = 0xf,
    PAUSE_RATIO = 8 /* a pause is this many times the run after it, and a sync pulse is not */
};

/* Returns the count of widths, or 0 if it is no packet: "AA B1 55" is a command. */
static long read_header(const char **at)
{
    long command = read_hex(at, 4);
    if (command != RECEIVED && (command != TO_SEND || read_hex(at, 2) < 0)) {
        return 0;
    }
    long count = read_hex(at, 2);
    bool is_whole = command == RECEIVED || read_hex(at, 2) >= 0;
    return is_whole && count > 0 && count <= MOST_WIDTHS ? count : 0;
}

/* Whether the digit before `at` starts the closing 55. With six widths or more, 55 may be runs. */
static bool is_end(long digit, const char *at, long width_count)
{
    if (digit != END_DIGIT || at[0] != '5') {
        return false;
    }
    return width_count <= END_DIGIT || !isxdigit((unsigned char)at[1]) ||
           starts_with(at + 1, "AAB");
}

static bool is_padding(long digit, const char *at, long width_count)
{
    return digit == PADDING_DIGIT && width_count < MOST_WIDTHS && read_hex(&at, 2) == 0x55;
}

/* The firmware keeps the pause between frames in the last width, and later versions put it first.
 */
static bool starts_with_pause(const run_list *runs, long last_width_us)
{
    return runs->us[0] == -last_width_us && last_width_us > PAUSE_RATIO * (long)abs(runs->us[1]);
}

static packet_status read_body(const char **at, long width_count, run_queue *queue, run_list *runs)
{
    long widths_us[MOST_WIDTHS];
    for (long i = 0; i < width_count; i++) {
        widths_us[i] = read_hex(at, 4);
    }
    for (long digit; (digit = read_hex(at, 1)) >= 0;) {
        if (is_end(digit, *at, width_count)) {
            (*at)++;
            return PACKET_WHOLE;
        }
        if (is_padding(digit, *at, width_count)) {
            continue;
        }
        if (digit % PULSE_MARK >= width_count) {
            return digit == END_DIGIT && !**at ? PACKET_CUT : PACKET_DAMAGED;
        }
        double us = (double)widths_us[digit % PULSE_MARK];
        add_run(queue, runs, digit >= PULSE_MARK ? us : -us);
        if (runs->count == 2) {
            runs->starts_with_pulse = !starts_with_pause(runs, widths_us[width_count - 1]);
        }
    }
    return PACKET_CUT;
}

packet_status read_rfraw(const char **at, run_queue *queue, run_list *runs)
{
    packet_status status = PACKET_NONE;
    const char *next = *at;
    for (long width_count; (width_count = read_header(&next)) > 0;) {
        status = read_body(&next, width_count, queue, runs);
        *at = next;
        /* A link joins the parts of one burst with plus signs. */
        if (status != PACKET_WHOLE || *next++ != '+') {
            break;
        }
    }
    return status;
}
