#include "output/subscribers/pulse_export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/pulse_writer.h"
#include "sources/file.h"
#include "station/station.h"

typedef struct {
    subscriber base;
    notifier say;
    const char *path;
    pulse_writer writer;
    int error; /* an errno value */
} pulse_export;

static bool is_input(const struct stat *target, const char *input)
{
    struct stat status;
    input = file_path_without_format(input);
    int failure = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status);
    return !failure && status.st_dev == target->st_dev && status.st_ino == target->st_ino;
}

static bool holds_pulses(const char *path)
{
    char start[sizeof PULSE_FILE_SIGNATURE] = "";
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    bool found = fgets(start, sizeof start, file) && strcmp(start, PULSE_FILE_SIGNATURE) == 0;
    fclose(file);
    return found;
}

const char *pulse_export_objection(const char *path, char *const *inputs, int input_count)
{
    struct stat target;
    if (path && strcmp(path, "-") == 0) {
        return "standard output carries the records";
    }
    if (!path || stat(path, &target) != 0 || !S_ISREG(target.st_mode) || target.st_size == 0) {
        return NULL;
    }
    for (int i = 0; i < input_count; i++) {
        if (is_input(&target, inputs[i])) {
            return "it is also an input";
        }
    }
    /* As after "--pulses *.cu8", with the name forgotten. */
    return holds_pulses(path) ? NULL : "it exists, and is not a pulse file";
}

static void notice_error(pulse_export *pulses, bool failed)
{
    if (failed && !pulses->error) {
        pulses->error = errno ? errno : EIO;
    }
}

static void on_start(subscriber *base)
{
    pulse_export *pulses = (pulse_export *)base;
    if (!pulses->writer.stream) {
        FILE *stream = fopen(pulses->path, "w");
        notice_error(pulses, !stream);
        if (stream) {
            pulse_writer_start(&pulses->writer, stream);
        }
    }
}

static void on_burst_part(subscriber *base, const tap_burst *burst)
{
    pulse_export *pulses = (pulse_export *)base;
    const pipeline *run = &base->station->run;
    if (pulses->writer.stream) {
        pulse_scale scale = {run->start_s, run->active.sample_rate_hz, run->active.center_freq_hz};
        pulse_writer_add(&pulses->writer, burst, scale);
        notice_error(pulses, fflush(pulses->writer.stream) != 0 || ferror(pulses->writer.stream));
    }
}

static void on_finish(subscriber *base)
{
    pulse_export *pulses = (pulse_export *)base;
    if (pulses->writer.stream) {
        pulse_writer_flush(&pulses->writer);
        notice_error(pulses, ferror(pulses->writer.stream));
    }
}

static bool has_failed(const subscriber *base)
{
    return ((const pulse_export *)base)->error;
}

static bool close_export(subscriber *base)
{
    pulse_export *pulses = (pulse_export *)base;
    if (pulses->writer.stream) {
        notice_error(pulses, fclose(pulses->writer.stream) != 0);
        pulses->writer.stream = NULL;
    }
    if (pulses->error) {
        pulses->say(NOTICE_ERROR, "cannot write %s: %s", pulses->path, strerror(pulses->error));
    }
    const bool written = !pulses->error;
    free(pulses);
    return written;
}

subscriber *pulse_subscriber(const char *path, notifier say)
{
    pulse_export *pulses = calloc(1, sizeof *pulses);
    if (!pulses) {
        return NULL;
    }
    pulses->base = (subscriber){.on_start = on_start,
                                .on_finish = on_finish,
                                .on_burst_part = on_burst_part,
                                .has_failed = has_failed,
                                .close = close_export};
    pulses->say = say;
    pulses->path = path;
    return &pulses->base;
}
