/* Gathers what the receiver found of each transmission, until its last record is out. The receiver
 * works on a long burst in windows, between which other carriers' bursts come, and it may see a
 * faint transmission as several bursts. */
#ifndef FOBRX_OUTPUT_PULSES_TRANSMISSION_H
#define FOBRX_OUTPUT_PULSES_TRANSMISSION_H

#include "output/pulses/shape.h"
#include "station/pipeline.h"

/* How far a burst's sliced pulses can be trusted. */
typedef enum {
    SLICED_FAINT, /* some are missing, and some are noise */
    SLICED_ROUGH, /* all are there, but their edges are unsteady */
    SLICED_CLEAR
} slice_quality;

/* What the receiver saw in one window. Times are seconds of the stream. */
typedef struct burst_piece {
    struct burst_piece *next;
    uint64_t burst_id;
    interval when;
    slice_quality quality;
    bool is_sampled; /* and not given as timings */
    bool has_frames;
    bool is_withheld; /* its frames were too short or too doubtful for a record */
    fobrx_modulation modulation;
    double carrier_hz; /* 0: unknown */
    double deviation_hz, level_dbfs, snr_db;
    pulse_train sliced;
    double first_cell_s, cell_s;
    size_t cell_count;
    float nats[]; /* the log-likelihood of carrier over silence, in each cell */
} burst_piece;

typedef struct repeated_frame {
    struct repeated_frame *next;
    frame_shape shape;
    pulse_train repeats; /* each from its first pulse to its last; none if the bits are in doubt */
} repeated_frame;

typedef struct transmission {
    struct transmission *next;
    burst_piece *pieces;
    repeated_frame *frames; /* of its records */
} transmission;

/* From the start of its first piece to the end of its last. */
interval transmission_extent(const transmission *whole);

/* Set the first two members and zero the rest. */
typedef struct {
    void (*on_whole)(const transmission *whole, void *user);
    void *user;
    transmission *first;
    size_t bytes;
} transmission_list;

/* From a subscriber's hooks. The first two return false if memory ran out. */
bool transmissions_take_part(transmission_list *self, const tap_burst *part, const pipeline *run);
bool transmissions_take_record(transmission_list *self, const fobrx_record *record,
                               const pipeline *run);
void transmissions_take_drop(transmission_list *self, const tap_drop *drop);

/* Hands on those that ended before `settled_s`, and the settled part of one that goes on and on.
 * INFINITY empties the list. */
void transmissions_settle(transmission_list *self, double settled_s);

#endif
