#include "web/model/burst_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "output/json.h"
#include "output/sigmf.h"
#include "receiver/origins.h"
#include "support/numeric.h"

typedef struct early_record early_record;

static void free_texts(logged_burst *burst)
{
    free(burst->record);
    free(burst->name);
    burst->record = burst->name = NULL;
}

static char *name_of(const fobrx_record *record, const device_names *names)
{
    const naming_rule *rule = names_find_button(names, record);
    const named_sensor *sensor = sensors_find(&names->sensors, record);
    if (!rule) {
        return sensor ? strdup(sensor->name) : NULL;
    }
    char name[LABEL_MAX_BYTES + sizeof ": " + LABEL_MAX_BYTES];
    snprintf(name, sizeof name, "%s: %s", rule->named->remote, rule->named->button);
    return strdup(name);
}

static void describe_record(logged_burst *burst, const fobrx_record *record, const station *from)
{
    free_texts(burst);
    json_t *object = record_to_json(record, NULL);
    burst->record = json_dumps(object, RECORD_JSON_FLAGS | JSON_COMPACT);
    burst->name = name_of(record, from->settings.names);
    if (record->reading_count > 0) {
        snprintf(burst->caption, CAPTION_SIZE, "%s %s", record->readings[0]->protocol,
                 record->readings[0]->code);
    } else {
        snprintf(burst->caption, CAPTION_SIZE, "%s %zu bits %s", fobrx_coding_name(record->coding),
                 record->bit_count, text_at(object, "hex"));
    }
    json_decref(object);
}

/* Ids are consecutive, and fewer bursts than this are ever pending. */
static early_record *place_of(burst_log *self, uint64_t burst_id)
{
    return &self->early[burst_id % COUNT_OF(self->early)];
}

void burst_log_take_record(burst_log *self, const fobrx_record *record, const station *from)
{
    const record_origins *origins = receiver_record_origins(from->run.receiver);
    const size_t bits_in_all = record->bit_count * record->repeats;
    for (size_t at = 0; at < origins->repeat_count; at++) {
        const uint64_t id = pipeline_burst_id(&from->run, origins->repeats[at].burst_id);
        early_record *early = place_of(self, id);
        early->told.has_more_records = early->burst_id == id && (early->told.has_more_records ||
                                                                 (at == 0 && !record->continued));
        if (early->burst_id != id || bits_in_all > early->bits_in_all) {
            early->burst_id = id;
            early->bits_in_all = bits_in_all;
            describe_record(&early->told, record, from);
        }
    }
}

/* Decoded bursts and the others each keep half of the room, so that interference cannot push the
 * presses out, nor a busy sensor a fob that fails to decode. */
static void drop_oldest(burst_log *self)
{
    size_t decoded = 0;
    for (size_t i = 0; i < self->count; i++) {
        decoded += self->items[i].record != NULL;
    }
    logged_burst *oldest = self->items;
    while ((oldest->record != NULL) != (2 * decoded > self->count)) {
        oldest++;
    }
    free_texts(oldest);
    self->count--;
    memmove(oldest, oldest + 1, (self->count - (size_t)(oldest - self->items)) * sizeof *oldest);
}

static bool make_room(burst_log *self)
{
    if (self->count == self->most && self->drops_old) {
        drop_oldest(self);
    }
    if (self->count == self->capacity && self->count < self->most) {
        const size_t capacity = LESSER(2 * self->capacity + 16, self->most);
        logged_burst *items = reallocarray(self->items, capacity, sizeof *items);
        self->items = items ? items : self->items;
        self->capacity = items ? capacity : self->capacity;
    }
    return self->count < self->capacity;
}

const logged_burst *burst_log_take_burst(burst_log *self, const heard_burst *burst,
                                         const station *from)
{
    self->total++;
    if (!make_room(self)) {
        return NULL;
    }
    logged_burst *added = &self->items[self->count++];
    early_record *early = place_of(self, burst->id);
    if (early->burst_id == burst->id) {
        *added = early->told;
        *early = (early_record){0};
    } else {
        *added = (logged_burst){0};
        snprintf(added->caption, CAPTION_SIZE, "%s", burst_outcome_text(burst));
    }
    added->number = self->total;
    added->heard = *burst;
    added->center_hz = from->run.active.center_freq_hz;
    if (from->settings.radio) {
        const source *radio = from->run.source;
        added->utc = radio_utc_of(radio, (uint64_t)llround(burst->start_s * radio->sample_rate_hz));
    }
    return added;
}

static int compare_numbers(const void *number, const void *burst)
{
    const uint64_t wanted = *(const uint64_t *)number;
    const uint64_t found = ((const logged_burst *)burst)->number;
    return (wanted > found) - (wanted < found);
}

const logged_burst *burst_log_find(const burst_log *self, uint64_t number)
{
    return self->count > 0
               ? bsearch(&number, self->items, self->count, sizeof *self->items, compare_numbers)
               : NULL;
}

json_t *logged_burst_to_json(const logged_burst *burst, uint64_t recording)
{
    const heard_burst *heard = &burst->heard;
    const utc_text utc = format_utc(burst->utc);
    return json_pack("{sI sI so so ss? so so so so so sb ss sb ss?}",            //
                     "recording", (json_int_t)recording,                         //
                     "burst", (json_int_t)burst->number,                         //
                     "time", json_rounded(heard->start_s, 6),                    //
                     "duration", json_rounded(heard->end_s - heard->start_s, 6), //
                     "utc", burst->utc.tv_sec ? utc.text : NULL,                 //
                     "freq_hz", json_rounded(heard->freq_hz, 0),                 //
                     "offset_hz", json_rounded(heard->offset_hz, 0),             //
                     "bandwidth_hz", json_rounded(heard->bandwidth_hz, 0),       //
                     "center_hz", json_rounded(burst->center_hz, 0),             //
                     "snr_db", json_rounded(heard->snr_db, 1),                   //
                     "decoded", burst->record != NULL,                           //
                     "caption", burst->caption,                                  //
                     "has_more_records", burst->has_more_records,                //
                     "name", burst->name);
}

void burst_log_clear(burst_log *self)
{
    for (size_t i = 0; i < self->count; i++) {
        free_texts(&self->items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(self->early); i++) {
        free_texts(&self->early[i].told);
    }
    free(self->items);
}
