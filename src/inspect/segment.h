/* A stretch of a recording with one rate and centre, which is what one receiver sees. */
#ifndef FOBRX_INSPECT_SEGMENT_H
#define FOBRX_INSPECT_SEGMENT_H

#include <fobrx/receiver.h>

typedef struct {
    const fobrx_config *config;
    double start_s; /* of the receiver's sample 0 */
} segment;

typedef struct {
    double from_s, to_s;
} time_range;

static inline double segment_time_s(const segment *part_of, double sample)
{
    return part_of->start_s + sample / part_of->config->sample_rate_hz;
}

static inline bool ranges_overlap(time_range one, time_range other)
{
    return one.from_s <= other.to_s && other.from_s <= one.to_s;
}

static inline double range_length_s(time_range stretch)
{
    return stretch.to_s - stretch.from_s;
}

#endif
