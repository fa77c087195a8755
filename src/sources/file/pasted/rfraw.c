/* RfRaw, from the Portisch firmware of Tasmota's RF bridges and from rtl_433's links:
 *
 *     AA B1 count widths... runs... 55        AA B0 length count repeats widths... runs... 55
 *
 * A width is 16 bits of microseconds. A run is one digit: the index of its width, plus 8 for a
 * pulse. Early firmware marks no pulses. */
#include "sources/file/pasted/packet.h"

enum {
    RECEIVED = 0xaab1,
    TO_SEND = 0xaab0,
    END_DIGIT = 5,
    MOST_WIDTHS = 8,
    PULSE_MARK = 8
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

static packet_status read_body(const char **at, long width_count, run_queue *queue, run_list *runs)
{
    long widths_us[MOST_WIDTHS];
    for (long i = 0; i < width_count; i++) {
        widths_us[i] = read_hex(at, 4);
    }
    for (long digit; (digit = read_hex(at, 1)) >= 0;) {
        if (digit == END_DIGIT && (*at)[0] == '5' && (*at)[1] != '5') {
            (*at)++;
            return PACKET_WHOLE;
        }
        if (digit % PULSE_MARK >= width_count) {
            return digit == END_DIGIT && !**at ? PACKET_CUT : PACKET_DAMAGED;
        }
        double us = (double)widths_us[digit % PULSE_MARK];
        add_run(queue, runs, digit >= PULSE_MARK ? us : -us);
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
