#include "cli/options/output_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/stop.h"
#include "output/delivery/feed.h"
#include "output/subscribers/line_output.h"
#include "output/subscribers/publisher.h"
#include "output/subscribers/pulse_export.h"
#include "output/subscribers/save.h"
#include "output/subscribers/save_stream.h"
#include "output/subscribers/tee.h"

const option saving_options[] = {{0, "save", "DIR", set_text, offsetof(output_choices, save.path),
                                  "keep each burst in DIR, as annotated SigMF"},
                                 {0}};

const option recording_options[] = {{0, "record", "FILE", set_text,
                                     offsetof(output_choices, record.path),
                                     "keep all samples, as FILE.sigmf-data and -meta"},
                                    {0}};

const option pulse_options[] = {
    {0, "pulses", "FILE.ook", set_text, offsetof(output_choices, pulses.path),
     "also write the pulses, as rtl_433 -r reads them,\nto a file, a FIFO or -"},
    {0}};

const option tee_options[] = {{0, "tee", "PATH", set_text, offsetof(output_choices, tee.path),
                               "pass the samples on, to a FIFO or -"},
                              {0}};

const option output_options[] = {{0, "events", NULL, set_flag, offsetof(output_choices, events),
                                  "print presses and sensors' states in place of records"},
                                 {0, "log", "FILE", set_text, offsetof(output_choices, log.path),
                                  "also append what is printed to FILE, as JSON lines"},
                                 {0}};

void outputs_note_flags(output_choices *choices, const option_parser *parser)
{
    choices->log.is_configured = !option_was_given(parser, "log");
    choices->save.is_configured = !option_was_given(parser, "save");
    choices->record.is_configured = !option_was_given(parser, "record");
    choices->pulses.is_configured = !option_was_given(parser, "pulses");
    choices->tee.is_configured = !option_was_given(parser, "tee");
    choices->broker_is_configured = !option_was_given(parser, "mqtt");
}

static bool is_standard_output(output_path output)
{
    return output.path && strcmp(output.path, "-") == 0;
}

static void pass_over_pipe(output_path *output, const char *name)
{
    if (output->path && output->is_configured &&
        (strcmp(name, "tee") == 0 || is_standard_output(*output) || path_is_fifo(output->path))) {
        output->path = NULL;
        say_note("the configured pipe is for a radio; only --%s feeds it a recording", name);
    }
}

void outputs_pass_over_live_ones(output_choices *choices)
{
    choices->broker.is_recording = true;
    if (choices->broker.url && choices->broker_is_configured) {
        choices->broker.url = NULL;
        say_note("the configured broker is for a radio; only --mqtt publishes a recording");
    }
    if (choices->log.path && choices->log.is_configured) {
        choices->log.path = NULL;
        say_note("the configured log is for a radio; only --log logs a recording");
    }
    pass_over_pipe(&choices->pulses, "pulses");
    pass_over_pipe(&choices->tee, "tee");
}

bool outputs_check_feeds(const output_choices *choices, const char *command, char *const *inputs,
                         int input_count)
{
    const char *pulses = choices->pulses.path;
    const char *tee = choices->tee.path;
    const char *objection = pulse_export_objection(pulses, inputs, input_count);
    if (objection) {
        usage_error(command, "--pulses will not write to '%s': %s", pulses, objection);
    } else if (tee && (objection = pulses && strcmp(pulses, tee) == 0 ? "--pulses writes there"
                                                                      : tee_objection(tee))) {
        usage_error(command, "--tee will not write to '%s': %s", tee, objection);
    }
    return !objection;
}

/* A configured path that no wait will mend is a mistake in the configuration, on which systemd does
 * not restart the service; a full disk is none. */
static int status_for_path(output_path output, int error, bool live)
{
    switch (error) {
    case EACCES:
    case EEXIST:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOENT:
    case ENOTDIR:
    case EPERM:
    case EROFS:
        return live && output.is_configured ? EXIT_USAGE : EXIT_FAILURE;
    default:
        return EXIT_FAILURE;
    }
}

static int refuse_path(output_path output, bool live)
{
    const int error = errno;
    say_error("cannot write to %s: %s", output.path, strerror(error));
    return status_for_path(output, error, live);
}

static int subscribe_files(const output_choices *choices, const queue_policy *policy,
                           subscriber_list *list)
{
    const bool live = !policy->patient;
    const output_path record = choices->record;
    const output_path save = choices->save;
    if (record.path && !subscribers_add(list, recorder_subscriber(record.path, say_at))) {
        return status_for_path(record, errno, live);
    }
    if (save.path && !subscribers_add(list, saver_subscriber(save.path, say_at))) {
        return status_for_path(save, errno, live);
    }
    if (choices->pulses.path &&
        !subscribers_add(list, pulse_subscriber(choices->pulses.path, policy))) {
        return refuse_path(choices->pulses, live);
    }
    if (choices->tee.path && !subscribers_add(list, tee_subscriber(choices->tee.path, policy))) {
        return refuse_path(choices->tee, live);
    }
    return EXIT_SUCCESS;
}

static int subscribe_lines(const output_choices *choices, const queue_policy *policy,
                           subscriber_list *list)
{
    line_settings lines = {standard_printer(choices->style), choices->events, *policy,
                           clear_transient_line, report_output_error};
    lines.printer.name_files = choices->name_files;
    const bool is_taken = is_standard_output(choices->pulses) || is_standard_output(choices->tee);
    if (!is_taken && !subscribers_add(list, standard_output_subscriber(&lines))) {
        return report_output_error(errno);
    }
    if (choices->log.path && !subscribers_add(list, log_subscriber(&lines, choices->log.path))) {
        return refuse_path(choices->log, !policy->patient);
    }
    return EXIT_SUCCESS;
}

static int subscribe_broker(const output_choices *choices, const configuration *config,
                            const device_names *names, const queue_policy *policy,
                            subscriber_list *list)
{
    broker_link broker = {0};
    const int status = mqtt_open(&choices->broker, config, names, policy, &broker);
    if (status == EXIT_SUCCESS && !subscribers_add(list, publisher_subscriber(&broker, policy))) {
        say_error("cannot start MQTT: out of memory");
        return EXIT_FAILURE;
    }
    return status;
}

int outputs_subscribe(const output_choices *choices, const configuration *config,
                      const device_names *names, bool live, subscriber_list *list)
{
    const queue_policy policy = {.patient = !live, .stop_requested = stop_requested, .say = say_at};
    int status = subscribe_files(choices, &policy, list);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    if (configuration_is_in_use(config)) {
        say_note("configured by %s, with %s", config->path, describe_names(&config->names).text);
    }
    status = subscribe_lines(choices, &policy, list);
    return status == EXIT_SUCCESS && choices->broker.url
               ? subscribe_broker(choices, config, names, &policy, list)
               : status;
}
