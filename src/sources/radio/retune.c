/* Changes a running radio's frequency and gain. Most radios are closed and opened again for that,
 * which takes a moment, but has the new settings checked just as they are at the start. */
#include <stdio.h>

#include "sources/radio/state.h"

/* `driver` is the paused one, or null to open one. Only a refusal leaves it to the caller. */
static radio_status apply(radio *self, radio_driver **driver, const radio_settings *settings,
                          char *error)
{
    self->settings = *settings;
    const radio_status status = *driver ? (*driver)->adjust(*driver, &self->settings, error)
                                        : driver_open(&self->settings, driver, error);
    if (status != RADIO_OK) {
        return status;
    }
    radio_driver *ready = *driver;
    *driver = NULL;
    return radio_resume(self, ready) == SOURCE_LOST
               ? driver_fail(RADIO_UNAVAILABLE, error, "%s", self->base.error)
               : RADIO_OK;
}

/* Returns the driver if that can be adjusted in place. What is yet to be read is discarded, since
 * it would pass for samples of the new frequency. */
static radio_driver *stop_and_discard(radio *self)
{
    radio_driver *driver = reader_pause(&self->reader);
    if (driver && !driver->adjust) {
        driver->close(driver);
        driver = NULL;
    }
    self->hop_samples = self->hopping || self->retune_gap_due ? self->hop_samples : 0;
    source_block block;
    while (ring_read(self->ring, SIZE_MAX, 0, &block) != SOURCE_END) {
        self->hop_samples += block.count;
    }
    self->hopping = false;
    self->retune_gap_due = true;
    return driver;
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
    radio_driver *driver = stop_and_discard(self);
    const radio_status status = apply(self, &driver, &wanted, error);
    char fault[SOURCE_ERROR_SIZE];
    if (status != RADIO_OK && apply(self, &driver, &before, fault) != RADIO_OK) {
        if (driver) {
            driver->close(driver);
        }
        /* From here on it is a lost radio like any other. */
        snprintf(self->reader.fault, sizeof self->reader.fault, "%s", fault);
    }
    return status;
}
