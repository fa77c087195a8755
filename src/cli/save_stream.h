/* --record: keeps all of a radio's samples as one SigMF recording, with its gaps marked.
 * Start from {0}, which records nothing. */
#ifndef FOBRX_CLI_SAVE_STREAM_H
#define FOBRX_CLI_SAVE_STREAM_H

#include <limits.h>

#include "output/sigmf.h"
#include "sources/source.h"

typedef struct {
    char base[PATH_MAX];
    sigmf_writer *writer;
    uint64_t position; /* in the stream, counting gaps */
    bool after_gap;
    int error; /* an errno value; the command should stop */
} stream_recorder;

/* Call it before the radio is opened. Returns 0, or an errno value after saying why `path` will not
 * do. */
int recorder_prepare(stream_recorder *self, const char *path);

void recorder_take_samples(stream_recorder *self, const source *radio, const source_block *block);
void recorder_take_gap(stream_recorder *self, uint64_t lost_samples);

/* Says what was recorded, and what failed. Returns false if anything did. */
bool recorder_finish(stream_recorder *self);

#endif
