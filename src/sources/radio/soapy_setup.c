#include "sources/radio/soapy_setup.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/radio/soapy_gain.h"
#include "support/numeric.h"

enum {
    LIST_SIZE = 500 /* of the choices that a message names */
};

/* A synthesiser's step may miss the frequency; missing it by this much of the band is a refusal. */
#define TUNING_TOLERANCE 0.1

#define CORRECTION_COMPONENT "CORR"

typedef struct {
    SoapySDRDevice *device;
    size_t channel;
    const radio_settings *settings;
    radio_tuning *tuning;
    char *error;
} setup;

__attribute__((format(printf, 2, 3))) static void add_choice(char *list, const char *format, ...)
{
    size_t used = strlen(list);
    if (used > 0 && used + sizeof ", " < LIST_SIZE) {
        used += (size_t)snprintf(list + used, LIST_SIZE - used, ", ");
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(list + used, LIST_SIZE - used, format, arguments);
    va_end(arguments);
}

/* True if the value lies in a range, or the driver names none. Lists the ranges in `unit`s. */
static bool within(const SoapySDRRange *ranges, size_t count, double value, double unit, char *list)
{
    bool found = count == 0;
    for (size_t i = 0; i < count; i++) {
        found = found || (value >= floor(ranges[i].minimum) && value <= ceil(ranges[i].maximum));
        if (ranges[i].minimum == ranges[i].maximum) {
            add_choice(list, "%.9g", ranges[i].minimum / unit);
        } else {
            add_choice(list, "%.9g to %.9g", ranges[i].minimum / unit, ranges[i].maximum / unit);
        }
    }
    return found;
}

static radio_status refused(const setup *self, const char *what)
{
    return driver_fail(RADIO_UNAVAILABLE, self->error, "%s failed to set its %s: %s",
                       self->tuning->name, what, SoapySDRDevice_lastError());
}

static radio_status check_channel(const setup *self)
{
    size_t count = SoapySDRDevice_getNumChannels(self->device, SOAPY_SDR_RX);
    if (self->channel >= count) {
        return driver_fail(RADIO_BAD_SETTING, self->error,
                           "%s has no receive channel %zu: it has %zu, counted from 0",
                           self->tuning->name, self->channel, count);
    }
    return RADIO_OK;
}

/* Lists the driver's settings, and tells whether `key` is among them. */
static bool offers_setting(SoapySDRDevice *device, const char *key, char *list)
{
    size_t count = 0;
    SoapySDRArgInfo *offered = SoapySDRDevice_getSettingInfo(device, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || strcmp(offered[i].key, key) == 0;
        add_choice(list, "%s", offered[i].key);
    }
    SoapySDRArgInfoList_clear(offered, count);
    return found;
}

static radio_status write_driver_setting(const setup *self, const char *pair)
{
    const char *equals = strchr(pair, '=');
    if (!equals || equals == pair) {
        return driver_fail(RADIO_BAD_SETTING, self->error, "--setting takes KEY=VALUE, not '%s'",
                           pair);
    }
    char *key = strndup(pair, (size_t)(equals - pair));
    if (!key) {
        return driver_fail(RADIO_UNAVAILABLE, self->error, "out of memory");
    }
    /* Some drivers take keys that they do not list, so an unlisted one is only worth a notice. */
    char list[LIST_SIZE] = "";
    if (!offers_setting(self->device, key, list)) {
        char text[SOURCE_ERROR_SIZE];
        snprintf(text, sizeof text, "%s may ignore the setting '%.100s'; it lists: %s",
                 self->tuning->name, key, list[0] ? list : "none");
        self->settings->warn(text);
    }
    radio_status status = RADIO_OK;
    if (SoapySDRDevice_writeSetting(self->device, key, equals + 1) != 0) {
        status = driver_fail(RADIO_BAD_SETTING, self->error, "%s refused the setting '%.100s': %s",
                             self->tuning->name, pair, SoapySDRDevice_lastError());
    }
    free(key);
    return status;
}

static radio_status write_driver_settings(const setup *self)
{
    radio_status status = RADIO_OK;
    for (size_t i = 0; i < self->settings->driver_setting_count && status == RADIO_OK; i++) {
        status = write_driver_setting(self, self->settings->driver_settings[i]);
    }
    return status;
}

static radio_status set_antenna(const setup *self)
{
    const char *wanted = self->settings->antenna;
    if (!wanted) {
        return RADIO_OK;
    }
    size_t count = 0;
    char **names = SoapySDRDevice_listAntennas(self->device, SOAPY_SDR_RX, self->channel, &count);
    char list[LIST_SIZE] = "";
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || strcmp(names[i], wanted) == 0;
        add_choice(list, "%s", names[i]);
    }
    SoapySDRStrings_clear(&names, count);
    if (!found) {
        return driver_fail(RADIO_BAD_SETTING, self->error, "%s has no antenna '%.100s'; it has: %s",
                           self->tuning->name, wanted, count ? list : "no choice");
    }
    return SoapySDRDevice_setAntenna(self->device, SOAPY_SDR_RX, self->channel, wanted) == 0
               ? RADIO_OK
               : refused(self, "antenna");
}

/* The lowest rate that is wide enough, or else the highest that there is. */
static double default_rate_hz(const SoapySDRRange *ranges, size_t count)
{
    double enough_hz = INFINITY;
    double highest_hz = count ? 0 : DRIVER_DEFAULT_RATE_HZ;
    for (size_t i = 0; i < count; i++) {
        highest_hz = fmax(highest_hz, ranges[i].maximum);
        if (ranges[i].maximum >= DRIVER_DEFAULT_RATE_HZ) {
            enough_hz = fmin(enough_hz, fmax(ranges[i].minimum, DRIVER_DEFAULT_RATE_HZ));
        }
    }
    return fmin(enough_hz, highest_hz);
}

static radio_status set_rate(const setup *self)
{
    size_t count = 0;
    SoapySDRRange *ranges =
        SoapySDRDevice_getSampleRateRange(self->device, SOAPY_SDR_RX, self->channel, &count);
    double rate_hz = self->settings->sample_rate_hz > 0 ? self->settings->sample_rate_hz
                                                        : default_rate_hz(ranges, count);
    char list[LIST_SIZE] = "";
    bool possible = within(ranges, count, rate_hz, 1, list);
    SoapySDR_free(ranges);
    if (!possible) {
        return driver_fail(RADIO_BAD_SETTING, self->error,
                           "%s cannot sample at %.0f S/s: it takes %s", self->tuning->name, rate_hz,
                           list);
    }
    if (SoapySDRDevice_setSampleRate(self->device, SOAPY_SDR_RX, self->channel, rate_hz) != 0) {
        return refused(self, "sample rate");
    }
    rate_hz = SoapySDRDevice_getSampleRate(self->device, SOAPY_SDR_RX, self->channel);
    if (!(rate_hz >= FOBRX_MIN_RATE_HZ && rate_hz <= FOBRX_MAX_RATE_HZ)) {
        return driver_fail(RADIO_BAD_SETTING, self->error, "%s runs at %.0f S/s: %s",
                           self->tuning->name, rate_hz, fobrx_status_text(FOBRX_ERROR_RATE));
    }
    self->tuning->sample_rate_hz = rate_hz;
    return RADIO_OK;
}

/* Returns the factor by which the radio will still tune too high. */
static double correct_crystal(const setup *self)
{
    double ppm = self->settings->ppm;
    bool corrected =
        ppm != 0 &&
        SoapySDRDevice_hasFrequencyCorrection(self->device, SOAPY_SDR_RX, self->channel) &&
        SoapySDRDevice_setFrequencyCorrection(self->device, SOAPY_SDR_RX, self->channel, ppm) == 0;
    return corrected ? 1 : 1 + ppm * 1e-6;
}

/* SoapySDR treats a driver's CORR component, which is in ppm, as a part of the frequency. It would
 * overwrite the correction with what is left of the tuning, and add it to the result. */
static bool tune(const setup *self, double freq_hz, double *tuned_hz)
{
    SoapySDRKwargs arguments = {0};
    size_t count = 0;
    char **components =
        SoapySDRDevice_listFrequencies(self->device, SOAPY_SDR_RX, self->channel, &count);
    bool has_correction = false;
    for (size_t i = 0; i < count; i++) {
        has_correction |= strcmp(components[i], CORRECTION_COMPONENT) == 0;
    }
    bool tuned =
        (!has_correction || SoapySDRKwargs_set(&arguments, CORRECTION_COMPONENT, "IGNORE") == 0) &&
        SoapySDRDevice_setFrequency(self->device, SOAPY_SDR_RX, self->channel, freq_hz,
                                    &arguments) == 0;
    *tuned_hz = 0;
    if (tuned && !has_correction) {
        *tuned_hz = SoapySDRDevice_getFrequency(self->device, SOAPY_SDR_RX, self->channel);
    }
    for (size_t i = 0; tuned && has_correction && i < count; i++) {
        if (strcmp(components[i], CORRECTION_COMPONENT) != 0) {
            *tuned_hz += SoapySDRDevice_getFrequencyComponent(self->device, SOAPY_SDR_RX,
                                                              self->channel, components[i]);
        }
    }
    SoapySDRStrings_clear(&components, count);
    SoapySDRKwargs_clear(&arguments);
    return tuned;
}

static radio_status tune_to(const setup *self, double wanted_hz)
{
    size_t count = 0;
    SoapySDRRange *ranges =
        SoapySDRDevice_getFrequencyRange(self->device, SOAPY_SDR_RX, self->channel, &count);
    char list[LIST_SIZE] = "";
    bool possible = within(ranges, count, wanted_hz, 1e6, list);
    SoapySDR_free(ranges);
    if (!possible) {
        return driver_fail(RADIO_BAD_SETTING, self->error,
                           "%s cannot tune to %.9g MHz: it covers %s MHz", self->tuning->name,
                           wanted_hz / 1e6, list);
    }
    double factor = correct_crystal(self);
    double got_hz;
    if (!tune(self, wanted_hz / factor, &got_hz)) {
        return refused(self, "frequency");
    }
    got_hz *= factor;
    if (!(fabs(got_hz - wanted_hz) <= TUNING_TOLERANCE * self->tuning->sample_rate_hz)) {
        return driver_fail(RADIO_UNAVAILABLE, self->error,
                           "%s was asked for %.9g MHz, and tuned to %.9g MHz", self->tuning->name,
                           wanted_hz / 1e6, got_hz / 1e6);
    }
    self->tuning->center_freq_hz = round(got_hz);
    return RADIO_OK;
}

/* Tries each band first, so that one out of reach is refused now. */
static radio_status set_frequency(const setup *self)
{
    radio_status status = RADIO_OK;
    for (size_t band = 0; band < self->settings->hop_count && status == RADIO_OK; band++) {
        status = driver_judge_band(self->settings, band,
                                   tune_to(self, self->settings->hop_freqs_hz[band]), self->tuning);
    }
    return status == RADIO_OK ? tune_to(self, self->settings->center_freq_hz) : status;
}

radio_status soapy_tune(SoapySDRDevice *device, const radio_settings *settings,
                        radio_tuning *tuning, char *error)
{
    setup self = {device, settings->channel, settings, tuning, NULL};
    self.error = error;
    return tune_to(&self, settings->center_freq_hz);
}

static radio_status set_amplifier(const setup *self)
{
    bool on = self->settings->rf_amplifier;
    if (!soapy_has_amplifier(self->device, self->channel)) {
        return on ? driver_fail(RADIO_BAD_SETTING, self->error,
                                "%s has no RF amplifier that fobrx can switch", self->tuning->name)
                  : RADIO_OK;
    }
    self->tuning->rf_amplifier = on;
    return soapy_switch_amplifier(self->device, self->channel, on) ? RADIO_OK
                                                                   : refused(self, "RF amplifier");
}

static radio_status set_gain(const setup *self)
{
    self->tuning->gain_db = self->settings->gain_db;
    if (SoapySDRDevice_hasGainMode(self->device, SOAPY_SDR_RX, self->channel)) {
        bool automatic = isnan(self->tuning->gain_db);
        if (SoapySDRDevice_setGainMode(self->device, SOAPY_SDR_RX, self->channel, automatic) != 0) {
            return refused(self, "gain mode");
        }
        if (automatic) {
            return RADIO_OK;
        }
    }
    return soapy_set_gain(self->device, self->channel, &self->tuning->gain_db)
               ? RADIO_OK
               : refused(self, "gain");
}

bool soapy_set_bias_tee(SoapySDRDevice *device, bool on)
{
    /* As the drivers for RTL-SDR and Airspy, HackRF, SDRplay and bladeRF call it. */
    static const char *const keys[] = {"biastee", "bias_tx", "biasT_ctrl", "biastee_rx"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char list[LIST_SIZE] = "";
        if (offers_setting(device, keys[i], list)) {
            const char *value = on ? SOAPY_SDR_TRUE : SOAPY_SDR_FALSE;
            return SoapySDRDevice_writeSetting(device, keys[i], value) == 0;
        }
    }
    return false;
}

static radio_status power_antenna(const setup *self)
{
    if (self->settings->bias_tee && !soapy_set_bias_tee(self->device, true)) {
        return driver_fail(RADIO_BAD_SETTING, self->error,
                           "%s has no bias tee that fobrx can switch", self->tuning->name);
    }
    return RADIO_OK;
}

radio_status soapy_set_up(SoapySDRDevice *device, const radio_settings *settings,
                          radio_tuning *tuning, char *error)
{
    static radio_status (*const steps[])(const setup *) = {
        check_channel, write_driver_settings, set_antenna, set_rate,
        set_frequency, set_amplifier,         set_gain,    power_antenna};
    setup self = {device, settings->channel, settings, tuning, NULL};
    self.error = error;
    radio_status status = RADIO_OK;
    for (size_t i = 0; i < COUNT_OF(steps) && status == RADIO_OK; i++) {
        status = steps[i](&self);
    }
    return status;
}
