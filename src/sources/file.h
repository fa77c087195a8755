/* Recordings in files and on standard input, as sources. */
#ifndef FOBRX_SOURCES_FILE_H
#define FOBRX_SOURCES_FILE_H

#include "sources/source.h"

/* What the user said, which beats all that the file says. Zero leaves it to the file. */
typedef struct {
    const char *format;
    double sample_rate_hz;
    double center_freq_hz;
    bool swap_iq;
    bool swap_levels; /* pulses for gaps, in timings and in demodulated levels */
    /* A configuration describes the radio, so these two hold only where the file says nothing. */
    double configured_rate_hz;
    double configured_freq_hz;
    /* Hears of anything doubtful that does not stop the reading. May be null. */
    void (*on_warning)(const char *text, void *user);
    void *user;
} file_options;

/* How a file is being read. Each reason is a phrase such as "from the name". */
typedef struct {
    char format[48];
    const char *format_reason;
    const char *rate_reason; /* null for pulse timings, which have no rate */
    const char *freq_reason; /* null where the centre is unknown */
    bool rate_assumed;
    uint64_t size_bytes; /* 0 for a pipe */
    uint64_t read_bytes;
} file_facts;

/* "-" is standard input. Returns null with the cause in `error`, which does not repeat the path.
 * A read may give no samples, and one that a signal interrupts gives SOURCE_LOST. */
source *file_source_open(const char *path, const file_options *options,
                         char error[SOURCE_ERROR_SIZE]);

/* Only for a source from file_source_open. */
file_facts file_source_facts(const source *file);

/* Likewise. Seeks over samples, as far as the next gap or header, and returns how many it passed.
 * Timings cannot be passed over so. */
uint64_t file_source_skip(source *file, uint64_t most);

/* The path without a prefix such as "cu8:". */
const char *file_path_without_format(const char *path);

/* Whether the two names are those of a sidecar and its samples. */
bool file_is_sidecar_of(const char *sidecar, const char *samples);

/* Whether file_options.format may be this. */
bool file_format_is_known(const char *name);

#endif
