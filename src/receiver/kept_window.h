/* A copy of what the stages found in one window of a burst. The stages' own memory is reused at
 * once, but which symbols are bits is known only when the record is out. Times are in samples. */
#ifndef FOBRX_RECEIVER_KEPT_WINDOW_H
#define FOBRX_RECEIVER_KEPT_WINDOW_H

#include <fobrx/burst.h>

#include "receiver/report.h"
#include "receiver/tap.h"
#include "support/levels.h"

/* A frame as the line code read it. */
typedef struct {
    sample_span on_air;
    size_t count;
    size_t clocked_count; /* of its symbols; a frame with no pauses may hold several repeats */
    uint8_t *symbols;
    double *edges; /* where each symbol starts, and the last one ends */
} kept_frame;

/* A repeat of a record, with its bit clock. */
typedef struct clocked_frame {
    struct clocked_frame *next;
    const soft_levels *levels; /* that it was read from */
    sample_span on_air;
    fobrx_frame shown;
    double bit_times_s[]; /* and after them the bits */
} clocked_frame;

typedef struct kept_window {
    struct kept_window *next;
    sample_span own;       /* the stretch that it answers for; its levels reach further */
    double settles_sample; /* once the receiver has settled past this, no record needs it */
    bool is_folded;
    fobrx_modulation modulation;
    double offset_hz;
    soft_levels levels; /* with their pulses, but no carrier */
    kept_frame *frames;
    size_t frame_count;
    clocked_frame *clocked;
    size_t bytes;
} kept_window;

/* The part as it would be `delay_samples` later, which puts a fold on each of its repeats. Null
 * without memory. */
kept_window *kept_window_create(const tap_burst *part, double delay_samples, double rate_hz);

/* The frame that shares the most time with `repeat`, and how many samples that is; or null. */
kept_frame *kept_window_frame_of(const kept_window *window, sample_span repeat, double *shared);

typedef struct {
    const report *made;
    const message *sent;
    uint64_t record_index;
    double rate_hz;
} clocked_record;

/* Gives each of the record's bits its time in `heard`, one of the window's frames. False without
 * memory. */
bool kept_window_clock(kept_window *window, kept_frame *heard, const clocked_record *of);

void kept_window_destroy(kept_window *window);

#endif
