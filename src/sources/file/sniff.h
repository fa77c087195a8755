/* Tells the format of headerless samples from the samples themselves. */
#ifndef FOBRX_SOURCES_FILE_SNIFF_H
#define FOBRX_SOURCES_FILE_SNIFF_H

#include "sources/file/sample_format.h"
#include "sources/file/stream.h"

enum {
    PROBE_WINDOW_BYTES = 768, /* whole samples in every format */
    PROBE_WINDOWS = 96
};

/* Windows from all over the input, end to end. */
typedef struct {
    uint8_t bytes[PROBE_WINDOWS * PROBE_WINDOW_BYTES];
    size_t count;
} sample_probe;

typedef struct {
    sample_format best;  /* NUMBER_UNKNOWN if nothing fits */
    sample_format rival; /* NUMBER_UNKNOWN unless it fits about as well */
} format_guess;

/* Looks at what is visible of the next `most_bytes`, and consumes nothing. */
void take_probe(const byte_stream *stream, uint64_t most_bytes, sample_probe *probe);

format_guess guess_format(const sample_probe *probe);

/* The format that fits far better than `claimed`, or NUMBER_UNKNOWN. */
sample_format contradicting_format(const sample_probe *probe, sample_format claimed);

/* Whether the two numbers of every sample are equal, and not all samples are. */
bool channels_are_equal(const sample_probe *probe, sample_format format);

#endif
