/* Any radio that has a SoapySDR driver. */
#include <SoapySDR/Formats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/radio/blog_v4.h"
#include "sources/radio/soapy_drivers.h"
#include "sources/radio/soapy_setup.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

#define STALL_S 3.0
#define SETTLE_S 0.06 /* a driver may hold a buffer or two that the clock cannot see */
#define IDLE_S 0.001  /* keeps a driver that times out at once from spinning */

typedef struct {
    radio_driver base;
    radio_settings settings;
    SoapySDRDevice *device;
    SoapySDRStream *stream;
    bool active;
    float *block;
    size_t block_samples;
} soapy;

static bool pump(radio_driver *base, sample_ring *ring, char *error)
{
    soapy *self = (soapy *)base;
    void *buffers[] = {self->block};
    int flags = 0;
    long long time_ns = 0; /* unused: some drivers' timestamps are wrong */
    int result = SoapySDRDevice_readStream(self->device, self->stream, buffers, self->block_samples,
                                           &flags, &time_ns, (long)(DRIVER_WAIT_S * 1e6));
    if (result > 0) {
        ring_write(ring, self->block, LESSER((size_t)result, self->block_samples));
        if (flags & SOAPY_SDR_END_ABRUPT) {
            ring_mark_loss(ring);
        }
    } else if (result == SOAPY_SDR_OVERFLOW || result == SOAPY_SDR_CORRUPTION) {
        ring_mark_loss(ring);
    } else if (result == 0 || result == SOAPY_SDR_TIMEOUT) {
        sleep_s(IDLE_S);
    } else {
        const char *detail = SoapySDRDevice_lastError();
        driver_fail(RADIO_UNAVAILABLE, error, "%s was unplugged, or its stream failed: %s",
                    base->tuning.name, detail[0] ? detail : SoapySDR_errToStr(result));
        return false;
    }
    return true;
}

static bool retune(radio_driver *base, double *freq_hz, char *error)
{
    soapy *self = (soapy *)base;
    self->settings.center_freq_hz = *freq_hz;
    const bool tuned = soapy_tune(self->device, &self->settings, &base->tuning, error) == RADIO_OK;
    *freq_hz = base->tuning.center_freq_hz;
    return tuned;
}

static void close_soapy(radio_driver *base)
{
    soapy *self = (soapy *)base;
    soapy_set_bias_tee(self->device, false);
    if (self->active) {
        SoapySDRDevice_deactivateStream(self->device, self->stream, 0, 0);
    }
    if (self->stream) {
        SoapySDRDevice_closeStream(self->device, self->stream);
    }
    SoapySDRDevice_unmake(self->device);
    free(self->block);
    free(self);
}

static radio_status start_stream(soapy *self, size_t channel, char *error)
{
    self->block_samples = (size_t)ceil(DRIVER_BLOCK_S * self->base.tuning.sample_rate_hz);
    self->block = calloc(self->block_samples, fobrx_input_size(FOBRX_INPUT_CF32));
    if (!self->block) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->stream =
        SoapySDRDevice_setupStream(self->device, SOAPY_SDR_RX, SOAPY_SDR_CF32, &channel, 1, NULL);
    int result = self->stream ? SoapySDRDevice_activateStream(self->device, self->stream, 0, 0, 0)
                              : SOAPY_SDR_STREAM_ERROR;
    self->active = result == 0;
    if (!self->active) {
        const char *detail = SoapySDRDevice_lastError();
        return driver_fail(RADIO_UNAVAILABLE, error, "%s cannot start its stream: %s",
                           self->base.tuning.name, detail[0] ? detail : SoapySDR_errToStr(result));
    }
    return RADIO_OK;
}

static radio_status explain_no_device(const SoapySDRKwargs *query, const char *name, char *error)
{
    driver_fail(RADIO_UNAVAILABLE, error, "cannot open %s: %s", name, SoapySDRDevice_lastError());
    const char *driver = SoapySDRKwargs_get(query, "driver");
    if (!soapy_has_driver(driver, error)) {
        return RADIO_UNAVAILABLE;
    }
    size_t count = 0;
    SoapySDRKwargs *found = SoapySDRDevice_enumerate(query, &count);
    SoapySDRKwargsList_clear(found, count);
    if (count == 0) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "no radio found for %s; 'fobrx devices -d driver=%.100s' lists them",
                           name, driver);
    }
    return RADIO_UNAVAILABLE;
}

static radio_status make_device(soapy *self, const char *text, char *error)
{
    SoapySDRKwargs query = SoapySDRKwargs_fromString(text);
    const char *driver = SoapySDRKwargs_get(&query, "driver");
    radio_status status = RADIO_OK;
    /* With no driver named, SoapySDR would try them all, and some search the network. */
    if (!driver || driver[0] == '\0') {
        status = driver_fail(RADIO_BAD_SETTING, error,
                             "'%.200s' names no SoapySDR driver, as driver=hackrf does", text);
    } else if (strcmp(driver, "rtlsdr") == 0) {
        status = blog_v4_refuse(SoapySDRKwargs_get(&query, "serial"), error);
    }
    if (status == RADIO_OK) {
        self->device = SoapySDRDevice_make(&query);
        status = self->device ? RADIO_OK : explain_no_device(&query, self->base.tuning.name, error);
    }
    SoapySDRKwargs_clear(&query);
    return status;
}

radio_status driver_open_soapy(const radio_settings *settings, radio_driver **opened, char *error)
{
    soapy *self = calloc(1, sizeof *self);
    if (!self) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->base = (radio_driver){.pump = pump,
                                .retune = retune,
                                .close = close_soapy,
                                .settle_s = SETTLE_S,
                                .tuning = {.input = FOBRX_INPUT_CF32},
                                .stall_s = STALL_S,
                                .stall_advice = "It may have been unplugged."};
    self->settings = *settings;
    snprintf(self->base.tuning.name, sizeof self->base.tuning.name, "%s", settings->device);
    radio_status status = make_device(self, settings->device, error);
    if (status != RADIO_OK) {
        free(self);
        return status;
    }
    status = soapy_set_up(self->device, settings, &self->base.tuning, error);
    if (status == RADIO_OK) {
        status = start_stream(self, settings->channel, error);
    }
    if (status != RADIO_OK) {
        close_soapy(&self->base);
        return status;
    }
    *opened = &self->base;
    return RADIO_OK;
}
