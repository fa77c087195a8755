/* Which bursts a record came from, by the ids that the tap gives them. For the program only. */
#ifndef FOBRX_RECEIVER_ORIGINS_H
#define FOBRX_RECEIVER_ORIGINS_H

#include <fobrx/receiver.h>

#include "press/message.h"

typedef struct {
    const sample_span *repeats; /* in order of time, each with its burst */
    size_t repeat_count;
    const uint64_t *copy_burst_ids; /* those that held the same frames over again */
    size_t copy_count;
    const message *sent; /* its code and its symbols, as they were on the air */
} record_origins;

/* Of the record that the callback has just been given. */
const record_origins *receiver_record_origins(const fobrx_receiver *receiver);

#endif
