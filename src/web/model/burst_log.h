/* A bounded list of the bursts that a station has told of, each with its record or its fate. */
#ifndef FOBRX_WEB_MODEL_BURST_LOG_H
#define FOBRX_WEB_MODEL_BURST_LOG_H

#include <jansson.h>

#include "station/station.h"

enum {
    CAPTION_SIZE = 128
};

typedef struct {
    uint64_t number; /* from 1, in the order in which they were told of */
    heard_burst heard;
    double center_hz;
    struct timespec utc; /* zero for a recording */
    char *record;        /* the JSON of the one with the most bits in all its repeats, or null */
    char *name;          /* of that record's button or sensor at the time, or null */
    bool has_more_records;
    char caption[CAPTION_SIZE]; /* its code, or why it gave none */
} logged_burst;

/* Set the first two members and zero the rest. */
typedef struct {
    size_t most;
    bool drops_old; /* when it is full; otherwise it takes no more */

    logged_burst *items; /* by number */
    size_t count, capacity;
    uint64_t total;

    /* Records come before their bursts, and wait here by the burst's id. */
    struct early_record {
        uint64_t burst_id;
        size_t bits_in_all;
        logged_burst told;
    } early[MOST_PENDING_BURSTS];
} burst_log;

/* From a subscriber's hooks. The second gives the new entry, or null. */
void burst_log_take_record(burst_log *self, const fobrx_record *record, const station *from);
const logged_burst *burst_log_take_burst(burst_log *self, const heard_burst *burst,
                                         const station *from);

/* Null if there is none, or no longer. */
const logged_burst *burst_log_find(const burst_log *self, uint64_t number);

/* A new reference, or null if memory ran out. `recording` is 0 for the air. */
json_t *logged_burst_to_json(const logged_burst *burst, uint64_t recording);

void burst_log_clear(burst_log *self);

#endif
