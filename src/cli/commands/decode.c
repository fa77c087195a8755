/* fobrx decode: prints the frames in recordings. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/make_filter.h"
#include "cli/options/shared_options.h"
#include "cli/outputs.h"
#include "cli/press_watch.h"
#include "cli/pulse_export.h"
#include "cli/save.h"
#include "cli/terminal/advice.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/stop.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    fobrx_config config;
    configuration settings_file;
    outputs out;
    bool broker_is_configured; /* and not named by a flag */
    make_filter filter;
    pulse_export pulses;
    const char *save_folder;
    saver *saver;

    /* The recording at hand. */
    const char *path;
    pipeline run;
    press_watch watch;
    burst_tally tally;
    size_t event_count;
} decoder;

static const option decode_options[] = {{0, "pulses", "FILE.ook", set_text,
                                         offsetof(decoder, pulses.path),
                                         "also write the sliced pulses, as rtl_433 -r reads them"},
                                        {0}};

static bool must_stop(const decoder *self)
{
    return outputs_have_failed(&self->out) || self->pulses.error || saver_has_failed(self->saver) ||
           stop_requested();
}

static void on_record(const fobrx_record *record, void *user)
{
    decoder *self = user;
    record_origin origin = {.file = file_path_without_format(self->path)};
    if (filter_keeps(&self->filter, record)) {
        outputs_take_record(&self->out, record, &origin, 0);
    }
    watch_take_record(&self->watch, record);
    saver_take_record(self->saver, record, &origin);
}

static void on_event(const button_event *event, void *user)
{
    decoder *self = user;
    self->event_count++;
    outputs_take_event(&self->out, event,
                       &(record_origin){.file = file_path_without_format(self->path)}, 0);
}

static void on_burst(const tap_burst *burst, void *user)
{
    decoder *self = user;
    tally_burst(&self->tally, burst);
    watch_take_burst(&self->watch, burst);
    saver_take_burst(self->saver, burst);
    pulse_export_burst(&self->pulses, burst, &self->run);
    say_detail("burst from %.4f to %.4f s, %zu pulses: %s",
               pipeline_time_s(&self->run, (double)burst->start_sample),
               pipeline_time_s(&self->run, (double)burst->end_sample), burst->pulse_count,
               verdict_phrase(burst->verdict));
}

static void on_samples(const source_block *block, void *user)
{
    saver_take_samples(((decoder *)user)->saver, block);
}

static void on_gap(uint64_t lost_samples, void *user)
{
    decoder *self = user;
    watch_take_gap(&self->watch, lost_samples);
    saver_flush(self->saver);
}

static void on_drop(const tap_drop *drop, void *user)
{
    tell_of_drop(&((decoder *)user)->run, drop);
}

static void on_settled(double settled_s, void *user)
{
    watch_settle(&((decoder *)user)->watch, settled_s);
}

static void report(const decoder *self)
{
    const char *name = recording_name(self->path);
    fobrx_stats stats = pipeline_stats(&self->run);
    if (stats.invalid_samples > 0) {
        say_warning("%s: %" PRIu64 " of %" PRIu64 " samples are NaN, infinite or absurdly large, "
                    "and were taken as zero; if that is many, check --format",
                    name, stats.invalid_samples, stats.samples);
    }
    warn_of_overlong_frames(name, &self->run);
    if (self->run.error) {
        say_error("%s: %s", name, self->run.error);
    } else if (stats.records == 0) {
        advise(name, &self->run, &self->tally);
    } else if (self->out.events && self->event_count == 0) {
        say_note("%s: no events: its records are doubtful, fail their check, or are left out by "
                 "--protocol; run it without --events to see them",
                 name);
    } else {
        say_detail("%s: %.3f s; bursts %" PRIu64 ", records %" PRIu64 ", withheld %" PRIu64, name,
                   pipeline_elapsed_s(&self->run), stats.bursts, stats.records, stats.withheld);
    }
}

static bool decode_file(decoder *self, const char *path)
{
    source *file = open_recording(path, &self->input);
    if (!file) {
        return false;
    }
    self->path = path;
    self->tally = (burst_tally){0};
    self->event_count = 0;
    self->run = (pipeline){.source = file,
                           .config = self->config,
                           .on_record = on_record,
                           .on_burst = on_burst,
                           .on_drop = on_drop,
                           .on_samples = on_samples,
                           .on_gap = on_gap,
                           .on_settled = on_settled,
                           .user = self};
    if (outputs_want_events(&self->out)) {
        watch_attach(
            &self->watch,
            presses_create(&self->settings_file.remotes, self->config.makes, on_event, self),
            &self->run, &self->filter);
    }
    saver_attach(self->saver, &self->run, file_path_without_format(path));
    pulse_export_begin(&self->pulses);
    progress_bar bar = progress_start();
    while (!must_stop(self) && pipeline_step(&self->run)) {
        progress_update(&bar, &self->run);
    }
    bool complete = pipeline_finish(&self->run);
    watch_finish(&self->watch);
    saver_flush(self->saver);
    pulse_export_end_recording(&self->pulses);
    clear_transient_line();
    if (!must_stop(self)) {
        report(self);
    }
    file->close(file);
    return complete;
}

/* A wildcard names both files of a pair, side by side, and the recording is wanted once. */
static bool is_sidecar_of_neighbour(char *const *paths, int count, int index)
{
    return (index > 0 && file_is_sidecar_of(paths[index], paths[index - 1])) ||
           (index + 1 < count && file_is_sidecar_of(paths[index], paths[index + 1]));
}

static int decode_files(decoder *self, char *const *paths, int count)
{
    bool all_read = true;
    catch_stop_signals(); /* so that Ctrl-C on a pipe still reports what is pending */
    outputs_print_header(&self->out);
    outputs_take_radio_state(&self->out, true); /* the recordings stand in for a radio */
    for (int i = 0; i < count && !must_stop(self); i++) {
        if (!is_sidecar_of_neighbour(paths, count, i)) {
            all_read &= decode_file(self, paths[i]);
        }
    }
    bool exported = pulse_export_close(&self->pulses);
    return all_read && exported ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool fill_in(const option_parser *parser, void *user)
{
    decoder *self = user;
    file_options *input = &self->input;
    const file_options flagged = *input;
    self->config.makes = loaded_makes();
    self->filter.checks_at_once = true;
    const bool loaded = self->config.makes &&
                        configuration_load(&self->settings_file, parser, listen_has_option) &&
                        filter_check_names(&self->filter, "decode");
    self->out.log_is_configured = !option_was_given(parser, "log");
    self->broker_is_configured = !option_was_given(parser, "mqtt");
    input->configured_rate_hz = input->sample_rate_hz;
    input->configured_freq_hz = input->center_freq_hz;
    input->sample_rate_hz = flagged.sample_rate_hz;
    input->center_freq_hz = flagged.center_freq_hz;
    return loaded;
}

static command_syntax syntax_for(decoder *self, option_group groups[MOST_OPTION_GROUPS])
{
    const option_group own[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options, &self->input},
        {"Decoding (inferred unless given)", decoding_options, &self->config},
        {NULL, make_options, self},
        {"Output", printing_options, &self->out.style},
        {NULL, filter_options, &self->filter},
        {NULL, reporting_options, &self->config},
        {NULL, saving_options, &self->save_folder},
        {NULL, decode_options, self},
        {"Home automation", configuration_options, &self->settings_file},
        {NULL, output_options, &self->out},
        {NULL, mqtt_options, &self->out.broker}};
    _Static_assert(COUNT_OF(own) <= MOST_OPTION_GROUPS, "no room for the groups");
    memcpy(groups, own, sizeof own);
    return (command_syntax){
        .name = "decode",
        .operands = "FILE...",
        .description =
            "Prints the frames in recordings, or in timings pasted from a receiver's log.\n"
            "\"-\" is standard input.",
        .examples = "  fobrx decode g001_433.92M_250k.cu8\n"
                    "  fobrx decode -s 2M -F json recording.cfile\n"
                    "  fobrx decode esphome-log.txt\n"
                    "  rtl_sdr -f 433.92M -s 250k - | fobrx decode --format cu8 -s 250k -",
        .groups = groups,
        .group_count = COUNT_OF(own),
        .fill_in = fill_in,
        .user = self};
}

bool decode_has_option(const char *name)
{
    decoder unused;
    option_group groups[MOST_OPTION_GROUPS];
    const command_syntax syntax = syntax_for(&unused, groups);
    return syntax_has_option(&syntax, name);
}

static bool is_one_of(const char *path, char *const *paths, int count)
{
    struct stat wanted;
    struct stat other;
    for (int i = 0; path && i < count && stat(path, &wanted) == 0; i++) {
        if (stat(file_path_without_format(paths[i]), &other) == 0 &&
            other.st_dev == wanted.st_dev && other.st_ino == wanted.st_ino) {
            return true;
        }
    }
    return false;
}

/* The configured broker and log belong to the live receiver. There an old press would fire
 * automations, or pass for a new one. */
static void pass_over_live_outputs(decoder *self)
{
    if (self->out.broker.url && self->broker_is_configured) {
        self->out.broker.url = NULL;
        say_note("the configured broker is for listen; only --mqtt publishes a recording");
    }
    if (self->out.log_path && self->out.log_is_configured) {
        self->out.log_path = NULL;
        say_note("the configured log is for listen; only --log logs a recording");
    }
}

static int check_and_decode(decoder *self, char *const *paths, int count)
{
    if (count == 0) {
        return usage_error("decode", "name a recording, or - for standard input");
    }
    const char *objection = pulse_export_objection(self->pulses.path, paths, count);
    if (objection) {
        return usage_error("decode", "--pulses will not write to '%s': %s", self->pulses.path,
                           objection);
    }
    pass_over_live_outputs(self);
    if (is_one_of(self->out.log_path, paths, count)) {
        return usage_error("decode", "--log names one of the recordings");
    }
    if (self->save_folder && !(self->saver = saver_create(self->save_folder))) {
        return EXIT_FAILURE;
    }
    int status = outputs_open(&self->out, &self->settings_file, false);
    self->out.printer.name_files = count > 1;
    if (status == EXIT_SUCCESS) {
        status = decode_files(self, paths, count);
    }
    const bool saved = saver_finish(self->saver);
    const bool delivered = outputs_close(&self->out) == EXIT_SUCCESS;
    obey_stop_signal();
    return status != EXIT_SUCCESS || (saved && delivered) ? status : EXIT_FAILURE;
}

int decode_command(int argc, char **argv)
{
    decoder self = {.config = FOBRX_CONFIG_INIT};
    option_group groups[MOST_OPTION_GROUPS];
    const command_syntax syntax = syntax_for(&self, groups);
    int file_count;
    int status;
    if (parse_options(&syntax, argc, argv, &file_count, &status)) {
        status = check_and_decode(&self, argv + 1, file_count);
    }
    configuration_free(&self.settings_file);
    return status;
}
