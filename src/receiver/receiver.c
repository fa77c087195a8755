/* The public receiver: checks its arguments, and passes input to the stage that takes it. */
#include <fobrx/receiver.h>

#include <stdlib.h>
#include <string.h>

#include "receiver/air.h"
#include "receiver/timings.h"
#include "support/numeric.h"

static const size_t DEFAULT_MIN_BITS = 8;
static const double DEFAULT_MIN_CONFIDENCE = 0.5;
static const double DEFAULT_REPORT_INTERVAL_S = 10;
/* Times are doubles in places, and those count whole samples up to here. */
static const uint64_t MOST_SAMPLES = (uint64_t)1 << 52U;
/* The first release's settings end here; a caller's struct is never shorter. */
static const size_t FIRST_CONFIG_SIZE = offsetof(fobrx_config, report_interval_s) + sizeof(double);

struct fobrx_receiver {
    workshop shop;
    air sky;
    timings pulses;
};

static bool takes_pulses(const fobrx_receiver *receiver)
{
    return receiver->shop.config.input == FOBRX_INPUT_PULSES;
}

static fobrx_status complete_config(const fobrx_config *given, fobrx_config *config)
{
    if (given->struct_size < FIRST_CONFIG_SIZE) {
        return FOBRX_ERROR_ARGUMENT;
    }
    memcpy(config, given, LESSER(given->struct_size, sizeof *config));
    if (!(config->sample_rate_hz >= FOBRX_MIN_RATE_HZ &&
          config->sample_rate_hz <= FOBRX_MAX_RATE_HZ)) {
        return FOBRX_ERROR_RATE;
    }
    config->min_bits = config->min_bits ? config->min_bits : DEFAULT_MIN_BITS;
    config->min_confidence =
        config->min_confidence != 0 ? config->min_confidence : DEFAULT_MIN_CONFIDENCE;
    config->report_interval_s =
        config->report_interval_s != 0 ? config->report_interval_s : DEFAULT_REPORT_INTERVAL_S;
    const bool valid =
        fobrx_input_size(config->input) > 0 && fobrx_modulation_name(config->modulation) &&
        fobrx_coding_name(config->coding) && isfinite(config->center_freq_hz) &&
        config->center_freq_hz >= 0 &&
        (config->symbol_us == 0 ||
         (config->symbol_us >= FOBRX_MIN_SYMBOL_US && config->symbol_us <= FOBRX_MAX_SYMBOL_US)) &&
        config->min_confidence <= 1 && config->report_interval_s > 0;
    return valid ? FOBRX_OK : FOBRX_ERROR_ARGUMENT;
}

fobrx_status fobrx_receiver_create(const fobrx_config *config, fobrx_record_callback on_record,
                                   void *user, fobrx_receiver **receiver)
{
    if (receiver) {
        *receiver = NULL;
    }
    fobrx_config completed = {0};
    const fobrx_status status = config && on_record && receiver
                                    ? complete_config(config, &completed)
                                    : FOBRX_ERROR_ARGUMENT;
    if (status != FOBRX_OK) {
        return status;
    }
    fobrx_receiver *made = calloc(1, sizeof *made);
    if (!made) {
        return FOBRX_ERROR_MEMORY;
    }
    workshop *shop = &made->shop;
    shop->config = completed;
    shop->stats.noise_dbfs = shop->stats.signal_dbfs = NAN;
    shop->edges[1].sample = INFINITY;
    shop->book.config = &shop->config;
    shop->book.stats = &shop->stats;
    shop->book.on_record = on_record;
    shop->book.user = user;
    if (!(takes_pulses(made) ? timings_init(&made->pulses, shop) : air_init(&made->sky, shop))) {
        fobrx_receiver_destroy(made);
        return FOBRX_ERROR_MEMORY;
    }
    *receiver = made;
    return FOBRX_OK;
}

static fobrx_status outcome(fobrx_receiver *receiver)
{
    const bool failed = receiver->shop.pool.failed;
    receiver->shop.pool.failed = false;
    return failed ? FOBRX_ERROR_MEMORY : FOBRX_OK;
}

fobrx_status fobrx_receiver_push(fobrx_receiver *receiver, const void *elements, size_t count)
{
    if (!receiver || (!elements && count > 0)) {
        return FOBRX_ERROR_ARGUMENT;
    }
    if (takes_pulses(receiver)) {
        timings_push(&receiver->pulses, elements, count);
    } else {
        air_push(&receiver->sky, elements, count);
    }
    return outcome(receiver);
}

fobrx_status fobrx_receiver_gap(fobrx_receiver *receiver, uint64_t lost_samples)
{
    if (!receiver ||
        lost_samples > MOST_SAMPLES - LESSER(receiver->shop.stats.samples, MOST_SAMPLES)) {
        return FOBRX_ERROR_ARGUMENT;
    }
    fobrx_stats *stats = &receiver->shop.stats;
    const uint64_t next_sample = stats->samples + lost_samples;
    input_edge *edges = receiver->shop.edges;
    edges[1] = (input_edge){(double)stats->samples, lost_samples > 0};
    if (takes_pulses(receiver)) {
        timings_break(&receiver->pulses, (int64_t)next_sample);
    } else {
        air_break(&receiver->sky, (int64_t)next_sample);
    }
    ledger_close(&receiver->shop.book);
    stats->samples = stats->settled_sample = next_sample;
    edges[0] = (input_edge){(double)next_sample, lost_samples > 0};
    edges[1].sample = INFINITY;
    return outcome(receiver);
}

fobrx_status fobrx_receiver_flush(fobrx_receiver *receiver)
{
    return fobrx_receiver_gap(receiver, 0);
}

const fobrx_stats *fobrx_receiver_stats(const fobrx_receiver *receiver)
{
    return receiver ? &receiver->shop.stats : NULL;
}

void fobrx_receiver_destroy(fobrx_receiver *receiver)
{
    if (receiver) {
        air_free(&receiver->sky);
        timings_free(&receiver->pulses);
        ledger_free(&receiver->shop.book);
        fft_plans_free(&receiver->shop.plans);
        scratch_free(&receiver->shop.pool);
        free(receiver);
    }
}

void receiver_tap_bursts(fobrx_receiver *receiver, tap_burst_callback on_burst, void *user)
{
    receiver->shop.on_burst = on_burst;
    receiver->shop.burst_user = user;
}

void receiver_tap_tiles(fobrx_receiver *receiver, tap_tile_callback on_tile, void *user)
{
    receiver->shop.on_tile = on_tile;
    receiver->shop.tile_user = user;
}
