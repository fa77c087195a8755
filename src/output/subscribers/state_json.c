#include "output/subscribers/state_json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "output/subscribers/origin.h"

static json_t *flag_to_json(sensor_flag flag)
{
    return flag == FLAG_UNKNOWN ? json_null() : json_boolean(flag == FLAG_ON);
}

static sensor_flag flag_from_json(const json_t *flag)
{
    return json_is_true(flag) ? FLAG_ON : json_is_false(flag) ? FLAG_OFF : FLAG_UNKNOWN;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static json_t *last_heard_to_json(const state_event *event, const air_time *when)
{
    if (when->file || isnan(event->state.heard_s)) {
        return json_null();
    }
    const double utc_s = seconds_of(when->utc) - fmax(event->time_s - event->state.heard_s, 0);
    const struct timespec utc = {(time_t)floor(utc_s), (long)((utc_s - floor(utc_s)) * 1e9)};
    return json_string(format_utc(utc).text);
}

json_t *state_to_json(const state_event *event, const air_time *when)
{
    static const char *const state_names[] = {[FLAG_OFF] = "off", [FLAG_ON] = "on"};
    const sensor_state *state = &event->state;
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    /* json_real gives null for NaN. "?" then writes a JSON null, and "*" leaves the key out. */
    return json_pack("{s:s, s:f, s:s*, s:s, s:s?, s:o, s:o, s:b, s:o, s:o?, s:o?, s:s, s:o*}", //
                     "event_type", "state",                                                    //
                     "time", round(event->time_s * 1e6) / 1e6,                                 //
                     "utc", origin.utc,                                                        //
                     "sensor", event->sensor->name,                                            //
                     "state", state_names[state->values[VALUE_STATE]],                         //
                     "tamper", flag_to_json(state->values[VALUE_TAMPER]),                      //
                     "battery_low", flag_to_json(state->values[VALUE_BATTERY_LOW]),            //
                     "available", !state->is_overdue,                                          //
                     "last_heard", last_heard_to_json(event, when),                            //
                     "snr_db", json_real(state->snr_db),                                       //
                     "freq_hz",
                     isfinite(state->freq_hz) ? json_integer(llround(state->freq_hz)) : NULL, //
                     "definition", event->sensor->definition,                                 //
                     "file", origin.file ? text_to_json(origin.file) : NULL);
}

/* Seconds since 1970 of what format_utc wrote; NaN for anything else. */
static double parse_utc_s(const char *text)
{
    struct tm parts = {0};
    int microseconds;
    if (!text ||
        sscanf(text, "%4d-%2d-%2dT%2d:%2d:%2d.%6d", &parts.tm_year, &parts.tm_mon, &parts.tm_mday,
               &parts.tm_hour, &parts.tm_min, &parts.tm_sec, &microseconds) != 7) {
        return NAN;
    }
    parts.tm_year -= 1900;
    parts.tm_mon -= 1;
    return (double)timegm(&parts) + microseconds * 1e-6;
}

static double measure_of(const json_t *event, const char *key)
{
    const json_t *value = json_object_get(event, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

sensor_state state_from_json(const named_sensor *sensor, const char *text, double now_s,
                             struct timespec now_utc)
{
    sensor_state state = {.heard_s = NAN, .snr_db = NAN, .freq_hz = NAN};
    json_t *event = json_loads(text, 0, NULL);
    const double heard_utc_s = parse_utc_s(json_string_value(json_object_get(event, "last_heard")));
    const char *definition = json_string_value(json_object_get(event, "definition"));
    if (!isnan(heard_utc_s) && definition && strcmp(definition, sensor->definition) == 0) {
        const char *name = json_string_value(json_object_get(event, "state"));
        state.values[VALUE_STATE] = !name                     ? FLAG_UNKNOWN
                                    : strcmp(name, "on") == 0 ? FLAG_ON
                                                              : FLAG_OFF;
        state.values[VALUE_TAMPER] = flag_from_json(json_object_get(event, "tamper"));
        state.values[VALUE_BATTERY_LOW] = flag_from_json(json_object_get(event, "battery_low"));
        state.is_overdue = json_is_false(json_object_get(event, "available"));
        /* It was before this run, even by a clock that has been set back. */
        state.heard_s = fmin(now_s - (seconds_of(now_utc) - heard_utc_s), 0);
        state.snr_db = measure_of(event, "snr_db");
        state.freq_hz = measure_of(event, "freq_hz");
    }
    json_decref(event);
    return state;
}
