/* Records into presses. Each gives `press`, then `hold` once if it lasts a second, then `release`.
 *
 * Records may come late, out of order and more than once, provisional ones before the final.
 * All times are seconds of the stream: nothing here reads a clock. */
#ifndef FOBRX_EVENTS_PRESSES_H
#define FOBRX_EVENTS_PRESSES_H

#include <fobrx/makes.h>

#include "events/event.h"
#include "events/names.h"

typedef struct press_tracker press_tracker;

typedef void (*event_callback)(const button_event *event, void *user);

/* `names` and `makes` must outlive it. Null if memory ran out. */
press_tracker *presses_create(const device_names *names, const fobrx_makes *makes,
                              event_callback on_event, void *user);
void presses_destroy(press_tracker *self);

/* Changes both, and lets go of the old ones. A press that is under way goes on if its button has
 * kept its name, and otherwise ends here. It never fires again under a new name. */
void presses_rename(press_tracker *self, const device_names *names, const fobrx_makes *makes);

typedef enum {
    RECORD_TAKEN,
    RECORD_PUT_OFF, /* it may yet start a press, so later ones must wait for it */
    RECORD_DOUBTED, /* it is no part of any press, and too doubtful to start one */
    RECORD_NO_MEMORY
} record_fate;

/* A provisional record starts a press only where the signal leaves no doubt. */
record_fate presses_take_record(press_tracker *self, const fobrx_record *record, bool provisional);

/* A carrier was on the air, decoded or not. It keeps a press alive through damaged frames. */
void presses_take_carrier(press_tracker *self, double start_s, double end_s, double offset_hz);

/* An unknown time is missing here, so only the same button can carry a press on. */
void presses_take_break(press_tracker *self);

/* No later record starts before `settled_s`. INFINITY releases every button. */
void presses_settle(press_tracker *self, double settled_s);

bool presses_any_down(const press_tracker *self);

#endif
