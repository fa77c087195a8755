#include "cli/outputs.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options/output_paths.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/stop.h"
#include "output/delivery/lines.h"
#include "output/delivery/mqtt.h"
#include "output/event_printer.h"

const option output_options[] = {{0, "events", NULL, set_flag, offsetof(outputs, events),
                                  "print press, hold and release in place of records"},
                                 {0, "log", "FILE", set_text, offsetof(outputs, log_path),
                                  "also append what is printed to FILE, as JSON lines"},
                                 {0}};

static bool is_pipe_or_socket(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode));
}

int outputs_open(outputs *self, const configuration *config, bool live)
{
    const outbox_manners manners = {!live, stop_requested, pass_on_warning, pass_on_note};
    self->printer = standard_printer(self->style);
    self->live = live;
    if (configuration_is_in_use(config)) {
        const size_t count = config->remotes.button_count;
        say_note("configured by %s, with %zu named button%s", config->path, count,
                 count == 1 ? "" : "s");
    }
    if (live && is_pipe_or_socket(STDOUT_FILENO) &&
        !(self->pipe = standard_output_start(&manners))) {
        return report_output_error(errno);
    }
    if (self->log_path && !(self->log = log_file_start(self->log_path, &manners))) {
        const int error = errno;
        say_error("cannot write to %s: %s", self->log_path, strerror(error));
        return output_path_status(error, self->log_is_configured);
    }
    return self->broker.url ? mqtt_open(&self->broker, config, &manners, &self->mqtt)
                            : EXIT_SUCCESS;
}

bool outputs_want_events(const outputs *self)
{
    return self->events || self->mqtt;
}

/* A record, an event, or with neither the header. */
typedef struct {
    const fobrx_record *record;
    const record_origin *origin;
    const json_t *event;
} printable;

static int print_to(const outputs *self, const printer *to, const printable *item)
{
    return item->record   ? print_record(to, item->record, item->origin)
           : item->event  ? print_event(to, item->event)
           : self->events ? print_event_header(to)
                          : print_header(to);
}

static int print_to_outbox(const outputs *self, printer to, const printable *item, outbox *box)
{
    char *text = NULL;
    size_t length = 0;
    to.stream = open_memstream(&text, &length);
    if (!to.stream) {
        return errno;
    }
    const int error = print_to(self, &to, item);
    if (fclose(to.stream) == 0 && !error && length > 0) {
        outbox_put(box, "", text, 0);
    }
    free(text);
    return error;
}

static void print(outputs *self, const printable *item)
{
    if (self->print_error) {
        return;
    }
    clear_transient_line();
    self->print_error = self->pipe ? print_to_outbox(self, self->printer, item, self->pipe)
                                   : print_to(self, &self->printer, item);
    if (!self->told_of_full_pipe && outbox_dropped(self->pipe) > 0) {
        say_warning("the reader of the output has fallen behind, so the oldest lines are dropped");
        self->told_of_full_pipe = true;
    }
    if (self->log && !self->print_error) {
        self->print_error = print_to_outbox(self, (printer){.style = PRINT_JSON}, item, self->log);
    }
}

static void publish(outputs *self, const char *topic, const json_t *json, double age_s)
{
    char *text = json_dumps(json, RECORD_JSON_FLAGS);
    if (text && topic) {
        outbox_put(self->mqtt, topic, text, age_s);
    } else {
        self->print_error = ENOMEM;
    }
    free(text);
}

void outputs_print_header(outputs *self)
{
    print(self, &(printable){0});
}

void outputs_take_radio_state(outputs *self, bool online)
{
    outbox_set_source_online(self->mqtt, online);
}

void outputs_take_record(outputs *self, const fobrx_record *record, const record_origin *origin,
                         double age_s)
{
    if (self->mqtt) {
        json_t *json = record_to_json(record, origin);
        publish(self, "records", json, age_s);
        json_decref(json);
    }
    if (!self->events) {
        print(self, &(printable){.record = record, .origin = origin});
    }
}

void outputs_take_event(outputs *self, const button_event *event, const record_origin *origin,
                        double age_s)
{
    json_t *json = event_to_json(event, origin);
    if (!json) {
        self->print_error = ENOMEM;
        return;
    }
    if (self->mqtt && event->named) {
        json_t *topic = json_sprintf("remotes/%s", event->named->topic);
        publish(self, json_string_value(topic), json, age_s);
        json_decref(topic);
    }
    if (self->mqtt) {
        publish(self, "events", json, age_s);
    }
    if (self->events) {
        print(self, &(printable){.event = json});
    }
    json_decref(json);
}

void outputs_take_stats(outputs *self, json_t *stats)
{
    /* Stale figures are not worth a place in the queue. */
    if (self->mqtt && !outbox_error(self->mqtt)) {
        json_object_set_new(stats, "dropped",
                            json_pack("{s:I, s:I, s:I}", "mqtt",
                                      (json_int_t)outbox_dropped(self->mqtt), "log",
                                      (json_int_t)outbox_dropped(self->log), "output",
                                      (json_int_t)outbox_dropped(self->pipe)));
        publish(self, "stats", stats, 0);
    }
    json_decref(stats);
}

bool outputs_have_failed(const outputs *self)
{
    return self->print_error || outbox_error(self->pipe);
}

/* Returns whether everything arrived. */
static bool finish(outbox **box, double patience_s, const char *destination, int *error)
{
    const uint64_t dropped = *box ? outbox_finish(*box, patience_s, error) : 0;
    *box = NULL;
    if (dropped > 0 && !(error && *error == EPIPE)) {
        say_warning("%" PRIu64 " message%s did not reach %s", dropped, dropped == 1 ? "" : "s",
                    destination);
    }
    return dropped == 0;
}

int outputs_close(outputs *self)
{
    int broker_error = 0;
    int pipe_error = 0;
    bool delivered = finish(&self->mqtt, MQTT_OLDEST_S, "the broker", &broker_error);
    delivered &= finish(&self->log, INFINITY, self->log_path, NULL);
    const bool printed = finish(&self->pipe, INFINITY, "standard output", &pipe_error);
    if (self->print_error || pipe_error) {
        return report_output_error(self->print_error ? self->print_error : pipe_error);
    }
    /* A service is built to outlast its broker and its disk, so an outage is no failure of its. */
    return printed && (self->live || (delivered && !broker_error)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
