/* SDRangel's .sdriq: a header of 32 bytes, which only its CRC marks as one, and then I and Q. */
#include <liquid/liquid.h>

#include "sources/file/reader.h"

enum {
    RATE_OFFSET = 0,
    CENTRE_OFFSET = 4,
    SAMPLE_BITS_OFFSET = 20, /* after the start time */
    CRC_OFFSET = 28,
    HEADER_BYTES = 32
};

static uint64_t field_at(const byte_stream *stream, size_t offset, size_t bytes)
{
    return unpack_unsigned(stream_data(stream) + offset, bytes, false);
}

bool sdriq_starts_header(const byte_stream *stream)
{
    if (stream_available(stream) < HEADER_BYTES) {
        return false;
    }
    uint64_t sample_bits = field_at(stream, SAMPLE_BITS_OFFSET, sizeof(uint32_t));
    return (sample_bits == 16 || sample_bits == 24) &&
           field_at(stream, CRC_OFFSET, sizeof(uint32_t)) ==
               crc_generate_key(LIQUID_CRC_32, (unsigned char *)stream_data(stream), CRC_OFFSET);
}

bool open_sdriq(file_reader *reader)
{
    byte_stream *stream = &reader->stream;
    segment *samples = &reader->segment;
    bool is_wide = field_at(stream, SAMPLE_BITS_OFFSET, sizeof(uint32_t)) == 24;
    samples->format = (sample_format){.number = is_wide ? NUMBER_S24_IN_32 : NUMBER_S16};
    samples->rate_hz = (double)field_at(stream, RATE_OFFSET, sizeof(uint32_t));
    samples->freq_hz = (double)field_at(stream, CENTRE_OFFSET, sizeof(uint64_t));
    reader->container = "SDRangel";
    reader->metadata_reason = "from the header";
    stream_consume(stream, HEADER_BYTES);
    return true;
}
