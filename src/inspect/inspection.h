/* Follows the receiver's taps through one recording. Its memory does not grow with the recording.
 */
#ifndef FOBRX_INSPECT_INSPECTION_H
#define FOBRX_INSPECT_INSPECTION_H

#include "inspect/background.h"
#include "inspect/queue.h"
#include "inspect/spectrogram.h"

enum {
    MOST_BOXES = 16384
};

/* What the user asked to see. */
typedef struct {
    time_range range; /* 0 to infinity for all */
    uint64_t burst;   /* 0 for all */
    bool picture;
    bool earlier_records;   /* a burst that only repeats records lists them as its own */
    const struct make *why; /* whose tests each burst is put to; or null */
} selection;

typedef struct {
    uint64_t number;
    time_range lasting;
    double offset_hz; /* from the spectrogram's centre */
    double bandwidth_hz;
    bool decoded;
} burst_box;

/* Set the first four members, and zero the rest. */
typedef struct {
    selection wanted;
    const char *file;
    void (*on_burst)(const json_t *burst, void *user); /* each one wanted, in order of time */
    void *user;

    bool out_of_memory;
    burst_queue queue;
    uint64_t listed;
    background air;

    /* Only for a picture. */
    spectrogram overview;
    burst_box boxes[MOST_BOXES];
    size_t box_count;
    bool lost_boxes;
    burst_summary *shown;
} inspection;

void inspection_add_tile(inspection *seen, const tap_tile *tile, const segment *part_of);
void inspection_add_part(inspection *seen, const tap_burst *part, const segment *part_of);
void inspection_add_record(inspection *seen, const json_t *record, const record_origins *origins);

/* Gives out the bursts that ended before this time; at the end of a segment, pass infinity. */
void inspection_settle(inspection *seen, double settled_s);

/* The time that the picture's spectrogram covers, at most. */
time_range inspection_overview_range(const inspection *seen);

burst_box inspection_box_of(const inspection *seen, const burst_summary *burst);

/* Frees the inspection itself too. */
void inspection_free(inspection *seen);

#endif
