#include "events/sensors.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

/* The supervision window that DSC's panels have by default. It spans many heartbeats. */
#define USUAL_UNAVAILABLE_AFTER_S 86400.0
#define LONGEST_TIMER_S 1e7

#define EXAMPLE "{class: door, on: {code: 1a2b0a}, off: {code: 1a2b0e}}"

static const char *const role_keys[ROLE_COUNT] = {"match",  "on",          "off",
                                                  "tamper", "battery_low", "heartbeat"};

/* Home Assistant refuses a binary sensor of any other class. */
static const char *const device_classes[] = {"battery",
                                             "battery_charging",
                                             "carbon_monoxide",
                                             "cold",
                                             "connectivity",
                                             "door",
                                             "garage_door",
                                             "gas",
                                             "heat",
                                             "light",
                                             "lock",
                                             "moisture",
                                             "motion",
                                             "moving",
                                             "occupancy",
                                             "opening",
                                             "plug",
                                             "power",
                                             "presence",
                                             "problem",
                                             "running",
                                             "safety",
                                             "smoke",
                                             "sound",
                                             "tamper",
                                             "update",
                                             "vibration",
                                             "window"};

/* Alarm makes whose sensors report periodically, with no `heartbeat` field to show it. */
static const char *const supervised_makes[] = {"dsc", "interlogix", "magellan", "x10-security"};

typedef struct {
    const make_vocabulary *makes;
    named_sensor *sensor;
    document_error *error;
} reader;

/* `count` if it is not among them. */
static size_t index_of(const char *text, const char *const *words, size_t count)
{
    size_t at = 0;
    while (at < count && strcasecmp(text, words[at]) != 0) {
        at++;
    }
    return at;
}

static const char *text_of(const document_item *item)
{
    return item->kind == ITEM_TEXT ? item->text : "";
}

static bool read_class(const reader *self, const document_item *entry)
{
    const size_t at = index_of(text_of(entry), device_classes, COUNT_OF(device_classes));
    if (at == COUNT_OF(device_classes)) {
        return document_fail(
            self->error, entry->line,
            "class takes one of Home Assistant's for a binary sensor, such as "
            "door, window, garage_door, motion, moisture or smoke, not '%.100s'%s",
            text_of(entry),
            strcasecmp(text_of(entry), "doorbell") == 0 ? "; a doorbell goes under remotes" : "");
    }
    self->sensor->device_class = device_classes[at];
    return true;
}

static bool read_timer(const reader *self, const document_item *entry, double *timer_s)
{
    const char *text = text_of(entry);
    char *end;
    const double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= LONGEST_TIMER_S)) {
        return document_fail(self->error, entry->line,
                             "%s takes seconds as a plain number up to 1e7, or 0 for never, not "
                             "'%.100s'",
                             entry->key, text);
    }
    *timer_s = seconds > 0 ? seconds : INFINITY;
    return true;
}

static const document_item *find_equal(const document_item *all, const document_item *match)
{
    const document_item *other = match_first(all);
    while (other && !match_equals(match, other)) {
        other = match_next(all, other);
    }
    return other;
}

/* The match of another role that is the same, or null. */
static const document_item *find_twin(const named_sensor *sensor, const document_item *match)
{
    const document_item *twin = NULL;
    for (size_t role = ROLE_ON; !twin && role < ROLE_COUNT; role++) {
        twin = find_equal(sensor->roles[role], match);
    }
    return twin;
}

static bool read_role(const reader *self, const document_item *entry, sensor_role role)
{
    for (const document_item *match = match_first(entry); match; match = match_next(entry, match)) {
        if (match->kind != ITEM_MAP || match->count == 0) {
            return document_fail(self->error, match->line,
                                 "%s needs a match that fobrx --events prints, as in '%s: "
                                 "{protocol: ev1527, code: 1a2b0a}'",
                                 entry->key, entry->key);
        }
        if (!match_check(match, self->makes, self->error)) {
            return false;
        }
        const document_item *twin = role == ROLE_MATCH ? NULL : find_twin(self->sensor, match);
        if (twin) {
            return document_fail(self->error, match->line,
                                 "this match already has another meaning, on line %zu; for a "
                                 "sensor with one code, give on and off_after_s",
                                 twin->line);
        }
    }
    self->sensor->roles[role] = entry;
    return true;
}

static bool read_entry(const reader *self, const document_item *entry)
{
    named_sensor *sensor = self->sensor;
    for (sensor_role role = 0; role < ROLE_COUNT; role++) {
        if (strcmp(entry->key, role_keys[role]) == 0) {
            return read_role(self, entry, role);
        }
    }
    if (strcmp(entry->key, "class") == 0) {
        return read_class(self, entry);
    }
    if (strcmp(entry->key, "field") == 0) {
        sensor->state_field = text_of(entry);
        sensor->has_chosen_field = true;
        return true;
    }
    if (strcmp(entry->key, "off_after_s") == 0) {
        return read_timer(self, entry, &sensor->off_after_s);
    }
    if (strcmp(entry->key, "unavailable_after_s") == 0) {
        return read_timer(self, entry, &sensor->unavailable_after_s);
    }
    return document_fail(self->error, entry->line,
                         "a sensor has no '%.100s'; its keys are class, match, field, on, off, "
                         "tamper, battery_low, heartbeat, off_after_s and unavailable_after_s",
                         entry->key);
}

static const char *protocol_of(const document_item *match)
{
    const document_item *protocol = document_find(match, "protocol");
    return protocol ? protocol->text : NULL;
}

/* Whether a make that one of the sensor's matches names has this flag. */
static bool sends_flag(const reader *self, const char *flag)
{
    bool sends = false;
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        const document_item *all = self->sensor->roles[role];
        for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
            sends |= protocol_of(match) && self->makes->has_flag(protocol_of(match), flag);
        }
    }
    return sends;
}

static bool has_heartbeats(const reader *self)
{
    const document_item *match = match_first(self->sensor->roles[ROLE_MATCH]);
    return self->sensor->roles[ROLE_HEARTBEAT] ||
           (match && (sends_flag(self, "heartbeat") ||
                      index_of(protocol_of(match), supervised_makes, COUNT_OF(supervised_makes)) <
                          COUNT_OF(supervised_makes)));
}

static bool check_state_source(const reader *self)
{
    const named_sensor *sensor = self->sensor;
    const document_item *all = sensor->roles[ROLE_MATCH];
    for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
        if (!protocol_of(match)) {
            return document_fail(self->error, match->line,
                                 "match needs a protocol, whose fields give the state");
        }
        if (!sensor->roles[ROLE_ON] &&
            !self->makes->has_flag(protocol_of(match), sensor->state_field)) {
            return document_fail(self->error, match->line,
                                 "%s sends no flag '%.100s' to take the state from; name another "
                                 "with field, or give its codes, as in " EXAMPLE,
                                 protocol_of(match), sensor->state_field);
        }
    }
    if (!all && !sensor->roles[ROLE_ON]) {
        return document_fail(self->error, sensor->line,
                             "the sensor '%s' needs match or on, as in " EXAMPLE, sensor->name);
    }
    if (sensor->roles[ROLE_ON] && !all && !sensor->roles[ROLE_OFF] && isinf(sensor->off_after_s)) {
        return document_fail(self->error, sensor->line,
                             "the sensor '%s' would stay on for ever; give it off or off_after_s",
                             sensor->name);
    }
    return true;
}

/* 32-bit FNV-1a, blind to letter case and spaces as a match is. */
static uint32_t digest_text(uint32_t digest, const char *text)
{
    for (; *text; text++) {
        digest = *text == ' ' ? digest
                              : (digest ^ (uint32_t)tolower((unsigned char)*text)) * 0x01000193U;
    }
    return digest;
}

/* The field, and the first match for `match` and for `on`. A sum, so that the order of keys does
 * not count. The broker holds these from run to run, so a new formula would lose every state once.
 */
static void write_definition(named_sensor *sensor)
{
    const uint32_t basis = 0x811c9dc5U;
    uint32_t sum = digest_text(basis, sensor->state_field);
    for (size_t role = ROLE_MATCH; role <= ROLE_ON; role++) {
        const document_item *match = match_first(sensor->roles[role]);
        for (const document_item *entry = match ? match->first : NULL; entry; entry = entry->next) {
            sum += digest_text(digest_text(basis, entry->key), match_significant_text(entry->text));
        }
    }
    snprintf(sensor->definition, sizeof sensor->definition, "%08" PRIx32, sum);
}

static bool read_sensor(const reader *self, const document_item *item)
{
    if (!label_check(item, self->error)) {
        return false;
    }
    if (item->kind != ITEM_MAP) {
        return document_fail(self->error, item->line,
                             "the sensor '%s' needs its keys after or under it, as in " EXAMPLE,
                             item->key);
    }
    named_sensor *sensor = self->sensor;
    *sensor = (named_sensor){.name = item->key,
                             .line = item->line,
                             .state_field = "open",
                             .off_after_s = INFINITY,
                             .unavailable_after_s = NAN};
    label_write_topic(sensor->topic, item->key);
    for (const document_item *entry = item->first; entry; entry = entry->next) {
        if (!read_entry(self, entry)) {
            return false;
        }
    }
    if (!check_state_source(self)) {
        return false;
    }
    write_definition(sensor);
    sensor->sends_tamper = sensor->roles[ROLE_TAMPER] || sends_flag(self, "tamper");
    sensor->sends_battery_low = sensor->roles[ROLE_BATTERY_LOW] || sends_flag(self, "battery_low");
    if (isnan(sensor->unavailable_after_s)) {
        sensor->unavailable_after_s = has_heartbeats(self) ? USUAL_UNAVAILABLE_AFTER_S : INFINITY;
    }
    return true;
}

bool sensors_add(sensor_list *list, const document_item *item, const char *page_id,
                 const make_vocabulary *makes, document_error *error)
{
    named_sensor added = {0};
    if (!read_sensor(&(reader){makes, &added, error}, item)) {
        return false;
    }
    added.id = page_id ? page_id : added.name;
    added.is_from_page = page_id != NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].topic, added.topic) == 0) {
            return document_fail(error, item->line,
                                 "this sensor would share the topic %s with the one %s; rename one",
                                 added.topic, label_place(list->items[i].line).text);
        }
    }
    named_sensor *items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items) {
        return document_fail(error, 0, "out of memory");
    }
    items[list->count++] = added;
    list->items = items;
    return true;
}

bool sensors_read(const document_item *sensors, const make_vocabulary *makes, sensor_list *list,
                  document_error *error)
{
    if (sensors->kind == ITEM_BLANK) {
        return true;
    }
    if (sensors->kind != ITEM_MAP) {
        return document_fail(error, sensors->line,
                             "sensors needs names indented under it, as in 'Back door:', with no "
                             "dashes");
    }
    for (const document_item *item = sensors->first; item; item = item->next) {
        if (!sensors_add(list, item, NULL, makes, error)) {
            return false;
        }
    }
    return true;
}

void sensors_free(sensor_list *list)
{
    free(list->items);
    *list = (sensor_list){0};
}

const document_item *sensor_fit(const named_sensor *sensor, sensor_role role,
                                const fobrx_record *record)
{
    const document_item *all = sensor->roles[role];
    const document_item *best = NULL;
    for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
        if ((!best || match->count > best->count) && match_fits(match, record) != MATCH_MISSES) {
            best = match;
        }
    }
    return best;
}

bool sensor_keeps_meaning(const named_sensor *earlier, const named_sensor *later)
{
    bool keeps = strcmp(earlier->state_field, later->state_field) == 0;
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        const document_item *all = earlier->roles[role];
        for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
            keeps = keeps && find_equal(later->roles[role], match);
        }
    }
    return keeps;
}

const document_item *sensor_match(const named_sensor *sensor, const fobrx_record *record)
{
    const document_item *match = NULL;
    for (sensor_role role = 0; !match && role < ROLE_COUNT; role++) {
        match = sensor_fit(sensor, role, record);
    }
    return match;
}

const named_sensor *sensors_find(const sensor_list *list, const fobrx_record *record)
{
    for (size_t i = 0; i < list->count; i++) {
        if (sensor_match(&list->items[i], record)) {
            return &list->items[i];
        }
    }
    return NULL;
}
