/* When a recording gives no record: what was seen in it, and what to try. */
#ifndef FOBRX_CLI_TERMINAL_ADVICE_H
#define FOBRX_CLI_TERMINAL_ADVICE_H

#include "station/station.h"

enum {
    VERDICT_COUNT = VERDICT_INTERFERENCE + 1
};

/* Counts the bursts of each recording. */
typedef struct {
    subscriber base;
    uint64_t counts[VERDICT_COUNT];
    double keyed_s, unkeyed_s; /* of carrier: in pulses, and in stretches too long to be one */
} burst_tally;

subscriber *tally_subscriber(burst_tally *tally);

/* After the pipeline has finished. Its source must be a file. */
void advise(const char *name, const pipeline *run, const burst_tally *tally);

/* Returns whether there was such a frame. `name` is that of the recording or the radio. */
bool warn_of_overlong_frames(const char *name, const pipeline *run);

#endif
