/* Watches a stream of samples, and has each track worked on when it has ended or filled a window.
 */
#ifndef FOBRX_RECEIVER_AIR_H
#define FOBRX_RECEIVER_AIR_H

#include "dsp/extract.h"
#include "dsp/track.h"
#include "receiver/submit.h"

typedef struct {
    workshop *shop;
    history past;
    detector watch;
    tracker following;
    extractor cutter;
    int64_t tile_start;    /* of the tile being filled */
    int64_t most_samples;  /* that one burst may hold in the history */
    int64_t signal_sample; /* when the stats' signal level was set */
} air;

bool air_init(air *sky, workshop *shop);
void air_push(air *sky, const void *elements, size_t count);

/* Works on all that is pending; the next sample pushed is `next_sample`. */
void air_break(air *sky, int64_t next_sample);

void air_free(air *sky);

#endif
