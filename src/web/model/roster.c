#include "web/model/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/doubt.h"
#include "events/offer.h"
#include "events/record_copy.h"
#include "inspect/values.h"
#include "output/subscribers/event_json.h"
#include "output/subscribers/origin.h"
#include "output/subscribers/state_json.h"

/* A sensor gives no presses, so its records are counted, as one where they follow this closely. */
#define SAME_REPORT_S 0.5

typedef char name_text[LABEL_MAX_BYTES + 1];

/* Copies, since the names may be replaced. Each is empty where it does not apply. */
typedef struct {
    name_text remote, button, sensor, sensor_id;
    bool is_from_page;
    bool is_ignored;
} code_name;

typedef struct heard_code {
    uint64_t key;
    json_t *match;
    const char *why_no_match;
    transmitter_id transmitter;
    fobrx_record *record; /* null until its first press has given a final one */
    code_name name;
    uint64_t presses; /* 0 where its records have been too doubtful to give one */
    bool is_down;
    uint64_t stamp; /* orders the codes by when they were last heard, across recordings too */
    air_time when;
    double time_s, end_s, freq_hz, snr_db;
} heard_code;

static void name_as_button(code_name *name, const named_button *named)
{
    *name = (code_name){.is_from_page = named && named->is_from_page};
    if (named) {
        snprintf(name->remote, sizeof name->remote, "%s", named->remote);
        snprintf(name->button, sizeof name->button, "%s", named->button);
    }
}

static void name_code(heard_code *code, const device_names *names)
{
    const naming_rule *rule = names_find_button(names, code->record);
    const named_sensor *sensor = rule ? NULL : sensors_find(&names->sensors, code->record);
    code_name *name = &code->name;
    name_as_button(name, rule ? rule->named : NULL);
    if (sensor) {
        snprintf(name->sensor, sizeof name->sensor, "%s", sensor->name);
        snprintf(name->sensor_id, sizeof name->sensor_id, "%s", sensor->id);
        name->is_from_page = sensor->is_from_page;
    }
    name->is_ignored = !rule && !sensor && names_mute(names, code->record);
}

static bool is_named(const heard_code *code)
{
    return code->name.remote[0] || code->name.sensor[0];
}

static bool is_listed(const heard_code *code)
{
    return code->presses > 0 && !code->name.is_ignored;
}

/* One button or sensor may send several codes. */
static bool is_same_thing(const heard_code *one, const heard_code *other)
{
    return one == other || (is_named(one) && strcmp(one->name.remote, other->name.remote) == 0 &&
                            strcmp(one->name.button, other->name.button) == 0 &&
                            strcmp(one->name.sensor, other->name.sensor) == 0);
}

static json_t *text_or_null(const char *text)
{
    return text[0] ? json_string(text) : json_null();
}

/* The keys that an event has too come from where events get them. */
static json_t *describe_code(const heard_code *code)
{
    json_t *as_sensor = code->record ? offer_sensor(code->record) : NULL;
    utc_text utc;
    const record_origin origin = origin_of(&code->when, &utc);
    json_t *object = event_to_json(&(button_event){.time_s = code->time_s,
                                                   .match = code->match,
                                                   .why_no_match = code->why_no_match,
                                                   .as_sensor = as_sensor,
                                                   .snr_db = code->snr_db,
                                                   .freq_hz = code->freq_hz,
                                                   .transmitter = &code->transmitter},
                                   &origin);
    json_decref(as_sensor);
    json_object_del(object, "event_type");
    json_object_del(object, "held_s");
    const code_name *name = &code->name;
    json_object_update_new(object, json_pack("{ss? so so so ss? so ss}", "utc", origin.utc, //
                                             "remote", text_or_null(name->remote),          //
                                             "button", text_or_null(name->button),          //
                                             "sensor", text_or_null(name->sensor),          //
                                             "named_by",
                                             !is_named(code)      ? NULL
                                             : name->is_from_page ? "page"
                                                                  : "configuration",       //
                                             "make", text_or_null(code->transmitter.make), //
                                             "transmitter", code->transmitter.label));
    return object;
}

/* A button or a sensor: its latest code, with the presses of them all. It goes by the first's key.
 */
static json_t *describe_thing(const roster *self, const heard_code *code)
{
    const heard_code *latest = code;
    uint64_t key = code->key;
    uint64_t presses = 0;
    bool is_down = false;
    json_t *matches = json_array();
    for (size_t i = 0; i < self->count; i++) {
        const heard_code *other = self->codes[i];
        if (is_listed(other) && is_same_thing(code, other)) {
            key = presses == 0 ? other->key : key;
            latest = other->stamp > latest->stamp ? other : latest;
            presses += other->presses;
            is_down |= other->is_down;
            matches = appended(matches, json_deep_copy(other->match));
        }
    }
    json_t *object = describe_code(latest);
    /* The result may go to another thread, so it shares no value with the roster. */
    json_object_set_new(object, "match", json_deep_copy(json_object_get(object, "match")));
    json_t *state = json_deep_copy(json_object_get(self->states, code->name.sensor_id));
    json_object_update_new(object, json_pack("{sI sI sb so so*}", "key", (json_int_t)key, "presses",
                                             (json_int_t)presses, "down", is_down, "codes", matches,
                                             "state", state));
    return object;
}

json_t *roster_to_json(const roster *self)
{
    json_t *list = json_array();
    for (size_t i = 0; i < self->count; i++) {
        const heard_code *code = self->codes[i];
        bool is_first = is_listed(code);
        for (size_t earlier = 0; is_first && earlier < i; earlier++) {
            is_first =
                !is_listed(self->codes[earlier]) || !is_same_thing(code, self->codes[earlier]);
        }
        list = is_first ? appended(list, describe_thing(self, code)) : list;
    }
    return list;
}

static void announce(roster *self, const heard_code *code)
{
    if (broadcast_is_watched(self->news) && is_listed(code)) {
        broadcast_json(self->news, "heard", describe_thing(self, code));
    }
}

static heard_code *find(const roster *self, const json_t *match)
{
    for (size_t i = 0; i < self->count; i++) {
        if (json_equal(self->codes[i]->match, match)) {
            return self->codes[i];
        }
    }
    return NULL;
}

static int worth(const heard_code *code)
{
    return is_listed(code) ? 1 + is_named(code) : 0;
}

static void remove_code(roster *self, size_t index)
{
    json_decref(self->codes[index]->match);
    free(self->codes[index]->record);
    free(self->codes[index]);
    for (self->count--; index < self->count; index++) {
        self->codes[index] = self->codes[index + 1];
    }
}

static void make_room(roster *self)
{
    size_t least = 0;
    for (size_t i = 1; i < self->count; i++) {
        const int excess = worth(self->codes[i]) - worth(self->codes[least]);
        if (excess < 0 || (excess == 0 && self->codes[i]->stamp < self->codes[least]->stamp)) {
            least = i;
        }
    }
    remove_code(self, least);
}

/* Null if memory ran out. */
static heard_code *find_or_add(roster *self, json_t *match, const transmitter_id *sender)
{
    heard_code *code = find(self, match);
    if (code || !match || !(code = malloc(sizeof *code))) {
        return code;
    }
    if (self->count == MOST_HEARD_CODES) {
        make_room(self);
    }
    *code = (heard_code){.key = ++self->last_key,
                         .match = json_incref(match),
                         .why_no_match =
                             offer_obstacle(match, self->base.station->settings.config.makes),
                         .transmitter = *sender,
                         .stamp = self->last_key,
                         .end_s = -INFINITY};
    return self->codes[self->count++] = code;
}

static void count_press(roster *self, heard_code *code, const air_time *when, double time_s)
{
    code->presses++;
    code->stamp = ++self->last_key;
    code->when = *when;
    code->time_s = time_s;
}

static void on_event(subscriber *base, const button_event *event, const air_time *when)
{
    roster *self = (roster *)base;
    if (broadcast_is_watched(self->news)) {
        utc_text utc;
        const record_origin origin = origin_of(when, &utc);
        broadcast_json(self->news, "event", event_to_json(event, &origin));
    }
    heard_code *code = find_or_add(self, event->match, event->transmitter);
    if (!code || event->type == EVENT_HOLD) {
        return;
    }
    code->is_down = event->type == EVENT_PRESS;
    if (code->is_down) {
        count_press(self, code, when, event->time_s);
        code->freq_hz = event->freq_hz;
        code->snr_db = event->snr_db;
    }
    if (!code->record) {
        name_as_button(&code->name, event->named);
    }
    announce(self, code);
}

static void count_sensor_report(roster *self, heard_code *code, const air_time *when)
{
    const fobrx_record *record = code->record;
    const named_sensor *sensor = sensors_find(&self->base.station->settings.names->sensors, record);
    if (record_doubt(record, sensor_match(sensor, record), false)) {
        return;
    }
    if (when->file != code->when.file || record->time_s > code->end_s + SAME_REPORT_S) {
        count_press(self, code, when, record->time_s);
    }
    code->end_s = record->time_s + record->duration_s;
    code->freq_hz = record->freq_hz;
    code->snr_db = as_printed(record->snr_db, 10);
    announce(self, code);
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    roster *self = (roster *)base;
    const station_settings *settings = &base->station->settings;
    if (broadcast_is_watched(self->news)) {
        utc_text utc;
        const record_origin origin = origin_of(when, &utc);
        broadcast_json(self->news, "record", record_to_json(record, &origin));
    }
    json_t *match = offer_keys(record, settings->config.makes);
    const transmitter_id sender = transmitter_of(record);
    heard_code *code = find_or_add(self, match, &sender);
    json_decref(match);
    fobrx_record *copy = code ? record_copy(record) : NULL;
    if (!copy) {
        return;
    }
    const bool is_first = !code->record;
    free(code->record);
    code->record = copy;
    name_code(code, settings->names);
    if (code->name.sensor[0]) {
        count_sensor_report(self, code, when);
    } else if (is_first) {
        announce(self, code);
    }
}

static void on_state(subscriber *base, const state_event *event, const air_time *when)
{
    roster *self = (roster *)base;
    json_t *state = state_to_json(event, when);
    json_object_set(self->states, event->sensor->id, state);
    if (!event->is_change) {
        json_decref(state);
        return;
    }
    broadcast_json(self->news, "event", state);
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->codes[i]->name.sensor_id, event->sensor->id) == 0) {
            announce(self, self->codes[i]);
        }
    }
}

void roster_rename(roster *self, const device_names *names)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->codes[i]->record) {
            name_code(self->codes[i], names);
        }
    }
    broadcast_json(self->news, "names", json_object());
}

static void on_names(subscriber *base)
{
    roster_rename((roster *)base, base->station->settings.names);
}

bool roster_is_configured(const roster *self, const json_t *match)
{
    const heard_code *code = find(self, match);
    return code && is_named(code) && !code->name.is_from_page;
}

void roster_init(roster *self, broadcast *news)
{
    *self = (roster){.base = {.on_record = on_record,
                              .on_event = on_event,
                              .on_state = on_state,
                              .on_names = on_names},
                     .news = news,
                     .states = json_object()};
}

void roster_clear(roster *self)
{
    while (self->count > 0) {
        remove_code(self, self->count - 1);
    }
    json_decref(self->states);
}
