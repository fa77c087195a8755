/* fobrx listen: prints each press that a radio hears. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/lag.h"
#include "cli/options/listen_options.h"
#include "cli/options/make_filter.h"
#include "cli/options/output_paths.h"
#include "cli/options/shared_options.h"
#include "cli/outputs.h"
#include "cli/press_watch.h"
#include "cli/save.h"
#include "cli/save_stream.h"
#include "cli/terminal/advice.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/status.h"
#include "cli/terminal/stop.h"
#include "sources/quantity.h"
#include "sources/radio/chatter.h"
#include "sources/radio/stream_clock.h"
#include "station/hop.h"
#include "support/numeric.h"

#define REPORT_INTERVAL_S 1.0 /* of a held button */
#define REDRAW_S 0.1
#define STATS_INTERVAL_S 60.0

typedef struct {
    configuration settings_file;
    radio_settings settings;
    const char *save_folder;
    const char *record_path;
    bool save_is_configured; /* these two: and not named by a flag */
    bool record_is_configured;
    make_filter filter;

    pipeline run;
    press_watch watch;
    hop_timer hops;
    lag_guard lag;
    outputs out;
    saver *saver;
    stream_recorder recorder;
    live_status status;
    double next_redraw_s;
    double stats_stream_s; /* when the stats were last published, by either clock */
    double stats_clock_s;
    bool told_of_clipping;
    bool told_of_overlong_frame;
} listener;

static uint64_t sample_at(const listener *self, double time_s)
{
    return (uint64_t)llround(time_s * self->run.source->sample_rate_hz);
}

static void on_record(const fobrx_record *record, void *user)
{
    listener *self = user;
    utc_text utc = format_utc(radio_utc_of(self->run.source, record->start_sample));
    record_origin origin = {.utc = utc.text};
    if (filter_keeps(&self->filter, record)) {
        const uint64_t end_sample = sample_at(self, record->time_s + record->duration_s);
        outputs_take_record(&self->out, record, &origin, radio_age_s(self->run.source, end_sample));
    }
    watch_take_record(&self->watch, record);
    saver_take_record(self->saver, record, &origin);
}

static void on_event(const button_event *event, void *user)
{
    listener *self = user;
    const uint64_t sample = sample_at(self, event->time_s);
    utc_text utc = format_utc(radio_utc_of(self->run.source, sample));
    self->status.presses += event->type == EVENT_PRESS;
    outputs_take_event(&self->out, event, &(record_origin){.utc = utc.text},
                       radio_age_s(self->run.source, sample));
}

static void on_burst(const tap_burst *burst, void *user)
{
    listener *self = user;
    watch_take_burst(&self->watch, burst);
    saver_take_burst(self->saver, burst);
}

static void on_drop(const tap_drop *drop, void *user)
{
    tell_of_drop(&((listener *)user)->run, drop);
}

static void on_settled(double settled_s, void *user)
{
    watch_settle(&((listener *)user)->watch, settled_s);
}

static void on_samples(const source_block *block, void *user)
{
    listener *self = user;
    outputs_take_radio_state(&self->out, true);
    recorder_take_samples(&self->recorder, self->run.source, block);
    saver_take_samples(self->saver, block);
}

static void on_gap(uint64_t lost_samples, void *user)
{
    listener *self = user;
    recorder_take_gap(&self->recorder, lost_samples);
    saver_flush(self->saver);
    if (!radio_is_connected(self->run.source)) {
        watch_settle(&self->watch, INFINITY); /* no button may stay down for the whole outage */
        outputs_take_radio_state(&self->out, false);
    }
}

static void hop_if_due(listener *self)
{
    source *radio = self->run.source;
    const fobrx_stats stats = pipeline_stats(&self->run);
    if (self->settings.hop_count > 1 &&
        hop_is_due(&self->hops, radio->band, &stats, presses_any_down(self->watch.tracker))) {
        radio_hop(radio);
    }
}

/* The stream stands still while the radio is away, and that is worth telling too. */
static void publish_stats_if_due(listener *self)
{
    const double stream_s = pipeline_elapsed_s(&self->run);
    if (fmax(stream_s - self->stats_stream_s, monotonic_s() - self->stats_clock_s) <
        STATS_INTERVAL_S) {
        return;
    }
    self->stats_stream_s = stream_s;
    self->stats_clock_s = monotonic_s();
    const fobrx_stats stats = pipeline_stats(&self->run);
    const source *radio = self->run.source;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    outputs_take_stats(&self->out,
                       json_pack("{s:f, s:s, s:b, s:f, s:o?, s:I, s:I, s:I, s:I, s:I, s:I, s:I}", //
                                 "time", round(stream_s * 1e3) / 1e3,                             //
                                 "utc", format_utc(now).text,                                     //
                                 "radio_connected", radio_is_connected(radio),                    //
                                 "center_hz", radio->center_freq_hz,                              //
                                 "noise_dbfs", json_real(round(stats.noise_dbfs * 10) / 10),      //
                                 "bursts", (json_int_t)stats.bursts,                              //
                                 "records", (json_int_t)stats.records,                            //
                                 "presses", (json_int_t)self->status.presses,                     //
                                 "clipped_samples", (json_int_t)stats.clipped_samples,            //
                                 "shed_bursts", (json_int_t)self->run.load.shed_bursts,           //
                                 "skipped_samples", (json_int_t)self->run.skipped_samples,        //
                                 "lost_samples", (json_int_t)radio_lost_samples(radio)));
}

static void tell_of_overlong_frame(listener *self)
{
    if (!self->told_of_overlong_frame) {
        self->told_of_overlong_frame =
            warn_of_overlong_frames(radio_get_tuning(self->run.source)->name, &self->run);
    }
}

static void show_status(listener *self)
{
    fobrx_stats stats = pipeline_stats(&self->run);
    double stream_s = pipeline_elapsed_s(&self->run);
    status_update(&self->status, &stats, stream_s);
    const char *advice = status_clipping_advice(&self->status, stream_s);
    if (advice && !self->told_of_clipping && !can_show_transient_line()) {
        say_note("the input is clipping; if presses are missed, %s", advice);
        self->told_of_clipping = true;
    }
    if (monotonic_s() >= self->next_redraw_s) {
        self->next_redraw_s = monotonic_s() + REDRAW_S;
        chatter_collect(NULL);
        char line[STATUS_LINE_SIZE];
        status_format(&self->status, &stats, stream_s, line);
        show_transient_line(radio_is_connected(self->run.source) ? line : "waiting for the radio");
    }
}

static void say_tuning(const radio_tuning *tuning, const radio_settings *settings)
{
    char bands[SOURCE_MAX_BANDS * (sizeof(quantity_text) + sizeof " then ")];
    size_t used = (size_t)snprintf(bands, sizeof bands, "%s",
                                   format_quantity(tuning->center_freq_hz, "Hz").text);
    for (size_t band = 1; band < settings->hop_count; band++) {
        used += (size_t)snprintf(bands + used, sizeof bands - used, " then %s",
                                 format_quantity(settings->hop_freqs_hz[band], "Hz").text);
    }
    char gain[sizeof "gain -1.234e+308 dB"] = "automatic gain";
    if (!isnan(tuning->gain_db)) {
        snprintf(gain, sizeof gain, "gain %.4g dB", tuning->gain_db);
    }
    say_note("listening with %s at %s, %s, %s%s; Ctrl-C stops", tuning->name, bands,
             format_quantity(tuning->sample_rate_hz, "S/s").text, gain,
             tuning->rf_amplifier ? " and the RF amplifier" : "");
}

static void say_summary(const listener *self)
{
    unsigned long long presses = self->status.presses;
    say_note("heard %llu press%s in %.1f s", presses, presses == 1 ? "" : "es",
             pipeline_elapsed_s(&self->run));
    uint64_t lost = radio_lost_samples(self->run.source);
    if (lost > 0) {
        say_warning("lost %llu samples (%.3f s) in all", (unsigned long long)lost,
                    (double)lost / self->run.source->sample_rate_hz);
    }
    lag_summarise(&self->run);
}

static bool step(listener *self)
{
    lag_steer(&self->lag, &self->run);
    lag_notice(&self->lag, &self->run);
    return pipeline_step(&self->run);
}

/* A stop signal needs no check here: the radio ends, and a long backlog is skipped. */
static int listen_to(listener *self, source *radio)
{
    say_tuning(radio_get_tuning(radio), &self->settings);
    self->run.source = radio;
    self->status = status_start(radio_get_tuning(radio)->gain_db);
    self->hops =
        (hop_timer){.dwell_s = self->settings.dwell_s, .sample_rate_hz = radio->sample_rate_hz};
    self->lag = (lag_guard){.limit_s = self->settings.max_lag_s};
    self->stats_clock_s = monotonic_s();
    watch_attach(
        &self->watch,
        presses_create(&self->settings_file.remotes, self->run.config.makes, on_event, self),
        &self->run, &self->filter);
    saver_attach(self->saver, &self->run, NULL);
    outputs_print_header(&self->out);
    while (!outputs_have_failed(&self->out) && !self->recorder.error &&
           !saver_has_failed(self->saver) && step(self)) {
        hop_if_due(self);
        publish_stats_if_due(self);
        tell_of_overlong_frame(self);
        show_status(self);
    }
    bool complete = pipeline_finish(&self->run);
    watch_finish(&self->watch);
    saver_flush(self->saver);
    clear_transient_line();
    chatter_collect(NULL);
    tell_of_overlong_frame(self);
    say_summary(self);
    complete &= outputs_close(&self->out) == EXIT_SUCCESS;
    if (self->run.error) {
        say_error("%s", self->run.error);
    }
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int open_and_listen(listener *self)
{
    int status = outputs_open(&self->out, &self->settings_file, true);
    if (status != EXIT_SUCCESS) {
        outputs_close(&self->out);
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
    outputs_close(&self->out);
    if (opened == RADIO_UNAVAILABLE && stop_requested()) {
        return EXIT_SUCCESS;
    }
    say_error("%s", error);
    return opened == RADIO_BAD_SETTING ? EXIT_USAGE : EXIT_FAILURE;
}

static const option recording_options[] = {
    {0, "record", "FILE", set_text, 0, "keep all samples, as FILE.sigmf-data and -meta"}, {0}};

static bool fill_in(const option_parser *parser, void *user)
{
    if (option_was_given(parser, "freq") && option_was_given(parser, "hop")) {
        usage_error("listen", "give --freq or --hop, not both");
        return false;
    }
    listener *self = user;
    self->run.config.makes = loaded_makes();
    self->filter.checks_at_once = true;
    self->out.log_is_configured = !option_was_given(parser, "log");
    self->save_is_configured = !option_was_given(parser, "save");
    self->record_is_configured = !option_was_given(parser, "record");
    return self->run.config.makes &&
           configuration_load(&self->settings_file, parser, decode_has_option) &&
           filter_check_names(&self->filter, "listen");
}

static command_syntax syntax_for(listener *self, option_group groups[MOST_OPTION_GROUPS])
{
    const option_group own[] = {
        {"Radio", radio_options, &self->settings},
        {"SoapySDR radios", soapy_options, &self->settings},
        {"Decoding (inferred unless given)", decoding_options, &self->run.config},
        {NULL, make_options, self},
        {"Output", printing_options, &self->out.style},
        {NULL, filter_options, &self->filter},
        {NULL, reporting_options, &self->run.config},
        {NULL, saving_options, &self->save_folder},
        {NULL, recording_options, &self->record_path},
        {"Home automation", configuration_options, &self->settings_file},
        {NULL, output_options, &self->out},
        {NULL, mqtt_options, &self->out.broker}};
    _Static_assert(COUNT_OF(own) <= MOST_OPTION_GROUPS, "no room for the groups");
    memcpy(groups, own, sizeof own);
    return (command_syntax){.name = "listen",
                            .description =
                                "Prints each press that a radio hears, until Ctrl-C or -T.",
                            .examples = "  fobrx listen\n"
                                        "  fobrx listen -f 315M -g 30 --save presses\n"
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
    if (self->record_path && self->settings.hop_count > 1) {
        return usage_error("listen", "--record keeps one frequency; with --hop, use --save");
    }
    const int error = self->record_path ? recorder_prepare(&self->recorder, self->record_path) : 0;
    if (error) {
        return output_path_status(error, self->record_is_configured);
    }
    if (self->save_folder && !(self->saver = saver_create(self->save_folder))) {
        return output_path_status(errno, self->save_is_configured);
    }
    catch_stop_signals();
    hush_radio_libraries();
    int status = open_and_listen(self);
    unhush_radio_libraries();
    bool saved = saver_finish(self->saver);
    bool recorded = recorder_finish(&self->recorder);
    return saved && recorded ? status : EXIT_FAILURE;
}

int listen_command(int argc, char **argv)
{
    listener self = {.settings = default_radio_settings(),
                     .run = {.config = FOBRX_CONFIG_INIT,
                             .on_record = on_record,
                             .on_burst = on_burst,
                             .on_drop = on_drop,
                             .on_samples = on_samples,
                             .on_gap = on_gap,
                             .on_settled = on_settled,
                             .user = &self}};
    self.run.config.report_interval_s = REPORT_INTERVAL_S;
    option_group groups[MOST_OPTION_GROUPS];
    const command_syntax syntax = syntax_for(&self, groups);
    int operand_count;
    int status;
    if (parse_options(&syntax, argc, argv, &operand_count, &status)) {
        status = prepare_and_listen(&self);
    }
    configuration_free(&self.settings_file);
    return status;
}
