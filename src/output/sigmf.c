#include "output/sigmf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/json.h"
#include "support/numeric.h"

#define SIGMF_VERSION "1.0.0"
#define FORMAT_VERSION 1 /* of the "fobrx:" keys; docs/formats.md defines them */
#define EXTENSION_VERSION "1.0.0"

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define ENDIAN "_be"
#else
#define ENDIAN "_le"
#endif

static const char meta_ending[] = "\n]}\n";

enum {
    META,
    DATA,
    FILE_COUNT
};

struct sigmf_writer {
    char paths[FILE_COUNT][PATH_MAX];
    int files[FILE_COUNT]; /* -1 until this writer has created it */
    size_t sample_size;
    double center_freq_hz;
    uint64_t first_sample;
    uint64_t sample_count;
    off_t list_end; /* where meta_ending starts */
    bool list_empty;
};

static int make_path(const char *base, int which, char path[PATH_MAX])
{
    int length = snprintf(path, PATH_MAX, "%s.sigmf-%s", base, which == META ? "meta" : "data");
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

int sigmf_check_absent(const char *base)
{
    for (int which = 0; which < FILE_COUNT; which++) {
        char path[PATH_MAX];
        struct stat status;
        if (make_path(base, which, path) == 0 && lstat(path, &status) == 0) {
            return EEXIST;
        }
    }
    return 0;
}

static int write_at(int file, const void *bytes, size_t length, off_t offset, size_t *written)
{
    for (*written = 0; *written < length;) {
        ssize_t count = pwrite(file, (const char *)bytes + *written, length - *written,
                               offset + (off_t)*written);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        *written += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

/* Puts `before`, `value` and `after` in place of the ending, and the ending after them.
 * Takes over `value`, which is null if memory ran out. */
static int extend_meta(sigmf_writer *self, const char *before, json_t *value, const char *after)
{
    char *json = value ? json_dumps(value, RECORD_JSON_FLAGS) : NULL;
    json_decref(value);
    size_t size = json ? strlen(before) + strlen(json) + strlen(after) + sizeof meta_ending : 0;
    char *text = json ? malloc(size) : NULL;
    if (!text) {
        free(json);
        return ENOMEM;
    }
    snprintf(text, size, "%s%s%s%s", before, json, after, meta_ending);
    size_t written = 0;
    int error = write_at(self->files[META], text, size - 1, self->list_end, &written);
    if (!error) {
        self->list_end += (off_t)(size - sizeof meta_ending);
    } else if (ftruncate(self->files[META], self->list_end + (off_t)strlen(meta_ending)) == 0) {
        /* The old ending goes back into space that the file already had. */
        write_at(self->files[META], meta_ending, strlen(meta_ending), self->list_end, &written);
    }
    free(json);
    free(text);
    return error;
}

static int add_entry(sigmf_writer *self, json_t *entry)
{
    int error = extend_meta(self, self->list_empty ? "\n  " : ",\n  ", entry, "");
    self->list_empty = self->list_empty && error;
    return error;
}

static json_t *capture(const sigmf_writer *self, uint64_t stream_sample, const char *utc)
{
    return json_pack("{sI sI so* ss*}", "core:sample_start", (json_int_t)self->sample_count,
                     "core:global_index", (json_int_t)stream_sample, "core:frequency",
                     self->center_freq_hz > 0 ? json_real(self->center_freq_hz) : NULL,
                     "core:datetime", utc);
}

static json_t *global(const sigmf_header *header)
{
    static const char *const datatypes[] = {[FOBRX_INPUT_CF32] = "cf32" ENDIAN,
                                            [FOBRX_INPUT_CU8] = "cu8",
                                            [FOBRX_INPUT_CS8] = "ci8",
                                            [FOBRX_INPUT_CS16] = "ci16" ENDIAN,
                                            [FOBRX_INPUT_ENVELOPE] = "rf32" ENDIAN};
    return json_pack(
        "{ss sf ss ss+ so* so* s[{ss ss sb}] si}", "core:datatype", datatypes[header->input],
        "core:sample_rate", header->sample_rate_hz, "core:version", SIGMF_VERSION, "core:recorder",
        "fobrx ", fobrx_version(), "core:hw",
        header->hardware ? text_to_json(header->hardware) : NULL, "core:description",
        header->description ? text_to_json(header->description) : NULL, "core:extensions", "name",
        "fobrx", "version", EXTENSION_VERSION, "optional", true, "fobrx:version", FORMAT_VERSION);
}

static int start_meta(sigmf_writer *self, const sigmf_header *header)
{
    int error = extend_meta(self, "{\"global\": ", global(header),
                            header->annotated ? ",\n\"captures\": ["
                                              : ",\n\"annotations\": [],\n\"captures\": [");
    self->list_empty = header->annotated;
    return error ? error
                 : extend_meta(self, "\n  ", capture(self, header->first_sample, header->utc),
                               header->annotated ? "\n],\n\"annotations\": [" : "");
}

int sigmf_create(const char *base, const sigmf_header *header, sigmf_writer **writer)
{
    if (header->input > FOBRX_INPUT_ENVELOPE) {
        return EINVAL;
    }
    sigmf_writer *self = malloc(sizeof *self);
    if (!self) {
        return ENOMEM;
    }
    *self = (sigmf_writer){.files = {-1, -1},
                           .sample_size = fobrx_input_size(header->input),
                           .center_freq_hz = header->center_freq_hz,
                           .first_sample = header->first_sample};
    int error = 0;
    for (int which = 0; which < FILE_COUNT && !error; which++) {
        error = make_path(base, which, self->paths[which]);
        if (!error) {
            self->files[which] = open(self->paths[which], O_WRONLY | O_CREAT | O_EXCL, 0666);
            error = self->files[which] < 0 ? errno : 0;
        }
    }
    error = error ? error : start_meta(self, header);
    if (error) {
        sigmf_close(self);
        return error;
    }
    *writer = self;
    return 0;
}

int sigmf_write(sigmf_writer *writer, const void *samples, size_t count)
{
    size_t size = writer->sample_size;
    size_t written = 0;
    int error = write_at(writer->files[DATA], samples, count * size,
                         (off_t)(writer->sample_count * size), &written);
    writer->sample_count += written / size;
    if (written % size != 0 &&
        ftruncate(writer->files[DATA], (off_t)(writer->sample_count * size)) != 0) {
        return errno;
    }
    return error;
}

int sigmf_resume(sigmf_writer *writer, uint64_t next_sample, const char *utc)
{
    return add_entry(writer, capture(writer, next_sample, utc));
}

void sigmf_retune(sigmf_writer *writer, double center_freq_hz)
{
    writer->center_freq_hz = center_freq_hz;
}

int sigmf_annotate(sigmf_writer *writer, uint64_t start, uint64_t end, json_t *fields)
{
    start = GREATER(start, writer->first_sample);
    end = LESSER(end, writer->first_sample + writer->sample_count);
    if (start >= end) {
        return 0;
    }
    json_t *entry =
        json_pack("{sI sI}", "core:sample_start", (json_int_t)(start - writer->first_sample),
                  "core:sample_count", (json_int_t)(end - start));
    if (json_object_update(entry, fields) != 0) {
        json_decref(entry);
        return ENOMEM;
    }
    return add_entry(writer, entry);
}

int sigmf_close(sigmf_writer *writer)
{
    int error = 0;
    for (int which = 0; writer && which < FILE_COUNT; which++) {
        if (writer->files[which] < 0) {
            continue;
        }
        if (close(writer->files[which]) != 0) {
            error = errno;
        }
        if (writer->sample_count == 0) {
            unlink(writer->paths[which]);
        }
    }
    free(writer);
    return error;
}

utc_text format_utc(struct timespec time)
{
    utc_text result;
    struct tm parts = {0};
    gmtime_r(&time.tv_sec, &parts);
    size_t length = strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(result.text + length, sizeof result.text - length, ".%06ldZ", time.tv_nsec / 1000);
    return result;
}
