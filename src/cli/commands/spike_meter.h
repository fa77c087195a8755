/* Measures each burst's leading spike from the levels that the stream AGC tracked. */
#ifndef FOBRX_CLI_COMMANDS_SPIKE_METER_H
#define FOBRX_CLI_COMMANDS_SPIKE_METER_H

#include <stddef.h>
#include <stdint.h>

enum {
    SPIKE_METER_POINTS = 800
};

typedef struct {
    uint64_t start_sample, end_sample; /* of the whole burst */
    double spike_db;                   /* its start over its settled level */
} measured_burst;

/* Set the first three members, and leave the rest zero. */
typedef struct {
    double rate_hz;
    void (*on_burst)(const measured_burst *burst, void *user);
    void *user;
    uint64_t next_sample;
    measured_burst burst;
    float peak;
    size_t point_count; /* 0 between bursts */
    float points[SPIKE_METER_POINTS];
} spike_meter;

/* An agc_level_callback, whose `user` is the meter. */
void spike_meter_take(const float *levels, size_t count, size_t step, void *meter);

/* Reports a burst that is still going on. */
void spike_meter_finish(spike_meter *meter);

#endif
