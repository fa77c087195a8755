/* Keeps the messages that may still get repeats, and reports each when its time has come. */
#ifndef FOBRX_RECEIVER_LEDGER_H
#define FOBRX_RECEIVER_LEDGER_H

#include <fobrx/receiver.h>

#include "framing/message.h"

/* A frame this long after the last is a new press. */
#define LEDGER_HOLD_S 0.2

enum {
    LEDGER_ENTRIES = 32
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
} ledger_entry;

/* Set the first four members and zero the rest. */
typedef struct {
    const fobrx_config *config;
    fobrx_stats *stats;
    fobrx_record_callback on_record;
    void *user;
    ledger_entry entries[LEDGER_ENTRIES];
    size_t open_count;
} ledger;

/* Gives the sample before which no further frame of this message can start. */
typedef double (*ledger_horizon)(const void *context, const message *sent);

bool ledger_add(ledger *book, const frame *next, const signal_measures *measures);

/* Reports the messages that have ended, and a part of those that have gone on for long. */
void ledger_settle(ledger *book, double now_sample, ledger_horizon horizon, const void *context);

/* Reports and forgets everything. */
void ledger_close(ledger *book);

/* The start of the earliest frame not reported yet, or `otherwise` if that is earlier. */
double ledger_earliest(const ledger *book, double otherwise);

void ledger_free(ledger *book);

#endif
