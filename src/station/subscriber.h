/* Whatever takes what a station hears: an output, or a part of the terminal's display.
 *
 * Hooks run on the station's thread, and what they are given lasts until they return. A subscriber
 * copies what it wants to keep, and keeps a bounded amount. One that serves a reader, a broker or
 * a client hands its copies to a queue with a thread of its own, and never waits in a hook. */
#ifndef FOBRX_STATION_SUBSCRIBER_H
#define FOBRX_STATION_SUBSCRIBER_H

#include <time.h>

#include "events/event.h"
#include "events/states.h"
#include "receiver/tap.h"
#include "sources/source.h"
#include "station/fates.h"
#include "station/outbox.h"

struct station;

/* When something was on the air, by the computer's clocks. Every subscriber is told the same. */
typedef struct {
    const char *file;    /* a recording has this in place of the other two; null for a radio */
    struct timespec utc; /* of its start */
    double age_s;        /* since its end */
} air_time;

/* Each kind of subscriber embeds this as its first member. Any hook may be null. */
typedef struct subscriber {
    /* Once, when there is a source to listen to. */
    void (*on_begin)(struct subscriber *self);

    /* Around each source. In between, `station` is set. */
    void (*on_start)(struct subscriber *self);
    void (*on_finish)(struct subscriber *self);

    /* Before the receiver sees them; and after what was pending at a gap is out. */
    void (*on_samples)(struct subscriber *self, const source_block *block);
    void (*on_gap)(struct subscriber *self, uint64_t lost_samples);
    void (*on_spectrum)(struct subscriber *self, const tap_tile *tile);

    /* A burst, or a part of a long one, as soon as it has been examined. */
    void (*on_burst_part)(struct subscriber *self, const tap_burst *part);
    void (*on_drop)(struct subscriber *self, const tap_drop *drop);

    /* A whole burst with its fate, after its records. */
    void (*on_burst)(struct subscriber *self, const heard_burst *burst);

    /* Each record goes to one of these two, as the station's filter has it. */
    void (*on_record)(struct subscriber *self, const fobrx_record *record, const air_time *when);
    void (*on_record_left_out)(struct subscriber *self, const fobrx_record *record,
                               const air_time *when);
    void (*on_event)(struct subscriber *self, const button_event *event, const air_time *when);
    void (*on_state)(struct subscriber *self, const state_event *event, const air_time *when);

    /* No later burst or record starts before this. It is INFINITY at a gap and at the end. */
    void (*on_settled)(struct subscriber *self, double settled_s);

    /* The station's names have been replaced, and the old ones are about to be freed. */
    void (*on_names)(struct subscriber *self);

    /* After each read of the source, even one that gave nothing. */
    void (*on_step)(struct subscriber *self);

    /* Once this is true, the station stops. */
    bool (*has_failed)(const struct subscriber *self);

    /* Delivers the rest, says what was lost, and frees it. False if the command has failed. */
    bool (*close)(struct subscriber *self);

    bool wants_carriers; /* unkeyed ones too, in on_burst; it may change at any time */
    const char *name;    /* under which the stats count what `queue` has dropped */
    outbox *queue;       /* null if it has none */

    const struct station *station;
    struct subscriber *next;
} subscriber;

/* Start from {0}. The latest to be added is the first to be told, and the first to be closed. */
typedef struct {
    subscriber *first;
} subscriber_list;

/* Returns false for null, which is what a subscriber that cannot start gives. */
bool subscribers_add(subscriber_list *list, subscriber *added);

void subscribers_begin(const subscriber_list *list);
bool subscribers_have_failed(const subscriber_list *list);

/* Closes them all, and empties the list. False if any has failed. */
bool subscribers_close(subscriber_list *list);

#endif
