/* Records into the states of named sensors.
 *
 * Records may come late, out of order and more than once, provisional ones before the final, so
 * each value follows the record that ends last. All times are seconds of the stream. */
#ifndef FOBRX_EVENTS_STATES_H
#define FOBRX_EVENTS_STATES_H

#include "events/names.h"

typedef enum {
    FLAG_UNKNOWN,
    FLAG_OFF,
    FLAG_ON
} sensor_flag;

typedef enum {
    VALUE_STATE,
    VALUE_TAMPER,
    VALUE_BATTERY_LOW,
    VALUE_COUNT
} sensor_value;

typedef struct {
    sensor_flag values[VALUE_COUNT];
    bool is_overdue; /* silent for its `unavailable_after_s` */
    double heard_s;  /* these three are of its last record; NaN where unknown */
    double snr_db;
    double freq_hz;
} sensor_state;

typedef struct {
    const named_sensor *sensor;
    sensor_state state;
    double time_s;
    bool is_change; /* otherwise it only refreshes the state, as a heartbeat does */
} state_event;

typedef struct {
    void (*on_state)(const state_event *event, void *user);
    /* At most once for a sensor with no `field`: this flag has moved, and `open` never has. */
    void (*on_other_loop)(const named_sensor *sensor, const char *flag, void *user);
    void *user;
} state_hooks;

typedef struct state_tracker state_tracker;

/* `names` must outlive it. Null if memory ran out. */
state_tracker *states_create(const device_names *names, state_hooks hooks);
void states_destroy(state_tracker *self);

/* Changes the names, and lets go of the old ones. A sensor keeps its state, even if the page has
 * renamed it, unless its matches now mean something else.
 * False, with nothing changed, if memory ran out. */
bool states_rename(state_tracker *self, const device_names *names);

void states_take_record(state_tracker *self, const fobrx_record *record, bool provisional);

/* Runs the timers. No later record starts before `settled_s`, which is finite. */
void states_settle(state_tracker *self, double settled_s);

/* Takes up what an earlier run knew of the list's sensor `index`, where this one knows no better.
 * `heard_s` is then negative. Only a timer that has run out since gives a change. */
void states_restore(state_tracker *self, size_t index, const sensor_state *earlier);

#endif
