/* The messages of FHEM's SIGNALduino, and the commands that send them again:
 *
 *     MU;P0=-8200;P1=801;P2=-262;D=1212...10;CP=1;R=40;
 *
 * Each digit of D is the index of a signed width in microseconds. MS is one frame, from its sync
 * up to the next. MC holds Manchester that the firmware has already decoded. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/packet.h"
#include "sources/file/text.h"

enum {
    MOST_WIDTHS = 10
};

static const char *skip_separator(const char *at)
{
    return at + strspn(at, "; "); /* FHEM's command line doubles each semicolon */
}

/* Reads the fields before D, and returns where they stop. */
static const char *read_widths(const char *at, double widths_us[MOST_WIDTHS])
{
    for (;; at = skip_separator(at)) {
        const bool is_width = starts_with(at, "P") && isdigit((unsigned char)at[1]) && at[2] == '=';
        if (!is_width && !starts_with(at, "R=")) {
            return at;
        }
        char *end;
        const long value = strtol(strchr(at, '=') + 1, &end, 10);
        if (is_width) {
            widths_us[at[1] - '0'] = (double)value;
        }
        at = end;
    }
}

bool continues_signalduino(const char *line)
{
    const char *end = line + strspn(line, "0123456789PD=-");
    return !*end || *end == ';';
}

packet_status read_signalduino(const char **at, run_queue *queue, run_list *runs)
{
    if (starts_with(*at, "MC;LL=")) {
        *at += strlen("MC;");
        return PACKET_DECODED;
    }
    const bool is_one_frame = starts_with(*at, "MS;");
    if (!is_one_frame && !starts_with(*at, "MU;") && !starts_with(*at, "SR;")) {
        return PACKET_NONE;
    }
    double widths_us[MOST_WIDTHS] = {0};
    const char *fields = skip_separator(*at + strlen("MU;"));
    const char *next = read_widths(fields, widths_us);
    if (next == fields) {
        return PACKET_NONE;
    }
    if (!starts_with(next, "D=")) {
        *at = next + strspn(next, "0123456789PD=-");
        return PACKET_CUT;
    }
    for (*at = next + strlen("D="); isdigit((unsigned char)**at); *at += 1 + strspn(*at + 1, " ")) {
        if (widths_us[**at - '0'] == 0) {
            return PACKET_DAMAGED;
        }
        add_run(queue, runs, widths_us[**at - '0']);
    }
    if (**at != ';') {
        return PACKET_CUT;
    }
    /* The next sync's pulse ended the last gap, whose width is a bit. */
    if (is_one_frame && runs->count > 0 && runs->us[0] > 0 && runs->us[runs->count - 1] < 0) {
        add_run(queue, runs, runs->us[0]);
    }
    return PACKET_WHOLE;
}
