#include "web/api/workbench.h"

#include <stdio.h>
#include <string.h>

#include "inspect/values.h"
#include "makes/registry.h"
#include "sources/quantity.h"
#include "web/api/listing.h"
#include "web/state.h"

/* More than is kept of the air, since here it costs nothing: it takes in a press's other frames. */
#define RECORDING_MARGIN_S 0.5

static api_reply copy_users_makes(web *page, void *texts)
{
    const fobrx_makes *makes = web_makes(page);
    for (size_t i = 0; i < makes->count; i++) {
        const make *kind = makes->sorted[i];
        if (!kind->built_in &&
            json_array_append_new(texts, json_stringn_nocheck(kind->text, kind->text_size)) != 0) {
            return reply_json(NULL);
        }
    }
    return (api_reply){0};
}

static api_reply borrow_makes(web *page, fobrx_makes **makes)
{
    json_t *texts = json_array();
    const api_reply objection = ask_station(page, copy_users_makes, texts);
    bool is_made = objection.status || fobrx_makes_create(makes) == FOBRX_OK;
    for (size_t i = 0; is_made && !objection.status && i < json_array_size(texts); i++) {
        const json_t *text = json_array_get(texts, i);
        is_made = fobrx_makes_add(*makes, NULL, json_string_value(text),
                                  json_string_length(text)) == FOBRX_OK;
    }
    json_decref(texts);
    return is_made ? objection : reply_json(NULL);
}

api_reply borrow_kit(const api_request *request, decoding_kit *kit)
{
    *kit = (decoding_kit){.config = request->page->settings.config};
    const char *coding = text_at(request->values, "coding");
    const char *modulation = text_at(request->values, "modulation");
    if ((*coding && !parse_coding(coding, &kit->config.coding)) ||
        (*modulation && !parse_modulation(modulation, &kit->config.modulation))) {
        return reply_error(HTTP_BAD_REQUEST, "there is no such coding or modulation");
    }
    kit->config.report_interval_s = 0;
    const api_reply objection = borrow_makes(request->page, &kit->makes);
    kit->config.makes = kit->makes;
    return objection;
}

typedef struct {
    uint64_t id;
    char path[PATH_MAX];
    file_options options;
} recording_place;

static api_reply locate_recording(web *page, void *argument)
{
    recording_place *place = argument;
    const recording *found = shelf_find(&page->recordings, place->id);
    if (!found) {
        return reply_no_recording();
    }
    snprintf(place->path, sizeof place->path, "%s", found->path);
    place->options = found->options;
    return (api_reply){0};
}

api_reply borrow_from_recording(web *page, uint64_t id, time_range wanted, double core_s,
                                excerpt **samples)
{
    recording_place place = {.id = id};
    const api_reply objection = ask_station(page, locate_recording, &place);
    if (objection.status) {
        return objection;
    }
    char error[SOURCE_ERROR_SIZE];
    *samples = excerpt_of_file(place.path, &place.options, wanted, core_s, error);
    return *samples ? objection : reply_error(HTTP_NOT_FOUND, "%s", error);
}

typedef struct {
    const json_t *which;
    borrowed_burst *burst;
} burst_loan;

static api_reply lend_burst(web *page, void *argument)
{
    const burst_loan *loan = argument;
    borrowed_burst *burst = loan->burst;
    const logged_burst *logged = find_burst(page, loan->which);
    if (!logged) {
        return reply_no_burst();
    }
    burst->heard = logged->heard;
    burst->utc = logged->utc;
    burst->listed = logged_burst_to_json(logged, value_count(loan->which, "recording"));
    if (value_count(loan->which, "recording") > 0) {
        return (api_reply){0};
    }
    burst->samples = recent_excerpt(&page->air.samples, page->listening->run.source,
                                    (time_range){logged->heard.start_s, logged->heard.end_s});
    return burst->samples ? (api_reply){0}
                          : reply_error(HTTP_NOT_FOUND, "this burst's samples are no longer kept; "
                                                        "press the button again");
}

api_reply borrow_burst(web *page, const json_t *which, borrowed_burst *burst)
{
    *burst = (borrowed_burst){0};
    const api_reply objection = ask_station(page, lend_burst, &(burst_loan){which, burst});
    if (objection.status || burst->samples) {
        return objection;
    }
    const heard_burst *heard = &burst->heard;
    const time_range wanted = {fmax(heard->start_s - RECORDING_MARGIN_S, 0),
                               heard->end_s + RECORDING_MARGIN_S};
    /* A little way in, since a burst may start at a gap. */
    const double core_s =
        heard->start_s + fmin((heard->end_s - heard->start_s) / 2, RECORDING_MARGIN_S);
    return borrow_from_recording(page, value_count(which, "recording"), wanted, core_s,
                                 &burst->samples);
}

void borrowed_burst_free(borrowed_burst *burst)
{
    excerpt_free(burst->samples);
    json_decref(burst->listed);
}
