/* fobrx devices: lists the radios that are attached. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/options/listen_options.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "output/json.h"
#include "output/safe_text.h"
#include "support/numeric.h"

enum {
    DEVICE_COLUMNS = 32,
    SERIAL_COLUMNS = 16
};

typedef struct {
    const char *query;
    bool json;
    size_t count;
    bool out_of_memory;
} listing_state;

static void print_column(const char *text, int columns)
{
    write_printable(stdout, text);
    printf("%*s  ", GREATER(columns - (int)strlen(text), 0), "");
}

static void print_row(const char *device, const char *serial, const char *name)
{
    print_column(device, DEVICE_COLUMNS);
    print_column(serial, SERIAL_COLUMNS);
    write_printable(stdout, name);
    putchar('\n');
}

static bool print_json(const radio_listing *radio)
{
    json_t *json = json_pack("{so so so}", "device", text_to_json(radio->device), "serial",
                             radio->serial ? text_to_json(radio->serial) : json_null(), "name",
                             text_to_json(radio->name));
    if (json) {
        json_dumpf(json, stdout, RECORD_JSON_FLAGS);
        putchar('\n');
        json_decref(json);
    }
    return json != NULL;
}

static void on_radio(const radio_listing *radio, void *user)
{
    listing_state *self = user;
    if (self->json) {
        self->out_of_memory |= !print_json(radio);
    } else {
        if (self->count == 0) {
            print_row("DEVICE (for -d)", "SERIAL", "NAME");
        }
        print_row(radio->device, radio->serial ? radio->serial : "-", radio->name);
    }
    self->count++;
    if (radio->problem) {
        fflush(stdout);
        say_warning("%s", radio->problem);
    }
}

static void warn_of_module(const char *problem)
{
    say_warning("%s", problem);
}

static void offer_driver(const char *name)
{
    say_note("the driver %s was not asked; to ask it: fobrx devices -d driver=%s", name, name);
}

static const char *set_query(const char *text, void *target)
{
    *(const char **)target = text;
    return strchr(text, '=') ? NULL : "a SoapySDR query such as driver=remote";
}

static const option device_options[] = {{'d', "device", "QUERY", set_query,
                                         offsetof(listing_state, query),
                                         "list only what this SoapySDR query finds"},
                                        {0}};

int devices_command(int argc, char **argv)
{
    listing_state self = {0};
    const option_group groups[] = {{"Options", device_options, &self},
                                   {NULL, listing_options, &self.json}};
    const command_syntax syntax = {
        .name = "devices",
        .description =
            "Lists the RTL-SDR dongles and SoapySDR radios that are attached. Only drivers\n"
            "known to be local are asked; name any other, such as plutosdr or uhd, with -d.",
        .examples = "  fobrx devices\n  fobrx devices -d driver=uhd",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int operand_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &operand_count, &status)) {
        return status;
    }
    hush_radio_libraries();
    radio_list_broken_modules(warn_of_module);
    if (!self.query) {
        radio_list_rtlsdr(on_radio, &self);
    }
    radio_list_soapy(self.query, on_radio, &self);
    unhush_radio_libraries();
    if (self.out_of_memory) {
        say_error("out of memory");
        return EXIT_FAILURE;
    }
    if (self.count == 0) {
        say_note("no radio found. Any but an RTL-SDR needs its SoapySDR driver, such as Debian's "
                 "soapysdr-module-hackrf.");
    }
    if (!self.query && (self.count == 0 || current_verbosity() == VERBOSITY_DETAILED)) {
        radio_list_unasked_drivers(offer_driver);
    }
    return finish_output();
}
