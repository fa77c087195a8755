#include "events/discovery.h"

#include <fobrx/common.h>
#include <inttypes.h>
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

static json_t *config_topic(const char *prefix, const char *discovery_prefix, const char *object)
{
    const identifier node = identify((const char *[]){prefix, NULL});
    return json_sprintf("%s/event/%s/%s/config", discovery_prefix, node.text, object);
}

static bool add_message(json_t *messages, const named_button *named, const char *prefix,
                        const char *discovery_prefix)
{
    const identifier device = identify((const char *[]){prefix, named->remote, NULL});
    const identifier entity =
        identify((const char *[]){prefix, named->remote, named->button, NULL});
    json_t *config = json_pack(
        "{s:s, s:s, s:s++, s:[sss], s:s, s:[{s:s+}, {s:s+}], s:s, s:{s:[s], s:s}, s:{s:s, s:s}}", //
        "name", named->button,                                                                    //
        "unique_id", entity.text,                                                                 //
        "state_topic", prefix, "/remotes/", named->topic,                                         //
        "event_types", event_type_name(EVENT_PRESS), event_type_name(EVENT_HOLD),
        event_type_name(EVENT_RELEASE),                                        //
        "device_class", "button",                                              //
        "availability", "topic", prefix, "/status", "topic", prefix, "/radio", //
        "availability_mode", "all",                                            //
        "device", "identifiers", device.text, "name", named->remote,           //
        "origin", "name", "fobrx", "sw_version", fobrx_version());
    char *payload = json_dumps(config, 0);
    json_t *topic = config_topic(prefix, discovery_prefix, entity.text);
    const bool added =
        json_object_set_new(messages, json_string_value(topic), json_string(payload)) == 0;
    json_decref(topic);
    free(payload);
    json_decref(config);
    return added;
}

json_t *discovery_messages(const remote_list *remotes, const char *prefix,
                           const char *discovery_prefix)
{
    json_t *messages = json_object();
    for (size_t i = 0; i < remotes->button_count; i++) {
        if (!add_message(messages, &remotes->buttons[i], prefix, discovery_prefix)) {
            json_decref(messages);
            return NULL;
        }
    }
    return messages;
}

json_t *discovery_filter(const char *prefix, const char *discovery_prefix)
{
    return config_topic(prefix, discovery_prefix, "+");
}
