/* The options that say where records, events and samples go, and the subscribers that they make. */
#ifndef FOBRX_CLI_OPTIONS_OUTPUT_OPTIONS_H
#define FOBRX_CLI_OPTIONS_OUTPUT_OPTIONS_H

#include "cli/options/mqtt_options.h"
#include "output/printer.h"
#include "station/subscriber.h"

typedef struct {
    const char *path;   /* null: not wanted */
    bool is_configured; /* and not named by a flag */
} output_path;

/* Start from {0}. */
typedef struct {
    print_style style;
    bool name_files;
    bool events;
    output_path log, save, record, pulses, tee;
    mqtt_choices broker;
    bool broker_is_configured;
} output_choices;

/* All of these take output_choices. */
extern const option saving_options[];
extern const option recording_options[];
extern const option pulse_options[];
extern const option tee_options[];
extern const option output_options[];

/* For a command's `fill_in`. */
void outputs_note_flags(output_choices *choices, const option_parser *parser);

/* For a command that reads a recording. The configured broker, log and pipes belong to the live
 * receiver: there an old press would fire automations, or pass for a new one. */
void outputs_pass_over_live_ones(output_choices *choices);

/* False after saying why --pulses or --tee would spoil something, such as one of the inputs. */
bool outputs_check_feeds(const output_choices *choices, const char *command, char *const *inputs,
                         int input_count);

/* A `live` input cannot wait for an output. Returns the exit status, after saying what is wrong.
 * Close the list even after a failure. */
int outputs_subscribe(const output_choices *choices, const configuration *config,
                      const device_names *names, bool live, subscriber_list *list);

#endif
