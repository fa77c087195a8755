#include "sources/file/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/aligned.h"
#include "support/numeric.h"

enum {
    READ_BYTES = 64 * 1024, /* stays in the L2 cache on its way to the receiver */
    SILENCE_MS = 600        /* rtl_sdr delivers a buffer every 524 ms at 250 kS/s */
};

static int adopt(byte_stream *stream, int descriptor, bool regular_only)
{
    struct stat status;
    if (descriptor < 0) {
        return errno;
    }
    int error = fstat(descriptor, &status) != 0            ? errno
                : S_ISDIR(status.st_mode)                  ? EISDIR
                : regular_only && !S_ISREG(status.st_mode) ? ESPIPE
                                                           : 0;
    uint8_t *buffer = error ? NULL : cache_aligned_alloc(READ_BYTES);
    if (!buffer) {
        close(descriptor);
        return error ? error : ENOMEM;
    }
    *stream = (byte_stream){.buffer = buffer, .capacity = READ_BYTES, .descriptor = descriptor};
    off_t position = lseek(descriptor, 0, SEEK_CUR); /* standard input may be part read */
    if (S_ISREG(status.st_mode) && position >= 0 && position < status.st_size) {
        stream->seekable = true;
        stream->position = (uint64_t)position;
        stream->size = (uint64_t)status.st_size;
    }
    return 0;
}

const char *stream_error_text(int error)
{
    return error == ESPIPE ? "it is not a regular file" : strerror(error);
}

int stream_open(byte_stream *stream, const char *path)
{
    return adopt(stream, strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY), false);
}

int stream_open_sidecar(byte_stream *stream, const char *path)
{
    return adopt(stream, open(path, O_RDONLY | O_NONBLOCK), true);
}

void stream_close(byte_stream *stream)
{
    if (stream->buffer) {
        close(stream->descriptor);
        free(stream->buffer);
    }
    *stream = (byte_stream){0};
}

static bool make_room(byte_stream *stream, size_t count)
{
    memmove(stream->buffer, stream_data(stream), stream_available(stream));
    stream->end -= stream->start;
    stream->start = 0;
    if (count > stream->capacity) {
        size_t capacity = power_of_two_from((double)count);
        uint8_t *larger = realloc(stream->buffer, capacity);
        if (!larger) {
            stream->error = ENOMEM;
            return false;
        }
        stream->buffer = larger;
        stream->capacity = capacity;
    }
    return true;
}

static bool wait_for_input(byte_stream *stream, int timeout_ms)
{
    int ready = poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLIN}, 1, timeout_ms);
    if (ready < 0) {
        stream->error = errno;
    }
    return ready > 0;
}

static size_t fill(byte_stream *stream, size_t count, bool patient)
{
    if (stream_available(stream) >= count || stream->ended || !make_room(stream, count)) {
        return stream_available(stream);
    }
    while (stream->end < count && !stream->ended && !stream->error &&
           (patient || wait_for_input(stream, SILENCE_MS))) {
        size_t room = LESSER(stream->capacity - stream->end, READ_BYTES);
        ssize_t got = read(stream->descriptor, stream->buffer + stream->end, room);
        if (got >= 0) {
            stream->end += (size_t)got;
            stream->ended = got == 0;
        } else if (errno == EAGAIN) {
            wait_for_input(stream, -1); /* the parent left the pipe non-blocking */
        } else {
            stream->error = errno;
        }
    }
    return stream->end;
}

size_t stream_fill(byte_stream *stream, size_t count)
{
    return fill(stream, count, true);
}

size_t stream_fill_while_flowing(byte_stream *stream, size_t count)
{
    return fill(stream, count, false);
}

bool stream_skip(byte_stream *stream, uint64_t count)
{
    const uint64_t jump = LESSER(count, stream_visible(stream));
    if (stream->seekable && jump > stream_available(stream) &&
        lseek(stream->descriptor, (off_t)(jump - stream_available(stream)), SEEK_CUR) >= 0) {
        stream->start = stream->end = 0;
        stream->position += jump;
        count -= jump;
    }
    while (count > 0 && stream_fill(stream, 1) > 0) {
        size_t step = LESSER(count, stream_available(stream));
        stream_consume(stream, step);
        count -= step;
    }
    return count == 0;
}

uint64_t stream_visible(const byte_stream *stream)
{
    uint64_t in_file = stream->size > stream->position ? stream->size - stream->position : 0;
    return GREATER(in_file, stream_available(stream));
}

size_t stream_peek(const byte_stream *stream, uint64_t ahead, void *bytes, size_t count)
{
    uint64_t visible = stream_visible(stream);
    if (ahead >= visible) {
        return 0;
    }
    count = LESSER(count, visible - ahead);
    if (ahead + count <= stream_available(stream)) {
        memcpy(bytes, stream_data(stream) + ahead, count);
        return count;
    }
    ssize_t got = pread(stream->descriptor, bytes, count, (off_t)(stream->position + ahead));
    return got > 0 ? (size_t)got : 0;
}

uint64_t unpack_unsigned(const uint8_t *bytes, size_t count, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    }
    return value;
}
