/* fobrx listen: prints each press that a radio hears. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/listen_options.h"
#include "cli/make_filter.h"
#include "cli/messages.h"
#include "cli/save.h"
#include "cli/save_stream.h"
#include "cli/shared_options.h"
#include "cli/status.h"
#include "cli/stop.h"
#include "sources/quantity.h"
#include "sources/radio/chatter.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

#define REPORT_INTERVAL_S 1.0 /* of a held button */
#define REDRAW_S 0.1

typedef struct {
    pipeline run;
    printer printer;
    make_filter filter;
    int output_error; /* an errno value */
    saver *saver;
    stream_recorder recorder;
    live_status status;
    double next_redraw_s;
    bool told_of_clipping;
} listener;

static void on_record(const fobrx_record *record, void *user)
{
    listener *self = user;
    utc_text utc = format_utc(radio_utc_of(self->run.source, record->start_sample));
    record_origin origin = {.utc = utc.text};
    if (!self->output_error && filter_keeps(&self->filter, record)) {
        clear_transient_line();
        self->output_error = print_record(&self->printer, record, &origin);
    }
    status_count_record(&self->status, record);
    saver_take_record(self->saver, record, &origin);
}

static void on_burst(const tap_burst *burst, void *user)
{
    saver_take_burst(((listener *)user)->saver, burst);
}

static void on_samples(const source_block *block, void *user)
{
    listener *self = user;
    recorder_take_samples(&self->recorder, self->run.source, block);
    saver_take_samples(self->saver, block);
}

static void on_gap(uint64_t lost_samples, void *user)
{
    listener *self = user;
    recorder_take_gap(&self->recorder, lost_samples);
    saver_flush(self->saver);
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

static void say_tuning(const radio_tuning *tuning)
{
    char gain[sizeof "gain -1.234e+308 dB"] = "automatic gain";
    if (!isnan(tuning->gain_db)) {
        snprintf(gain, sizeof gain, "gain %.4g dB", tuning->gain_db);
    }
    say_note("listening with %s at %s, %s, %s%s; Ctrl-C stops", tuning->name,
             format_quantity(tuning->center_freq_hz, "Hz").text,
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
}

/* A stop signal needs no check here: the radio ends, and what it had captured is still decoded. */
static int listen_to(listener *self, source *radio)
{
    say_tuning(radio_get_tuning(radio));
    self->run.source = radio;
    self->status = status_start(radio_get_tuning(radio)->gain_db);
    saver_attach(self->saver, &self->run, NULL);
    self->output_error = print_header(&self->printer);
    while (!self->output_error && !self->recorder.error && !saver_has_failed(self->saver) &&
           pipeline_step(&self->run)) {
        show_status(self);
    }
    bool complete = pipeline_finish(&self->run);
    saver_flush(self->saver);
    clear_transient_line();
    chatter_collect(NULL);
    say_summary(self);
    if (!complete) {
        say_error("%s", self->run.error);
    }
    if (self->output_error) {
        return report_output_error(self->output_error);
    }
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int open_and_listen(listener *self, const radio_settings *settings)
{
    char error[SOURCE_ERROR_SIZE];
    source *radio = NULL;
    radio_status opened = radio_open(settings, &radio, error);
    chatter_collect(NULL);
    if (opened == RADIO_UNAVAILABLE && stop_requested()) {
        return EXIT_SUCCESS;
    }
    if (opened != RADIO_OK) {
        say_error("%s", error);
        return opened == RADIO_BAD_SETTING ? EXIT_USAGE : EXIT_FAILURE;
    }
    int status = listen_to(self, radio);
    radio->close(radio);
    return status;
}

static const option recording_options[] = {
    {0, "record", "FILE", set_text, 0, "keep all samples, as FILE.sigmf-data and -meta"}, {0}};

int listen_command(int argc, char **argv)
{
    listener self = {.run = {.config = FOBRX_CONFIG_INIT,
                             .on_record = on_record,
                             .on_samples = on_samples,
                             .on_gap = on_gap,
                             .user = &self}};
    radio_settings settings = default_radio_settings();
    print_style style = PRINT_TEXT;
    const char *save_folder = NULL;
    const char *record_path = NULL;
    const option_group groups[] = {
        {"Radio", radio_options, &settings},
        {"SoapySDR radios", soapy_options, &settings},
        {"Decoding (inferred unless given)", decoding_options, &self.run.config},
        {"Output", printing_options, &style},
        {NULL, filter_options, &self.filter},
        {NULL, saving_options, &save_folder},
        {NULL, recording_options, &record_path}};
    const command_syntax syntax = {.name = "listen",
                                   .description =
                                       "Prints each press that a radio hears, until Ctrl-C or -T.",
                                   .examples = "  fobrx listen\n"
                                               "  fobrx listen -f 315M -g 30 --save presses\n"
                                               "  fobrx listen -d driver=hackrf -F json",
                                   .groups = groups,
                                   .group_count = COUNT_OF(groups)};
    int operand_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &operand_count, &status)) {
        return status;
    }
    if ((record_path && !recorder_prepare(&self.recorder, record_path)) ||
        (save_folder && !(self.saver = saver_create(save_folder)))) {
        return EXIT_FAILURE;
    }
    self.run.config.report_interval_s = REPORT_INTERVAL_S;
    self.run.on_burst = self.saver ? on_burst : NULL;
    self.printer = standard_printer(style);

    catch_stop_signals();
    hush_radio_libraries();
    status = open_and_listen(&self, &settings);
    unhush_radio_libraries();
    bool saved = saver_finish(self.saver);
    bool recorded = recorder_finish(&self.recorder);
    return saved && recorded ? status : EXIT_FAILURE;
}
