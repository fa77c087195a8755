/* What the stages of one receiver share. */
#ifndef FOBRX_RECEIVER_STATE_H
#define FOBRX_RECEIVER_STATE_H

#include "receiver/assembler.h"
#include "receiver/tap.h"
#include "support/fft.h"
#include "support/scratch.h"

typedef struct {
    double sample;
    bool lost; /* samples are missing there, as against the start or end of a recording */
} input_edge;

typedef struct {
    fobrx_config config;
    fobrx_stats stats;
    fft_plans plans;
    scratch pool;
    assembler messages;
    tap_burst_callback on_burst;
    void *burst_user;
    struct burst_keeper *bursts; /* null unless the caller has asked for bursts */
    tap_tile_callback on_tile;
    void *tile_user;
    tap_load *load;      /* null: nothing is left out */
    input_edge edges[2]; /* where the unbroken input begins, and ends if that is known yet */
    uint64_t last_burst_id;
    bool out_of_memory; /* since the caller was last told */
} receiver_state;

/* Ends the work on one burst. If memory ran out, only that burst is lost. */
static inline void receiver_release(receiver_state *state, scratch_mark mark)
{
    state->out_of_memory |= state->pool.failed;
    state->pool.failed = false;
    state->pool.top = mark;
}

#endif
