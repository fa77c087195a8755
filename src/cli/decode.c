/* fobrx decode: prints the frames in recordings. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/make_filter.h"
#include "cli/messages.h"
#include "cli/pipeline.h"
#include "cli/progress.h"
#include "cli/pulse_export.h"
#include "cli/recording.h"
#include "cli/save.h"
#include "cli/shared_options.h"
#include "cli/stop.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    fobrx_config config;
    printer printer;
    make_filter filter;
    pulse_export pulses;
    saver *saver;
    int output_error; /* an errno value */

    /* The recording at hand. */
    const char *path;
    pipeline run;
    burst_tally tally;
} decoder;

static const option decode_options[] = {{0, "pulses", "FILE.ook", set_text,
                                         offsetof(decoder, pulses.path),
                                         "also write the sliced pulses, as rtl_433 -r reads them"},
                                        {0}};

static bool must_stop(const decoder *self)
{
    return self->output_error || self->pulses.error || saver_has_failed(self->saver) ||
           stop_requested();
}

static void on_record(const fobrx_record *record, void *user)
{
    decoder *self = user;
    if (!self->output_error) {
        clear_transient_line();
        record_origin origin = {.file = file_path_without_format(self->path)};
        if (filter_keeps(&self->filter, record)) {
            self->output_error = print_record(&self->printer, record, &origin);
        }
        saver_take_record(self->saver, record, &origin);
    }
}

static void on_burst(const tap_burst *burst, void *user)
{
    decoder *self = user;
    tally_burst(&self->tally, burst);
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
    (void)lost_samples;
    saver_flush(((decoder *)user)->saver);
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
    if (self->run.error) {
        say_error("%s: %s", name, self->run.error);
    } else if (stats.records == 0) {
        advise(name, &self->run, &self->tally);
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
    self->run = (pipeline){.source = file,
                           .config = self->config,
                           .on_record = on_record,
                           .on_burst = on_burst,
                           .on_samples = on_samples,
                           .on_gap = on_gap,
                           .user = self};
    saver_attach(self->saver, &self->run, file_path_without_format(path));
    pulse_export_begin(&self->pulses);
    progress_bar bar = progress_start();
    while (!must_stop(self) && pipeline_step(&self->run)) {
        progress_update(&bar, &self->run);
    }
    bool complete = pipeline_finish(&self->run);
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
    self->output_error = print_header(&self->printer);
    for (int i = 0; i < count && !must_stop(self); i++) {
        if (!is_sidecar_of_neighbour(paths, count, i)) {
            all_read &= decode_file(self, paths[i]);
        }
    }
    bool exported = pulse_export_close(&self->pulses);
    exported &= saver_finish(self->saver);
    obey_stop_signal();
    if (self->output_error) {
        return report_output_error(self->output_error);
    }
    return all_read && exported ? EXIT_SUCCESS : EXIT_FAILURE;
}

int decode_command(int argc, char **argv)
{
    decoder self = {.config = FOBRX_CONFIG_INIT};
    print_style style = PRINT_TEXT;
    const char *save_folder = NULL;
    const option_group groups[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options, &self.input},
        {"Decoding (inferred unless given)", decoding_options, &self.config},
        {"Output", printing_options, &style},
        {NULL, filter_options, &self.filter},
        {NULL, saving_options, &save_folder},
        {NULL, decode_options, &self}};
    const command_syntax syntax = {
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
        .group_count = COUNT_OF(groups)};
    int file_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &file_count, &status)) {
        return status;
    }
    if (file_count == 0) {
        return usage_error(syntax.name, "name a recording, or - for standard input");
    }
    const char *objection = pulse_export_objection(self.pulses.path, argv + 1, file_count);
    if (objection) {
        return usage_error(syntax.name, "--pulses will not write to '%s': %s", self.pulses.path,
                           objection);
    }
    if (save_folder && !(self.saver = saver_create(save_folder))) {
        return EXIT_FAILURE;
    }
    self.printer = standard_printer(style);
    self.printer.name_files = file_count > 1;
    return decode_files(&self, argv + 1, file_count);
}
