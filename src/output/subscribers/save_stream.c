#include "output/subscribers/save_stream.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output/sigmf.h"
#include "station/station.h"
#include "support/numeric.h"

typedef struct {
    subscriber base;
    notifier say;
    char stem[PATH_MAX]; /* the path without its ending */
    sigmf_writer *writer;
    uint64_t position; /* in the stream, counting gaps */
    bool after_gap;
    int error; /* an errno value */
} stream_recorder;

static size_t length_without_ending(const char *path)
{
    static const char *const endings[] = {".sigmf-meta", ".sigmf-data", ".sigmf"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && dot != path && i < COUNT_OF(endings); i++) {
        if (strcmp(dot, endings[i]) == 0) {
            return (size_t)(dot - path);
        }
    }
    return strlen(path);
}

static int check_folder(const char *base)
{
    const char *slash = strrchr(base, '/');
    if (slash && slash[1] == '\0') {
        return EISDIR;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - base) + 1 : 0, base);
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

static void say_failure(notifier say, const char *base, int error)
{
    if (error == EEXIST) {
        say(NOTICE_ERROR,
            "the recording %s already exists (.sigmf-meta or .sigmf-data), and fobrx "
            "overwrites nothing",
            base);
    } else {
        say(NOTICE_ERROR, "cannot record to %s.sigmf-data: %s", base, strerror(error));
    }
}

/* The radio's clock is known only once samples have come, so a segment starts with its first. */
static int start_segment(stream_recorder *self, const source *radio)
{
    utc_text utc = format_utc(radio_utc_of(radio, self->position));
    if (self->writer) {
        sigmf_retune(self->writer, radio->center_freq_hz);
        return sigmf_resume(self->writer, self->position, utc.text);
    }
    sigmf_header header = {.input = radio->input,
                           .sample_rate_hz = radio->sample_rate_hz,
                           .center_freq_hz = radio->center_freq_hz,
                           .first_sample = self->position,
                           .utc = utc.text,
                           .hardware = radio_get_tuning(radio)->name};
    return sigmf_create(self->stem, &header, &self->writer);
}

static void on_samples(subscriber *base, const source_block *block)
{
    stream_recorder *self = (stream_recorder *)base;
    if (!self->error && (!self->writer || self->after_gap)) {
        self->error = start_segment(self, base->station->run.source);
        self->after_gap = false;
    }
    if (!self->error) {
        self->error = sigmf_write(self->writer, block->elements, block->count);
        self->position += block->count;
    }
}

static void on_gap(subscriber *base, uint64_t lost_samples)
{
    stream_recorder *self = (stream_recorder *)base;
    self->position += lost_samples;
    self->after_gap = true;
}

static bool has_failed(const subscriber *base)
{
    return ((const stream_recorder *)base)->error;
}

static bool close_recorder(subscriber *base)
{
    stream_recorder *self = (stream_recorder *)base;
    int close_error = sigmf_close(self->writer);
    int error = self->error ? self->error : close_error;
    if (error) {
        say_failure(self->say, self->stem, error);
    } else if (self->writer) {
        self->say(NOTICE_NOTE, "recorded %s.sigmf-meta", self->stem);
    }
    free(self);
    return !error;
}

subscriber *recorder_subscriber(const char *path, notifier say)
{
    stream_recorder made = {.base = {.on_samples = on_samples,
                                     .on_gap = on_gap,
                                     .has_failed = has_failed,
                                     .close = close_recorder},
                            .say = say};
    size_t length = length_without_ending(path);
    snprintf(made.stem, sizeof made.stem, "%.*s", (int)LESSER(length, PATH_MAX), path);
    int error = length >= sizeof made.stem ? ENAMETOOLONG : check_folder(made.stem);
    error = error ? error : sigmf_check_absent(made.stem);
    stream_recorder *self = error ? NULL : malloc(sizeof *self);
    if (!self) {
        error = error ? error : ENOMEM;
        say_failure(say, made.stem, error);
        errno = error;
        return NULL;
    }
    *self = made;
    return &self->base;
}
