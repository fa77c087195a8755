/* Works out what kind of recording a path names, and hands it to the opener for that kind. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "sources/file/reader.h"
#include "sources/file/signature.h"
#include "sources/file/text.h"
#include "support/numeric.h"

enum {
    FORMAT_NAME_SIZE = 16
};

/* Both a value for --format and, after a dot, an extension. */
static const struct {
    const char *name;
    file_kind kind;
} named_kinds[] = {{"wav", KIND_WAV},
                   {"sub", KIND_FLIPPER},
                   {"ook", KIND_RTL433_PULSES},
                   {"timings", KIND_PASTED}};

static file_kind kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(named_kinds); i++) {
        if (strcasecmp(name, named_kinds[i].name) == 0) {
            return named_kinds[i].kind;
        }
    }
    return KIND_RAW;
}

/* A format's name, or an extension that stands for one, such as "cfile". */
static sample_format format_named(const char *name)
{
    char extension[FORMAT_NAME_SIZE];
    bool usable = snprintf(extension, sizeof extension, ".%s", name) < FORMAT_NAME_SIZE &&
                  !strpbrk(name, "./");
    return usable ? format_of_extension(extension) : (sample_format){0};
}

bool file_format_is_known(const char *name)
{
    return kind_named(name) != KIND_RAW || format_named(name).number != NUMBER_UNKNOWN;
}

const char *file_path_without_format(const char *path)
{
    char name[FORMAT_NAME_SIZE];
    size_t length = strcspn(path, ":");
    snprintf(name, sizeof name, "%.*s", (int)LESSER(length, sizeof name), path);
    bool prefixed = path[length] && file_format_is_known(name) && access(path, F_OK) != 0;
    return prefixed ? path + length + 1 : path;
}

static bool is_standard_input(const file_reader *reader)
{
    return strcmp(reader->path, "-") == 0;
}

static bool find_beside(const file_reader *reader, const char *extension, char sibling[PATH_MAX])
{
    size_t stem_length = (size_t)(extension_of(reader->path) - reader->path);
    return !is_standard_input(reader) &&
           find_sibling(reader->path, stem_length, extension, sibling);
}

static bool find_appended(const file_reader *reader, const char *extension, char sibling[PATH_MAX])
{
    return !is_standard_input(reader) &&
           find_sibling(reader->path, strlen(reader->path), extension, sibling);
}

static bool holds_gnuradio_headers(const char *path)
{
    byte_stream stream = {0};
    const char *advice;
    bool found = stream_open_sidecar(&stream, path) == 0 && stream_fill(&stream, SIGNATURE_BYTES) &&
                 read_signature(&stream, &advice) == KIND_GNURADIO_META;
    stream_close(&stream);
    return found;
}

static bool open_raw(file_reader *reader)
{
    char sidecar[PATH_MAX];
    if (ends_with(reader->path, ".sigmf-data")) {
        reader_warn(reader, "its .sigmf-meta file is missing");
    }
    if (ends_with(reader->path, ".sdriq")) {
        reader_warn(reader, "its SDRangel header is damaged, or older than version 4.2.1; reading "
                            "it as raw samples");
    }
    if (find_appended(reader, ".hdr", sidecar) && holds_gnuradio_headers(sidecar)) {
        return open_gnuradio_detached(reader, sidecar);
    }
    bool portapack =
        takes_text_sidecar(reader->name.format) && find_beside(reader, ".txt", sidecar);
    return !portapack || read_portapack_sidecar(reader, sidecar);
}

/* Text that is no pulse file: a PortaPack's sidecar, or a log that may hold timings. */
static bool open_text(file_reader *reader)
{
    static const char *const extensions[] = {".c16", ".c8", ".cs16", ".cs8"};
    char samples[PATH_MAX];
    for (size_t i = 0; ends_with(reader->path, ".txt") && i < COUNT_OF(extensions); i++) {
        if (find_beside(reader, extensions[i], samples)) {
            return reader_switch_to(reader, samples) && open_raw(reader);
        }
    }
    return open_pasted(reader);
}

static bool open_gnuradio(file_reader *reader)
{
    if (!ends_with(reader->path, ".hdr")) {
        return open_gnuradio_inline(reader);
    }
    char headers[PATH_MAX];
    char samples[PATH_MAX];
    memcpy(headers, reader->path, sizeof headers);
    snprintf(samples, sizeof samples, "%.*s", (int)(extension_of(headers) - headers), headers);
    return reader_switch_to(reader, samples) && open_gnuradio_detached(reader, headers);
}

static bool find_sigmf_meta(const file_reader *reader, char meta[PATH_MAX])
{
    if (ends_with(reader->path, ".sigmf-data")) {
        return find_beside(reader, ".sigmf-meta", meta);
    }
    return (find_beside(reader, ".sigmf-meta", meta) && sigmf_describes(meta, reader->path)) ||
           (find_appended(reader, ".sigmf-meta", meta) && sigmf_describes(meta, reader->path));
}

static file_kind find_kind(const file_reader *reader, file_kind forced_kind, const char **advice)
{
    file_kind kind = read_signature(&reader->stream, advice);
    if (kind == KIND_FOREIGN) {
        *advice = ends_with(reader->path, ".sr") ? SIGROK_ADVICE : *advice;
        return kind;
    }
    if (forced_kind != KIND_RAW) {
        return forced_kind;
    }
    if (ends_with(reader->path, ".sigmf-meta")) {
        return KIND_SIGMF_META;
    }
    if (reader->forced_format.number) {
        bool has_header = kind == KIND_WAV || kind == KIND_GNURADIO_META || kind == KIND_SDRIQ;
        return has_header ? kind : KIND_RAW;
    }
    const char *extension = extension_of(reader->path);
    file_kind named = *extension ? kind_named(extension + 1) : KIND_RAW;
    if ((kind == KIND_RAW || kind == KIND_TEXT) && named != KIND_RAW) {
        return named;
    }
    bool nothing_tells = kind == KIND_RAW && reader->name.format.number == NUMBER_UNKNOWN;
    bool is_table = ends_with(reader->path, ".csv") || ends_with(reader->path, ".tsv");
    return nothing_tells && (is_table || is_mostly_text(&reader->stream)) ? KIND_TEXT : kind;
}

static bool open_kind(file_reader *reader, file_kind forced_kind)
{
    char meta[PATH_MAX];
    const char *advice = NULL;
    file_kind kind = find_kind(reader, forced_kind, &advice);
    if (kind != KIND_SIGMF_META && forced_kind == KIND_RAW && find_sigmf_meta(reader, meta)) {
        return open_sigmf(reader, meta);
    }
    switch (kind) {
    case KIND_WAV:
        return open_wav(reader);
    case KIND_GNURADIO_META:
        return open_gnuradio(reader);
    case KIND_SDRIQ:
        return open_sdriq(reader);
    case KIND_SIGMF_META:
        return is_standard_input(reader)
                   ? reader_fail(reader, "it is SigMF metadata: name the file, so that its samples "
                                         "can be found")
                   : open_sigmf(reader, NULL);
    case KIND_FLIPPER:
        return open_flipper(reader);
    case KIND_RTL433_PULSES:
        return open_rtl433_pulses(reader);
    case KIND_TEXT:
        return open_text(reader);
    case KIND_PASTED:
        return open_pasted(reader);
    case KIND_FOREIGN:
        return reader_fail(reader, "it is %s", advice);
    case KIND_RAW:
        break;
    }
    return open_raw(reader);
}

static bool open_stream(file_reader *reader, const char *path)
{
    char meta[PATH_MAX];
    int error = stream_open(&reader->stream, path);
    if (error == ENOENT && find_sibling(path, strlen(path), ".sigmf-meta", meta)) {
        path = meta; /* the name that a SigMF pair shares */
        error = stream_open(&reader->stream, path);
    }
    if (error == EISDIR) {
        return reader_fail(reader, "it is a folder: name the recordings in it");
    }
    if (error) {
        return reader_fail(reader, "cannot open: %s", strerror(error));
    }
    snprintf(reader->path, sizeof reader->path, "%s", path);
    reader->name = read_name(path);
    if (isatty(reader->stream.descriptor)) {
        return reader_fail(reader, "it is a terminal: pipe samples in, or name a file");
    }
    return stream_fill(&reader->stream, SIGNATURE_BYTES) > 0 || reader_fail(reader, "it is empty");
}

static bool open_reader(file_reader *reader, const char *given_path)
{
    const char *path = file_path_without_format(given_path);
    const char *format = reader->options.format;
    char prefix[FORMAT_NAME_SIZE] = "";
    if (format) {
        reader->facts.format_reason = "from --format";
    } else if (path != given_path) {
        snprintf(prefix, sizeof prefix, "%.*s", (int)(path - given_path - 1), given_path);
        reader->facts.format_reason = "from the prefix";
    }
    format = format ? format : prefix;
    reader->forced_format = format_named(format);
    reader->segment.bytes = UNTIL_END;
    if (!open_stream(reader, path) || !open_kind(reader, kind_named(format))) {
        return false;
    }
    if (!reader->base.read && !reader_start_samples(reader)) {
        return false;
    }
    const bool is_demodulated =
        reader->base.input == FOBRX_INPUT_ENVELOPE || reader->base.input == FOBRX_INPUT_PULSES;
    if (reader->options.swap_iq && is_demodulated) {
        reader_warn(reader, "--swap-iq has no effect, since it is already demodulated");
    }
    if (reader->options.swap_levels && !is_demodulated) {
        reader_warn(reader, "--swap-levels has no effect, since it holds I and Q; --invert flips "
                            "the bits");
    }
    return true;
}

static void close_reader(source *self)
{
    file_reader *reader = (file_reader *)self;
    if (reader->release_state) {
        reader->release_state(reader->state);
    }
    free(reader->state);
    free(reader->conversion);
    stream_close(&reader->stream);
    free(reader);
}

source *file_source_open(const char *path, const file_options *options,
                         char error[SOURCE_ERROR_SIZE])
{
    file_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        snprintf(error, SOURCE_ERROR_SIZE, "%s", strerror(ENOMEM));
        return NULL;
    }
    reader->base.close = close_reader;
    reader->options = *options;
    if (!open_reader(reader, path)) {
        memcpy(error, reader->base.error, SOURCE_ERROR_SIZE);
        close_reader(&reader->base);
        return NULL;
    }
    return &reader->base;
}

file_facts file_source_facts(const source *file)
{
    const file_reader *reader = (const file_reader *)file;
    file_facts facts = reader->facts;
    facts.size_bytes = reader->stream.size;
    facts.read_bytes = reader->stream.position;
    return facts;
}
