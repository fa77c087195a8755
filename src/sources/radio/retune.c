/* Changes a running radio's frequency and gain by closing it and opening it again. That takes a
 * moment, but every driver then checks the new settings just as it does at the start. */
#include <stdio.h>

#include "sources/radio/state.h"

/* What is yet to be read would pass for samples of the new frequency. */
static void stop_and_discard(radio *self)
{
    reader_stop(&self->reader);
    self->hop_samples = self->hopping || self->retune_gap_due ? self->hop_samples : 0;
    source_block block;
    while (ring_read(self->ring, SIZE_MAX, 0, &block) != SOURCE_END) {
        self->hop_samples += block.count;
    }
    self->hopping = false;
    self->retune_gap_due = true;
}

static radio_status reopen(radio *self, const radio_settings *settings, char *error)
{
    self->settings = *settings;
    radio_driver *driver = NULL;
    const radio_status status = driver_open(&self->settings, &driver, error);
    if (status == RADIO_OK && radio_resume(self, driver) == SOURCE_LOST) {
        return driver_fail(RADIO_UNAVAILABLE, error, "%s", self->base.error);
    }
    return status;
}

radio_status radio_retune(source *opened, double freq_hz, double gain_db, char *error)
{
    radio *self = (radio *)opened;
    if (radio_is_recording(&self->settings)) {
        return driver_fail(RADIO_BAD_SETTING, error,
                           "a recording has the frequency and the gain that it was made with");
    }
    if (!self->reader.running) {
        return driver_fail(RADIO_UNAVAILABLE, error, "the radio is not connected");
    }
    radio_settings before = self->settings;
    if (before.hop_count > 0) {
        before.center_freq_hz = before.hop_freqs_hz[opened->band]; /* even in mid-hop */
    }
    radio_settings wanted = before;
    wanted.gain_db = gain_db;
    if (freq_hz > 0) {
        wanted.center_freq_hz = freq_hz;
        wanted.hop_count = 0;
    }
    stop_and_discard(self);
    const radio_status status = reopen(self, &wanted, error);
    char fault[SOURCE_ERROR_SIZE];
    if (status != RADIO_OK && reopen(self, &before, fault) != RADIO_OK) {
        /* From here on it is a lost radio like any other. */
        snprintf(self->reader.fault, sizeof self->reader.fault, "%s", fault);
    }
    return status;
}
