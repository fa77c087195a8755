/* Remotes with randomly drawn grammars: a family, its widths, a header and a pause. */
#ifndef FOBRX_TESTS_RECEIVER_REMOTES_H
#define FOBRX_TESTS_RECEIVER_REMOTES_H

#include "hearing/hearing.h"

enum {
    MOST_DIGITS = 64,
    MOST_VALUES = 8,
    MOST_HEADER_RUNS = 20
};

typedef enum {
    FAMILY_PWM,
    FAMILY_PWM_GAP_FIRST,
    FAMILY_PWM_NO_PAUSE,
    FAMILY_MANY_PULSES,
    FAMILY_PPM,
    FAMILY_MANY_GAPS,
    FAMILY_MANCHESTER,
    FAMILY_MANCHESTER_WORDS,
    FAMILY_ENDLESS,
    FAMILY_PIWM,
    FAMILY_RZ,
    FAMILY_NRZ,
    FAMILIES
} remote_family;

/* Runs are in units, high if positive. A list of them ends at a zero. */
typedef struct {
    remote_family family;
    fobrx_coding coding; /* that it must be read as; FOBRX_CODING_AUTO where any will do */
    double unit_us;
    double bias_us;
    size_t values;
    double symbols[MOST_VALUES][3];
    double header[MOST_HEADER_RUNS];
    double trailer[3];
    const char *fixed_start, *fixed_end; /* digits around the payload */
    size_t digit_count;
    unsigned repeats;
} remote;

remote remote_draw(remote_family family, gen_random *random);

/* Has each value at least three times. */
void remote_draw_digits(const remote *sender, gen_random *random, char digits[MOST_DIGITS + 1]);

/* One press: all its repeats. */
void remote_send(const remote *sender, const char *digits, gen_random *random, gen_runs *runs);

#endif
