/* A recording on the page: one pass through it lists its bursts and draws its overview. Its samples
 * stay in the file, so it may be of any length. */
#ifndef FOBRX_WEB_MODEL_RECORDING_H
#define FOBRX_WEB_MODEL_RECORDING_H

#include "inspect/spectrogram.h"
#include "web/model/burst_log.h"
#include "web/model/temporary_folder.h"

enum {
    MOST_LISTED_BURSTS = 250000
};

typedef struct {
    subscriber base;
    uint64_t id; /* from 1, once it is on the shelf */
    char *path, *title;
    file_options options;
    temporary_folder folder; /* of a dropped file, and removed with the recording */
    uint64_t dropped_bytes;

    file_facts facts;
    double rate_hz, center_hz; /* of its start; no rate for timings */
    double duration_s;         /* so far */
    double noise_dbfs, clipped_share;
    bool is_surveyed;
    char error[SOURCE_ERROR_SIZE]; /* empty, or why the survey ended early */
    json_t *warnings;
    burst_log bursts;
    spectrogram overview;
} recording;

typedef struct {
    fobrx_config config;
    const device_names *names;
    subscriber *also_told;                         /* or null */
    bool (*goes_on)(station *reading, void *user); /* asked after each read */
    void *user;
} survey_settings;

/* Null if memory ran out. */
recording *recording_create(const char *path, const char *title, const file_options *options);

void recording_survey(recording *self, const survey_settings *settings);

/* A new reference, or null if memory ran out. */
json_t *recording_to_json(const recording *self);

/* Accepts null. */
void recording_free(recording *self);

#endif
