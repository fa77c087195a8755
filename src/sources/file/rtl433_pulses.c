/* rtl_433's .ook files: packages of ";key value" headers and "pulse gap" lines. */
#include <stdlib.h>
#include <string.h>

#include "sources/file/pulse_text.h"
#include "sources/file/text.h"
#include "sources/quantity.h"

/* The value after "key ", or null. */
static const char *header_value(const char *header, const char *key)
{
    size_t length = strlen(key);
    bool found = starts_with(header, key) && (!header[length] || strchr(" :=,", header[length]));
    return found ? header + length + strspn(header + length, " :=,") : NULL;
}

static void read_timescale(file_reader *reader, const char *text, pulse_headers *headers)
{
    char *unit;
    double count = strtod(text, &unit);
    unit += strspn(unit, " ");
    double unit_us = starts_with(unit, "ns")                                     ? 1e-3
                     : starts_with(unit, "us") || starts_with(unit, "\xc2\xb5s") ? 1
                     : starts_with(unit, "ms")                                   ? 1e3
                                                                                 : 0;
    headers->unit_us = count * unit_us;
    if (!(headers->unit_us >= 1e-3 && headers->unit_us <= 1e3)) {
        reader_fail(reader, "the timescale '%.40s' is not one from 1ns to 1ms", text);
    }
}

static void read_tone(const char *text, double *tone_hz)
{
    if (!parse_written_quantity(text, tone_hz) || *tone_hz < 0) {
        *tone_hz = 0;
    }
}

static void read_header(file_reader *reader, const char *header, pulse_headers *headers)
{
    const char *timescale = header_value(header, "timescale");
    const char *first_tone = header_value(header, "freq1");
    const char *second_tone = header_value(header, "freq2");
    const char *centre = header_value(header, "centerfreq");
    if (header_value(header, "ook")) {
        headers->modulation = FOBRX_MODULATION_OOK;
    } else if (header_value(header, "fsk")) {
        headers->modulation = FOBRX_MODULATION_FSK;
    } else if (timescale) {
        read_timescale(reader, timescale, headers);
    } else if (first_tone || (centre && headers->freq_hz == 0)) {
        read_tone(first_tone ? first_tone : centre, &headers->freq_hz);
        headers->second_tone_hz = 0;
    } else if (second_tone) {
        read_tone(second_tone, &headers->second_tone_hz);
    }
}

static char *read_line(file_reader *reader, char *line, pulse_headers *headers)
{
    line += strspn(line, "\"");
    if (*line != ';') {
        return line;
    }
    read_header(reader, line + strspn(line, "; "), headers);
    return NULL;
}

bool open_rtl433_pulses(file_reader *reader)
{
    static const pulse_dialect dialect = {"rtl_433", true, read_line};
    return open_pulse_text(reader, &dialect);
}
