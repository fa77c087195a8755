/* Where `fobrx flatten` writes: cf32 in a new file or on standard output, or a SigMF recording. */
#ifndef FOBRX_CLI_COMMANDS_FLAT_FILE_H
#define FOBRX_CLI_COMMANDS_FLAT_FILE_H

#include <stdio.h>

#include "output/sigmf.h"
#include "sources/source.h"

typedef struct {
    const char *path;
    FILE *stream;
    sigmf_writer *sigmf;
    int error; /* the first errno value; nothing is written after it */
} flat_file;

/* Null, or why cf32 should not be written under this name. */
const char *flat_file_objection(const char *path);

/* False after saying why. It replaces no file, though it writes to a FIFO or a device. */
bool flat_file_open(flat_file *file, const char *path, const source *input);

void flat_file_write(flat_file *file, const float *iq, size_t count);

/* Tells SigMF that the next sample is number `next_sample` of the stream that was recorded. */
void flat_file_resume(flat_file *file, uint64_t next_sample, double center_freq_hz);

/* False after saying what went wrong, now or earlier. */
bool flat_file_close(flat_file *file);

#endif
