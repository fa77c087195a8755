#include "output/subscribers/event_json.h"

#include <math.h>

static double rounded(double value, double steps_in_one)
{
    return round(value * steps_in_one) / steps_in_one;
}

/* Such as "came-atomo: its code changes...". Null where the event has a match. */
static json_t *explain_no_match(const button_event *event)
{
    if (!event->why_no_match) {
        return NULL;
    }
    const char *code = json_string_value(json_object_get(event->match, "code"));
    return json_sprintf("%s%s%s: %s", json_string_value(json_object_get(event->match, "protocol")),
                        code ? " code " : "", code ? code : "", event->why_no_match);
}

/* A match for all that an unnamed transmitter of no make sends, however its bits change. */
static json_t *shape_of(const button_event *event)
{
    const transmitter_id *sender = event->transmitter;
    if (event->named || sender->make[0]) {
        return NULL;
    }
    return json_pack("{s:s, s:o}", "coding", fobrx_coding_name(sender->coding), "nbits",
                     json_sprintf("%zu", sender->bit_count));
}

json_t *event_to_json(const button_event *event, const record_origin *origin)
{
    const named_button *named = event->named;
    /* json_real gives null for NaN. "o?" then writes a JSON null, and "*" leaves the key out. */
    return json_pack(
        "{s:s, s:f, s:s*, s:s?, s:s?, s:f, s:O?, s:o?, s:o?, s:o*, s:o*, s:O*, s:o*}", //
        "event_type", event_name_for(event->type, named),                              //
        "time", rounded(event->time_s, 1e6),                                           //
        "utc", origin->utc,                                                            //
        "remote", named ? named->remote : NULL,                                        //
        "button", named ? named->button : NULL,                                        //
        "held_s", rounded(event->held_s, 1e3),                                         //
        "match", event->why_no_match ? NULL : event->match,                            //
        "snr_db", json_real(event->snr_db),                                            //
        "freq_hz",
        isfinite(event->freq_hz) ? json_integer(llround(event->freq_hz)) : NULL, //
        "file", origin->file ? text_to_json(origin->file) : NULL,                //
        "why_no_match", explain_no_match(event),                                 //
        "as_sensor", event->as_sensor,                                           //
        "shape", shape_of(event));
}
