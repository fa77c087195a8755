/* Any text is either refused with a message that names the file, or gives names that are safe. */
#include "harness.h"

#include <string.h>

#include "cli/commands.h"
#include "cli/listen_options.h"
#include "cli/make_filter.h"
#include "cli/outputs.h"
#include "cli/shared_options.h"
#include "events/discovery.h"
#include "support/numeric.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} input;

static void check_names(const remote_list *remotes)
{
    for (size_t i = 0; i < remotes->button_count; i++) {
        const char *topic = remotes->buttons[i].topic;
        REQUIRE(!strpbrk(topic, "#+ ") && strchr(topic, '/') == strrchr(topic, '/'));
    }
    json_t *messages = discovery_messages(remotes, "fobrx", "homeassistant");
    REQUIRE(messages && json_object_size(messages) == remotes->button_count);
    json_decref(messages);
    json_t *record = json_pack("{s:s, s:{s:i}}", "hex", "8f2b05", "fields", "button", 10);
    const naming_rule *rule = remotes_find(remotes, record);
    REQUIRE(!rule || rule->match->count <= 2);
    json_decref(record);
}

static bool fill_in(const option_parser *parser, void *user)
{
    const input *given = user;
    configuration config = {0};
    document_error error = {.name = "folder/config.yaml"};
    if (configuration_apply(&config, (const char *)given->data, given->size, parser,
                            decode_has_option, &error)) {
        check_names(&config.remotes);
    } else {
        REQUIRE(strncmp(error.text, "folder/config.yaml:", strlen("folder/config.yaml:")) == 0);
    }
    configuration_free(&config);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    radio_settings radio = default_radio_settings();
    fobrx_config decoding = FOBRX_CONFIG_INIT;
    make_filter filter = {0};
    outputs out = {0};
    const option_group groups[] = {
        {NULL, radio_options, &radio},       {NULL, soapy_options, &radio},
        {NULL, decoding_options, &decoding}, {NULL, filter_options, &filter},
        {NULL, output_options, &out},        {NULL, mqtt_options, &out.broker}};
    const command_syntax syntax = {.name = "listen",
                                   .groups = groups,
                                   .group_count = COUNT_OF(groups),
                                   .fill_in = fill_in,
                                   .user = &(input){data, size}};
    int operand_count;
    int status;
    REQUIRE(parse_options(&syntax, 1, (char *[]){"listen", NULL}, &operand_count, &status));
    return 0;
}
