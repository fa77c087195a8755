/* Ties sample numbers to the computer's clock.
 *
 * A block arrives some time after its last sample was taken, and never before. So each arrival
 * gives an upper bound on the time of sample 0, and the least of the recent ones is the estimate.
 * Forgetting the old ones follows a crystal that runs fast or slow. */
#ifndef FOBRX_SOURCES_RADIO_STREAM_CLOCK_H
#define FOBRX_SOURCES_RADIO_STREAM_CLOCK_H

#include <stdint.h>

typedef struct {
    double sample_rate_hz;
    double window_start_s;
    double least_origin_s[2]; /* of this window and the one before; infinite when empty */
} stream_clock;

stream_clock stream_clock_start(double sample_rate_hz);

/* The samples before `end_sample` had all arrived at `now_s`. */
void stream_clock_note(stream_clock *clock, uint64_t end_sample, double now_s);

/* When `sample` was taken; infinite before the first note. */
double stream_clock_time_of(const stream_clock *clock, uint64_t sample);

/* How many samples must be missing, if only those before `end_sample` have come by `now_s`. */
uint64_t stream_clock_missing(const stream_clock *clock, uint64_t end_sample, double now_s);

/* Seconds on the clock that nobody sets. */
double monotonic_s(void);

/* A signal may cut it short. */
void sleep_s(double seconds);

#endif
