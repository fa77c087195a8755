/* Raw IQ from a file or a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sources/file.h"
#include "support/numeric.h"

enum {
    BUFFER_BYTES = 64 * 1024
};

static const struct {
    const char *name;
    fobrx_input input;
} formats[] = {{"cf32", FOBRX_INPUT_CF32},
               {"cfile", FOBRX_INPUT_CF32},
               {"cu8", FOBRX_INPUT_CU8},
               {"cs8", FOBRX_INPUT_CS8},
               {"cs16", FOBRX_INPUT_CS16}};

typedef struct {
    source base;
    file_facts facts;
    int descriptor;
    size_t used, filled;
    _Alignas(16) char buffer[BUFFER_BYTES];
} raw_file;

static int find_format(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(name, formats[i].name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

bool file_format_is_known(const char *name)
{
    return find_format(name) >= 0;
}

static source_event read_raw(source *self, source_block *block)
{
    raw_file *file = (raw_file *)self;
    file->filled -= file->used;
    memmove(file->buffer, file->buffer + file->used, file->filled);
    file->used = 0;
    ssize_t got = read(file->descriptor, file->buffer + file->filled, BUFFER_BYTES - file->filled);
    if (got < 0) {
        snprintf(self->error, sizeof self->error, "%s", strerror(errno));
        return errno == EINTR ? SOURCE_TIMEOUT : SOURCE_LOST;
    }
    file->filled += (size_t)got;
    file->facts.read_bytes += (size_t)got;
    *block = (source_block){file->buffer, file->filled / fobrx_input_size(self->input)};
    file->used = block->count * fobrx_input_size(self->input);
    return got ? SOURCE_SAMPLES : SOURCE_END;
}

static void close_raw(source *self)
{
    close(((raw_file *)self)->descriptor);
    free(self);
}

source *file_source_open(const char *path, const file_options *options,
                         char error[SOURCE_ERROR_SIZE])
{
    const char *dot = strrchr(path, '.');
    int format = find_format(options->format ? options->format : dot ? dot + 1 : "");
    if (format < 0) {
        snprintf(error, SOURCE_ERROR_SIZE, "the name does not tell the format: give --format");
        return NULL;
    }
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    raw_file *file = descriptor < 0 ? NULL : calloc(1, sizeof *file);
    if (!file) {
        snprintf(error, SOURCE_ERROR_SIZE, "%s", strerror(errno));
        if (descriptor >= 0) {
            close(descriptor);
        }
        return NULL;
    }
    bool rate_given = options->sample_rate_hz > 0;
    file->descriptor = descriptor;
    file->base = (source){.read = read_raw,
                          .close = close_raw,
                          .input = formats[format].input,
                          .sample_rate_hz = rate_given ? options->sample_rate_hz : 1e6,
                          .center_freq_hz = options->center_freq_hz};
    file->facts = (file_facts){.format_reason = options->format ? "from --format" : "from the name",
                               .rate_reason = rate_given ? "from --rate" : "assumed",
                               .freq_reason = options->center_freq_hz > 0 ? "from --freq" : NULL,
                               .rate_assumed = !rate_given};
    snprintf(file->facts.format, sizeof file->facts.format, "%s", formats[format].name);
    return &file->base;
}

file_facts file_source_facts(const source *file)
{
    return ((const raw_file *)file)->facts;
}
