/* A bounded queue, and the thread that empties it, so that a slow output never holds up decoding.
 * What does not fit pushes the oldest out, and every loss is counted. */
#ifndef FOBRX_STATION_OUTBOX_H
#define FOBRX_STATION_OUTBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "station/notice.h"

enum {
    OUTBOX_BYTES = 1024 * 1024 /* the usual capacity */
};

typedef struct outbox outbox;

typedef struct queued_message {
    struct queued_message *next;
    double born_s;   /* on outbox_clock_s */
    size_t size;     /* of all of it, in memory */
    size_t length;   /* of the text, which may hold any bytes */
    uint64_t weight; /* what its loss counts for */
    const char *topic;
    char text[];
} queued_message;

typedef struct {
    void (*work)(outbox *box, void *worker); /* the thread: returns once outbox_is_done */
    void (*free_worker)(void *worker);       /* may be null */
    void *worker;
    size_t capacity_bytes;
} outbox_job;

/* What every output is told. */
typedef struct {
    bool patient; /* the input can wait, so putting waits for an output that is getting on */
    bool (*stop_requested)(void);
    notifier say;
} queue_policy;

/* Takes over the worker, even if it fails and returns null. */
outbox *outbox_start(const outbox_job *job, const queue_policy *policy);

/* Copies both texts. `age_s` is how long ago the thing happened. */
void outbox_put(outbox *box, const char *topic, const char *text, double age_s);

/* For a stream, whose losses are counted in a unit of its own, such as samples. */
void outbox_put_bytes(outbox *box, const void *bytes, size_t length, uint64_t weight);

/* Whether the input is giving samples; false at first. Accepts null. */
void outbox_set_source_online(outbox *box, bool online);

/* These two accept null. The error is an errno value, or 0. */
uint64_t outbox_dropped(outbox *box);
int outbox_error(outbox *box);

/* Gives the thread `patience_s` to deliver the rest, or two seconds once a stop is requested, and
 * frees the box. A thread that is stuck in a system call is left behind. Returns how many messages
 * were dropped in all, and sets `error` unless that is null. */
uint64_t outbox_finish(outbox *box, double patience_s, int *error);

/* The same, with a warning of what did not reach `destination`. Returns whether everything did. */
bool outbox_close(outbox *box, double patience_s, const char *destination, int *error);

/* The rest is for the thread. */

/* The oldest message, or null after `wait_s`. Hand it back to outbox_settle before the next. */
queued_message *outbox_take(outbox *box, double wait_s);
void outbox_settle(outbox *box, queued_message *taken, bool delivered);

void outbox_drop_older_than(outbox *box, double age_s);

/* For a message of the thread's own that did not arrive. */
void outbox_count_drop(outbox *box);

/* An input that has gone still counts as online until what it gave has been delivered. */
bool outbox_source_is_online(outbox *box);

/* While the output is stalled, nobody waits for it. */
void outbox_set_stalled(outbox *box, bool stalled);
void outbox_set_error(outbox *box, int error);

/* Closing: nothing more will be put. Done: nor is there anything left to deliver. */
bool outbox_is_closing(outbox *box);
bool outbox_is_done(outbox *box);

void outbox_say(outbox *box, bool is_warning, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Seconds on a clock that nobody sets, and that runs on while the computer sleeps. */
double outbox_clock_s(void);

#endif
