/* What the two text formats of pulse timings share: lines of headers, and lines of microseconds. */
#ifndef FOBRX_SOURCES_FILE_PULSE_TEXT_H
#define FOBRX_SOURCES_FILE_PULSE_TEXT_H

#include "sources/file/binraw.h"

/* What the headers so far have said of the pulses that follow. */
typedef struct {
    fobrx_modulation modulation;
    double freq_hz;
    double second_tone_hz; /* FSK */
    double unit_us;
    bool is_binraw; /* the lists hold hex bytes in place of times */
    binraw_state binraw;
} pulse_headers;

typedef struct {
    const char *name;
    /* Each line is a pulse and its gap, both positive. Otherwise the sign gives the level. */
    bool in_pairs;
    /* Returns the line's list of timings, or null for a header or after reader_fail. */
    char *(*read_line)(file_reader *reader, char *line, pulse_headers *headers);
} pulse_dialect;

bool open_pulse_text(file_reader *reader, const pulse_dialect *dialect);

#endif
