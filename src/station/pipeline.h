/* Feeds a source to a receiver, one read at a time. Every command that decodes runs this loop:
 *
 *     pipeline run = {.source = ..., .config = ..., .on_record = ..., .user = ...};
 *     while (!stopped && pipeline_step(&run)) { ... }
 *     bool ok = pipeline_finish(&run);
 *
 * Where the source changes its rate, centre or kind of input, a new receiver takes over. Records'
 * `time_s` runs on; sample numbers (in records, bursts and stats) start again from 0.
 * A source that hops has a receiver for each band, which keeps its floor; their numbers run on. */
#ifndef FOBRX_STATION_PIPELINE_H
#define FOBRX_STATION_PIPELINE_H

#include "receiver/tap.h"
#include "sources/source.h"

typedef struct {
    /* Set by the caller, with all else zero. The hooks other than on_record may be null. */
    source *source;
    fobrx_config config; /* the source fills in the rate, the centre and the input */
    fobrx_record_callback on_record;
    tap_burst_callback on_burst;
    tap_tile_callback on_tile;
    void (*on_drop)(const tap_drop *drop, void *user);
    void (*on_samples)(const source_block *block, void *user); /* before the receiver sees them */
    void (*on_gap)(uint64_t lost_samples, void *user);         /* after what was pending is out */
    void (*on_settled)(double settled_s, void *user); /* no later record starts before this */
    void *user;
    bool (*on_provisional)(const fobrx_record *record, void *provisional_user); /* as in tap.h */
    void *provisional_user;

    /* A live caller may change these between steps. */
    tap_load load;
    bool skipping; /* samples still reach on_samples, but are a gap to the receiver */
    const fobrx_makes *next_makes; /* null again once they have replaced those of `config` */

    /* For the caller to read. */
    fobrx_receiver *receiver; /* null before the first step and after the finish */
    fobrx_config active;      /* the current receiver's settings */
    double start_s;           /* when the current receiver's sample 0 was */
    uint64_t start_sample;    /* the samples that earlier receivers counted */
    uint64_t skipped_samples;
    const char *error; /* why it failed, or null; may point into the source */

    fobrx_stats retired;
    uint64_t last_burst_id;                  /* as pipeline_burst_id counts */
    uint64_t last_own_ids[SOURCE_MAX_BANDS]; /* as each band's receiver does */
    size_t band;
    fobrx_receiver *parked[SOURCE_MAX_BANDS];
} pipeline;

/* One read. Returns false at the end of the source, or on a failure, which sets `error`. */
bool pipeline_step(pipeline *run);

/* Reports what is pending and frees the receiver; the source stays open. False if `error` is set.
 */
bool pipeline_finish(pipeline *run);

/* Counts over all receivers so far, with the latest one's levels. Valid after the finish too. */
fobrx_stats pipeline_stats(const pipeline *run);

/* Seconds from the start of the source to a sample of the current receiver. */
double pipeline_time_s(const pipeline *run, double sample);

/* Each receiver numbers its bursts from 1. This gives an id of the current one's that no burst of
 * another band, or of an earlier receiver, has. */
uint64_t pipeline_burst_id(const pipeline *run, uint64_t own_id);

/* Seconds of signal so far, gaps included. Valid after the finish too. */
double pipeline_elapsed_s(const pipeline *run);

#endif
