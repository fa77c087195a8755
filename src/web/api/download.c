/* A burst as a file: SigMF as --save writes it, or pulses as --pulses does. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "inspect/values.h"
#include "output/subscribers/pulse_export.h"
#include "output/subscribers/save_notes.h"
#include "station/station.h"
#include "web/api/workbench.h"

#define STEM "burst"

typedef struct {
    save_notes notes;
    bool is_complete;
} annotator;

static void annotate_record(const fobrx_record *record, void *user)
{
    annotator *self = user;
    self->is_complete &= notes_add_record(&self->notes, record, NULL);
}

static void annotate_burst(const tap_burst *burst, void *user)
{
    annotator *self = user;
    self->is_complete &=
        burst->verdict == VERDICT_DECODED || notes_add_undecoded(&self->notes, burst);
}

static struct timespec earlier_by(struct timespec time, double seconds)
{
    const double fraction_s = (double)time.tv_nsec * 1e-9 - seconds;
    const double whole_s = floor(fraction_s);
    return (struct timespec){time.tv_sec + (time_t)whole_s, (long)((fraction_s - whole_s) * 1e9)};
}

/* These two return 0 or an errno value. */
static int write_sigmf(const borrowed_burst *burst, const fobrx_config *config,
                       const temporary_folder *folder)
{
    excerpt *samples = burst->samples;
    const source *kind = &samples->base;
    annotator labels = {{NULL, 0, kind->sample_rate_hz, kind->center_freq_hz}, true};
    pipeline run = {.source = excerpt_rewind(samples),
                    .config = *config,
                    .on_record = annotate_record,
                    .on_burst = annotate_burst,
                    .user = &labels};
    while (pipeline_step(&run)) {
    }
    const utc_text utc =
        format_utc(earlier_by(burst->utc, burst->heard.start_s - samples->lasting.from_s));
    const sigmf_header header = {.input = kind->input,
                                 .sample_rate_hz = kind->sample_rate_hz,
                                 .center_freq_hz = kind->center_freq_hz,
                                 .utc = burst->utc.tv_sec ? utc.text : NULL,
                                 .annotated = true};
    sigmf_writer *writer = NULL;
    int error = pipeline_finish(&run) && labels.is_complete
                    ? sigmf_create(temporary_path(folder, STEM).text, &header, &writer)
                    : ENOMEM;
    error = error ? error : sigmf_write(writer, samples->elements, samples->count);
    const int notes_error = notes_release(&labels.notes, writer, UINT64_MAX, UINT64_MAX);
    const int close_error = sigmf_close(writer);
    return error ? error : notes_error ? notes_error : close_error;
}

static bool never(void)
{
    return false;
}

static int write_pulses(const borrowed_burst *burst, const fobrx_config *config,
                        const temporary_folder *folder)
{
    const path_text path = temporary_path(folder, STEM ".ook");
    const queue_policy policy = {.patient = true, .stop_requested = never, .say = say_nothing};
    subscriber_list subscribers = {0};
    if (!subscribers_add(&subscribers, pulse_subscriber(path.text, &policy))) {
        return errno;
    }
    station reading = {.settings = {.source = excerpt_rewind(burst->samples),
                                    .file = STEM,
                                    .config = *config,
                                    .names = &(device_names){.ignored = NULL},
                                    .subscribers = &subscribers,
                                    .say = say_nothing}};
    station_start(&reading);
    while (station_step(&reading)) {
    }
    const bool is_decoded = station_finish(&reading);
    return subscribers_close(&subscribers) && is_decoded ? 0 : EIO;
}

/* By the burst's time: the clock's for the air, and otherwise its place in the recording. */
static void name_file(const borrowed_burst *burst, const char *ending, api_reply *reply)
{
    char when[sizeof "20261231T235959Z" + 16];
    struct tm parts;
    if (burst->utc.tv_sec) {
        strftime(when, sizeof when, "%Y%m%dT%H%M%SZ", gmtime_r(&burst->utc.tv_sec, &parts));
    } else {
        snprintf(when, sizeof when, "%.0fms", burst->heard.start_s * 1e3);
    }
    snprintf(reply->file_name, sizeof reply->file_name, STEM "-%s.%s", when, ending);
}

static api_reply write_and_open(const borrowed_burst *burst, const fobrx_config *config,
                                const char *ending)
{
    const bool as_pulses = strcmp(ending, "ook") == 0;
    if (!as_pulses && burst->samples->base.input == FOBRX_INPUT_PULSES) {
        return reply_error(HTTP_CONFLICT, "SigMF needs samples, and this recording has timings");
    }
    char name[sizeof STEM ".sigmf-meta"];
    snprintf(name, sizeof name, STEM ".%s", ending);
    temporary_folder folder;
    int error = temporary_folder_create(&folder)
                    ? (as_pulses ? write_pulses : write_sigmf)(burst, config, &folder)
                    : errno;
    api_reply reply = {.status = HTTP_OK};
    if (!error && (reply.file = open(temporary_path(&folder, name).text, O_RDONLY)) < 0) {
        error = errno;
    }
    temporary_folder_remove(&folder); /* the open file outlives its name */
    if (error) {
        return error == ENOENT && as_pulses
                   ? reply_error(HTTP_CONFLICT, "this burst has no pulses")
                   : reply_error(HTTP_NO_ROOM, "cannot write the file: %s", strerror(error));
    }
    name_file(burst, ending, &reply);
    return reply;
}

api_reply get_download(const api_request *request)
{
    const char *ending = text_at(request->values, "as");
    if (strcmp(ending, "sigmf-data") != 0 && strcmp(ending, "sigmf-meta") != 0 &&
        strcmp(ending, "ook") != 0) {
        return reply_error(HTTP_BAD_REQUEST, "\"as\" takes sigmf-data, sigmf-meta or ook");
    }
    decoding_kit kit;
    borrowed_burst burst = {0};
    api_reply reply = borrow_kit(request, &kit);
    reply = reply.status ? reply : borrow_burst(request->page, request->values, &burst);
    reply = reply.status ? reply : write_and_open(&burst, &kit.config, ending);
    borrowed_burst_free(&burst);
    fobrx_makes_destroy(kit.makes);
    return reply;
}
