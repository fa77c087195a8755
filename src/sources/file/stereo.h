/* Tells a sound card's recording from I and Q, which are stored as the same two channels. */
#ifndef FOBRX_SOURCES_FILE_STEREO_H
#define FOBRX_SOURCES_FILE_STEREO_H

#include "sources/file/sample_format.h"
#include "sources/file/stream.h"

typedef struct {
    bool is_audio;        /* both channels hold one real signal, or one is silent */
    sample_layout louder; /* LAYOUT_LEFT or LAYOUT_RIGHT */
} stereo_verdict;

/* Looks at the next `most_bytes`, and consumes nothing. It may wait for more of a pipe. */
stereo_verdict judge_stereo(byte_stream *stream, uint64_t most_bytes, sample_format format,
                            double rate_hz, conversion_buffer *room);

#endif
