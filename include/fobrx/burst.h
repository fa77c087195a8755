/* The middle stages: each burst's demodulated levels, its sliced pulses and its bit clock.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_BURST_H
#define FOBRX_BURST_H

#include <fobrx/receiver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Levels come at the input's rate, or at this one if that is higher. */
#define FOBRX_MAX_LEVEL_RATE_HZ 1e6

/* One of the `repeats` of a record. */
typedef struct fobrx_frame {
    uint64_t record_index;     /* how many records the receiver gave before that one */
    size_t bit_count;          /* as in the record */
    const uint8_t *bits;       /* the record's, on which all its repeats have voted */
    const double *bit_times_s; /* where each starts; the bits of one symbol share its time evenly */
} fobrx_frame;

/* One transmission, decoded or not, or a part of a long one. Times count from the input's first
 * sample. The receiver owns a burst and all that it points to, until the callback returns. */
typedef struct fobrx_burst {
    uint64_t id;    /* from 1; the parts of a long burst share it */
    bool continued; /* its levels go on where those of the part before ended */
    bool folded;    /* too weak frame by frame, so each repeat shows the mean of them all */
    fobrx_modulation modulation;
    double offset_hz; /* as in a record */
    double start_s;   /* of the first level */
    double level_rate_hz;
    size_t level_count;
    const float *levels; /* about 0 for low or no carrier and 1 for high; from -0.5 to 1.5 */
    size_t pulse_count;
    const double *pulse_edges_s; /* two for each pulse: its rise, then its fall */
    size_t frame_count;          /* 0 for a burst that gave no record */
    const fobrx_frame *const *frames;
} fobrx_burst;

/* Runs as the record callback does, and after it has had the burst's records. */
typedef void (*fobrx_burst_callback)(const fobrx_burst *burst, void *user);

/* Asks for bursts; call it before the first push. It changes no record, and bursts depend on the
 * chunking no more than records do. Each comes once it has ended, so those that overlap in time may
 * come out of order. */
FOBRX_API fobrx_status fobrx_receiver_on_burst(fobrx_receiver *receiver,
                                               fobrx_burst_callback on_burst, void *user);

#ifdef __cplusplus
}
#endif

#endif
