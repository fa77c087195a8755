#include "station/misses.h"

#include <stdio.h>
#include <string.h>

#include "events/doubt.h"

#define SAME_MISS_S 2.0 /* longer than the parts in which `listen` reports a held button */

/* Writes the record's name, and returns the match that gives it; or null. */
static const document_item *find_name(const device_names *names, const fobrx_record *record,
                                      miss_log *miss)
{
    const naming_rule *rule = names_find_button(names, record);
    if (rule) {
        snprintf(miss->name, sizeof miss->name, "%s: %s", rule->named->remote, rule->named->button);
        return rule->match;
    }
    const named_sensor *sensor = sensors_find(&names->sensors, record);
    snprintf(miss->name, sizeof miss->name, "%s", sensor ? sensor->name : "");
    return sensor ? sensor_match(sensor, record) : NULL;
}

static const char *find_reason(const fobrx_record *record, const document_item *match,
                               const record_filter *filter)
{
    if (record_filter_is_too_weak(filter, record->snr_db)) {
        return "--min-snr leaves it out";
    }
    return record_filter_keeps(filter, record) ? record_doubt(record, match, false)
                                               : "--protocol leaves it out";
}

void misses_explain(miss_log *self, const fobrx_record *record, const device_names *names,
                    const record_filter *filter, notifier say)
{
    miss_log miss = {.time_s = record->time_s};
    const document_item *match = find_name(names, record, &miss);
    miss.reason = match ? find_reason(record, match, filter) : NULL;
    if (!miss.reason) {
        return;
    }
    const bool is_repeat = miss.reason == self->reason && strcmp(miss.name, self->name) == 0 &&
                           miss.time_s < self->time_s + SAME_MISS_S;
    *self = miss;
    if (!is_repeat) {
        char snr[sizeof ", snr -1.234e+308 dB"] = "";
        if (isfinite(record->snr_db)) {
            snprintf(snr, sizeof snr, ", snr %.3g dB", record->snr_db);
        }
        say(NOTICE_NOTE, "heard %s (confidence %.3f%s), but it fires nothing: %s", miss.name,
            record->confidence, snr, miss.reason);
    }
}
