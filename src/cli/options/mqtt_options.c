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

static outbox *start_with_discovery(mqtt_settings settings, const char *discovery_prefix,
                                    const configuration *config, const queue_policy *policy)
{
    json_t *birth_topic = json_sprintf("%s/status", discovery_prefix);
    json_t *filter = discovery_filter(settings.url.prefix, discovery_prefix);
    settings.announcements =
        discovery_messages(&config->remotes, settings.url.prefix, discovery_prefix);
    settings.birth_topic = json_string_value(birth_topic);
    /* A run without a configuration knows nothing of which remotes were removed. */
    settings.withdrawn_filter = configuration_is_in_use(config) ? json_string_value(filter) : NULL;
    outbox *box =
        birth_topic && filter && settings.announcements ? mqtt_start(&settings, policy) : NULL;
    json_decref(settings.announcements);
    json_decref(filter);
    json_decref(birth_topic);
    return box;
}

int mqtt_open(const mqtt_choices *choices, const configuration *config, const queue_policy *policy,
              outbox **opened)
{
    const char *password = getenv("FOBRX_MQTT_PASSWORD");
    mqtt_settings settings = {.password = password && *password ? password : config->mqtt_password,
                              .ca_path = choices->ca_path,
                              .is_recording = choices->is_recording};
    mqtt_url_parse(choices->url, &settings.url);
    if (settings.ca_path && !settings.url.tls) {
        say_error("mqtt-ca needs mqtts://, since mqtt:// is not encrypted");
        return EXIT_USAGE;
    }
    const char *prefix = choices->discovery_prefix ? choices->discovery_prefix : "homeassistant";
    *opened = strcasecmp(prefix, "off") == 0 || strcasecmp(prefix, "false") == 0
                  ? mqtt_start(&settings, policy)
                  : start_with_discovery(settings, prefix, config, policy);
    if (!*opened) {
        say_error("cannot start MQTT: out of memory");
    }
    return *opened ? EXIT_SUCCESS : EXIT_FAILURE;
}

#else

int mqtt_open(const mqtt_choices *choices, const configuration *config, const queue_policy *policy,
              outbox **opened)
{
    (void)choices, (void)config, (void)policy, (void)opened;
    say_error("this fobrx was built without MQTT; install libmosquitto's headers "
              "(libmosquitto-dev) and build it again");
    return EXIT_USAGE;
}

#endif
