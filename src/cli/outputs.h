/* Where records and events go: standard output, --log and --mqtt. */
#ifndef FOBRX_CLI_OUTPUTS_H
#define FOBRX_CLI_OUTPUTS_H

#include "cli/options/mqtt_options.h"
#include "events/event.h"
#include "output/printer.h"

/* Start from {0}. */
typedef struct {
    /* The options. */
    print_style style;
    bool events;
    const char *log_path;
    bool log_is_configured; /* and not named by a flag */
    mqtt_choices broker;

    printer printer;
    bool live;
    int print_error;
    outbox *pipe; /* standard output, where a reader could hold up a radio */
    outbox *log;
    outbox *mqtt;
    bool told_of_full_pipe;
} outputs;

extern const option output_options[]; /* outputs */

/* A `live` input cannot wait for an output. Returns the exit status, after saying what is wrong. */
int outputs_open(outputs *self, const configuration *config, bool live);

/* Whether any output takes events. */
bool outputs_want_events(const outputs *self);

void outputs_print_header(outputs *self);

/* Whether samples are arriving. */
void outputs_take_radio_state(outputs *self, bool online);

/* `age_s` is how long ago it was on the air. */
void outputs_take_record(outputs *self, const fobrx_record *record, const record_origin *origin,
                         double age_s);
void outputs_take_event(outputs *self, const button_event *event, const record_origin *origin,
                        double age_s);

/* Adds what each output has dropped, publishes it, and takes over the reference. */
void outputs_take_stats(outputs *self, json_t *stats);

/* Once standard output has failed, the command should stop. */
bool outputs_have_failed(const outputs *self);

/* Delivers the rest, and says what was lost. Returns the exit status. */
int outputs_close(outputs *self);

#endif
