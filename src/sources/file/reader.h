/* What every kind of file shares: the state of an open file, and the reading of its samples.
 *
 * A file of samples is a series of segments. The opener for its kind describes the first, leaves
 * the stream at its first byte and, if there may be more, sets `next_segment`. */
#ifndef FOBRX_SOURCES_FILE_READER_H
#define FOBRX_SOURCES_FILE_READER_H

#include <limits.h>

#include "sources/file.h"
#include "sources/file/name.h"
#include "sources/file/stream.h"

#define UNTIL_END UINT64_MAX

/* Zero where the metadata says nothing. */
typedef struct {
    sample_format format;
    double rate_hz;
    double freq_hz;
    uint64_t bytes;      /* still to read, or UNTIL_END */
    bool after_break;    /* it does not follow on from the segment before */
    double lost_samples; /* in that break, if known */
} segment;

typedef struct file_reader {
    source base;
    file_facts facts;
    file_options options;
    char path[PATH_MAX]; /* of the file that `stream` reads */
    byte_stream stream;
    name_hints name;
    sample_format forced_format;

    const char *container;       /* such as "WAV"; null for raw samples */
    const char *metadata_reason; /* such as "from the header" */
    segment segment;
    /* Updates `segment`. False at the end, or after reader_fail. */
    bool (*next_segment)(struct file_reader *reader);
    void *state;                        /* the opener's own, freed with the reader */
    void (*release_state)(void *state); /* frees what the state holds; may be null */

    sample_format format; /* in force */
    uint64_t sample_count;
    double lost_samples;
    conversion_buffer *conversion;
} file_reader;

/* Sets the error, unless there is one already, and returns false. */
bool reader_fail(file_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void reader_warn(file_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Also takes up a read error of the stream. */
bool reader_failed(file_reader *reader);

/* Zeroed memory in `state`, or null after reader_fail. */
void *reader_allocate_state(file_reader *reader, size_t size, void (*release)(void *state));

/* Finds the file named by the first `stem_length` characters of `path` and by `extension`, which is
 * given in lower case and may be in upper case or capitalised on disk. */
bool find_sibling(const char *path, size_t stem_length, const char *extension,
                  char sibling[PATH_MAX]);

/* Turns `stream` and `path` from a sidecar to its samples. */
bool reader_switch_to(file_reader *reader, const char *path);

/* Sets the source's centre from the flag, the segment or the name. */
void reader_settle_frequency(file_reader *reader);

/* Takes the format from the flag, the metadata, the name or the samples, and checks it by them. */
bool reader_settle_format(file_reader *reader);

/* Call once the first segment is known. */
bool reader_start_samples(file_reader *reader);

/* The same for a file of microseconds, which its opener reads itself. */
void reader_start_pulses(file_reader *reader, const char *kind,
                         source_event (*read_pulses)(source *self, source_block *block));

/* The openers, one file for each kind. */
bool open_wav(file_reader *reader);
bool open_sigmf(file_reader *reader,
                const char *meta_path); /* null: the reader is on the metadata */
bool sigmf_describes(const char *meta_path, const char *data_path);
bool open_gnuradio_inline(file_reader *reader);
bool open_gnuradio_detached(file_reader *reader, const char *header_path);
bool sdriq_starts_header(const byte_stream *stream);
bool open_sdriq(file_reader *reader); /* only where a header starts */
bool read_portapack_sidecar(file_reader *reader, const char *sidecar_path);
bool open_flipper(file_reader *reader);
bool open_rtl433_pulses(file_reader *reader);
bool open_pasted(file_reader *reader);

#endif
