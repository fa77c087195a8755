/* All that is known of one burst: gathered from its parts and its records, and given as JSON. */
#ifndef FOBRX_INSPECT_BURST_H
#define FOBRX_INSPECT_BURST_H

#include "inspect/flex.h"
#include "inspect/histogram.h"
#include "inspect/trace.h"
#include "inspect/why.h"

enum {
    MOST_SKETCHES = 32,
    MOST_BURST_RECORDS = 64
};

/* The measures of the part that says the most. */
typedef struct {
    burst_verdict verdict;
    fobrx_modulation modulation;
    double offset_hz, bandwidth_hz, deviation_hz, snr_db, level_dbfs;
    line_code code; /* in microseconds; only where there is a score */
    float score, explained;
    fobrx_coding runner_up;
    float runner_up_score;
    bool flattened;
    double worth;
} burst_measures;

/* Start from {0}, and set `view` if it is to be drawn. */
typedef struct {
    uint64_t id;     /* the receiver's */
    uint64_t number; /* from 1, in order of time; 0 until that is certain */
    time_range lasting;
    bool open;        /* a further part may come */
    bool heard;       /* a part that is not empty has come */
    bool second_look; /* its frames were those of another burst over again */
    fobrx_config config;
    burst_measures measures;
    double spike_db;

    histogram pulses, gaps;
    double last_pulse_end_s;
    uint64_t frame_count;

    frame_sketch sketches[MOST_SKETCHES]; /* the clearest frames */
    size_t sketch_count;

    json_t *records;         /* those that start in it; null if there are none */
    json_t *earlier_records; /* those that its frames repeat */
    uint64_t unlisted_records;
    why_failure why; /* only if a make is asked about */
    trace *view;
} burst_summary;

void burst_add_part(burst_summary *burst, const tap_burst *tapped, const segment *part_of);

/* The frame that is most like those of a record, which is given as JSON. Null if none is. */
const frame_sketch *burst_frame_of(const burst_summary *burst, const json_t *record);

/* Copies the record, or adds it to the one that it continues. False without memory. */
bool burst_add_record(burst_summary *burst, const json_t *record, bool starts_here);

/* The record with the most bits in all its repeats, or null. */
const json_t *burst_main_record(const burst_summary *burst);

/* A new reference, or null if memory ran out. */
json_t *burst_to_json(const burst_summary *burst, const char *file);

/* Frees the burst itself too. Accepts null. */
void burst_free(burst_summary *burst);

#endif
