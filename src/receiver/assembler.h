/* Keeps the messages that may still get repeats, and reports each when its time has come. */
#ifndef FOBRX_RECEIVER_ASSEMBLER_H
#define FOBRX_RECEIVER_ASSEMBLER_H

#include <fobrx/receiver.h>

#include "receiver/origins.h"

/* A frame this long after the last is a new press. */
#define ASSEMBLER_HOLD_S 0.2

enum {
    ASSEMBLER_ENTRIES = 32
};

typedef enum {
    ENTRY_FREE,
    ENTRY_OPEN,
    ENTRY_CLOSED /* reported, and kept only to judge its neighbours by */
} entry_state;

typedef struct {
    entry_state state;
    bool continued;
    bool due;
    double reported_sample;
    message sent;
} assembler_entry;

/* Set the first four members and zero the rest. */
typedef struct {
    const fobrx_config *config;
    fobrx_stats *stats;
    fobrx_record_callback on_record;
    void *user;
    assembler_entry entries[ASSEMBLER_ENTRIES];
    size_t open_count;
    record_origins reporting;
} assembler;

/* Gives the sample before which no further frame of this message can start. */
typedef double (*assembler_horizon)(const void *context, const message *sent);

bool assembler_add(assembler *messages, const frame *heard, const frame_origin *origin);

/* How long after a frame each of its repeats starts, itself first. At most MOST_REPEATS. */
typedef struct {
    double *delays_samples;
    size_t count;
} repeat_times;

/* For a frame whose odds and evidence are already those of all its repeats. */
bool assembler_add_repeats(assembler *messages, const frame *heard, const frame_origin *origin,
                           repeat_times times);

/* Reports the messages that have ended, and a part of those that have gone on for long. */
void assembler_settle(assembler *messages, double now_sample, assembler_horizon horizon,
                      const void *context);

/* Reports and forgets everything. */
void assembler_close(assembler *messages);

/* The start of the earliest frame not reported yet, or `otherwise` if that is earlier. */
double assembler_earliest(const assembler *messages, double otherwise);

void assembler_free(assembler *messages);

#endif
