/* fobrx listen: prints each press that a radio hears. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/commands/reload.h"
#include "cli/options/listen_options.h"
#include "cli/options/make_filter.h"
#include "cli/options/output_options.h"
#include "cli/options/shared_options.h"
#include "cli/options/web_options.h"
#include "cli/terminal/finder.h"
#include "cli/terminal/inventory.h"
#include "cli/terminal/live_display.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/stop.h"
#include "sources/radio/chatter.h"
#include "support/numeric.h"

#define REPORT_INTERVAL_S 1.0 /* of a held button */

typedef struct {
    int argc;
    char **argv;
    bool only_checks;
    configuration settings_file;
    radio_settings settings;
    fobrx_config config;
    make_filter filter;
    double min_snr_db;
    output_choices out;
    web_choices web;
    name_keeper names;
    web *page; /* or null */
    subscriber_list subscribers;
} listener;

static const option check_options[] = {{0, "check", NULL, set_flag, 0,
                                        "read the configuration and the makes, say what they "
                                        "hold,\nand end without opening the radio"},
                                       {0}};

static bool read_settings(listener *self, int argc, char **argv, int *status);

/* Into a second listener, so that flags beat keys just as they did at the start. */
static bool read_again(void *user, configuration *fresh)
{
    const listener *self = user;
    listener again;
    int status;
    const bool is_good = read_settings(&again, self->argc, self->argv, &status);
    *fresh = again.settings_file;
    return is_good;
}

/* A stop signal needs no check here: the radio ends, and a long backlog is skipped. */
static int listen_to(listener *self, source *radio)
{
    live_display display;
    finder bursts;
    heard_list heard;
    subscribers_add(&self->subscribers, heard_subscriber(&heard));
    subscribers_add(&self->subscribers, finder_subscriber(&bursts, true));
    subscribers_add(&self->subscribers, live_display_subscriber(&display));
    if (self->page) {
        web_subscribe(self->page, &self->subscribers);
    }
    station listening = {.settings = {.source = radio,
                                      .radio = radio_get_settings(radio),
                                      .config = self->config,
                                      .filter = filter_for_station(&self->filter, self->min_snr_db),
                                      .names = &self->names.in_force->names,
                                      .subscribers = &self->subscribers,
                                      .say = say_at}};
    station_start(&listening);
    subscribers_begin(&self->subscribers);
    reloader changes = {.read_again = read_again,
                        .user = self,
                        .at_start = &self->settings_file,
                        .names = &self->names};
    while (station_step(&listening)) {
        reload_if_due(&changes, &listening);
        if (self->page) {
            web_attend(self->page, &listening, 0);
        }
    }
    bool complete = station_finish(&listening);
    live_display_summarise(&display, &heard);
    complete &= subscribers_close(&self->subscribers);
    reloader_free(&changes);
    if (listening.run.error) {
        say_error("%s", listening.run.error);
    }
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int open_and_listen(listener *self)
{
    int status = outputs_subscribe(&self->out, &self->settings_file, &self->names.in_force->names,
                                   true, &self->subscribers);
    if (status != EXIT_SUCCESS) {
        subscribers_close(&self->subscribers);
        return status;
    }
    char error[SOURCE_ERROR_SIZE];
    source *radio = NULL;
    radio_status opened = radio_open(&self->settings, &radio, error);
    chatter_collect(NULL);
    if (opened == RADIO_OK) {
        status = listen_to(self, radio);
        radio->close(radio);
        return status;
    }
    subscribers_close(&self->subscribers);
    if (opened == RADIO_UNAVAILABLE && stop_requested()) {
        return EXIT_SUCCESS;
    }
    say_error("%s", error);
    return opened == RADIO_BAD_SETTING ? EXIT_USAGE : EXIT_FAILURE;
}

static bool fill_in(const option_parser *parser, void *user)
{
    if (option_was_given(parser, "freq") && option_was_given(parser, "hop")) {
        usage_error("listen", "give --freq or --hop, not both");
        return false;
    }
    listener *self = user;
    self->config.makes = loaded_makes();
    self->filter.checks_at_once = true;
    outputs_note_flags(&self->out, parser);
    const radio_settings flagged = self->settings;
    const bool loaded = self->config.makes &&
                        configuration_load(&self->settings_file, parser, decode_has_option) &&
                        filter_check_names(&self->filter, "listen");
    complete_radio_settings(&self->settings, &flagged);
    self->settings.outlasts_loss = self->web.is_wanted && !radio_is_recording(&self->settings);
    return loaded;
}

static command_syntax syntax_for(listener *self, option_group groups[MOST_OPTION_GROUPS])
{
    const option_group own[] = {
        {"Radio", radio_options, &self->settings},
        {"SoapySDR radios", soapy_options, &self->settings},
        {"Decoding (inferred unless given)", decoding_options, &self->config},
        {NULL, make_options, self},
        {"Output", printing_options, &self->out.style},
        {NULL, filter_options, &self->filter},
        {NULL, strength_options, &self->min_snr_db},
        {NULL, reporting_options, &self->config},
        {NULL, saving_options, &self->out},
        {NULL, recording_options, &self->out},
        {"For rtl_433", pulse_options, &self->out},
        {NULL, tee_options, &self->out},
        {"Home automation", configuration_options, &self->settings_file},
        {NULL, check_options, &self->only_checks},
        {NULL, output_options, &self->out},
        {NULL, mqtt_options, &self->out.broker},
        {"The web page", web_options, &self->web}};
    _Static_assert(COUNT_OF(own) <= MOST_OPTION_GROUPS, "no room for the groups");
    memcpy(groups, own, sizeof own);
    return (command_syntax){.name = "listen",
                            .description =
                                "Prints each press that a radio hears, until Ctrl-C or -T.",
                            .examples = "  fobrx listen\n"
                                        "  fobrx listen -f 315M -g 30 --save presses\n"
                                        "  fobrx listen --web 8434\n"
                                        "  fobrx listen --hop common --min-snr 30\n"
                                        "  fobrx listen -d driver=hackrf -F json\n"
                                        "  fobrx listen --events --mqtt mqtt://broker",
                            .groups = groups,
                            .group_count = COUNT_OF(own),
                            .fill_in = fill_in,
                            .user = self};
}

bool listen_has_option(const char *name)
{
    listener unused;
    option_group groups[MOST_OPTION_GROUPS];
    const command_syntax syntax = syntax_for(&unused, groups);
    return syntax_has_option(&syntax, name);
}

static int prepare_and_listen(listener *self)
{
    if (self->out.record.path && self->settings.hop_count > 1) {
        return usage_error("listen", "--record keeps one frequency; with --hop, use --save");
    }
    if (radio_is_recording(&self->settings)) {
        outputs_pass_over_live_ones(&self->out);
    }
    if (!outputs_check_feeds(&self->out, "listen", NULL, 0)) {
        return EXIT_USAGE;
    }
    if (!web_load_names(&self->web, &self->settings_file, &self->names)) {
        return EXIT_USAGE;
    }
    if (self->only_checks) {
        /* The service may have the password in an environment of its own. */
        web_settle_password(&self->web, &self->settings_file, NOTICE_WARNING);
        return self->out.broker.url && !mqtt_check(&self->out.broker)
                   ? EXIT_USAGE
                   : print_inventory(&self->settings_file, &self->names, self->config.makes);
    }
    if (!web_settle_password(&self->web, &self->settings_file, NOTICE_ERROR)) {
        return EXIT_USAGE;
    }
    catch_stop_signals();
    hush_radio_libraries();
    self->page =
        self->web.is_wanted ? web_open(&self->web, &self->names, &self->config, true) : NULL;
    const int status = self->web.is_wanted && !self->page ? EXIT_FAILURE : open_and_listen(self);
    web_stop(self->page);
    unhush_radio_libraries();
    return status;
}

static bool read_settings(listener *self, int argc, char **argv, int *status)
{
    *self = (listener){.argc = argc,
                       .argv = argv,
                       .settings = default_radio_settings(),
                       .config = FOBRX_CONFIG_INIT};
    self->config.report_interval_s = REPORT_INTERVAL_S;
    option_group groups[MOST_OPTION_GROUPS];
    const command_syntax syntax = syntax_for(self, groups);
    int operand_count;
    return parse_options(&syntax, argc, argv, &operand_count, status);
}

int listen_command(int argc, char **argv)
{
    listener self;
    int status;
    if (read_settings(&self, argc, argv, &status)) {
        status = prepare_and_listen(&self);
    }
    keeper_free(&self.names);
    configuration_free(&self.settings_file);
    return status;
}
