/* Annotations for saved bursts. The receiver reports out of order and SigMF wants them in order, so
 * they wait here. Start from {0}. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_SAVE_NOTES_H
#define FOBRX_OUTPUT_SUBSCRIBERS_SAVE_NOTES_H

#include "output/json.h"
#include "output/sigmf.h"
#include "receiver/tap.h"

typedef struct {
    struct save_note *first;
    uint64_t stream_offset; /* the stream's number for the receiver's sample 0 */
    double sample_rate_hz;
    double center_freq_hz;
} save_notes;

/* These two return false if memory ran out. */
bool notes_add_record(save_notes *notes, const fobrx_record *record, const record_origin *origin);
bool notes_add_undecoded(save_notes *notes, const tap_burst *burst);

/* Writes the leading notes that start before `start_limit` and end by `end_limit`, in the
 * receiver's samples; with no writer, drops them. Returns 0 or an errno value. */
int notes_release(save_notes *notes, sigmf_writer *writer, uint64_t start_limit,
                  uint64_t end_limit);

#endif
