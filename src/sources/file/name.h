/* What a file's name says, by the habits of rtl_433, URH, gqrx, SDR++, SDR#, SatDump and the
 * PortaPack. */
#ifndef FOBRX_SOURCES_FILE_NAME_H
#define FOBRX_SOURCES_FILE_NAME_H

#include "sources/file/sample_format.h"

/* Zero where the name says nothing. */
typedef struct {
    sample_format format;
    double rate_hz;
    double freq_hz;
    double usual_rate_hz; /* the default of the recorder that uses this extension */
    bool may_be_iq;       /* the extension is one for levels, which SatDump also gives to IQ */
} name_hints;

/* Folders in the path do not count. */
name_hints read_name(const char *path);

/* Such as ".cfile". NUMBER_UNKNOWN if it names no format. */
sample_format format_of_extension(const char *extension);

/* Whether a PortaPack, which writes a .TXT beside its samples, records in this format. */
bool takes_text_sidecar(sample_format format);

/* The path after its last slash. */
const char *base_name(const char *path);

/* The last dot of the base name, or else the end of the path. */
const char *extension_of(const char *path);

#endif
