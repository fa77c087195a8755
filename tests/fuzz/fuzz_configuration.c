/* Any text is either refused with a message that names the file, or gives names that are safe. */
#include "harness.h"

#include <string.h>

#include "cli/options/configuration.h"
#include "events/review.h"
#include "output/delivery/mqtt_url.h"

static const char *set_url(const char *text, void *target)
{
    (void)target;
    mqtt_url url;
    const char *expected = mqtt_url_parse(text, &url);
    REQUIRE(expected || (url.host[0] && url.port > 0 && mqtt_prefix_is_valid(url.prefix)));
    return expected;
}

/* A row of each kind. The program's own tables would bring all of it into the fuzzing build. */
static const option options[] = {{0, "events", NULL, set_flag, 0, ""},
                                 {0, "bias-tee", NULL, set_flag, 0, ""},
                                 {0, "freq", "FREQ", set_text, 0, ""},
                                 {0, "hop", "FREQ,...", set_text, 0, ""},
                                 {0, "setting", "KEY=VALUE", set_text, 0, "may be repeated"},
                                 {0, "log", "FILE", set_text, 0, ""},
                                 {0, "mqtt", "URL", set_url, 0, ""},
                                 {0}};

static bool is_known(const char *name)
{
    return name[0] >= 'a' && name[0] <= 's';
}

static bool has_flag(const char *make_name, const char *field_name)
{
    return is_known(make_name) && is_known(field_name);
}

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
    const fobrx_field *button = &(fobrx_field){"button", FOBRX_FIELD_NUMBER, NULL, 10};
    const fobrx_reading *reading =
        &(fobrx_reading){"ev1527", "a", .field_count = 1, .fields = &button};
    const fobrx_record record = {.bit_count = 4,
                                 .bits = (const uint8_t[]){1, 0, 1, 0},
                                 .reading_count = 1,
                                 .readings = &reading};
    const naming_rule *rule = remotes_find(remotes, &record);
    REQUIRE(!rule || !document_find(rule->match, "serial"));
}

static void check_place(const char *message)
{
    REQUIRE(strncmp(message, "folder/config.yaml:", strlen("folder/config.yaml:")) == 0);
}

static const fobrx_makes *built_in_makes(void)
{
    static fobrx_makes *makes;
    REQUIRE(makes || fobrx_makes_create(&makes) == FOBRX_OK);
    return makes;
}

static bool fill_in(const option_parser *parser, void *user)
{
    const input *given = user;
    const configuration_words words = {is_known, {is_known, is_known, has_flag}};
    configuration config = {0};
    document_error error = {.name = "folder/config.yaml"};
    if (configuration_apply(&config, (const char *)given->data, given->size, parser, &words,
                            &error)) {
        check_names(&config.names.remotes);
        for (size_t i = 0; i < config.names.sensors.count; i++) {
            REQUIRE(!strpbrk(config.names.sensors.items[i].topic, "#+ /"));
        }
        review_matches(&config.names, built_in_makes(), error.name, check_place);
    } else {
        check_place(error.text);
    }
    configuration_free(&config);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *last_value;
    const option_group group = {NULL, options, &last_value};
    const command_syntax syntax = {.name = "listen",
                                   .groups = &group,
                                   .group_count = 1,
                                   .fill_in = fill_in,
                                   .user = &(input){data, size}};
    int operand_count;
    int status;
    REQUIRE(parse_options(&syntax, 1, (char *[]){"listen", NULL}, &operand_count, &status));
    return 0;
}
