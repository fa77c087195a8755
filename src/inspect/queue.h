/* Holds bursts until all their parts and records have come, and gives them out in order of time. */
#ifndef FOBRX_INSPECT_QUEUE_H
#define FOBRX_INSPECT_QUEUE_H

#include "inspect/burst.h"
#include "receiver/origins.h"

enum {
    QUEUE_LENGTH = 64 /* more than the receiver has tracks, so some have always ended */
};

/* Start from {0}. */
typedef struct {
    burst_summary *waiting[QUEUE_LENGTH];
    size_t count;
    uint64_t given_out;
} burst_queue;

/* The burst with this id, which may be a new one. Null if memory ran out. The queue must
 * not be full: see queue_take. */
burst_summary *queue_burst_of(burst_queue *queue, uint64_t id);

/* Adds a record to the bursts that carried it. False if memory ran out. */
bool queue_add_record(burst_queue *queue, const json_t *record, const record_origins *origins);

/* The next burst that ended before `settled_s`, numbered and the caller's to free; or null. A full
 * queue always makes room. */
burst_summary *queue_take(burst_queue *queue, double settled_s);

#endif
