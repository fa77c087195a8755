#include "output/subscribers/publisher.h"

#include <math.h>
#include <stdlib.h>

#include "output/delivery/mqtt.h"
#include "output/subscribers/event_json.h"
#include "output/subscribers/origin.h"
#include "output/subscribers/state_json.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

#define STATS_INTERVAL_S 60.0

typedef struct {
    subscriber base;
    broker_link broker;
    queue_policy policy;
    double stats_stream_s; /* when the stats were last published, by either clock */
    double stats_clock_s;
    bool out_of_memory;
} publisher;

static void publish(publisher *self, const char *topic, const json_t *json, double age_s)
{
    char *text = json_dumps(json, RECORD_JSON_FLAGS);
    if (text && topic) {
        outbox_put(self->base.queue, topic, text, age_s);
    } else {
        self->out_of_memory = true;
    }
    free(text);
}

/* Takes over `topic`. */
static void retain(publisher *self, json_t *topic, const json_t *json)
{
    char *text = json_dumps(json, RECORD_JSON_FLAGS);
    self->out_of_memory |=
        !text || !topic ||
        !retained_set_state(self->broker.retained, json_string_value(topic), text);
    free(text);
    json_decref(topic);
}

static void on_begin(subscriber *base)
{
    publisher *self = (publisher *)base;
    self->stats_clock_s = monotonic_s();
    if (self->policy.patient) {
        outbox_set_source_online(base->queue, true); /* the recordings stand in for a radio */
    }
}

static void on_samples(subscriber *base, const source_block *block)
{
    (void)block;
    outbox_set_source_online(base->queue, true);
}

static void on_gap(subscriber *base, uint64_t lost_samples)
{
    (void)lost_samples;
    if (base->station->settings.radio && !radio_is_connected(base->station->run.source)) {
        outbox_set_source_online(base->queue, false);
    }
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    json_t *json = record_to_json(record, &origin);
    publish((publisher *)base, "records", json, when->age_s);
    json_decref(json);
}

static void on_event(subscriber *base, const button_event *event, const air_time *when)
{
    publisher *self = (publisher *)base;
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    json_t *json = event_to_json(event, &origin);
    if (event->named) {
        json_t *topic = json_sprintf("remotes/%s", event->named->topic);
        publish(self, json_string_value(topic), json, when->age_s);
        json_decref(topic);
    }
    publish(self, "events", json, when->age_s);
    if (event->named && event->type == EVENT_PRESS && origin.utc) {
        json_t *heard =
            json_pack("{s:s, s:o?}", "last_heard", origin.utc, "snr_db", json_real(event->snr_db));
        retain(self, remote_heard_topic(event->named, self->broker.url.prefix), heard);
        json_decref(heard);
    }
    json_decref(json);
}

static void on_state(subscriber *base, const state_event *event, const air_time *when)
{
    publisher *self = (publisher *)base;
    json_t *json = state_to_json(event, when);
    const radio_settings *radio = base->station->settings.radio;
    if (radio && radio_is_recording(radio)) {
        json_object_set_new(json, "last_heard", json_null()); /* so that no later run restores it */
    }
    retain(self, sensor_state_topic(event->sensor, self->broker.url.prefix), json);
    if (event->is_change) {
        publish(self, "events", json, when->age_s);
    }
    json_decref(json);
}

static void on_names(subscriber *base)
{
    publisher *self = (publisher *)base;
    json_t *topics =
        discovery_topics(base->station->settings.names,
                         (topic_prefixes){self->broker.url.prefix, self->broker.discovery_prefix});
    if (topics) {
        retained_set_topics(self->broker.retained, topics);
    } else {
        self->out_of_memory = true;
    }
}

/* The broker is the sensors' memory from one run to the next. */
static void restore_states_if_found(publisher *self)
{
    const station *from = self->base.station;
    json_t *found = retained_take_found(self->broker.retained);
    if (!found) {
        return;
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const sensor_list *sensors = &from->settings.names->sensors;
    for (size_t i = 0; i < sensors->count; i++) {
        json_t *topic = sensor_state_topic(&sensors->items[i], self->broker.url.prefix);
        const char *text = json_string_value(json_object_get(found, json_string_value(topic)));
        if (text) {
            const sensor_state earlier =
                state_from_json(&sensors->items[i], text, pipeline_elapsed_s(&from->run), now);
            states_restore(from->watch.states, i, &earlier);
        }
        json_decref(topic);
    }
    json_decref(found);
    retained_end_restoring(self->broker.retained);
}

/* The first three keys are there even where the output is not. */
static json_t *describe_drops(const subscriber_list *subscribers)
{
    json_t *drops = json_pack("{s:i, s:i, s:i}", "mqtt", 0, "log", 0, "output", 0);
    for (const subscriber *each = subscribers->first; each; each = each->next) {
        if (each->queue) {
            json_object_set_new(drops, each->name,
                                json_integer((json_int_t)outbox_dropped(each->queue)));
        }
    }
    return drops;
}

static json_t *describe_station(const station *from)
{
    const fobrx_stats stats = pipeline_stats(&from->run);
    const source *radio = from->run.source;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return json_pack("{s:f, s:s, s:b, s:f, s:o?, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o}", //
                     "time", round(pipeline_elapsed_s(&from->run) * 1e3) / 1e3,            //
                     "utc", format_utc(now).text,                                          //
                     "radio_connected", radio_is_connected(radio),                         //
                     "center_hz", radio->center_freq_hz,                                   //
                     "noise_dbfs", json_real(round(stats.noise_dbfs * 10) / 10),           //
                     "bursts", (json_int_t)stats.bursts,                                   //
                     "records", (json_int_t)stats.records,                                 //
                     "presses", (json_int_t)from->presses,                                 //
                     "clipped_samples", (json_int_t)stats.clipped_samples,                 //
                     "shed_bursts", (json_int_t)from->run.load.shed_bursts,                //
                     "skipped_samples", (json_int_t)from->run.skipped_samples,             //
                     "lost_samples", (json_int_t)radio_lost_samples(radio),                //
                     "dropped", describe_drops(from->settings.subscribers));
}

/* The stream stands still while the radio is away, and that is worth telling too. */
static void publish_stats_if_due(subscriber *base)
{
    publisher *self = (publisher *)base;
    const double stream_s = pipeline_elapsed_s(&base->station->run);
    if (fmax(stream_s - self->stats_stream_s, monotonic_s() - self->stats_clock_s) <
        STATS_INTERVAL_S) {
        return;
    }
    self->stats_stream_s = stream_s;
    self->stats_clock_s = monotonic_s();
    /* Stale figures are not worth a place in the queue, and a recording's would pass for the
     * running receiver's. */
    if (!outbox_error(base->queue) && !radio_is_recording(base->station->settings.radio)) {
        json_t *stats = describe_station(base->station);
        publish(self, "stats", stats, 0);
        json_decref(stats);
    }
}

static void on_step(subscriber *base)
{
    restore_states_if_found((publisher *)base);
    publish_stats_if_due(base);
}

static bool has_failed(const subscriber *base)
{
    return ((const publisher *)base)->out_of_memory;
}

static bool close_publisher(subscriber *base)
{
    publisher *self = (publisher *)base;
    int error = 0;
    const bool delivered = outbox_close(base->queue, MQTT_OLDEST_S, "the broker", &error);
    if (self->out_of_memory) {
        self->policy.say(NOTICE_ERROR, "cannot publish: out of memory");
    }
    /* A service is built to outlast its broker, so an outage is no failure of its. */
    const bool succeeded = !self->out_of_memory && (!self->policy.patient || (delivered && !error));
    free(self);
    return succeeded;
}

subscriber *publisher_subscriber(const broker_link *broker, const queue_policy *policy)
{
    publisher *self = malloc(sizeof *self);
    if (!self) {
        outbox_finish(broker->queue, 0, NULL);
        return NULL;
    }
    *self = (publisher){.base = {.on_begin = on_begin,
                                 .on_samples = on_samples,
                                 .on_gap = on_gap,
                                 .on_record = on_record,
                                 .on_event = on_event,
                                 .on_state = on_state,
                                 .on_names = on_names,
                                 .on_step = policy->patient ? NULL : on_step,
                                 .has_failed = has_failed,
                                 .close = close_publisher,
                                 .name = "mqtt",
                                 .queue = broker->queue},
                        .broker = *broker,
                        .policy = *policy};
    return &self->base;
}
