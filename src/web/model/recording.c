#include "web/model/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "output/json.h"

enum {
    MOST_WARNINGS = 10
};

static void on_spectrum(subscriber *base, const tap_tile *tile)
{
    const pipeline *run = &base->station->run;
    spectrogram_add(&((recording *)base)->overview, tile, &(segment){&run->active, run->start_s});
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    (void)when;
    burst_log_take_record(&((recording *)base)->bursts, record, base->station);
}

static void on_burst(subscriber *base, const heard_burst *burst)
{
    burst_log_take_burst(&((recording *)base)->bursts, burst, base->station);
}

static void take_stock(subscriber *base)
{
    recording *self = (recording *)base;
    const pipeline *run = &base->station->run;
    const fobrx_stats stats = pipeline_stats(run);
    self->facts = file_source_facts(run->source);
    self->duration_s = pipeline_elapsed_s(run);
    self->noise_dbfs = stats.noise_dbfs;
    self->clipped_share = (double)stats.clipped_samples / (double)stats.samples;
}

static void keep_warning(const char *text, void *user)
{
    recording *self = user;
    if (json_array_size(self->warnings) < MOST_WARNINGS) {
        json_array_append_new(self->warnings, text_to_json(text));
    }
}

recording *recording_create(const char *path, const char *title, const file_options *options)
{
    recording *self = calloc(1, sizeof *self); /* the overview takes memory only as it fills */
    if (!self) {
        return NULL;
    }
    self->base = (subscriber){.on_spectrum = on_spectrum,
                              .on_record = on_record,
                              .on_burst = on_burst,
                              .on_step = take_stock,
                              .on_finish = take_stock,
                              .wants_carriers = true};
    self->path = strdup(path);
    self->title = strdup(title);
    self->options = *options;
    self->warnings = json_array();
    self->rate_hz = self->noise_dbfs = self->clipped_share = NAN;
    self->bursts.most = MOST_LISTED_BURSTS;
    if (!self->path || !self->title || !self->warnings) {
        recording_free(self);
        return NULL;
    }
    return self;
}

static void decode(recording *self, source *file, const survey_settings *settings)
{
    subscriber_list subscribers = {0};
    subscribers_add(&subscribers, &self->base);
    subscribers_add(&subscribers, settings->also_told);
    station reading = {.settings = {.source = file,
                                    .file = self->title,
                                    .config = settings->config,
                                    .names = settings->names,
                                    .subscribers = &subscribers,
                                    .say = say_nothing}};
    station_start(&reading);
    while (station_step(&reading) && settings->goes_on(&reading, settings->user)) {
    }
    if (!station_finish(&reading)) {
        snprintf(self->error, sizeof self->error, "%s", reading.run.error);
    }
}

void recording_survey(recording *self, const survey_settings *settings)
{
    file_options options = self->options;
    options.on_warning = keep_warning;
    options.user = self;
    source *file = file_source_open(self->path, &options, self->error);
    if (file) {
        self->rate_hz = file->input == FOBRX_INPUT_PULSES ? NAN : file->sample_rate_hz;
        self->center_hz = file->center_freq_hz;
        decode(self, file, settings);
        file->close(file);
    }
    self->is_surveyed = true;
}

json_t *recording_to_json(const recording *self)
{
    const file_facts *facts = &self->facts;
    const double share_read = (double)facts->read_bytes / fmax((double)facts->size_bytes, 1);
    const double clipped = isnan(self->rate_hz) ? NAN : self->clipped_share;
    return json_pack("{sI so so so sb so so so so sI sI sb so so? so}",                         //
                     "recording", (json_int_t)self->id,                                         //
                     "title", text_to_json(self->title),                                        //
                     "format", text_to_json(facts->format),                                     //
                     "rate_hz", json_rounded(self->rate_hz, 0),                                 //
                     "rate_assumed", facts->rate_assumed,                                       //
                     "center_hz", json_rounded(self->center_hz > 0 ? self->center_hz : NAN, 0), //
                     "duration", json_rounded(self->duration_s, 6),                             //
                     "noise_dbfs", json_rounded(self->noise_dbfs, 1),                           //
                     "clipped", json_rounded(clipped, 6),                                       //
                     "bursts", (json_int_t)self->bursts.total,                                  //
                     "listed", (json_int_t)self->bursts.count,                                  //
                     "done", self->is_surveyed,                                                 //
                     "progress", json_rounded(share_read, 2),                                   //
                     "error", self->error[0] ? text_to_json(self->error) : NULL,                //
                     "warnings", json_deep_copy(self->warnings));
}

void recording_free(recording *self)
{
    if (self) {
        temporary_folder_remove(&self->folder);
        burst_log_clear(&self->bursts);
        json_decref(self->warnings);
        free(self->path);
        free(self->title);
        free(self);
    }
}
