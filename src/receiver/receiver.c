/* The public receiver: checks its arguments, and passes input to the stage that takes it. */
#include <fobrx/receiver.h>

#include <stdlib.h>
#include <string.h>

#include "receiver/bursts.h"
#include "receiver/iq_input.h"
#include "receiver/pulse_input.h"
#include "support/numeric.h"

static const size_t DEFAULT_MIN_BITS = 8;
static const double DEFAULT_MIN_CONFIDENCE = 0.5;
static const double DEFAULT_REPORT_INTERVAL_S = 10;
/* Times are doubles in places, and those count whole samples up to here. */
static const uint64_t MOST_SAMPLES = (uint64_t)1 << 52U;
/* The first release's settings end here; a caller's struct is never shorter. */
static const size_t FIRST_CONFIG_SIZE = offsetof(fobrx_config, report_interval_s) + sizeof(double);

struct fobrx_receiver {
    receiver_state state;
    iq_input input;
    pulse_input pulses;
    fobrx_makes *own_makes; /* unless the caller gave a set */
};

static bool takes_pulses(const fobrx_receiver *receiver)
{
    return receiver->state.config.input == FOBRX_INPUT_PULSES;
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
    receiver_state *state = &made->state;
    state->config = completed;
    state->stats.noise_dbfs = state->stats.signal_dbfs = NAN;
    state->edges[1].sample = INFINITY;
    state->messages.config = &state->config;
    state->messages.stats = &state->stats;
    state->messages.pool = &state->pool;
    state->messages.on_record = on_record;
    state->messages.user = user;
    if (!completed.makes && fobrx_makes_create(&made->own_makes) == FOBRX_OK) {
        state->config.makes = made->own_makes;
    }
    if (!state->config.makes || !(takes_pulses(made) ? pulse_input_init(&made->pulses, state)
                                                     : iq_input_init(&made->input, state))) {
        fobrx_receiver_destroy(made);
        return FOBRX_ERROR_MEMORY;
    }
    *receiver = made;
    return FOBRX_OK;
}

fobrx_status fobrx_receiver_on_burst(fobrx_receiver *receiver, fobrx_burst_callback on_burst,
                                     void *user)
{
    if (!receiver || !on_burst) {
        return FOBRX_ERROR_ARGUMENT;
    }
    return bursts_start(&receiver->state, on_burst, user) ? FOBRX_OK : FOBRX_ERROR_MEMORY;
}

static fobrx_status outcome(fobrx_receiver *receiver)
{
    const bool failed = receiver->state.out_of_memory;
    receiver->state.out_of_memory = false;
    return failed ? FOBRX_ERROR_MEMORY : FOBRX_OK;
}

fobrx_status fobrx_receiver_push(fobrx_receiver *receiver, const void *elements, size_t count)
{
    if (!receiver || (!elements && count > 0)) {
        return FOBRX_ERROR_ARGUMENT;
    }
    if (takes_pulses(receiver)) {
        pulse_input_push(&receiver->pulses, elements, count);
    } else {
        iq_input_push(&receiver->input, elements, count);
    }
    return outcome(receiver);
}

fobrx_status fobrx_receiver_gap(fobrx_receiver *receiver, uint64_t lost_samples)
{
    if (!receiver ||
        lost_samples > MOST_SAMPLES - LESSER(receiver->state.stats.samples, MOST_SAMPLES)) {
        return FOBRX_ERROR_ARGUMENT;
    }
    fobrx_stats *stats = &receiver->state.stats;
    const uint64_t next_sample = stats->samples + lost_samples;
    input_edge *edges = receiver->state.edges;
    edges[1] = (input_edge){(double)stats->samples, lost_samples > 0};
    if (takes_pulses(receiver)) {
        pulse_input_break(&receiver->pulses, (int64_t)next_sample);
    } else {
        iq_input_break(&receiver->input, (int64_t)next_sample);
    }
    assembler_close(&receiver->state.messages);
    bursts_settle(&receiver->state, INFINITY);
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
    return receiver ? &receiver->state.stats : NULL;
}

void fobrx_receiver_destroy(fobrx_receiver *receiver)
{
    if (receiver) {
        iq_input_free(&receiver->input);
        pulse_input_free(&receiver->pulses);
        bursts_free(&receiver->state);
        assembler_free(&receiver->state.messages);
        fft_plans_free(&receiver->state.plans);
        scratch_free(&receiver->state.pool);
        fobrx_makes_destroy(receiver->own_makes);
        free(receiver);
    }
}

void receiver_tap_bursts(fobrx_receiver *receiver, tap_burst_callback on_burst, void *user)
{
    receiver->state.on_burst = on_burst;
    receiver->state.burst_user = user;
}

void receiver_tap_tiles(fobrx_receiver *receiver, tap_tile_callback on_tile, void *user)
{
    receiver->state.on_tile = on_tile;
    receiver->state.tile_user = user;
}

void receiver_tap_presses(fobrx_receiver *receiver, tap_press_hooks hooks)
{
    receiver->state.messages.hooks = hooks;
}

void receiver_tap_load(fobrx_receiver *receiver, tap_load *load)
{
    receiver->state.load = load;
}

bool receiver_swap_makes(fobrx_receiver *receiver, const fobrx_makes *makes)
{
    if (receiver->state.messages.open_count > 0) {
        return false;
    }
    assembler_close(&receiver->state.messages);
    receiver->state.config.makes = makes;
    return true;
}

const record_origins *receiver_record_origins(const fobrx_receiver *receiver)
{
    return &receiver->state.messages.reporting;
}
