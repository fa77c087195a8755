#include "cli/save_stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/terminal/messages.h"
#include "sources/radio/radio.h"
#include "support/numeric.h"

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

static void say_failure(const char *base, int error)
{
    if (error == EEXIST) {
        say_error("the recording %s already exists (.sigmf-meta or .sigmf-data), and fobrx "
                  "overwrites nothing",
                  base);
    } else {
        say_error("cannot record to %s.sigmf-data: %s", base, strerror(error));
    }
}

int recorder_prepare(stream_recorder *self, const char *path)
{
    size_t length = length_without_ending(path);
    snprintf(self->base, sizeof self->base, "%.*s", (int)LESSER(length, PATH_MAX), path);
    int error = length >= sizeof self->base ? ENAMETOOLONG : check_folder(self->base);
    error = error ? error : sigmf_check_absent(self->base);
    if (error) {
        say_failure(self->base, error);
    }
    return error;
}

/* The radio's clock is known only once samples have come, so a segment starts with its first. */
static int start_segment(stream_recorder *self, const source *radio)
{
    utc_text utc = format_utc(radio_utc_of(radio, self->position));
    if (self->writer) {
        return sigmf_resume(self->writer, self->position, utc.text);
    }
    sigmf_header header = {.input = radio->input,
                           .sample_rate_hz = radio->sample_rate_hz,
                           .center_freq_hz = radio->center_freq_hz,
                           .first_sample = self->position,
                           .utc = utc.text,
                           .hardware = radio_get_tuning(radio)->name};
    return sigmf_create(self->base, &header, &self->writer);
}

void recorder_take_samples(stream_recorder *self, const source *radio, const source_block *block)
{
    if (self->base[0] == '\0' || self->error) {
        return;
    }
    if (!self->writer || self->after_gap) {
        self->error = start_segment(self, radio);
        self->after_gap = false;
    }
    if (!self->error) {
        self->error = sigmf_write(self->writer, block->elements, block->count);
        self->position += block->count;
    }
}

void recorder_take_gap(stream_recorder *self, uint64_t lost_samples)
{
    self->position += lost_samples;
    self->after_gap = true;
}

bool recorder_finish(stream_recorder *self)
{
    int close_error = sigmf_close(self->writer);
    int error = self->error ? self->error : close_error;
    if (error) {
        say_failure(self->base, error);
    } else if (self->writer) {
        say_note("recorded %s.sigmf-meta", self->base);
    }
    self->writer = NULL;
    return !error;
}
