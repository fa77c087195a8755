#include "events/discovery.h"

#include <fobrx/common.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/event.h"
#include "support/numeric.h"

typedef struct {
    char text[sizeof "fobrx_0123456789abcdef"];
} identifier;

/* Identifiers may hold only letters, digits, - and _, and names anything. So: 64-bit FNV-1a of the
 * names up to a null, each with its NUL. */
static identifier identify(const char *const *names)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *names; names++) {
        const char *at = *names;
        do {
            hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
        } while (*at++);
    }
    identifier made;
    snprintf(made.text, sizeof made.text, "fobrx_%016" PRIx64, hash);
    return made;
}

static json_t *config_topic(topic_prefixes prefixes, const char *component, const char *object)
{
    const identifier node = identify((const char *[]){prefixes.own, NULL});
    return json_sprintf("%s/%s/%s/%s/config", prefixes.discovery, component, node.text, object);
}

/* The topics so far, and the device whose entities are being added. */
typedef struct {
    topic_prefixes prefixes;
    json_t *topics;
    bool is_complete; /* until memory runs out */
    identifier device;
    const char *device_name;
} catalogue;

/* Takes over both. */
static void add_topic(catalogue *self, json_t *topic, json_t *payload)
{
    self->is_complete &= json_object_set_new(self->topics, json_string_value(topic), payload) == 0;
    json_decref(topic);
}

static json_t *while_receiving(const catalogue *self)
{
    const char *own = self->prefixes.own;
    return json_pack("[{s:s+}, {s:s+}]", "topic", own, "/status", "topic", own, "/radio");
}

/* Takes over `config`, which holds the keys of this component, and `availability`. */
static void add_entity(catalogue *self, const char *component, identifier entity, json_t *config,
                       json_t *availability)
{
    json_t *common =
        json_pack("{s:s, s:o, s:s, s:{s:[s], s:s}, s:{s:s, s:s}}",                       //
                  "unique_id", entity.text,                                              //
                  "availability", availability,                                          //
                  "availability_mode", "all",                                            //
                  "device", "identifiers", self->device.text, "name", self->device_name, //
                  "origin", "name", "fobrx", "sw_version", fobrx_version());
    if (self->prefixes.discovery) {
        char *payload = json_object_update(config, common) == 0 ? json_dumps(config, 0) : NULL;
        add_topic(self, config_topic(self->prefixes, component, entity.text), json_string(payload));
        free(payload);
    }
    json_decref(common);
    json_decref(config);
}

/* One key of a topic's JSON, as a diagnostic sensor. */
typedef struct {
    const char *key;
    const char *name;
    const char *device_class; /* any of these three may be null */
    const char *unit;
    const char *state_class;
} diagnostic;

static const diagnostic heard_diagnostics[] = {
    {"snr_db", "Signal", "signal_strength", "dB", "measurement"},
    {"last_heard", "Last heard", "timestamp", NULL, NULL}};

/* The class signal_strength takes only dB and dBm. The counts start again with each run. */
static const diagnostic receiver_diagnostics[] = {
    {"noise_dbfs", "Noise", NULL, "dBFS", "measurement"},
    {"lost_samples", "Lost samples", NULL, NULL, "total_increasing"},
    {"skipped_samples", "Skipped samples", NULL, NULL, "total_increasing"},
    {"shed_bursts", "Shed bursts", NULL, NULL, "total_increasing"},
    {"dropped.mqtt", "Dropped messages", NULL, NULL, "total_increasing"}};

/* No name is empty, so the empty part keeps this apart from the identifiers of buttons. */
static identifier identify_diagnostic(const catalogue *self, const char *key)
{
    return identify((const char *[]){self->device.text, "", key, NULL});
}

/* Takes over `topic`. */
static void add_diagnostics(catalogue *self, json_t *topic, const diagnostic *rows, size_t count)
{
    for (const diagnostic *row = rows; row < rows + count; row++) {
        add_entity(self, "sensor", identify_diagnostic(self, row->key),
                   json_pack("{s:s, s:O, s:s++, s:s*, s:s*, s:s*, s:s}",          //
                             "name", row->name,                                   //
                             "state_topic", topic,                                //
                             "value_template", "{{ value_json.", row->key, " }}", //
                             "device_class", row->device_class,                   //
                             "unit_of_measurement", row->unit,                    //
                             "state_class", row->state_class,                     //
                             "entity_category", "diagnostic"),
                   while_receiving(self));
    }
    json_decref(topic);
}

/* The device goes by the prefix, which each receiver has to itself. */
static void add_receiver(catalogue *self)
{
    const char *own = self->prefixes.own;
    self->device = identify((const char *[]){own, NULL});
    self->device_name = own;
    add_entity(self, "binary_sensor", identify_diagnostic(self, "radio"),
               json_pack("{s:s, s:s+, s:s, s:s, s:s, s:s}", //
                         "name", "Radio",                   //
                         "state_topic", own, "/radio",      //
                         "payload_on", "online",            //
                         "payload_off", "offline",          //
                         "device_class", "connectivity",    //
                         "entity_category", "diagnostic"),
               json_pack("[{s:s+}]", "topic", own, "/status"));
    add_diagnostics(self, json_sprintf("%s/stats", own), receiver_diagnostics,
                    COUNT_OF(receiver_diagnostics));
}

json_t *remote_heard_topic(const named_button *named, const char *own_prefix)
{
    return json_sprintf("%s/heard/%.*s", own_prefix, (int)strcspn(named->topic, "/"), named->topic);
}

static void add_remote(catalogue *self, const named_button *named)
{
    const char *own = self->prefixes.own;
    self->device = identify((const char *[]){own, named->remote_id, NULL});
    self->device_name = named->remote;
    add_topic(self, remote_heard_topic(named, own), json_null());
    add_diagnostics(self, remote_heard_topic(named, own), heard_diagnostics,
                    COUNT_OF(heard_diagnostics));
}

static void add_button(catalogue *self, const named_button *named)
{
    const char *own = self->prefixes.own;
    /* A button of the page's has an id of its own, which it keeps on any remote. */
    const char *scope = named->is_from_page ? "" : named->remote_id;
    add_entity(self, "event", identify((const char *[]){own, scope, named->button_id, NULL}),
               json_pack("{s:s, s:s++, s:[sss], s:s}",                  //
                         "name", named->button,                         //
                         "state_topic", own, "/remotes/", named->topic, //
                         "event_types", event_name_for(EVENT_PRESS, named),
                         event_type_name(EVENT_HOLD), event_type_name(EVENT_RELEASE), //
                         "device_class", named->is_doorbell ? "doorbell" : "button"),
               while_receiving(self));
}

json_t *sensor_state_topic(const named_sensor *sensor, const char *own_prefix)
{
    return json_sprintf("%s/sensors/%s", own_prefix, sensor->topic);
}

/* No name is empty, so the empty part keeps these apart from the identifiers of remotes. */
static identifier identify_in_sensor(const catalogue *self, const named_sensor *sensor,
                                     const char *key)
{
    return identify((const char *[]){self->prefixes.own, "", "sensors", sensor->id, key, NULL});
}

/* fobrx runs the timers. Home Assistant's own would start again with each retained message. */
static json_t *while_reporting(catalogue *self, const named_sensor *sensor)
{
    json_t *availability = while_receiving(self);
    if (isfinite(sensor->unavailable_after_s)) {
        json_t *own = json_pack("{s:o, s:s, s:s, s:s}",                                  //
                                "topic", sensor_state_topic(sensor, self->prefixes.own), //
                                "value_template", "{{ value_json.available }}",          //
                                "payload_available", "True",                             //
                                "payload_not_available", "False");
        self->is_complete &= json_array_append_new(availability, own) == 0;
    }
    return availability;
}

/* A template renders true, false and null as True, False and None, the last meaning unknown. The
 * entity with no name is the state, and goes by the name of its device. */
static void add_flag(catalogue *self, const named_sensor *sensor, const char *key, const char *name,
                     const char *device_class)
{
    add_entity(self, "binary_sensor", identify_in_sensor(self, sensor, key),
               json_pack("{s:s?, s:o, s:s++, s:s, s:s, s:s*, s:s*}",                    //
                         "name", name,                                                  //
                         "state_topic", sensor_state_topic(sensor, self->prefixes.own), //
                         "value_template", "{{ value_json.", key, " }}",                //
                         "payload_on", name ? "True" : "on",                            //
                         "payload_off", name ? "False" : "off",                         //
                         "device_class", device_class,                                  //
                         "entity_category", name ? "diagnostic" : NULL),
               while_reporting(self, sensor));
}

static void add_sensor(catalogue *self, const named_sensor *sensor)
{
    self->device = identify_in_sensor(self, sensor, NULL);
    self->device_name = sensor->name;
    add_topic(self, sensor_state_topic(sensor, self->prefixes.own), json_null());
    add_flag(self, sensor, "state", NULL, sensor->device_class);
    if (sensor->sends_tamper) {
        add_flag(self, sensor, "tamper", "Tamper", "tamper");
    }
    if (sensor->sends_battery_low) {
        add_flag(self, sensor, "battery_low", "Battery", "battery");
    }
    add_diagnostics(self, sensor_state_topic(sensor, self->prefixes.own), heard_diagnostics,
                    COUNT_OF(heard_diagnostics));
}

json_t *discovery_topics(const device_names *names, topic_prefixes prefixes)
{
    catalogue self = {.prefixes = prefixes, .topics = json_object(), .is_complete = true};
    add_receiver(&self);
    const named_button *buttons = names->remotes.buttons;
    for (size_t i = 0; i < names->remotes.button_count; i++) {
        /* The buttons of one remote stand side by side. */
        if (i == 0 || buttons[i].remote != buttons[i - 1].remote) {
            add_remote(&self, &buttons[i]);
        }
        add_button(&self, &buttons[i]);
    }
    for (size_t i = 0; i < names->sensors.count; i++) {
        add_sensor(&self, &names->sensors.items[i]);
    }
    if (!self.is_complete) {
        json_decref(self.topics);
        return NULL;
    }
    return self.topics;
}

json_t *discovery_filters(topic_prefixes prefixes)
{
    return json_pack("[s+, s+, o*]", prefixes.own, "/sensors/+", prefixes.own, "/heard/+",
                     prefixes.discovery ? config_topic(prefixes, "+", "+") : NULL);
}
