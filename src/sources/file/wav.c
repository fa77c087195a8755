/* WAV and RF64. libsndfile interprets the header. The samples take the same path as raw ones, since
 * libsndfile stops at the size in the header, which recorders leave at 0 or let overflow. */
#include <ctype.h>
#include <errno.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/encoding.h"
#include "sources/file/reader.h"
#include "sources/file/sniff.h"
#include "sources/file/stereo.h"
#include "support/numeric.h"

/* What libsndfile is told, so that it takes the header's sizes as they stand. */
#define CLAIMED_FILE_BYTES ((sf_count_t)1 << 48)
/* Programs that write to a pipe put a size about this large, for want of the true one. */
#define PLACEHOLDER_BYTES 0x7fff0000U
#define FASTEST_SOUND_CARD_HZ 384e3

enum {
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    AUXI_CENTRE_OFFSET = 32, /* after the start and stop times */
    AUXI_XML_BYTES = 8192,
    MAX_TRAILING_CHUNKS = 64,
    AUDIO_PROBE_BYTES = 64 * 1024
};

typedef struct {
    char id[5];
    uint64_t size;
} chunk;

typedef struct {
    bool big_endian;
    size_t padding_bytes; /* after the samples */
} wav_state;

static bool peek_chunk(const file_reader *reader, uint64_t ahead, chunk *found)
{
    const wav_state *wav = reader->state;
    uint8_t bytes[CHUNK_HEADER_BYTES];
    if (stream_peek(&reader->stream, ahead, bytes, sizeof bytes) < sizeof bytes) {
        return false;
    }
    *found = (chunk){.size = unpack_unsigned(bytes + 4, 4, wav->big_endian)};
    memcpy(found->id, bytes, 4);
    return true;
}

static uint64_t chunk_span(const chunk *found)
{
    return CHUNK_HEADER_BYTES + found->size + found->size % 2;
}

/* SDR Console's, which is in UTF-16 and may have no byte-order mark. */
static double centre_in_xml(const uint8_t *bytes, size_t count)
{
    static const char attribute[] = "RadioCenterFreq=\"";
    char xml[AUXI_XML_BYTES + 1] = "";
    text_decoder decoder = {0};
    if (decoder_open(&decoder, bytes[0] == '<' && bytes[1] ? "UTF-8" : "UTF-16LE") == 0) {
        decoder_convert(&decoder, bytes, &count, xml, AUXI_XML_BYTES);
    }
    decoder_close(&decoder);
    const char *found = strstr(xml, attribute);
    return found ? strtod(found + strlen(attribute), NULL) : 0;
}

/* Recorders that do not write XML write two times and then the centre, in binary. */
static void read_auxi(file_reader *reader, uint64_t ahead, uint64_t size)
{
    uint8_t bytes[AUXI_XML_BYTES];
    size_t count = stream_peek(&reader->stream, ahead, bytes, LESSER(size, sizeof bytes));
    if (count < AUXI_CENTRE_OFFSET + sizeof(uint32_t)) {
        return;
    }
    reader->segment.freq_hz = bytes[0] == '<' || memcmp(bytes, "\xff\xfe<", 3) == 0
                                  ? centre_in_xml(bytes, count)
                                  : (double)unpack_unsigned(bytes + AUXI_CENTRE_OFFSET, 4, false);
}

/* Returns the offset of the samples, with the header available up to there; 0 on failure. */
static size_t find_samples(file_reader *reader)
{
    chunk found;
    for (uint64_t at = RIFF_HEADER_BYTES; at <= MAX_HEADER_BYTES; at += chunk_span(&found)) {
        if (stream_fill(&reader->stream, at + CHUNK_HEADER_BYTES) < at + CHUNK_HEADER_BYTES ||
            !peek_chunk(reader, at, &found)) {
            return reader_fail(reader, "the WAV header is cut off before the samples");
        }
        if (strcmp(found.id, "data") == 0) {
            return at + CHUNK_HEADER_BYTES;
        }
    }
    return reader_fail(reader, "the WAV header is damaged, or over the limit of 1 MiB");
}

/* Looks through the chunks from `at` to `end`, at most `most_chunks` of them. */
static void find_auxi(file_reader *reader, uint64_t at, uint64_t end, size_t most_chunks)
{
    chunk found;
    for (; most_chunks > 0 && at < end && peek_chunk(reader, at, &found); most_chunks--) {
        if (strcmp(found.id, "auxi") == 0) {
            read_auxi(reader, at + CHUNK_HEADER_BYTES, found.size);
            return;
        }
        at += chunk_span(&found);
    }
}

/* The header as a file for libsndfile, in which the samples cannot be read. */
typedef struct {
    const uint8_t *bytes;
    sf_count_t size;
    sf_count_t position;
} header_file;

static sf_count_t header_length(void *user)
{
    (void)user;
    return CLAIMED_FILE_BYTES;
}

static sf_count_t header_seek(sf_count_t offset, int whence, void *user)
{
    header_file *file = user;
    sf_count_t origin = whence == SEEK_SET   ? 0
                        : whence == SEEK_CUR ? file->position
                                             : CLAIMED_FILE_BYTES;
    file->position = origin + CLAMPED(offset, -origin, CLAIMED_FILE_BYTES - origin);
    return file->position;
}

static sf_count_t header_read(void *bytes, sf_count_t count, void *user)
{
    header_file *file = user;
    count = LESSER(count, file->size - file->position);
    if (count <= 0) {
        file->position = CLAIMED_FILE_BYTES; /* ends the search for further chunks */
        return 0;
    }
    memcpy(bytes, file->bytes + file->position, (size_t)count);
    file->position += count;
    return count;
}

static sf_count_t header_tell(void *user)
{
    return ((header_file *)user)->position;
}

static number_type number_of(int encoding)
{
    static const struct {
        int encoding;
        number_type number;
    } known[] = {{SF_FORMAT_PCM_U8, NUMBER_U8},  {SF_FORMAT_PCM_16, NUMBER_S16},
                 {SF_FORMAT_PCM_24, NUMBER_S24}, {SF_FORMAT_PCM_32, NUMBER_S32},
                 {SF_FORMAT_FLOAT, NUMBER_F32},  {SF_FORMAT_DOUBLE, NUMBER_F64}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].encoding == encoding) {
            return known[i].number;
        }
    }
    return NUMBER_UNKNOWN;
}

static bool read_header(file_reader *reader, size_t header_bytes)
{
    SF_VIRTUAL_IO calls = {header_length, header_seek, header_read, NULL, header_tell};
    header_file header = {stream_data(&reader->stream), (sf_count_t)header_bytes, 0};
    SF_INFO info = {0};
    SNDFILE *file = sf_open_virtual(&calls, SFM_READ, &info, &header);
    if (!file) {
        return reader_fail(reader, "the WAV header is unusable: %s", sf_strerror(NULL));
    }
    sf_close(file);
    number_type number = number_of(info.format & SF_FORMAT_SUBMASK);
    if (number == NUMBER_UNKNOWN) {
        return reader_fail(reader, "it is a compressed WAV file: convert it to PCM");
    }
    if (info.channels > 2) {
        return reader_fail(reader, "it has %d channels, where IQ has two and audio one",
                           info.channels);
    }
    wav_state *wav = reader->state;
    segment *samples = &reader->segment;
    samples->format = (sample_format){number, info.channels == 2 ? LAYOUT_IQ : LAYOUT_LEVEL,
                                      wav->big_endian && number != NUMBER_U8};
    samples->rate_hz = info.samplerate;
    samples->bytes =
        (uint64_t)CLAMPED(info.frames, 0, CLAIMED_FILE_BYTES) * sample_bytes(samples->format);
    if (samples->bytes > CLAIMED_FILE_BYTES / 2) {
        samples->bytes = 0; /* libsndfile saw no size, and took the claimed one */
    }
    wav->padding_bytes = samples->bytes % 2;
    return true;
}

/* Whether the end of the file or a chunk lies `ahead`, and so no more samples. */
static bool samples_end_at(const file_reader *reader, uint64_t ahead)
{
    const byte_stream *stream = &reader->stream;
    ahead += ((const wav_state *)reader->state)->padding_bytes;
    chunk found;
    if (!peek_chunk(reader, ahead, &found)) {
        return true;
    }
    for (size_t i = 0; i < 4; i++) {
        if (!isalnum((unsigned char)found.id[i]) && found.id[i] != ' ' && found.id[i] != '_') {
            return false;
        }
    }
    bool id3_tag = strncmp(found.id, "TAG", 3) == 0;
    return id3_tag ||
           found.size <= (stream->seekable ? stream_visible(stream) - ahead : MAX_HEADER_BYTES);
}

static void read_past_stated_size(file_reader *reader)
{
    reader_warn(reader, "the WAV header's size is too small, as in a file that was never closed; "
                        "reading to the end");
    reader->segment.bytes = UNTIL_END;
    reader->next_segment = NULL;
}

/* A pipe shows only at the stated end whether samples go on. */
static bool continue_in_pipe(file_reader *reader)
{
    stream_fill(&reader->stream, CHUNK_HEADER_BYTES + 1);
    if (samples_end_at(reader, 0)) {
        return false;
    }
    read_past_stated_size(reader);
    return true;
}

static void settle_size(file_reader *reader)
{
    uint64_t stated = reader->segment.bytes;
    bool seekable = reader->stream.seekable;
    if (stated >= PLACEHOLDER_BYTES && stated <= UINT32_MAX &&
        stated > stream_visible(&reader->stream)) {
        reader->segment.bytes = UNTIL_END;
    } else if (!seekable && stated > 0) {
        reader->next_segment = continue_in_pipe;
    } else if (!seekable) {
        continue_in_pipe(reader);
    } else if (samples_end_at(reader, stated)) {
        find_auxi(reader, stated + stated % 2, UNTIL_END, MAX_TRAILING_CHUNKS);
    } else {
        read_past_stated_size(reader);
    }
}

/* gqrx and SDR# save demodulated audio as stereo, with the same samples in both channels. */
static bool channels_are_copies(file_reader *reader, sample_probe *probe)
{
    stream_fill_while_flowing(&reader->stream, AUDIO_PROBE_BYTES);
    take_probe(&reader->stream, reader->segment.bytes, probe);
    return channels_are_equal(probe, reader->segment.format);
}

/* Two channels are I and Q, unless the user or the samples say that they are audio. */
static void choose_channels(file_reader *reader, sample_probe *probe, conversion_buffer *room)
{
    segment *samples = &reader->segment;
    sample_format *forced = &reader->forced_format;
    const bool may_be_sound_card =
        samples->rate_hz <= FASTEST_SOUND_CARD_HZ && samples->freq_hz == 0;
    if (forced->number && forced->layout == LAYOUT_IQ) {
        return;
    }
    if (!forced->number && channels_are_copies(reader, probe)) {
        samples->format.layout = LAYOUT_LEFT;
    } else if (forced->number || may_be_sound_card) {
        /* The size that a pipe states may be too small. */
        const uint64_t most_bytes = reader->stream.seekable ? samples->bytes : UNTIL_END;
        const stereo_verdict verdict =
            judge_stereo(&reader->stream, most_bytes, samples->format, samples->rate_hz, room);
        if (forced->number) {
            forced->layout = verdict.louder;
        } else if (verdict.is_audio) {
            samples->format.layout = verdict.louder;
        }
    }
}

static bool notice_audio(file_reader *reader)
{
    sample_probe *probe = malloc(sizeof *probe);
    conversion_buffer *room = malloc(sizeof *room);
    const bool allocated = probe && room;
    if (allocated) {
        choose_channels(reader, probe, room);
    }
    free(probe);
    free(room);
    return allocated || reader_fail(reader, "%s", strerror(ENOMEM));
}

bool open_wav(file_reader *reader)
{
    const uint8_t *start = stream_data(&reader->stream);
    if (stream_available(&reader->stream) < RIFF_HEADER_BYTES ||
        memcmp(start + 8, "WAVE", 4) != 0) {
        return reader_fail(reader, "it has no WAV header; if it holds raw samples, give --format");
    }
    wav_state *wav = reader_allocate_state(reader, sizeof *wav, NULL);
    if (!wav) {
        return false;
    }
    wav->big_endian = memcmp(start, "RIFX", 4) == 0;
    reader->container = "WAV";
    reader->metadata_reason = "from the header";
    size_t header_bytes = find_samples(reader);
    if (header_bytes == 0 || !read_header(reader, header_bytes)) {
        return false;
    }
    find_auxi(reader, RIFF_HEADER_BYTES, header_bytes, SIZE_MAX);
    stream_consume(&reader->stream, header_bytes);
    settle_size(reader);
    return reader->segment.format.layout != LAYOUT_IQ || notice_audio(reader);
}
