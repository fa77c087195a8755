/* Watches a stream of samples, and has each track worked on when it has ended or filled a window.
 */
#ifndef FOBRX_RECEIVER_IQ_INPUT_H
#define FOBRX_RECEIVER_IQ_INPUT_H

#include "channel/extract.h"
#include "detect/identity.h"
#include "detect/tracker.h"
#include "receiver/submit.h"

typedef struct {
    receiver_state *state;
    history stored;
    detector detection;
    tracker tracking;
    emitter_roster roster;
    extractor extraction;
    struct {
        uint64_t burst_id;
        search_recipe recipe;
    } recipes[MOST_TRACKS]; /* one for each track */
    int64_t tile_start;     /* of the tile being filled */
    int64_t most_samples;   /* that one burst may hold in the history */
    int64_t signal_sample;  /* when the stats' signal level was set */
} iq_input;

bool iq_input_init(iq_input *input, receiver_state *state);
void iq_input_push(iq_input *input, const void *elements, size_t count);

/* Works on all that is pending; the next sample pushed is `next_sample`. */
void iq_input_break(iq_input *input, int64_t next_sample);

void iq_input_free(iq_input *input);

#endif
