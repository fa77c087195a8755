/* What the page is showing, and tuning the radio from it. */
#include "inspect/values.h"
#include "sources/file/bounds.h"
#include "sources/quantity.h"
#include "web/api/api.h"
#include "web/state.h"

static json_t *codings_to_json(void)
{
    json_t *names = json_array();
    for (fobrx_coding each = FOBRX_CODING_AUTO + 1; fobrx_coding_name(each); each++) {
        names = appended(names, json_string(fobrx_coding_name(each)));
    }
    return names;
}

api_reply get_status(const api_request *request)
{
    const web *page = request->page;
    return reply_json(
        json_pack("{ss sf so so si}",                                                             //
                  "version", fobrx_version(),                                                     //
                  "run", page->started_s,                                                         //
                  "radio", page->settings.is_live ? air_status_to_json(&page->air) : json_null(), //
                  "codings", codings_to_json(),                                                   //
                  "most_dropped_bytes", MOST_DROPPED_BYTES));
}

api_reply post_radio(const api_request *request)
{
    web *page = request->page;
    if (!page->settings.is_live) {
        return reply_error(HTTP_CONFLICT, "fobrx view has no radio");
    }
    source *radio = page->listening->run.source;
    const json_t *freq = json_object_get(request->values, "freq_hz");
    const double freq_hz = json_number_value(freq);
    if (freq && !(freq_hz >= MIN_FREQUENCY_HZ && freq_hz <= MAX_FREQUENCY_HZ)) {
        return reply_error(HTTP_BAD_REQUEST, "give a frequency such as 433.92 MHz");
    }
    const json_t *gain = json_object_get(request->values, "gain_db");
    const double gain_db =
        gain ? number_at(request->values, "gain_db") : radio_get_settings(radio)->gain_db;
    if (gain && !json_is_null(gain) &&
        !(gain_db >= RADIO_LEAST_GAIN_DB && gain_db <= RADIO_MOST_GAIN_DB)) {
        return reply_error(HTTP_BAD_REQUEST, "give a gain from %g to %g dB, or an automatic one",
                           RADIO_LEAST_GAIN_DB, RADIO_MOST_GAIN_DB);
    }
    char error[SOURCE_ERROR_SIZE];
    if (radio_retune(radio, freq_hz, gain_db, error) != RADIO_OK) {
        return reply_error(HTTP_CONFLICT, "%s", error);
    }
    const radio_tuning *tuning = radio_get_tuning(radio);
    page->settings.say(NOTICE_NOTE, "the page has set the radio to %s and %s",
                       format_quantity(tuning->center_freq_hz, "Hz").text,
                       radio_gain_text(tuning).text);
    return reply_json(json_pack("{so so}", "center_hz", json_rounded(tuning->center_freq_hz, 0),
                                "gain_db", json_rounded(tuning->gain_db, 1)));
}
