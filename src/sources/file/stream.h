/* Buffered bytes from a file or a pipe, with look-ahead. Samples are used where they lie. */
#ifndef FOBRX_SOURCES_FILE_STREAM_H
#define FOBRX_SOURCES_FILE_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start from {0}. */
typedef struct {
    uint8_t *buffer; /* null while closed */
    size_t capacity;
    size_t start; /* the unread bytes lie from here to `end` */
    size_t end;
    int descriptor;
    bool seekable;
    bool ended;
    int error;         /* an errno value; nothing is read after one */
    uint64_t position; /* of the first unread byte */
    uint64_t size;     /* 0 unless seekable */
} byte_stream;

/* As strerror, for what the two calls below return. */
const char *stream_error_text(int error);

/* "-" is standard input. Both return 0 or an errno value. A sidecar must be a regular file, so that
 * a pipe which happens to have its name cannot block the program. */
int stream_open(byte_stream *stream, const char *path);
int stream_open_sidecar(byte_stream *stream, const char *path);
void stream_close(byte_stream *stream);

static inline const uint8_t *stream_data(const byte_stream *stream)
{
    return stream->buffer + stream->start;
}

static inline size_t stream_available(const byte_stream *stream)
{
    return stream->end - stream->start;
}

/* Reads until `count` bytes are available or the input ends, and returns how many are. */
size_t stream_fill(byte_stream *stream, size_t count);

/* The same, but a pipe that falls silent for a moment is not waited for. */
size_t stream_fill_while_flowing(byte_stream *stream, size_t count);

/* `count` must be available. */
static inline void stream_consume(byte_stream *stream, size_t count)
{
    stream->start += count;
    stream->position += count;
}

/* False if the input ends first. */
bool stream_skip(byte_stream *stream, uint64_t count);

/* Copies bytes from `ahead` bytes on without consuming any, and returns how many it found. In a
 * pipe it sees only what is available. */
size_t stream_peek(const byte_stream *stream, uint64_t ahead, void *bytes, size_t count);

/* The bytes that stream_peek can see. */
uint64_t stream_visible(const byte_stream *stream);

/* An unsigned integer of up to 8 bytes. */
uint64_t unpack_unsigned(const uint8_t *bytes, size_t count, bool big_endian);

#endif
