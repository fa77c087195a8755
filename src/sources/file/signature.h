/* What the first bytes of a file say that it is. */
#ifndef FOBRX_SOURCES_FILE_SIGNATURE_H
#define FOBRX_SOURCES_FILE_SIGNATURE_H

#include "sources/file/stream.h"

enum {
    SIGNATURE_BYTES = 64 /* fill the stream this far first */
};

#define SIGROK_ADVICE                                                                              \
    "a sigrok session: export it with sigrok-cli -i FILE.sr -O csv:time=true:dedup=true > "        \
    "FILE.csv"

typedef enum {
    KIND_RAW, /* no signature */
    KIND_WAV,
    KIND_GNURADIO_META,
    KIND_SDRIQ,
    KIND_SIGMF_META,
    KIND_FLIPPER,
    KIND_RTL433_PULSES,
    KIND_TEXT,
    KIND_PASTED, /* only by the user's word: no signature tells it from other text */
    KIND_FOREIGN
} file_kind;

/* For KIND_FOREIGN, *advice says what the file is and what to do about it. */
file_kind read_signature(const byte_stream *stream, const char **advice);

/* For KIND_RAW: whether it passes for text if stray bytes and a lack of spaces are forgiven. */
bool is_mostly_text(const byte_stream *stream);

#endif
