/* Files from GNU Radio's file meta sink: a header before each segment, or all of them in NAME.hdr.
 * The sink fills in a segment's size when it ends, so the last one of an unclosed file says 0. */
#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/pmt.h"
#include "sources/file/reader.h"
#include "support/numeric.h"

/* A smaller step in rx_time is rounding, not lost samples. */
#define LEAST_TIME_STEP_S 1e-4
#define MAX_SEGMENT_BYTES 0x1p62

typedef struct {
    byte_stream detached; /* closed for inline headers */
    pmt_header last;
    double clock_lag_s; /* how far the last header's rx_time is behind its first sample */
} meta_state;

static void release(void *state)
{
    stream_close(&((meta_state *)state)->detached);
}

static bool header_follows(byte_stream *stream)
{
    size_t count = stream_fill(stream, PMT_SIGNATURE_BYTES);
    return pmt_starts_header(stream_data(stream), count);
}

static sample_format format_of(const pmt_header *header)
{
    /* By gr_file_types: byte, short, int, long, long long, float, double. */
    static const number_type numbers[] = {NUMBER_S8,      NUMBER_S16, NUMBER_S32, NUMBER_S32,
                                          NUMBER_UNKNOWN, NUMBER_F32, NUMBER_F64};
    const size_t count = COUNT_OF(numbers);
    bool listed = header->type >= 0 && header->type < (double)count;
    sample_format format = {.number = listed ? numbers[(size_t)header->type] : NUMBER_UNKNOWN};
    /* GNU Radio has no complex integers, so I and Q come as a real vector of two. */
    bool is_pair = header->is_complex == 1 || header->item_bytes == (double)sample_bytes(format);
    format.layout = is_pair ? LAYOUT_IQ : LAYOUT_LEVEL;
    return format;
}

/* False with no error if the input ends within the header. */
static bool read_header(file_reader *reader, byte_stream *stream, pmt_header *header)
{
    *header = pmt_empty_header();
    if (stream_fill(stream, PMT_HEADER_BYTES) < PMT_HEADER_BYTES) {
        return false;
    }
    if (!pmt_read_dictionary(stream_data(stream), PMT_HEADER_BYTES, header) ||
        !(header->header_bytes >= PMT_HEADER_BYTES) ||
        !(header->data_bytes >= 0 && header->data_bytes < MAX_SEGMENT_BYTES)) {
        return reader_fail(reader, "the GNU Radio header at byte %llu is damaged",
                           (unsigned long long)stream->position);
    }
    if (header->header_bytes > MAX_HEADER_BYTES) {
        return reader_fail(reader, "a GNU Radio header is over the limit of 1 MiB");
    }
    if (header->version != 0 || format_of(header).number == NUMBER_UNKNOWN) {
        return reader_fail(reader,
                           "the GNU Radio header has version %g and item type %g, which "
                           "cannot be read",
                           header->version, header->type);
    }
    size_t size = (size_t)header->header_bytes;
    if (stream_fill(stream, size) < size) {
        return false;
    }
    /* The extras are the user's own; only the centre is of use, and a fault in them is harmless. */
    pmt_header extras = pmt_empty_header();
    pmt_read_dictionary(stream_data(stream) + PMT_HEADER_BYTES, size - PMT_HEADER_BYTES, &extras);
    header->freq_hz = extras.freq_hz;
    stream_consume(stream, size);
    return true;
}

/* The sink advances rx_time only when a segment is full. The header that a tag starts repeats the
 * time before it, so the sink's clock lags from there until a tag brings the true time. */
static void notice_time_step(file_reader *reader, const pmt_header *next)
{
    meta_state *meta = reader->state;
    const pmt_header *last = &meta->last;
    double last_s = last->data_bytes / (double)sample_bytes(format_of(last)) / last->rate_hz;
    double advance_s =
        (next->whole_seconds - last->whole_seconds) + (next->fraction_s - last->fraction_s);
    double slack_s = GREATER(LEAST_TIME_STEP_S, 1 / last->rate_hz);
    if (advance_s == 0) {
        meta->clock_lag_s += isfinite(last_s) ? last_s : 0;
    } else if (fabs(advance_s - last_s) > slack_s) {
        double step_s = advance_s - last_s - meta->clock_lag_s;
        meta->clock_lag_s = 0;
        if (fabs(step_s) > slack_s) {
            reader->segment.after_break = true;
            reader->segment.lost_samples = step_s * reader->base.sample_rate_hz;
        }
    }
}

static bool begin_segment(file_reader *reader, byte_stream *headers)
{
    meta_state *meta = reader->state;
    pmt_header header;
    if (!read_header(reader, headers, &header)) {
        return false;
    }
    notice_time_step(reader, &header);
    meta->last = header;
    segment *next = &reader->segment;
    next->format = format_of(&header);
    next->rate_hz = isnan(header.rate_hz) ? 0 : header.rate_hz;
    next->freq_hz = isnan(header.freq_hz) ? next->freq_hz : header.freq_hz;
    next->bytes = (uint64_t)header.data_bytes;
    bool is_last = headers == &meta->detached
                       ? stream_fill(headers, PMT_HEADER_BYTES) < PMT_HEADER_BYTES
                       : next->bytes == 0 && !header_follows(headers);
    if (is_last && next->bytes == 0) {
        next->bytes = UNTIL_END;
    }
    return true;
}

static bool next_inline_segment(file_reader *reader)
{
    byte_stream *stream = &reader->stream;
    if (stream_fill(stream, 1) == 0) {
        return false;
    }
    if (begin_segment(reader, stream)) {
        return true;
    }
    if (!reader_failed(reader)) {
        reader_warn(reader, "it is cut off in a GNU Radio header");
    }
    return false;
}

static bool next_detached_segment(file_reader *reader)
{
    meta_state *meta = reader->state;
    if (begin_segment(reader, &meta->detached)) {
        return true;
    }
    if (meta->detached.error) {
        reader_fail(reader, "cannot read its .hdr file: %s", strerror(meta->detached.error));
    }
    reader->segment.bytes = UNTIL_END; /* samples may have been written ahead of their header */
    return !reader_failed(reader);
}

static meta_state *start(file_reader *reader, const char *reason)
{
    meta_state *meta = reader_allocate_state(reader, sizeof *meta, release);
    if (meta) {
        meta->last = pmt_empty_header();
    }
    reader->container = "GNU Radio";
    reader->metadata_reason = reason;
    return meta;
}

bool open_gnuradio_inline(file_reader *reader)
{
    reader->next_segment = next_inline_segment;
    return start(reader, "from the header") &&
           (begin_segment(reader, &reader->stream) ||
            reader_fail(reader, "it is cut off in its GNU Radio header"));
}

bool open_gnuradio_detached(file_reader *reader, const char *header_path)
{
    meta_state *meta = start(reader, "from the .hdr file");
    if (!meta) {
        return false;
    }
    int error = stream_open_sidecar(&meta->detached, header_path);
    if (error) {
        return reader_fail(reader, "cannot open %s: %s", base_name(header_path),
                           stream_error_text(error));
    }
    reader->next_segment = next_detached_segment;
    return begin_segment(reader, &meta->detached) ||
           reader_fail(reader, "%s is cut off in its first header", base_name(header_path));
}
