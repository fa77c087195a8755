/* listen's status line: the noise, a signal meter, the presses heard, and a warning of clipping. */
#ifndef FOBRX_CLI_TERMINAL_STATUS_H
#define FOBRX_CLI_TERMINAL_STATUS_H

#include <fobrx/receiver.h>

enum {
    STATUS_LINE_SIZE = 160
};

/* Times are seconds of the stream. */
typedef struct {
    double gain_db;      /* NaN: automatic */
    uint64_t presses;    /* for the caller to set */
    double band_hz;      /* likewise: where a radio that hops is now; 0 if it does not */
    double peak_band_hz; /* where the meter last moved; 0 until it has */
    double peak_dbfs;
    double peak_until_s;
    double window_start_s;
    fobrx_stats window_start;
    double clipping_until_s;
} live_status;

live_status status_start(double gain_db);

void status_update(live_status *status, const fobrx_stats *stats, double now_s);

/* What to do about it while the input clips, else null. */
const char *status_clipping_advice(const live_status *status, double now_s);

void status_format(const live_status *status, const fobrx_stats *stats, double now_s,
                   char line[STATUS_LINE_SIZE]);

#endif
