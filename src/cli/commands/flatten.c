/* fobrx flatten: writes a recording with each burst level. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/commands/flat_file.h"
#include "cli/commands/recording.h"
#include "cli/commands/spike_meter.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/stop.h"
#include "level/agc_tap.h"
#include "support/iq_value.h"
#include "support/numeric.h"

/* Noise alone moves the tracked level by less than this. */
static const double LEAST_SPIKE_DB = 3;

typedef struct {
    const char *name;
    source *input;
    flat_file output;
    progress_bar bar;
    uint64_t written, lost, invalid, bursts, spikes;

    /* For the stretch of input since the last gap. */
    fobrx_agc *agc;
    float *iq;    /* room for the AGC's delay */
    size_t early; /* outputs still to come from before the first sample */
    double start_s, center_freq_hz;
    uint64_t taken;
    spike_meter meter;
} flattener;

static void on_burst(const measured_burst *burst, void *user)
{
    flattener *self = user;
    const double time_s = self->start_s + (double)burst->start_sample / self->meter.rate_hz;
    self->bursts++;
    if (burst->spike_db >= LEAST_SPIKE_DB) {
        self->spikes++;
        say_note("%.3f s: removed a spike of %.0f dB", time_s, burst->spike_db);
    } else {
        say_detail("%.3f s: a burst with no spike", time_s);
    }
}

static bool succeeded(const flattener *self, fobrx_status status)
{
    if (status != FOBRX_OK) {
        say_error("%s: %s", self->name, fobrx_status_text(status));
    }
    return status == FOBRX_OK;
}

static bool is_iq(const flattener *self)
{
    const fobrx_input input = self->input->input;
    if (input == FOBRX_INPUT_ENVELOPE || input == FOBRX_INPUT_PULSES) {
        say_error("%s: it holds %s, and flatten needs IQ samples", self->name,
                  input == FOBRX_INPUT_PULSES ? "pulse timings" : "AM levels");
        return false;
    }
    return true;
}

static void give_out(flattener *self, size_t count)
{
    const size_t skipped = LESSER(self->early, count);
    self->early -= skipped;
    self->written += count - skipped;
    flat_file_write(&self->output, self->iq + 2 * skipped, count - skipped);
}

/* SigMF keeps each stretch's frequency, but only one rate. A raw file keeps neither. */
static void warn_of_changes(const flattener *self)
{
    const bool new_rate = self->input->sample_rate_hz != self->meter.rate_hz;
    if (new_rate || (!self->output.sigmf && self->input->center_freq_hz != self->center_freq_hz)) {
        say_warning("%s: the %s changes at %.3f s, and the output does not say so", self->name,
                    new_rate ? "rate" : "frequency", self->start_s);
    }
}

static bool begin_stretch(flattener *self)
{
    const double rate_hz = self->input->sample_rate_hz;
    if (!is_iq(self) || !succeeded(self, fobrx_agc_create(rate_hz, &self->agc))) {
        return false;
    }
    if (self->written > 0) {
        warn_of_changes(self);
    }
    self->center_freq_hz = self->input->center_freq_hz;
    self->meter = (spike_meter){.rate_hz = rate_hz, .on_burst = on_burst, .user = self};
    agc_tap_levels(self->agc, spike_meter_take, &self->meter);
    self->early = fobrx_agc_delay_samples(self->agc);
    self->iq = malloc(2 * self->early * sizeof *self->iq);
    if (self->written > 0) {
        flat_file_resume(&self->output, self->written + self->lost, self->input->center_freq_hz);
    }
    return succeeded(self, self->iq ? FOBRX_OK : FOBRX_ERROR_MEMORY);
}

static bool end_stretch(flattener *self)
{
    const bool flushed = !self->iq || succeeded(self, fobrx_agc_flush(self->agc, self->iq));
    if (self->iq && flushed) {
        give_out(self, fobrx_agc_delay_samples(self->agc));
        spike_meter_finish(&self->meter);
        self->start_s += (double)self->taken / self->meter.rate_hz;
    }
    fobrx_agc_destroy(self->agc);
    free(self->iq);
    self->agc = NULL;
    self->iq = NULL;
    self->taken = 0;
    return flushed;
}

static bool take_samples(flattener *self, const source_block *block)
{
    if (block->count == 0 || (!self->agc && !begin_stretch(self))) {
        return block->count == 0;
    }
    const fobrx_input input = self->input->input;
    for (size_t done = 0, piece = 0; done < block->count; done += piece) {
        piece = LESSER(block->count - done, fobrx_agc_delay_samples(self->agc));
        for (size_t at = 0; at < 2 * piece; at += 2) {
            self->iq[at] = iq_value(input, block->elements, 2 * done + at);
            self->iq[at + 1] = iq_value(input, block->elements, 2 * done + at + 1);
            self->invalid += !isfinite(self->iq[at]) || !isfinite(self->iq[at + 1]);
        }
        if (!succeeded(self, fobrx_agc_execute(self->agc, self->iq, self->iq, piece))) {
            return false;
        }
        give_out(self, piece);
    }
    self->taken += block->count;
    const double signal_s = self->start_s + (double)self->taken / self->meter.rate_hz;
    progress_show(&self->bar, self->input, (progress_count){signal_s, self->spikes, "spike"});
    return true;
}

static bool take_gap(flattener *self, uint64_t lost_samples)
{
    const bool ended = end_stretch(self);
    self->lost += lost_samples;
    self->start_s += (double)lost_samples / self->input->sample_rate_hz;
    return ended;
}

static bool take_all(flattener *self)
{
    bool well = true;
    while (well && !self->output.error && !stop_requested()) {
        source_block block = {0};
        const source_event event = self->input->read(self->input, &block);
        if (event == SOURCE_SAMPLES) {
            well = take_samples(self, &block);
        } else if (event == SOURCE_GAP) {
            well = take_gap(self, block.count);
        } else if (event == SOURCE_END) {
            break;
        } else if (event == SOURCE_LOST && !stop_requested()) {
            say_error("%s: %s", self->name, self->input->error);
            well = false;
        }
    }
    return end_stretch(self) && well;
}

static void report(const flattener *self, bool keeps_gaps)
{
    if (self->invalid > 0) {
        say_warning("%s: %" PRIu64 " samples are NaN or infinite, and were taken as zero; if that "
                    "is many, check --format",
                    self->name, self->invalid);
    }
    if (self->lost > 0 && !keeps_gaps) {
        say_warning("%s: %" PRIu64 " samples are missing, so later times in the output are early; "
                    "a name that ends in .sigmf-meta keeps the gaps",
                    self->name, self->lost);
    }
    say_note("%s: %" PRIu64 " samples of cf32; %" PRIu64 " burst%s, %" PRIu64 " spike%s removed",
             self->output.path, self->written, self->bursts, self->bursts == 1 ? "" : "s",
             self->spikes, self->spikes == 1 ? "" : "s");
}

static int flatten_file(const char *from, const char *to, const file_options *options)
{
    flattener self = {.name = recording_name(from), .input = open_recording(from, options)};
    if (!self.input) {
        return EXIT_FAILURE;
    }
    bool well = is_iq(&self) && flat_file_open(&self.output, to, self.input);
    const bool keeps_gaps = self.output.sigmf != NULL;
    if (well) {
        catch_stop_signals(); /* so that Ctrl-C on a pipe still writes the tail */
        self.bar = progress_start();
        well = take_all(&self);
        clear_transient_line();
        well = flat_file_close(&self.output) && well;
    }
    if (well) {
        report(&self, keeps_gaps);
    }
    self.input->close(self.input);
    obey_stop_signal();
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}

int flatten_command(int argc, char **argv)
{
    file_options input = {0};
    const option_group groups[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options, &input}};
    const command_syntax syntax = {
        .name = "flatten",
        .operands = "IN OUT",
        .description =
            "Writes a recording with each burst's pulses at amplitude 1, sample for sample.\n"
            "IN must be IQ. OUT is cf32, or SigMF if it ends in .sigmf-meta, and must be new.\n"
            "\"-\" is standard input or output.",
        .examples =
            "  fobrx flatten g001_433.92M_250k.cu8 flat_433.92M_250k.cfile\n"
            "  fobrx flatten -s 2M recording.cfile flat.sigmf-meta\n"
            "  rtl_sdr -f 433.92M -s 250k - | fobrx flatten --format cu8 -s 250k - flat.cfile",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int count;
    int status;
    if (!parse_options(&syntax, argc, argv, &count, &status)) {
        return status;
    }
    if (count != 2) {
        return usage_error("flatten", "name one recording and one file to write");
    }
    const char *objection = flat_file_objection(argv[2]);
    if (objection) {
        return usage_error("flatten", "will not write to '%s': %s", argv[2], objection);
    }
    return flatten_file(argv[1], argv[2], &input);
}
