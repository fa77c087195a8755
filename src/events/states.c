#include "events/states.h"

#include <stdlib.h>
#include <string.h>

#include "events/doubt.h"
#include "events/record_values.h"
#include "support/numeric.h"

/* Repeats closer than this are one transmission, which refreshes the state once. */
#define TRANSMISSION_PAUSE_S 0.5
#define REFRESH_INTERVAL_S 10.0 /* during a transmission that goes on */

/* A fixed code says that the battery is low, and none says that it is good again. */
#define BATTERY_CODE_LASTS_S 86400.0

/* The flags that a Honeywell's magnet may work, by its model. */
static const char *const loop_fields[] = {"open", "reed_open", "alarm"};

typedef struct {
    sensor_state state;
    double as_of_s[VALUE_COUNT]; /* the end of the record that gave each value */
    double told_s;
    sensor_flag loops[COUNT_OF(loop_fields)];
    bool has_shown_its_loop;
} tracked_sensor;

struct state_tracker {
    const device_names *names;
    const sensor_list *sensors; /* of those */
    tracked_sensor *tracked;    /* one for each sensor */
    state_hooks hooks;
    double settled_s;
};

static const tracked_sensor UNHEARD = {.state = {.heard_s = NAN, .snr_db = NAN, .freq_hz = NAN},
                                       .as_of_s = {-INFINITY, -INFINITY, -INFINITY},
                                       .told_s = -INFINITY};

/* Null if memory ran out. */
static tracked_sensor *unheard_sensors(size_t count)
{
    tracked_sensor *tracked = calloc(count + 1, sizeof *tracked);
    for (size_t i = 0; tracked && i < count; i++) {
        tracked[i] = UNHEARD;
    }
    return tracked;
}

state_tracker *states_create(const device_names *names, state_hooks hooks)
{
    const sensor_list *sensors = &names->sensors;
    state_tracker *self = malloc(sizeof *self);
    tracked_sensor *tracked = unheard_sensors(sensors->count);
    if (!self || !tracked) {
        free(self);
        free(tracked);
        return NULL;
    }
    *self = (state_tracker){.names = names, .sensors = sensors, .tracked = tracked, .hooks = hooks};
    return self;
}

void states_destroy(state_tracker *self)
{
    if (self) {
        free(self->tracked);
        free(self);
    }
}

static void tell(state_tracker *self, size_t index, double time_s, bool is_change)
{
    self->tracked[index].told_s = time_s;
    self->hooks.on_state(
        &(state_event){&self->sensors->items[index], self->tracked[index].state, time_s, is_change},
        self->hooks.user);
}

/* A timer that ran out before the last settled time, as a restored one may have, is dated then. */
static void run_timers(state_tracker *self, size_t index, double now_s)
{
    const named_sensor *sensor = &self->sensors->items[index];
    tracked_sensor *tracked = &self->tracked[index];
    const double off_s = tracked->as_of_s[VALUE_STATE] + sensor->off_after_s;
    if (tracked->state.values[VALUE_STATE] == FLAG_ON && now_s >= off_s) {
        tracked->state.values[VALUE_STATE] = FLAG_OFF;
        tell(self, index, fmax(off_s, self->settled_s), true);
    }
    const double overdue_s = tracked->state.heard_s + sensor->unavailable_after_s;
    if (!tracked->state.is_overdue && now_s >= overdue_s) {
        tracked->state.is_overdue = true;
        tell(self, index, fmax(overdue_s, self->settled_s), true);
    }
}

static void carry_over(state_tracker *self, size_t index, const named_sensor *earlier,
                       const tracked_sensor *was)
{
    const named_sensor *sensor = &self->sensors->items[index];
    if (!sensor_keeps_meaning(earlier, sensor)) {
        tell(self, index, self->settled_s, false);
        return;
    }
    self->tracked[index] = *was;
    if (was->state.is_overdue &&
        self->settled_s < was->state.heard_s + sensor->unavailable_after_s) {
        self->tracked[index].state.is_overdue = false;
        tell(self, index, self->settled_s, true);
    } else if (strcmp(earlier->definition, sensor->definition) != 0 ||
               strcmp(earlier->topic, sensor->topic) != 0) {
        tell(self, index, self->settled_s, false);
    }
}

bool states_rename(state_tracker *self, const device_names *names)
{
    const sensor_list *sensors = &names->sensors;
    tracked_sensor *tracked = unheard_sensors(sensors->count);
    if (!tracked) {
        return false;
    }
    const state_tracker before = *self;
    self->names = names;
    self->sensors = sensors;
    self->tracked = tracked;
    for (size_t i = 0; i < sensors->count; i++) {
        for (size_t old = 0; old < before.sensors->count; old++) {
            const named_sensor *earlier = &before.sensors->items[old];
            if (strcmp(sensors->items[i].topic, earlier->topic) == 0 ||
                strcmp(sensors->items[i].id, earlier->id) == 0) {
                carry_over(self, i, earlier, &before.tracked[old]);
            }
        }
    }
    free(before.tracked);
    return true;
}

/* What one record says to one sensor. */
typedef struct {
    const document_item *fits[ROLE_COUNT];
    const document_item *match;   /* the first of those */
    const fobrx_reading *reading; /* by the make that it names */
    double start_s, end_s;
} report;

static bool read_report(const named_sensor *sensor, const fobrx_record *record, report *heard)
{
    *heard = (report){.start_s = record->time_s, .end_s = record->time_s + record->duration_s};
    for (sensor_role role = 0; role < ROLE_COUNT; role++) {
        heard->fits[role] = sensor_fit(sensor, role, record);
        heard->match = heard->match ? heard->match : heard->fits[role];
    }
    heard->reading = heard->match ? match_reading(heard->match, record) : NULL;
    return heard->match != NULL;
}

static sensor_flag flag_of(const report *heard, const char *name)
{
    const fobrx_field *field = reading_field(heard->reading, name);
    if (!field || field->type != FOBRX_FIELD_FLAG) {
        return FLAG_UNKNOWN;
    }
    return field->number ? FLAG_ON : FLAG_OFF;
}

/* Where several roles fit, the match with the most keys wins, so that `on` may be a bare serial. */
static bool is_closest_role(const report *heard, sensor_role role)
{
    bool is_closest = heard->fits[role] != NULL;
    for (sensor_role other = ROLE_ON; is_closest && other < ROLE_COUNT; other++) {
        is_closest = !heard->fits[other] || heard->fits[other]->count <= heard->fits[role]->count;
    }
    return is_closest;
}

static sensor_flag reported_state(const named_sensor *sensor, const report *heard)
{
    if (is_closest_role(heard, ROLE_OFF)) {
        return FLAG_OFF;
    }
    /* Without an `off`, the code means that something has just happened, unlike a heartbeat. */
    if (is_closest_role(heard, ROLE_ON) &&
        (sensor->roles[ROLE_OFF] || flag_of(heard, "heartbeat") != FLAG_ON)) {
        return FLAG_ON;
    }
    return heard->fits[ROLE_MATCH] ? flag_of(heard, sensor->state_field) : FLAG_UNKNOWN;
}

/* A warning that has a code of its own ends with the first `on` or `off` after `lasts_until_s`. */
static sensor_flag reported_warning(const named_sensor *sensor, const report *heard,
                                    sensor_role role, double lasts_until_s)
{
    if (!sensor->roles[role]) {
        return flag_of(heard, role == ROLE_TAMPER ? "tamper" : "battery_low");
    }
    if (heard->fits[role]) {
        return FLAG_ON;
    }
    return reported_state(sensor, heard) != FLAG_UNKNOWN && heard->start_s > lasts_until_s
               ? FLAG_OFF
               : FLAG_UNKNOWN;
}

static double warning_end_s(const tracked_sensor *tracked, sensor_value value, double lasts_s)
{
    return tracked->state.values[value] == FLAG_ON ? tracked->as_of_s[value] + lasts_s : -INFINITY;
}

static void watch_loops(const state_tracker *self, size_t index, const report *heard)
{
    const named_sensor *sensor = &self->sensors->items[index];
    tracked_sensor *tracked = &self->tracked[index];
    const char *moved = NULL;
    for (size_t i = 0; i < COUNT_OF(loop_fields); i++) {
        const sensor_flag now = flag_of(heard, loop_fields[i]);
        if (now != FLAG_UNKNOWN && tracked->loops[i] != FLAG_UNKNOWN && now != tracked->loops[i]) {
            moved = loop_fields[i];
            tracked->has_shown_its_loop |= strcmp(moved, sensor->state_field) == 0;
        }
        tracked->loops[i] = now;
    }
    if (moved && !tracked->has_shown_its_loop && !sensor->has_chosen_field) {
        tracked->has_shown_its_loop = true;
        self->hooks.on_other_loop(sensor, moved, self->hooks.user);
    }
}

static void apply(state_tracker *self, size_t index, const fobrx_record *record,
                  const report *heard)
{
    const named_sensor *sensor = &self->sensors->items[index];
    tracked_sensor *tracked = &self->tracked[index];
    sensor_state *state = &tracked->state;
    const sensor_flag reported[VALUE_COUNT] = {
        reported_state(sensor, heard),
        reported_warning(sensor, heard, ROLE_TAMPER, warning_end_s(tracked, VALUE_TAMPER, 0)),
        reported_warning(sensor, heard, ROLE_BATTERY_LOW,
                         warning_end_s(tracked, VALUE_BATTERY_LOW, BATTERY_CODE_LASTS_S))};
    bool is_change = state->is_overdue;
    for (sensor_value value = 0; value < VALUE_COUNT; value++) {
        if (reported[value] != FLAG_UNKNOWN && heard->end_s >= tracked->as_of_s[value]) {
            is_change |= state->values[value] != reported[value];
            state->values[value] = reported[value];
            tracked->as_of_s[value] = heard->end_s;
        }
    }
    const bool is_news = !(heard->start_s < state->heard_s + TRANSMISSION_PAUSE_S) ||
                         heard->start_s > tracked->told_s + REFRESH_INTERVAL_S;
    if (!(heard->end_s < state->heard_s)) {
        state->heard_s = heard->end_s;
        state->snr_db = as_printed(record->snr_db, 10);
        state->freq_hz = record->freq_hz;
        if (heard->fits[ROLE_MATCH] && !sensor->roles[ROLE_ON]) {
            watch_loops(self, index, heard);
        }
    }
    state->is_overdue = false;
    if (is_change || is_news) {
        tell(self, index, heard->start_s, is_change);
    }
}

void states_take_record(state_tracker *self, const fobrx_record *record, bool provisional)
{
    for (size_t i = 0; i < self->sensors->count; i++) {
        report heard;
        const named_sensor *sensor = &self->sensors->items[i];
        if (read_report(sensor, record, &heard) &&
            !(sensor->is_from_page && names_configure(self->names, record)) &&
            !record_doubt(record, heard.match, provisional)) {
            run_timers(self, i, heard.start_s);
            apply(self, i, record, &heard);
        }
    }
}

void states_settle(state_tracker *self, double settled_s)
{
    for (size_t i = 0; i < self->sensors->count; i++) {
        run_timers(self, i, settled_s);
    }
    self->settled_s = fmax(self->settled_s, settled_s);
}

void states_restore(state_tracker *self, size_t index, const sensor_state *earlier)
{
    const named_sensor *sensor = &self->sensors->items[index];
    tracked_sensor *tracked = &self->tracked[index];
    const bool sends[VALUE_COUNT] = {true, sensor->sends_tamper, sensor->sends_battery_low};
    for (sensor_value value = 0; value < VALUE_COUNT; value++) {
        if (sends[value] && tracked->state.values[value] == FLAG_UNKNOWN &&
            earlier->values[value] != FLAG_UNKNOWN) {
            tracked->state.values[value] = earlier->values[value];
            tracked->as_of_s[value] = earlier->heard_s;
        }
    }
    const bool was_heard = !isnan(tracked->state.heard_s);
    if (!was_heard) {
        tracked->state.heard_s = earlier->heard_s;
        tracked->state.snr_db = earlier->snr_db;
        tracked->state.freq_hz = earlier->freq_hz;
        tracked->state.is_overdue = earlier->is_overdue && isfinite(sensor->unavailable_after_s);
    }
    run_timers(self, index, self->settled_s);
    /* Where the earlier account is out of date, this one must replace it. */
    if (was_heard || isnan(earlier->heard_s) || tracked->state.is_overdue != earlier->is_overdue) {
        tell(self, index, self->settled_s, false);
    }
}
