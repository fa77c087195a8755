#include "events/discovery.h"

#include <fobrx/common.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "events/event.h"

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

static void add_button(catalogue *self, const named_button *named)
{
    const char *own = self->prefixes.own;
    self->device = identify((const char *[]){own, named->remote, NULL});
    self->device_name = named->remote;
    add_entity(self, "event", identify((const char *[]){own, named->remote, named->button, NULL}),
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
    return identify((const char *[]){self->prefixes.own, "", "sensors", sensor->name, key, NULL});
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
}

json_t *discovery_topics(const device_names *names, topic_prefixes prefixes)
{
    catalogue self = {.prefixes = prefixes, .topics = json_object(), .is_complete = true};
    for (size_t i = 0; i < names->remotes.button_count; i++) {
        add_button(&self, &names->remotes.buttons[i]);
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
    return json_pack("[s+, o*]", prefixes.own, "/sensors/+",
                     prefixes.discovery ? config_topic(prefixes, "+", "+") : NULL);
}
