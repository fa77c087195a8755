#include "web/model/air.h"

#include <string.h>

#include "inspect/background.h"
#include "inspect/values.h"
#include "output/json.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"
#include "web/model/shades.h"

#define ROW_S 0.095 /* two pixels of the waterfall; each row costs a wake-up and a write */
#define STATUS_INTERVAL_S 0.5
#define UNDER_NOISE_DB 3.0 /* where the shades start, so that they need no setting */

static void send_row(air_watch *self)
{
    waterfall_row *row = &self->row;
    if (row->bins == 0) {
        return;
    }
    float rising[MOST_WATERFALL_BINS];
    for (size_t bin = 0; bin < row->bins; bin++) {
        rising[bin] = row->power[bin ^ (row->bins / 2)];
    }
    const pipeline *run = &self->base.station->run;
    const fobrx_config *config = &run->active;
    const double band_noise_db = fmax(pipeline_stats(run).noise_dbfs, BACKGROUND_LEAST_DBFS);
    const double floor_db = band_noise_db - power_db((double)row->tile_bins) - UNDER_NOISE_DB;
    broadcast_dispensable(self->news, "spectrum",
                          json_pack("{so so so so so so}",                                     //
                                    "time", json_rounded(row->lasting.from_s, 4),              //
                                    "duration", json_rounded(range_length_s(row->lasting), 4), //
                                    "center_hz", json_rounded(config->center_freq_hz, 0),      //
                                    "rate_hz", json_rounded(config->sample_rate_hz, 0),        //
                                    "floor_db", json_rounded(floor_db, 1),                     //
                                    "shades", shades_to_json(rising, row->bins, floor_db)));
    row->bins = 0;
}

static void on_spectrum(subscriber *base, const tap_tile *tile)
{
    air_watch *self = (air_watch *)base;
    waterfall_row *row = &self->row;
    if (!broadcast_is_watched(self->news)) {
        row->bins = 0;
        return;
    }
    const pipeline *run = &base->station->run;
    if (row->bins == 0) {
        row->bins = LESSER(tile->bins, (size_t)MOST_WATERFALL_BINS);
        row->lasting.from_s = pipeline_time_s(run, (double)tile->start_sample);
        memset(row->power, 0, sizeof row->power);
    }
    const size_t pooled = tile->bins / row->bins;
    for (size_t part = 0; part < pooled; part++) {
        for (size_t bin = 0; bin < row->bins; bin++) {
            row->power[bin] = GREATER(row->power[bin], tile->power[bin * pooled + part]);
        }
    }
    row->tile_bins = tile->bins;
    row->lasting.to_s =
        pipeline_time_s(run, (double)tile->start_sample + (double)tile->sample_count);
    if (range_length_s(row->lasting) >= ROW_S) {
        send_row(self);
    }
}

static void on_burst_part(subscriber *base, const tap_burst *part)
{
    const pipeline *run = &base->station->run;
    recent_keep(&((air_watch *)base)->samples, run->source, run->active.center_freq_hz,
                (time_range){pipeline_time_s(run, (double)part->start_sample),
                             pipeline_time_s(run, (double)part->end_sample)});
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    (void)when;
    air_watch *self = (air_watch *)base;
    burst_log_take_record(&self->bursts, record, base->station);
    recent_mark_decoded(&self->samples, base->station->run.source,
                        (time_range){record->time_s, record->time_s + record->duration_s});
}

static void on_burst(subscriber *base, const heard_burst *burst)
{
    air_watch *self = (air_watch *)base;
    const pipeline *run = &base->station->run;
    if (burst->is_from_spectra) { /* no part has told of it, and its end is as good as the rest */
        const double from_s = fmax(burst->start_s, burst->end_s - 2 * BURST_MARGIN_S);
        recent_keep(&self->samples, run->source, run->active.center_freq_hz,
                    (time_range){from_s, burst->end_s});
    }
    const logged_burst *logged = burst_log_take_burst(&self->bursts, burst, base->station);
    if (logged && broadcast_is_watched(self->news)) {
        broadcast_json(self->news, "burst", logged_burst_to_json(logged, 0));
    }
}

static void on_gap(subscriber *base, uint64_t lost_samples)
{
    (void)lost_samples;
    air_watch *self = (air_watch *)base;
    const pipeline *run = &base->station->run;
    send_row(self);
    recent_take_gap(&self->samples, run->source, pipeline_elapsed_s(run));
}

json_t *air_status_to_json(const air_watch *self)
{
    const station *from = self->base.station;
    const source *radio = from->run.source;
    const radio_settings *settings = from->settings.radio;
    const radio_tuning *tuning = radio_get_tuning(radio);
    const fobrx_stats stats = pipeline_stats(&from->run);
    const double clipped = (double)(stats.clipped_samples - self->at_last_status.clipped_samples) /
                           fmax((double)(stats.samples - self->at_last_status.samples), 1);
    const double unheard = (double)(radio_lost_samples(radio) + from->run.skipped_samples);
    return json_pack("{so sb so sb so so so sI so so so so}",                          //
                     "name", text_to_json(tuning->name),                               //
                     "connected", radio_is_connected(radio) && !radio_fault(radio)[0], //
                     "fault", text_to_json(radio_fault(radio)),                        //
                     "is_recording", radio_is_recording(settings),                     //
                     "center_hz", json_rounded(radio->center_freq_hz, 0),              //
                     "rate_hz", json_rounded(radio->sample_rate_hz, 0),                //
                     "gain_db", json_rounded(tuning->gain_db, 1),                      //
                     "bands", (json_int_t)GREATER(settings->hop_count, 1),             //
                     "noise_dbfs", json_rounded(stats.noise_dbfs, 1),                  //
                     "clipped", json_rounded(clipped, 4),                              //
                     "unheard_s", json_rounded(unheard / radio->sample_rate_hz, 1),    //
                     "time", json_rounded(pipeline_elapsed_s(&from->run), 3));
}

static void on_step(subscriber *base)
{
    air_watch *self = (air_watch *)base;
    const pipeline *run = &base->station->run;
    recent_catch_up(&self->samples, run->source, run->active.center_freq_hz);
    base->wants_carriers = broadcast_is_watched(self->news);
    if (monotonic_s() < self->next_status_s) {
        return;
    }
    if (broadcast_is_watched(self->news)) {
        broadcast_dispensable(self->news, "status", air_status_to_json(self));
    }
    self->next_status_s = monotonic_s() + STATUS_INTERVAL_S;
    self->at_last_status = pipeline_stats(run);
}

void air_init(air_watch *self, broadcast *news)
{
    *self = (air_watch){.base = {.on_spectrum = on_spectrum,
                                 .on_burst_part = on_burst_part,
                                 .on_record = on_record,
                                 .on_burst = on_burst,
                                 .on_gap = on_gap,
                                 .on_step = on_step},
                        .news = news,
                        .bursts = {.most = MOST_RECENT_BURSTS, .drops_old = true}};
}

void air_clear(air_watch *self)
{
    burst_log_clear(&self->bursts);
    recent_clear(&self->samples);
}
