/* fobrx decode: prints the frames in recordings. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/make_filter.h"
#include "cli/options/output_options.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/advice.h"
#include "cli/terminal/finder.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/stop.h"
#include "station/station.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    fobrx_config config;
    configuration settings_file;
    make_filter filter;
    double min_snr_db;
    output_choices out;
    subscriber_list subscribers;
    burst_tally tally;
    finder bursts;
} decoder;

static bool must_stop(const decoder *self)
{
    return subscribers_have_failed(&self->subscribers) || stop_requested();
}

static void report(const decoder *self, const char *name, const station *reading)
{
    const pipeline *run = &reading->run;
    fobrx_stats stats = pipeline_stats(run);
    if (stats.invalid_samples > 0) {
        say_warning("%s: %" PRIu64 " of %" PRIu64 " samples are NaN, infinite or absurdly large, "
                    "and were taken as zero; if that is many, check --format",
                    name, stats.invalid_samples, stats.samples);
    }
    warn_of_overlong_frames(name, run);
    if (stats.swapped_frames > 0 && !self->input.swap_levels) {
        say_warning("%s: long pulses lie between its frames, where pauses are usual; if a pin or a "
                    "sound card has inverted the signal, give --swap-levels",
                    name);
    }
    if (run->error) {
        say_error("%s: %s", name, run->error);
    } else if (stats.records == 0) {
        advise(name, run, &self->tally);
    } else if (self->filter.names[0] && reading->records_left_out == stats.records) {
        say_note("%s: --protocol%s left out every record; to see why one is not of a make, try: "
                 "fobrx inspect --why MAKE FILE",
                 name, self->min_snr_db > 0 ? " and --min-snr" : "");
    } else if (self->min_snr_db > 0 && reading->records_left_out == stats.records) {
        say_note("%s: every record was left out; try a lower --min-snr", name);
    } else if (self->out.events && reading->presses + reading->state_changes == 0) {
        say_note("%s: no events: its records are doubtful, fail their check, or are left out by "
                 "--protocol or --min-snr; run it without --events to see them",
                 name);
    } else {
        say_detail("%s: %.3f s; bursts %" PRIu64 ", records %" PRIu64 ", withheld %" PRIu64, name,
                   pipeline_elapsed_s(run), stats.bursts, stats.records, stats.withheld);
    }
}

static bool decode_file(decoder *self, const char *path)
{
    source *file = open_recording(path, &self->input);
    if (!file) {
        return false;
    }
    station reading = {.settings = {.source = file,
                                    .file = file_path_without_format(path),
                                    .config = self->config,
                                    .filter = filter_for_station(&self->filter, self->min_snr_db),
                                    .names = &self->settings_file.names,
                                    .subscribers = &self->subscribers,
                                    .say = say_at}};
    station_start(&reading);
    progress_bar bar = progress_start();
    while (!stop_requested() && station_step(&reading)) {
        progress_update(&bar, &reading.run);
    }
    const bool complete = station_finish(&reading);
    clear_transient_line();
    if (!must_stop(self)) {
        report(self, recording_name(path), &reading);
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
    subscribers_add(&self->subscribers, tally_subscriber(&self->tally));
    subscribers_add(&self->subscribers, finder_subscriber(&self->bursts, false));
    subscribers_begin(&self->subscribers);
    for (int i = 0; i < count && !must_stop(self); i++) {
        if (!is_sidecar_of_neighbour(paths, count, i)) {
            all_read &= decode_file(self, paths[i]);
        }
    }
    return all_read ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool fill_in(const option_parser *parser, void *user)
{
    decoder *self = user;
    const file_options flagged = self->input;
    self->config.makes = loaded_makes();
    self->filter.checks_at_once = true;
    const bool loaded = self->config.makes &&
                        configuration_load(&self->settings_file, parser, listen_has_option) &&
                        filter_check_names(&self->filter, "decode");
    outputs_note_flags(&self->out, parser);
    input_note_configured(&self->input, &flagged);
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
        {NULL, strength_options, &self->min_snr_db},
        {NULL, reporting_options, &self->config},
        {NULL, saving_options, &self->out},
        {NULL, pulse_options, &self->out},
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

static int check_and_decode(decoder *self, char *const *paths, int count)
{
    if (count == 0) {
        return usage_error("decode", "name a recording, or - for standard input");
    }
    outputs_pass_over_live_ones(&self->out);
    if (!outputs_check_feeds(&self->out, "decode", paths, count)) {
        return EXIT_USAGE;
    }
    if (is_one_of(self->out.log.path, paths, count)) {
        return usage_error("decode", "--log names one of the recordings");
    }
    catch_stop_signals(); /* so that Ctrl-C on a pipe still reports what is pending */
    self->out.name_files = count > 1;
    int status = outputs_subscribe(&self->out, &self->settings_file, &self->settings_file.names,
                                   false, &self->subscribers);
    if (status == EXIT_SUCCESS) {
        status = decode_files(self, paths, count);
    }
    const bool delivered = subscribers_close(&self->subscribers);
    obey_stop_signal();
    return status != EXIT_SUCCESS || delivered ? status : EXIT_FAILURE;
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
