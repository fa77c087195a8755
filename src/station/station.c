#include "station/station.h"

#include "receiver/origins.h"
#include "receiver/search.h"
#include "support/numeric.h"

/* Calls one hook of every subscriber that has it. The arguments start with `each`. */
#define TELL(self, hook, arguments)                                                                \
    for (subscriber *each = (self)->settings.subscribers->first; each; each = each->next) {        \
        if (each->hook) {                                                                          \
            each->hook arguments;                                                                  \
        }                                                                                          \
    }

static air_time air_time_of(const station *self, double start_s, double end_s)
{
    const source *radio = self->run.source;
    if (!self->settings.radio) {
        return (air_time){.file = self->settings.file};
    }
    return (air_time){
        .utc = radio_utc_of(radio, (uint64_t)llround(start_s * radio->sample_rate_hz)),
        .age_s = radio_age_s(radio, (uint64_t)llround(end_s * radio->sample_rate_hz))};
}

static void note_fate(station *self, burst_fate fate)
{
    const record_origins *origins = receiver_record_origins(self->run.receiver);
    for (size_t at = 0; at < origins->repeat_count; at++) {
        fates_take_outcome(
            &self->fates, pipeline_burst_id(&self->run, origins->repeats[at].burst_id), fate, NULL);
    }
}

static void on_record(const fobrx_record *record, void *user)
{
    station *self = user;
    const air_time when = air_time_of(self, record->time_s, record->time_s + record->duration_s);
    if (record_filter_keeps(&self->settings.filter, record)) {
        note_fate(self, FATE_RECORDED);
        TELL(self, on_record, (each, record, &when))
    } else {
        note_fate(self, FATE_LEFT_OUT);
        self->records_left_out++;
        TELL(self, on_record_left_out, (each, record, &when))
    }
    if (!watch_take_record(&self->watch, record)) {
        misses_explain(&self->misses, record, self->settings.names, &self->settings.filter,
                       self->settings.say);
    }
}

static void on_event(const button_event *event, void *user)
{
    station *self = user;
    const air_time when = air_time_of(self, event->time_s, event->time_s);
    self->presses += event->type == EVENT_PRESS;
    TELL(self, on_event, (each, event, &when))
}

static void on_state(const state_event *event, void *user)
{
    station *self = user;
    const air_time when = air_time_of(self, event->time_s, event->time_s);
    self->state_changes += event->is_change;
    TELL(self, on_state, (each, event, &when))
}

static void on_other_loop(const named_sensor *sensor, const char *flag, void *user)
{
    const station *self = user;
    self->settings.say(
        NOTICE_WARNING,
        "%s: its %s changes and its open does not; if that is its state, give it 'field: %s'",
        sensor->name, flag, flag);
}

static heard_burst in_source_terms(const pipeline *run, const tap_burst *part)
{
    const double center_hz = run->active.center_freq_hz;
    const double power = part->stages->settled_power;
    return (heard_burst){
        .id = part->id,
        .start_s = pipeline_time_s(run, (double)part->start_sample),
        .end_s = pipeline_time_s(run, (double)part->end_sample),
        .freq_hz = center_hz > 0 ? center_hz + (isnan(part->offset_hz) ? 0 : part->offset_hz) : NAN,
        .offset_hz = part->offset_hz,
        .bandwidth_hz = part->bandwidth_hz,
        .level_dbfs = power > 0 ? power_db(power) : NAN,
        .snr_db = part->snr_db,
        .pulse_count = part->pulse_count,
        .verdict = part->verdict};
}

static void on_fate(const heard_burst *burst, void *user)
{
    TELL((station *)user, on_burst, (each, burst))
}

static void on_burst_part(const tap_burst *burst, void *user)
{
    station *self = user;
    tap_burst part = *burst;
    part.id = pipeline_burst_id(&self->run, burst->id);
    const heard_burst heard = in_source_terms(&self->run, &part);
    fates_take_part(&self->fates, &heard);
    watch_take_burst(&self->watch, &part);
    TELL(self, on_burst_part, (each, &part))
}

static void on_drop(const tap_drop *given, void *user)
{
    station *self = user;
    tap_drop drop = *given;
    drop.burst_id = pipeline_burst_id(&self->run, given->burst_id);
    fates_take_outcome(&self->fates, drop.burst_id, drop.is_copy ? FATE_MERGED : FATE_WITHHELD,
                       drop.reason);
    TELL(self, on_drop, (each, &drop))
}

static bool wants_carriers(const station *self)
{
    const subscriber *each = self->settings.subscribers->first;
    while (each && !(each->on_burst && each->wants_carriers)) {
        each = each->next;
    }
    return each != NULL;
}

static void on_tile(const tap_tile *tile, void *user)
{
    station *self = user;
    if (!wants_carriers(self) || self->run.active.input == FOBRX_INPUT_ENVELOPE) {
        carriers_reset(&self->carriers);
    } else if (!carriers_take_tile(&self->carriers, tile, &self->run, &self->fates)) {
        self->run.error = fobrx_status_text(FOBRX_ERROR_MEMORY);
    }
    TELL(self, on_spectrum, (each, tile))
}

static void on_samples(const source_block *block, void *user)
{
    TELL((station *)user, on_samples, (each, block))
}

static void on_gap(uint64_t lost_samples, void *user)
{
    station *self = user;
    fates_cut(&self->fates, pipeline_elapsed_s(&self->run) -
                                (double)lost_samples / self->run.active.sample_rate_hz);
    carriers_reset(&self->carriers);
    TELL(self, on_settled, (each, INFINITY))
    watch_take_gap(&self->watch, lost_samples);
    if (self->settings.radio && !radio_is_connected(self->run.source)) {
        watch_settle(&self->watch, INFINITY); /* no button may stay down for the whole outage */
    }
    TELL(self, on_gap, (each, lost_samples))
}

static void on_settled(double settled_s, void *user)
{
    station *self = user;
    fates_settle(&self->fates, settled_s);
    TELL(self, on_settled, (each, settled_s))
    watch_settle(&self->watch, settled_s);
}

void station_start(station *self)
{
    const station_settings *settings = &self->settings;
    self->run = (pipeline){.source = settings->source,
                           .config = settings->config,
                           .on_record = on_record,
                           .on_burst = on_burst_part,
                           .on_drop = on_drop,
                           .on_samples = on_samples,
                           .on_gap = on_gap,
                           .on_settled = on_settled,
                           .user = self};
    self->fates = (burst_fates){.on_burst = on_fate, .user = self};
    bool wants_events = settings->radio; /* a radio stays on its band while a button is down */
    for (subscriber *each = settings->subscribers->first; each; each = each->next) {
        each->station = self;
        wants_events |= each->on_event || each->on_state;
        self->run.on_tile = each->on_spectrum || each->on_burst ? on_tile : self->run.on_tile;
    }
    if (wants_events) {
        watch_attach(&self->watch,
                     presses_create(settings->names, settings->config.makes, on_event, self),
                     &self->run, &settings->filter);
        watch_attach_states(
            &self->watch,
            states_create(settings->names, (state_hooks){on_state, on_other_loop, self}));
    }
    if (settings->radio) {
        self->hops = (hop_timer){.dwell_s = settings->radio->dwell_s,
                                 .sample_rate_hz = settings->source->sample_rate_hz};
        self->lag = (lag_guard){.limit_s = settings->radio->max_lag_s,
                                .stop_requested = settings->radio->stop_requested,
                                .say = settings->say};
    }
    TELL(self, on_start, (each))
}

static void hop_if_due(station *self)
{
    source *radio = self->run.source;
    const fobrx_stats stats = pipeline_stats(&self->run);
    if (self->settings.radio->hop_count > 1 &&
        hop_is_due(&self->hops, radio->band, &stats, presses_any_down(self->watch.tracker))) {
        radio_hop(radio);
    }
}

bool station_step(station *self)
{
    if (subscribers_have_failed(self->settings.subscribers)) {
        return false;
    }
    if (self->settings.radio) {
        lag_steer(&self->lag, &self->run);
        lag_notice(&self->lag, &self->run);
    }
    if (!pipeline_step(&self->run)) {
        return false;
    }
    if (self->settings.radio) {
        hop_if_due(self);
    }
    TELL(self, on_step, (each))
    return true;
}

void station_rename(station *self, const device_names *names, const fobrx_makes *makes)
{
    if (self->watch.tracker) {
        presses_rename(self->watch.tracker, names, makes);
    }
    self->settings.names = names;
    self->settings.config.makes = self->run.next_makes = makes;
    TELL(self, on_names, (each))
    if (self->watch.states && !states_rename(self->watch.states, names)) {
        states_destroy(self->watch.states);
        watch_attach_states(&self->watch, NULL);
    }
}

bool station_finish(station *self)
{
    const bool complete = pipeline_finish(&self->run);
    fates_cut(&self->fates, pipeline_elapsed_s(&self->run));
    carriers_reset(&self->carriers);
    TELL(self, on_settled, (each, INFINITY))
    watch_finish(&self->watch);
    TELL(self, on_finish, (each))
    return complete;
}
