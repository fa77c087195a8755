#include "cli/pipeline.h"

#include <math.h>

static bool succeeded(pipeline *run, fobrx_status status)
{
    if (status != FOBRX_OK && !run->error) {
        run->error = fobrx_status_text(status);
    }
    return status == FOBRX_OK;
}

static void pass_record(const fobrx_record *record, void *user)
{
    pipeline *run = user;
    fobrx_record shifted = *record;
    shifted.time_s += run->start_s;
    if (isnan(shifted.freq_hz) && run->active.center_freq_hz > 0) {
        /* Levels and pulses have no offset to measure: their file states the frequency. */
        shifted.freq_hz = run->active.center_freq_hz;
    }
    run->on_record(&shifted, run->user);
}

static fobrx_config wanted_config(const pipeline *run)
{
    fobrx_config config = run->config;
    config.struct_size = sizeof config;
    config.input = run->source->input;
    config.sample_rate_hz = run->source->sample_rate_hz;
    config.center_freq_hz = run->source->center_freq_hz;
    if (config.modulation == FOBRX_MODULATION_AUTO) {
        config.modulation = run->source->modulation;
    }
    return config;
}

static bool source_has_changed(const pipeline *run)
{
    fobrx_config wanted = wanted_config(run);
    return wanted.input != run->active.input || wanted.modulation != run->active.modulation ||
           wanted.sample_rate_hz != run->active.sample_rate_hz ||
           wanted.center_freq_hz != run->active.center_freq_hz;
}

static bool start_receiver(pipeline *run)
{
    run->active = wanted_config(run);
    if (!succeeded(run, fobrx_receiver_create(&run->active, pass_record, run, &run->receiver))) {
        run->receiver = NULL;
        return false;
    }
    if (run->on_burst) {
        receiver_tap_bursts(run->receiver, run->on_burst, run->user);
    }
    receiver_tap_tiles(run->receiver, run->on_tile, run->user);
    return true;
}

static bool retire_receiver(pipeline *run)
{
    bool flushed = succeeded(run, fobrx_receiver_flush(run->receiver));
    run->start_s = pipeline_elapsed_s(run);
    run->retired = pipeline_stats(run);
    run->start_sample = run->retired.samples;
    fobrx_receiver_destroy(run->receiver);
    run->receiver = NULL;
    return flushed;
}

static bool pass_gap(pipeline *run, uint64_t lost_samples)
{
    bool passed = succeeded(run, fobrx_receiver_gap(run->receiver, lost_samples));
    if (run->on_gap) {
        run->on_gap(lost_samples, run->user);
    }
    return passed && (!source_has_changed(run) || (retire_receiver(run) && start_receiver(run)));
}

bool pipeline_step(pipeline *run)
{
    if (!run->receiver && !start_receiver(run)) {
        return false;
    }
    source_block block = {0};
    switch (run->source->read(run->source, &block)) {
    case SOURCE_SAMPLES:
        if (run->on_samples) {
            run->on_samples(&block, run->user);
        }
        return succeeded(run, fobrx_receiver_push(run->receiver, block.elements, block.count));
    case SOURCE_GAP:
        return pass_gap(run, block.count);
    case SOURCE_TIMEOUT:
        return true;
    case SOURCE_LOST:
        run->error = run->source->error;
        break;
    case SOURCE_END:
        break;
    }
    return false;
}

bool pipeline_finish(pipeline *run)
{
    if (run->receiver) {
        retire_receiver(run);
    }
    return !run->error;
}

fobrx_stats pipeline_stats(const pipeline *run)
{
    if (!run->receiver) {
        fobrx_stats total = run->retired;
        if (total.samples == 0) {
            total.noise_dbfs = total.signal_dbfs = NAN;
        }
        return total;
    }
    fobrx_stats total = *fobrx_receiver_stats(run->receiver);
    total.samples += run->retired.samples;
    total.invalid_samples += run->retired.invalid_samples;
    total.clipped_samples += run->retired.clipped_samples;
    total.bursts += run->retired.bursts;
    total.records += run->retired.records;
    total.withheld += run->retired.withheld;
    return total;
}

double pipeline_time_s(const pipeline *run, double sample)
{
    return run->start_s + sample / run->active.sample_rate_hz;
}

double pipeline_elapsed_s(const pipeline *run)
{
    return run->receiver
               ? pipeline_time_s(run, (double)fobrx_receiver_stats(run->receiver)->samples)
               : run->start_s;
}
