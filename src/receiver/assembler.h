/* Keeps the messages that may still get repeats, and reports each when its time has come. */
#ifndef FOBRX_RECEIVER_ASSEMBLER_H
#define FOBRX_RECEIVER_ASSEMBLER_H

#include <fobrx/receiver.h>

#include "press/press.h"
#include "receiver/origins.h"
#include "receiver/report.h"
#include "receiver/tap.h"

/* A frame this long after the last is a new press. */
#define ASSEMBLER_HOLD_S 0.2

enum {
    ASSEMBLER_ENTRIES = MOST_PRESS_MESSAGES
};

typedef enum {
    ENTRY_FREE,
    ENTRY_OPEN,
    ENTRY_CLOSED /* reported, and kept only to judge its neighbours by */
} entry_state;

typedef struct assembler_entry {
    entry_state state;
    bool continued;
    bool due;
    bool may_be_image;
    bool absorbed; /* as a damaged repeat, by its model */
    double reported_sample;
    sample_span on_air; /* of its frames, and of the damaged repeats that it has absorbed */
    press_verdict verdict;
    const struct assembler_entry *model; /* that it is a damaged repeat of, or null */
    uint64_t judged_revision;
    message sent;
} assembler_entry;

/* Set the first five members and zero the rest. */
typedef struct {
    const fobrx_config *config;
    fobrx_stats *stats;
    scratch *pool;
    fobrx_record_callback on_record;
    void *user;
    tap_press_hooks hooks;
    /* After each record, with the symbols behind its bits. May be null. */
    void (*on_report)(const report *made, const record_origins *origins, void *user);
    void *report_user;
    assembler_entry entries[ASSEMBLER_ENTRIES];
    size_t open_count;
    uint64_t revision; /* of the entries; a verdict of an earlier one is stale */
    bool has_news;     /* since the last provisional records */
    record_origins reporting;
} assembler;

static inline bool assembler_are_near(const assembler *messages, sample_span a, sample_span b)
{
    const double hold_samples = ASSEMBLER_HOLD_S * messages->config->sample_rate_hz;
    return a.start_sample < b.end_sample + hold_samples &&
           b.start_sample < a.end_sample + hold_samples;
}

/* For an entry whose frames have become another's. */
static inline void assembler_forget(assembler *messages, assembler_entry *entry)
{
    messages->open_count -= entry->state == ENTRY_OPEN;
    entry->state = ENTRY_FREE;
    entry->due = false;
}

/* What the input has yet to read, as it bears on one message. */
typedef struct {
    double horizon_sample; /* no further frame of it can start before this */
    bool may_be_image;     /* a louder signal of the same time is still unread */
} outlook;

typedef outlook (*assembler_horizon)(const void *context, const message *sent);

bool assembler_add(assembler *messages, const frame *heard, const frame_origin *origin);

/* For a frame whose odds and evidence are already those of all its repeats. */
bool assembler_add_repeats(assembler *messages, const frame *heard, const frame_origin *origin,
                           repeat_times times);

/* Reports the messages that have ended, and a part of those that have gone on for long. Of the rest
 * it gives provisional records. */
void assembler_settle(assembler *messages, double now_sample, assembler_horizon horizon,
                      const void *context);

/* Reports and forgets everything. */
void assembler_close(assembler *messages);

/* The start of the earliest frame not reported yet, or `otherwise` if that is earlier. */
double assembler_earliest(const assembler *messages, double otherwise);

void assembler_free(assembler *messages);

#endif
