/* The recordings, the lists of their bursts and of the air's, and files that are dropped. */
#include <string.h>

#include "inspect/values.h"
#include "sources/quantity.h"
#include "web/api/listing.h"
#include "web/api/workbench.h"
#include "web/model/plot.h"
#include "web/model/shades.h"

enum {
    BURSTS_IN_A_REPLY = 200
};

api_reply get_recordings(const api_request *request)
{
    const shelf *recordings = &request->page->recordings;
    json_t *list = json_array();
    for (size_t i = 0; i < recordings->count; i++) {
        list = appended(list, recording_to_json(recordings->items[i]));
    }
    return reply_json(list);
}

api_reply get_bursts(const api_request *request)
{
    const burst_log *log = find_log(request->page, request->values);
    if (!log) {
        return reply_no_recording();
    }
    const uint64_t id = value_count(request->values, "recording");
    const time_range wanted = value_range(request->values, (time_range){0, INFINITY});
    const uint64_t skipped = value_count(request->values, "skip");
    json_t *list = json_array();
    uint64_t count = 0;
    for (size_t i = 0; i < log->count; i++) {
        const heard_burst *heard = &log->items[i].heard;
        if (ranges_overlap((time_range){heard->start_s, heard->end_s}, wanted) &&
            ++count > skipped && count - skipped <= BURSTS_IN_A_REPLY) {
            list = appended(list, logged_burst_to_json(&log->items[i], id));
        }
    }
    return reply_json(json_pack("{sI so}", "count", (json_int_t)count, "bursts", list));
}

static api_reply crop_overview(web *page, void *values)
{
    const recording *found = shelf_find(&page->recordings, value_count(values, "recording"));
    return found ? reply_json(json_pack(
                       "{so}", "spectrogram",
                       spectrogram_to_json(&found->overview,
                                           value_range(values, (time_range){0, INFINITY}))))
                 : reply_no_recording();
}

/* A short range is drawn from its samples, and a longer one cut out of the survey's overview. */
api_reply get_overview(const api_request *request)
{
    const time_range range = value_range(request->values, (time_range){0, INFINITY});
    excerpt *samples = NULL;
    if (range_length_s(range) <= LONGEST_CLOSE_UP_S) {
        const api_reply objection =
            borrow_from_recording(request->page, value_count(request->values, "recording"), range,
                                  range.from_s, &samples);
        json_decref(objection.json);
    }
    const bool is_whole =
        samples && range_length_s(samples->lasting) > 0.99 * range_length_s(range);
    json_t *drawn = is_whole ? close_up_to_json(samples, range) : NULL;
    excerpt_free(samples);
    return json_is_object(drawn) ? reply_json(json_pack("{so}", "spectrogram", drawn))
                                 : ask_station(request->page, crop_overview, request->values);
}

/* The file that holds the samples, or null if they are two recordings. */
static const char *choose_samples(const dropped_files *files)
{
    if (files->count == 1 || file_is_sidecar_of(files->names[1], files->names[0])) {
        return files->names[0];
    }
    return file_is_sidecar_of(files->names[0], files->names[1]) ? files->names[1] : NULL;
}

static bool is_not_stopping(station *reading, void *page)
{
    (void)reading;
    return !((web *)page)->is_stopping;
}

static api_reply shelve(web *page, void *argument)
{
    recording **dropped = argument;
    shelf_add(&page->recordings, *dropped);
    broadcast_json(&page->news, "recordings", json_object());
    json_t *described = recording_to_json(*dropped);
    *dropped = NULL;
    return reply_json(described);
}

/* It is decoded with no names and no subscribers but its own, so an old press fires nothing. */
static api_reply survey_and_shelve(const api_request *request, recording **dropped)
{
    decoding_kit kit;
    api_reply reply = borrow_kit(request, &kit);
    if (!reply.status) {
        recording_survey(*dropped, &(survey_settings){.config = kit.config,
                                                      .names = &(device_names){.ignored = NULL},
                                                      .goes_on = is_not_stopping,
                                                      .user = request->page});
        reply = (*dropped)->error[0] && (*dropped)->duration_s == 0
                    ? reply_error(HTTP_UNUSABLE, "%s: %s", (*dropped)->title, (*dropped)->error)
                    : ask_station(request->page, shelve, dropped);
    }
    fobrx_makes_destroy(kit.makes);
    return reply;
}

api_reply post_recordings(const api_request *request)
{
    dropped_files *files = request->files;
    const char *name = choose_samples(files);
    if (!name) {
        return reply_error(HTTP_BAD_REQUEST, "send one recording at a time");
    }
    file_options options = {0};
    const char *rate = text_at(request->values, "rate");
    if (*rate && !(parse_quantity(rate, &options.sample_rate_hz) &&
                   options.sample_rate_hz >= FOBRX_MIN_RATE_HZ &&
                   options.sample_rate_hz <= FOBRX_MAX_RATE_HZ)) {
        return reply_error(HTTP_BAD_REQUEST, "give a sample rate such as 250k or 2.4M");
    }
    recording *dropped =
        recording_create(temporary_path(&files->folder, name).text, name, &options);
    if (!dropped) {
        return reply_json(NULL);
    }
    dropped->folder = files->folder;
    dropped->dropped_bytes = files->size_bytes;
    files->folder.path[0] = '\0';
    const api_reply reply = survey_and_shelve(request, &dropped);
    recording_free(dropped);
    return reply;
}
