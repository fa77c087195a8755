#include "output/subscribers/line_output.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/delivery/lines.h"
#include "output/event_printer.h"
#include "output/subscribers/event_json.h"
#include "output/subscribers/journal.h"
#include "output/subscribers/origin.h"
#include "output/subscribers/state_json.h"

typedef struct {
    subscriber base;
    line_settings settings;
    const char *log_path; /* null for standard output */
    int error;
    bool told_of_full_pipe;
    bool is_journal;
    journal_limiter strangers;
} line_output;

/* A record, an event, or with neither the header. */
typedef struct {
    const fobrx_record *record;
    const record_origin *origin;
    const json_t *event;
} printable;

static int print_to(const line_output *self, const printer *to, const printable *item)
{
    return item->record            ? print_record(to, item->record, item->origin)
           : item->event           ? print_event(to, item->event)
           : self->settings.events ? print_event_header(to)
                                   : print_header(to);
}

static int print_to_queue(const line_output *self, const printable *item)
{
    char *text = NULL;
    size_t length = 0;
    printer to = self->settings.printer;
    to.stream = open_memstream(&text, &length);
    if (!to.stream) {
        return errno;
    }
    const int error = print_to(self, &to, item);
    if (fclose(to.stream) == 0 && !error && length > 0) {
        outbox_put(self->base.queue, "", text, 0);
    }
    free(text);
    return error;
}

static void print(line_output *self, const printable *item)
{
    if (self->error) {
        return;
    }
    self->settings.make_room();
    self->error = self->base.queue ? print_to_queue(self, item)
                                   : print_to(self, &self->settings.printer, item);
    if (!self->log_path && !self->told_of_full_pipe && outbox_dropped(self->base.queue) > 0) {
        self->settings.policy.say(
            NOTICE_WARNING,
            "the reader of the output has fallen behind, so the oldest lines are dropped");
        self->told_of_full_pipe = true;
    }
}

static void on_begin(subscriber *base)
{
    print((line_output *)base, &(printable){0});
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    line_output *self = (line_output *)base;
    if (self->is_journal && !names_know(base->station->settings.names, record)) {
        const transmitter_id sender = transmitter_of(record);
        if (!journal_admits(&self->strangers, &sender, record->time_s)) {
            return;
        }
    }
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    print(self, &(printable){.record = record, .origin = &origin});
}

/* Takes over `json`, which is null if memory ran out. */
static void print_json_event(line_output *self, json_t *json)
{
    if (json) {
        print(self, &(printable){.event = json});
    } else {
        self->error = ENOMEM;
    }
    json_decref(json);
}

static void on_event(subscriber *base, const button_event *event, const air_time *when)
{
    line_output *self = (line_output *)base;
    if (self->is_journal && !event->named &&
        (event->type != EVENT_PRESS ||
         !journal_admits(&self->strangers, event->transmitter, event->time_s))) {
        return;
    }
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    print_json_event(self, event_to_json(event, &origin));
}

static void on_state(subscriber *base, const state_event *event, const air_time *when)
{
    if (event->is_change) {
        print_json_event((line_output *)base, state_to_json(event, when));
    }
}

static bool has_failed(const subscriber *base)
{
    return ((const line_output *)base)->error || outbox_error(base->queue);
}

static bool close_lines(subscriber *base)
{
    line_output *self = (line_output *)base;
    int queue_error = 0;
    const bool delivered =
        !base->queue ||
        outbox_close(base->queue, INFINITY, self->log_path ? self->log_path : "standard output",
                     &queue_error);
    const int error = self->error ? self->error : queue_error;
    if (error) {
        self->settings.report_failure(error);
    }
    /* A service is built to outlast its disk, so an outage is no failure of its. */
    const bool is_excused = self->log_path && !self->settings.policy.patient;
    free(self);
    return !error && (delivered || is_excused);
}

static line_output *create(const line_settings *settings, const char *name)
{
    line_output *self = malloc(sizeof *self);
    if (self) {
        *self = (line_output){.base = {.on_begin = on_begin,
                                       .on_record = settings->events ? NULL : on_record,
                                       .on_event = settings->events ? on_event : NULL,
                                       .on_state = settings->events ? on_state : NULL,
                                       .has_failed = has_failed,
                                       .close = close_lines,
                                       .name = name},
                              .settings = *settings};
    }
    return self;
}

/* Takes over `self`, and keeps errno. */
static subscriber *with_queue(line_output *self, outbox *queue)
{
    const int error = errno;
    self->base.queue = queue;
    if (!queue) {
        free(self);
        errno = error;
        return NULL;
    }
    return &self->base;
}

static bool is_pipe_or_socket(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode));
}

subscriber *standard_output_subscriber(const line_settings *settings)
{
    line_output *self = create(settings, "output");
    if (!self) {
        return NULL;
    }
    self->is_journal = standard_output_is_journal();
    if (!settings->policy.patient && is_pipe_or_socket(STDOUT_FILENO)) {
        return with_queue(self, standard_output_start(&settings->policy));
    }
    return &self->base;
}

subscriber *log_subscriber(const line_settings *settings, const char *path)
{
    line_output *self = create(settings, "log");
    if (!self) {
        return NULL;
    }
    self->settings.printer = (printer){.style = PRINT_JSON};
    self->log_path = path;
    return with_queue(self, log_file_start(path, &settings->policy));
}
