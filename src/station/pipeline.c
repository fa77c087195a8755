#include "station/pipeline.h"

#include <math.h>

#include "support/numeric.h"

/* A release is told within this time, however much a source gives at once. */
#define SLICE_S 0.02
enum {
    SLICE_RUNS = 16
};

static bool succeeded(pipeline *run, fobrx_status status)
{
    if (status != FOBRX_OK && !run->error) {
        run->error = fobrx_status_text(status);
    }
    return status == FOBRX_OK;
}

static fobrx_record in_source_terms(const pipeline *run, const fobrx_record *record)
{
    fobrx_record shifted = *record;
    shifted.time_s += run->start_s;
    if (isnan(shifted.freq_hz) && run->active.center_freq_hz > 0) {
        /* Levels and pulses have no offset to measure: their file states the frequency. */
        shifted.freq_hz = run->active.center_freq_hz;
    }
    return shifted;
}

static void pass_record(const fobrx_record *record, void *user)
{
    const pipeline *run = user;
    const fobrx_record shifted = in_source_terms(run, record);
    run->on_record(&shifted, run->user);
}

static bool pass_provisional(const fobrx_record *record, void *user)
{
    const pipeline *run = user;
    const fobrx_record shifted = in_source_terms(run, record);
    return run->on_provisional(&shifted, run->provisional_user);
}

static void pass_burst(const tap_burst *burst, void *user)
{
    pipeline *run = user;
    uint64_t *last_own_id = &run->last_own_ids[run->band];
    if (burst->id > *last_own_id) {
        run->last_burst_id += burst->id - *last_own_id;
        *last_own_id = burst->id;
    }
    run->on_burst(burst, run->user);
}

static void pass_drop(const tap_drop *drop, void *user)
{
    const pipeline *run = user;
    run->on_drop(drop, run->user);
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
        receiver_tap_bursts(run->receiver, pass_burst, run);
    }
    receiver_tap_tiles(run->receiver, run->on_tile, run->user);
    receiver_tap_presses(run->receiver,
                         (tap_press_hooks){run->on_provisional ? pass_provisional : NULL,
                                           run->on_drop ? pass_drop : NULL, run});
    receiver_tap_load(run->receiver, &run->load);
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
    for (size_t band = 0; band < SOURCE_MAX_BANDS; band++) {
        fobrx_receiver_destroy(run->parked[band]);
        run->parked[band] = NULL;
        run->last_own_ids[band] = 0;
    }
    return flushed;
}

/* To the other band's receiver, all the time since it last heard anything is one gap. */
static bool change_band(pipeline *run)
{
    const uint64_t now_sample = fobrx_receiver_stats(run->receiver)->samples;
    const size_t band = run->source->band;
    fobrx_receiver *left = run->receiver;
    run->receiver = run->parked[band];
    run->active = wanted_config(run);
    if (!run->receiver && !start_receiver(run)) {
        run->receiver = left;
        return false;
    }
    run->parked[run->band] = left;
    run->parked[band] = NULL;
    run->band = band;
    const uint64_t missed = now_sample - fobrx_receiver_stats(run->receiver)->samples;
    return succeeded(run, fobrx_receiver_gap(run->receiver, missed));
}

static bool pass_gap(pipeline *run, uint64_t lost_samples)
{
    bool passed = succeeded(run, fobrx_receiver_gap(run->receiver, lost_samples));
    if (run->on_gap) {
        run->on_gap(lost_samples, run->user);
    }
    if (passed && run->source->band != run->band) {
        return change_band(run);
    }
    return passed && (!source_has_changed(run) || (retire_receiver(run) && start_receiver(run)));
}

static void tell_settled(const pipeline *run)
{
    if (run->on_settled) {
        const uint64_t sample = fobrx_receiver_stats(run->receiver)->settled_sample;
        run->on_settled(pipeline_time_s(run, (double)sample), run->user);
    }
}

/* Only the current receiver can refuse: a parked one has had a gap, and holds no message. */
static void swap_makes_if_idle(pipeline *run)
{
    if (!run->next_makes || !receiver_swap_makes(run->receiver, run->next_makes)) {
        return;
    }
    for (size_t band = 0; band < SOURCE_MAX_BANDS; band++) {
        if (run->parked[band]) {
            receiver_swap_makes(run->parked[band], run->next_makes);
        }
    }
    run->config.makes = run->active.makes = run->next_makes;
    run->next_makes = NULL;
}

static bool push(pipeline *run, const source_block *block)
{
    const size_t slice = !run->on_provisional ? block->count
                         : run->active.input == FOBRX_INPUT_PULSES
                             ? SLICE_RUNS
                             : (size_t)(SLICE_S * run->active.sample_rate_hz);
    for (size_t done = 0; done < block->count; done += slice) {
        const char *elements =
            (const char *)block->elements + done * fobrx_input_size(run->active.input);
        const size_t count = LESSER(slice, block->count - done);
        if (!succeeded(run, fobrx_receiver_push(run->receiver, elements, count))) {
            return false;
        }
        tell_settled(run);
        swap_makes_if_idle(run);
    }
    return true;
}

static bool skip(pipeline *run, size_t samples)
{
    run->skipped_samples += samples;
    if (!succeeded(run, fobrx_receiver_gap(run->receiver, samples))) {
        return false;
    }
    tell_settled(run);
    return true;
}

bool pipeline_step(pipeline *run)
{
    if (run->error || (!run->receiver && !start_receiver(run))) {
        return false;
    }
    swap_makes_if_idle(run);
    source_block block = {0};
    switch (run->source->read(run->source, &block)) {
    case SOURCE_SAMPLES:
        if (run->on_samples) {
            run->on_samples(&block, run->user);
        }
        return run->skipping ? skip(run, block.count) : push(run, &block);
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

static void add_counts(fobrx_stats *total, const fobrx_stats *part)
{
    total->invalid_samples += part->invalid_samples;
    total->clipped_samples += part->clipped_samples;
    total->bursts += part->bursts;
    total->records += part->records;
    total->withheld += part->withheld;
    total->swapped_frames += part->swapped_frames;
    total->overlong_frames += part->overlong_frames;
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
    add_counts(&total, &run->retired);
    for (size_t band = 0; band < SOURCE_MAX_BANDS; band++) {
        if (run->parked[band]) {
            add_counts(&total, fobrx_receiver_stats(run->parked[band]));
        }
    }
    return total;
}

double pipeline_time_s(const pipeline *run, double sample)
{
    return run->start_s + sample / run->active.sample_rate_hz;
}

/* The two counts rise together for as long as one receiver is in charge, and a change of receiver
 * ends every burst. */
uint64_t pipeline_burst_id(const pipeline *run, uint64_t own_id)
{
    return own_id + (run->last_burst_id - run->last_own_ids[run->band]);
}

double pipeline_elapsed_s(const pipeline *run)
{
    return run->receiver
               ? pipeline_time_s(run, (double)fobrx_receiver_stats(run->receiver)->samples)
               : run->start_s;
}
