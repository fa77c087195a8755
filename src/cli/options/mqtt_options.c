#include "cli/options/mqtt_options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/terminal/messages.h"
#include "events/discovery.h"
#include "output/delivery/mqtt.h"

static const char *set_url(const char *text, void *target)
{
    mqtt_url url;
    *(const char **)target = text;
    return mqtt_url_parse(text, &url);
}

static const char *set_readable_path(const char *text, void *target)
{
    *(const char **)target = text;
    return access(text, R_OK) == 0 ? NULL : "a PEM file that can be read";
}

static const char *set_discovery_prefix(const char *text, void *target)
{
    *(const char **)target = text;
    return mqtt_prefix_is_valid(text) ? NULL : "a prefix of letters, digits and - _ . /, or off";
}

const option mqtt_options[] = {
    {0, "mqtt", "URL", set_url, offsetof(mqtt_choices, url),
     "also publish to mqtt:// or mqtts://[USER@]HOST[:PORT][/PREFIX];\n"
     "the password comes from FOBRX_MQTT_PASSWORD"},
    {0, "mqtt-ca", "FILE", set_readable_path, offsetof(mqtt_choices, ca_path),
     "the authority that signed the broker's certificate\n(default: the system's)"},
    {0, "mqtt-discovery", "PREFIX", set_discovery_prefix, offsetof(mqtt_choices, discovery_prefix),
     "Home Assistant's (default homeassistant), or off"},
    {0}};

#ifdef FOBRX_HAS_MQTT

bool mqtt_check(const mqtt_choices *choices)
{
    mqtt_url url;
    mqtt_url_parse(choices->url, &url);
    if (choices->ca_path && !url.tls) {
        say_error("mqtt-ca needs mqtts://, since mqtt:// is not encrypted");
        return false;
    }
    return true;
}

static void start(mqtt_settings settings, const configuration *config, const device_names *names,
                  const queue_policy *policy, broker_link *link)
{
    const topic_prefixes prefixes = {link->url.prefix, link->discovery_prefix};
    json_t *birth_topic = prefixes.discovery ? json_sprintf("%s/status", prefixes.discovery) : NULL;
    json_t *filters = discovery_filters(prefixes);
    json_t *topics = discovery_topics(names, prefixes);
    settings.birth_topic = json_string_value(birth_topic);
    /* A run without a configuration knows nothing of which names were removed. */
    settings.own_filters = configuration_is_in_use(config) ? filters : NULL;
    if ((birth_topic || !prefixes.discovery) && filters && topics) {
        link->retained = retained_create(!settings.is_recording && names->sensors.count > 0);
    }
    if (link->retained) {
        retained_set_topics(link->retained, topics);
        settings.retained = link->retained;
        link->queue = mqtt_start(&settings, policy);
    } else {
        json_decref(topics);
    }
    json_decref(filters);
    json_decref(birth_topic);
}

int mqtt_open(const mqtt_choices *choices, const configuration *config, const device_names *names,
              const queue_policy *policy, broker_link *opened)
{
    mqtt_settings settings = {.password =
                                  choose_password("FOBRX_MQTT_PASSWORD", config->mqtt_password),
                              .ca_path = choices->ca_path,
                              .is_recording = choices->is_recording};
    mqtt_url_parse(choices->url, &settings.url);
    if (!mqtt_check(choices)) {
        return EXIT_USAGE;
    }
    const char *prefix = choices->discovery_prefix ? choices->discovery_prefix : "homeassistant";
    const bool is_off = strcasecmp(prefix, "off") == 0 || strcasecmp(prefix, "false") == 0;
    *opened = (broker_link){.url = settings.url, .discovery_prefix = is_off ? NULL : prefix};
    start(settings, config, names, policy, opened);
    if (!opened->queue) {
        say_error("cannot start MQTT: out of memory");
    }
    return opened->queue ? EXIT_SUCCESS : EXIT_FAILURE;
}

#else

bool mqtt_check(const mqtt_choices *choices)
{
    (void)choices;
    say_error("this fobrx was built without MQTT; install libmosquitto's headers "
              "(libmosquitto-dev) and build it again");
    return false;
}

int mqtt_open(const mqtt_choices *choices, const configuration *config, const device_names *names,
              const queue_policy *policy, broker_link *opened)
{
    (void)config, (void)names, (void)policy, (void)opened;
    mqtt_check(choices);
    return EXIT_USAGE;
}

#endif
