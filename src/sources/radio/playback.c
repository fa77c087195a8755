/* -d file:PATH[,loop]: a recording that stands in for a radio, played in real time.
 *
 * It is on the air only in the band that it was recorded in. Any other band is silent, and the
 * recording plays on unheard, as a fob would. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/radio/driver.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

#define PREFIX "file:"
#define LOOP_SUFFIX ",loop"

enum {
    CU8_ZERO = 128
};

typedef struct {
    radio_driver base;
    const radio_settings *settings;
    char path[PATH_MAX];
    bool loops;
    source *file;
    source_block unplayed; /* what is left of the last read */
    bool lap_has_samples;
    double recorded_hz; /* the centre of the band in which it is heard */
    bool is_heard;
    void *silence; /* one block of it */
    size_t block_samples;
    double next_block_s; /* when all that was given so far will have been on the air */
} player;

bool radio_is_recording(const radio_settings *settings)
{
    return strncmp(settings->device, PREFIX, strlen(PREFIX)) == 0;
}

static void pass_warning(const char *text, void *user)
{
    const player *self = user;
    char line[SOURCE_ERROR_SIZE];
    snprintf(line, sizeof line, "%.300s: %.700s", self->path, text);
    self->settings->warn(line);
}

/* Warnings come on the first lap only. */
static bool open_file(player *self, char *error)
{
    file_options options = self->settings->recording;
    options.on_warning = self->file ? NULL : pass_warning;
    options.user = self;
    if (self->file) {
        self->file->close(self->file);
    }
    char cause[SOURCE_ERROR_SIZE];
    self->file = file_source_open(self->path, &options, cause);
    self->lap_has_samples = false;
    if (!self->file) {
        driver_fail(RADIO_UNAVAILABLE, error, "%.300s: %s", self->path, cause);
    }
    return self->file != NULL;
}

static bool check_unchanged(const player *self, char *error)
{
    const source *file = self->file;
    const radio_tuning *tuning = &self->base.tuning;
    const bool same = file->input == tuning->input &&
                      file->sample_rate_hz == tuning->sample_rate_hz &&
                      (file->center_freq_hz == 0 || file->center_freq_hz == self->recorded_hz);
    if (!same) {
        driver_fail(RADIO_UNAVAILABLE, error,
                    "%.300s changes its rate or its frequency, as no radio would; use fobrx decode",
                    self->path);
    }
    return same;
}

/* False at the end, which leaves `error` empty. */
static bool read_on(player *self, sample_ring *ring, char *error)
{
    source_block block = {0};
    switch (self->file->read(self->file, &block)) {
    case SOURCE_SAMPLES:
        self->unplayed = block;
        self->lap_has_samples |= block.count > 0;
        return true;
    case SOURCE_TIMEOUT:
        return true;
    case SOURCE_GAP:
        ring_mark_break(ring);
        return check_unchanged(self, error);
    case SOURCE_END:
        ring_mark_break(ring);
        return self->loops && self->lap_has_samples && open_file(self, error) &&
               check_unchanged(self, error);
    case SOURCE_LOST:
        break;
    }
    driver_fail(RADIO_UNAVAILABLE, error, "%.300s: %s", self->path, self->file->error);
    return false;
}

static bool pump(radio_driver *base, sample_ring *ring, char *error)
{
    player *self = (player *)base;
    if (self->unplayed.count == 0) {
        return read_on(self, ring, error);
    }
    const size_t count = LESSER(self->unplayed.count, self->block_samples);
    /* After a suspension it takes up where it was, and does not rush. */
    self->next_block_s = fmax(self->next_block_s, monotonic_s() - DRIVER_LONGEST_WAIT_S) +
                         (double)count / base->tuning.sample_rate_hz;
    sleep_s(fmax(self->next_block_s - monotonic_s(), 0));
    ring_write(ring, self->is_heard ? self->unplayed.elements : self->silence, count);
    self->unplayed.elements =
        (const char *)self->unplayed.elements + count * fobrx_input_size(base->tuning.input);
    self->unplayed.count -= count;
    return true;
}

static bool is_in_band(const player *self, double freq_hz)
{
    return fabs(freq_hz - self->recorded_hz) <= DRIVER_DEFAULT_RATE_HZ / 2;
}

static bool retune(radio_driver *base, double *freq_hz, char *error)
{
    error[0] = '\0';
    player *self = (player *)base;
    self->is_heard = is_in_band(self, *freq_hz);
    *freq_hz = self->is_heard ? self->recorded_hz : *freq_hz;
    return true;
}

static void close_player(radio_driver *base)
{
    player *self = (player *)base;
    if (self->file) {
        self->file->close(self->file);
    }
    free(self->silence);
    free(self);
}

static radio_status tune(player *self, char *error)
{
    const radio_settings *settings = self->settings;
    radio_tuning *tuning = &self->base.tuning;
    self->recorded_hz = tuning->center_freq_hz = self->file->center_freq_hz;
    self->is_heard = true;
    if (settings->hop_count == 0) {
        return RADIO_OK;
    }
    self->recorded_hz = self->recorded_hz > 0 ? self->recorded_hz : settings->hop_freqs_hz[0];
    tuning->center_freq_hz = settings->center_freq_hz;
    retune(&self->base, &tuning->center_freq_hz, error);
    for (size_t band = 0; band < settings->hop_count; band++) {
        if (is_in_band(self, settings->hop_freqs_hz[band])) {
            return RADIO_OK;
        }
    }
    return driver_fail(RADIO_BAD_SETTING, error,
                       "%.300s was recorded at %.9g MHz, which --hop does not visit", self->path,
                       self->recorded_hz / 1e6);
}

static radio_status set_up(player *self, char *error)
{
    const char *path = self->settings->device + strlen(PREFIX);
    size_t length = strlen(path);
    self->loops = length >= strlen(LOOP_SUFFIX) &&
                  strcmp(path + length - strlen(LOOP_SUFFIX), LOOP_SUFFIX) == 0;
    length -= self->loops ? strlen(LOOP_SUFFIX) : 0;
    if (length == 0 || length >= sizeof self->path) {
        return driver_fail(RADIO_BAD_SETTING, error, "-d file: takes the path of a recording");
    }
    memcpy(self->path, path, length);
    if (!open_file(self, error)) {
        return RADIO_UNAVAILABLE;
    }
    const file_facts facts = file_source_facts(self->file);
    if (self->file->input == FOBRX_INPUT_PULSES || facts.size_bytes == 0) {
        return driver_fail(RADIO_BAD_SETTING, error, "%.300s %s; use fobrx decode", self->path,
                           self->file->input == FOBRX_INPUT_PULSES
                               ? "holds timings, and no samples to play"
                               : "is a pipe, which sets its own pace");
    }
    radio_tuning *tuning = &self->base.tuning;
    *tuning = (radio_tuning){.input = self->file->input,
                             .sample_rate_hz = self->file->sample_rate_hz,
                             .gain_db = NAN,
                             .note = facts.rate_assumed ? "the recording's rate is a guess: give "
                                                          "the true one with -s"
                                                        : NULL};
    snprintf(tuning->name, sizeof tuning->name, "the recording %.300s", self->path);
    self->block_samples = (size_t)ceil(DRIVER_BLOCK_S * tuning->sample_rate_hz);
    const size_t block_bytes = self->block_samples * fobrx_input_size(tuning->input);
    self->silence = malloc(block_bytes);
    if (!self->silence) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    memset(self->silence, tuning->input == FOBRX_INPUT_CU8 ? CU8_ZERO : 0, block_bytes);
    self->next_block_s = monotonic_s();
    return tune(self, error);
}

radio_status driver_open_playback(const radio_settings *settings, radio_driver **opened,
                                  char *error)
{
    player *self = calloc(1, sizeof *self);
    if (!self) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->base =
        (radio_driver){.pump = pump, .retune = retune, .close = close_player, .stall_s = INFINITY};
    self->settings = settings;
    const radio_status status = set_up(self, error);
    if (status != RADIO_OK) {
        close_player(&self->base);
        return status;
    }
    *opened = &self->base;
    return RADIO_OK;
}
