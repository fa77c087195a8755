/* The .TXT beside a PortaPack's .C16 or .C8: "sample_rate=500000", "center_frequency=433920000". */
#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/reader.h"
#include "sources/file/text.h"
#include "sources/quantity.h"

/* A value that a flag overrules may be anything. */
static bool read_setting(file_reader *reader, const text_reader *text, char *line, const char *key,
                         bool overruled, double *value)
{
    const char *written = value_of_key(line, key);
    if (!written || overruled || parse_written_quantity(written, value)) {
        return true;
    }
    return reader_fail(reader, "line %lu of its .TXT file: %s is '%.40s', which is not a number",
                       text->line_number, key, written);
}

static bool read_settings(file_reader *reader, text_reader *text)
{
    segment *first = &reader->segment;
    for (char *line; (line = text_read_line(text));) {
        if (!read_setting(reader, text, line, "sample_rate", reader->options.sample_rate_hz > 0,
                          &first->rate_hz) ||
            !read_setting(reader, text, line, "center_frequency",
                          reader->options.center_freq_hz > 0, &first->freq_hz)) {
            return false;
        }
    }
    return true;
}

bool read_portapack_sidecar(file_reader *reader, const char *sidecar_path)
{
    byte_stream stream = {0};
    int error = stream_open_sidecar(&stream, sidecar_path);
    if (!error && stream.size > MAX_TEXT_SIDECAR_BYTES) {
        reader_fail(reader, "its sidecar %s is over the limit of 1 MiB", base_name(sidecar_path));
    } else if (!error) {
        text_reader text;
        text_open(&text, &stream);
        reader->metadata_reason = "from the .TXT file";
        read_settings(reader, &text);
        text_close(&text);
        error = stream.error;
    }
    stream_close(&stream);
    if (error) {
        reader_warn(reader, "cannot read %s: %s", base_name(sidecar_path),
                    stream_error_text(error));
    }
    return !reader_failed(reader);
}
