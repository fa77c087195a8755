#include "sources/radio/stream_clock.h"

#include <math.h>
#include <time.h>

/* Long enough to hold a punctual block; a crystal 100 ppm off drifts 0.2 ms in this time. */
#define WINDOW_S 2.0

stream_clock stream_clock_start(double sample_rate_hz)
{
    return (stream_clock){sample_rate_hz, -INFINITY, {INFINITY, INFINITY}};
}

void stream_clock_note(stream_clock *clock, uint64_t end_sample, double now_s)
{
    if (now_s - clock->window_start_s > WINDOW_S) {
        clock->window_start_s = now_s;
        clock->least_origin_s[1] = clock->least_origin_s[0];
        clock->least_origin_s[0] = INFINITY;
    }
    double origin_s = now_s - (double)end_sample / clock->sample_rate_hz;
    clock->least_origin_s[0] = fmin(clock->least_origin_s[0], origin_s);
}

double stream_clock_time_of(const stream_clock *clock, uint64_t sample)
{
    return fmin(clock->least_origin_s[0], clock->least_origin_s[1]) +
           (double)sample / clock->sample_rate_hz;
}

uint64_t stream_clock_missing(const stream_clock *clock, uint64_t end_sample, double now_s)
{
    double late_s = now_s - stream_clock_time_of(clock, end_sample);
    return late_s > 0 ? (uint64_t)llround(late_s * clock->sample_rate_hz) : 0;
}

double monotonic_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void sleep_s(double seconds)
{
    struct timespec wait = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&wait, NULL);
}
