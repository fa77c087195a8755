#include "output/subscribers/pulse_export.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/delivery/feed.h"
#include "output/pulses/pulse_writer.h"
#include "output/pulses/restore.h"
#include "output/sigmf.h"
#include "station/station.h"

typedef struct {
    subscriber base; /* has a queue if the input is live */
    queue_policy policy;
    const char *path;
    bool is_pipe;
    transmission_list transmissions;
    FILE *stream;      /* if it is not */
    double last_end_s; /* of the package whose last gap is yet to be written; else NaN */
    int error;         /* an errno value */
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
    if (!path || strcmp(path, "-") == 0 || stat(path, &target) != 0 || !S_ISREG(target.st_mode) ||
        target.st_size == 0) {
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

static void note_error(pulse_export *self, bool failed, int error)
{
    if (failed && !self->error) {
        self->error = error ? error : EIO;
    }
}

/* Of the strongest piece, and by preference of one with frames. */
static package_facts facts_of(const transmission *whole)
{
    const burst_piece *best = whole->pieces;
    for (const burst_piece *piece = best->next; piece; piece = piece->next) {
        if (piece->has_frames > best->has_frames ||
            (piece->has_frames == best->has_frames && piece->level_dbfs > best->level_dbfs)) {
            best = piece;
        }
    }
    return (package_facts){best->modulation, best->carrier_hz, best->deviation_hz,
                           best->level_dbfs, best->snr_db,     NULL};
}

/* A file keeps the distance between transmissions, so a package ends only when the next begins. */
static void end_package(pulse_export *self, double next_start_s)
{
    if (!isnan(self->last_end_s)) {
        write_package_end(self->stream, next_start_s - self->last_end_s);
    }
    self->last_end_s = NAN;
}

static void flush_stream(pulse_export *self)
{
    const bool failed = fflush(self->stream) != 0 || ferror(self->stream);
    note_error(self, failed, errno);
}

static void write_to_stream(pulse_export *self, const pulse_train *pulses,
                            const package_facts *facts)
{
    end_package(self, pulses->at[0].start_s);
    write_package_start(self->stream, pulses, facts);
    self->last_end_s = pulses->at[pulses->count - 1].end_s;
    flush_stream(self);
}

static void write_to_queue(pulse_export *self, const pulse_train *pulses, package_facts facts)
{
    const source *radio = self->base.station->run.source;
    const double first_sample = fmax(pulses->at[0].start_s, 0) * radio->sample_rate_hz;
    const utc_text utc = format_utc(radio_utc_of(radio, (uint64_t)first_sample));
    facts.utc = utc.text;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream) {
        write_package_start(stream, pulses, &facts);
        write_package_end(stream, NAN);
    }
    if (stream && fclose(stream) == 0) {
        outbox_put_bytes(self->base.queue, text, length, 1);
    } else {
        note_error(self, true, ENOMEM);
    }
    free(text);
}

static void on_whole(const transmission *whole, void *user)
{
    pulse_export *self = user;
    const package_facts facts = facts_of(whole);
    /* rtl_433 would hand it to its OOK decoders, and some of them take anything. */
    if (self->is_pipe && facts.modulation == FOBRX_MODULATION_FSK) {
        return;
    }
    pulse_train pulses = restore_pulses(whole);
    note_error(self, pulses.failed, ENOMEM);
    if (pulses.count > 0 && self->base.queue) {
        write_to_queue(self, &pulses, facts);
    } else if (pulses.count > 0 && self->stream) {
        write_to_stream(self, &pulses, &facts);
    }
    train_free(&pulses);
}

/* Only now is an earlier file replaced, so a source that fails to open costs nothing. */
static void on_start(subscriber *base)
{
    pulse_export *self = (pulse_export *)base;
    if (!self->policy.patient) {
        base->queue = feed_start(&(feed_settings){self->path, PULSE_FILE_HEADER, OUTBOX_BYTES},
                                 &self->policy);
        note_error(self, !base->queue, errno);
    } else if (!self->stream) {
        self->stream = strcmp(self->path, "-") == 0 ? stdout : fopen(self->path, "w");
        note_error(self, !self->stream, errno);
        if (self->stream) {
            fputs(PULSE_FILE_HEADER, self->stream);
        }
    }
}

static void on_burst_part(subscriber *base, const tap_burst *part)
{
    pulse_export *self = (pulse_export *)base;
    note_error(self, !transmissions_take_part(&self->transmissions, part, &base->station->run),
               ENOMEM);
}

static void on_drop(subscriber *base, const tap_drop *drop)
{
    transmissions_take_drop(&((pulse_export *)base)->transmissions, drop);
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    (void)when;
    pulse_export *self = (pulse_export *)base;
    note_error(self, !transmissions_take_record(&self->transmissions, record, &base->station->run),
               ENOMEM);
}

static void on_settled(subscriber *base, double settled_s)
{
    transmissions_settle(&((pulse_export *)base)->transmissions, settled_s);
}

static void on_finish(subscriber *base)
{
    pulse_export *self = (pulse_export *)base;
    if (self->stream) {
        end_package(self, NAN);
        flush_stream(self);
    }
}

static bool has_failed(const subscriber *base)
{
    return ((const pulse_export *)base)->error || outbox_error(base->queue);
}

static bool close_export(subscriber *base)
{
    pulse_export *self = (pulse_export *)base;
    int queue_error = 0;
    const uint64_t missed = base->queue ? feed_finish(base->queue, &queue_error) : 0;
    note_error(self, queue_error != 0, queue_error);
    if (self->stream && self->stream != stdout) {
        const bool failed = fclose(self->stream) != 0;
        note_error(self, failed, errno);
    }
    const bool written = !self->error;
    if (!written) {
        feed_say_failure(self->policy.say, self->path, self->error);
    } else if (missed > 0) {
        self->policy.say(NOTICE_WARNING, "the reader of --pulses missed %" PRIu64 " transmission%s",
                         missed, missed == 1 ? "" : "s");
    }
    free(self);
    return written;
}

subscriber *pulse_subscriber(const char *path, const queue_policy *policy)
{
    const bool is_pipe = strcmp(path, "-") == 0 || path_is_fifo(path);
    if (!policy->patient && !is_pipe) { /* a service must learn of a wrong path at once */
        const int file = open(path, O_WRONLY | O_CREAT | O_NOCTTY, 0666);
        if (file < 0) {
            return NULL;
        }
        close(file);
    }
    pulse_export *self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (pulse_export){.base = {.on_start = on_start,
                                    .on_finish = on_finish,
                                    .on_burst_part = on_burst_part,
                                    .on_drop = on_drop,
                                    .on_record = on_record,
                                    .on_record_left_out = on_record,
                                    .on_settled = on_settled,
                                    .has_failed = has_failed,
                                    .close = close_export,
                                    .name = "pulses"},
                           .policy = *policy,
                           .path = path,
                           .is_pipe = is_pipe,
                           .transmissions = {.on_whole = on_whole, .user = self},
                           .last_end_s = NAN};
    return &self->base;
}
