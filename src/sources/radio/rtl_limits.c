#include "sources/radio/rtl_limits.h"

#include <rtl-sdr.h>

#include "support/numeric.h"

static const struct {
    const char *name;
    double lowest_hz;
    double highest_hz;
} tuners[] = {
    [RTLSDR_TUNER_E4000] = {"E4000", 52e6, 2200e6},
    [RTLSDR_TUNER_FC0012] = {"FC0012", 22e6, 948.6e6},
    [RTLSDR_TUNER_FC0013] = {"FC0013", 22e6, 1100e6},
    [RTLSDR_TUNER_FC2580] = {"FC2580", 146e6, 924e6},
    [RTLSDR_TUNER_R820T] = {"R820T", 24e6, 1766e6},
    [RTLSDR_TUNER_R828D] = {"R828D", 24e6, 1766e6},
};

radio_status rtl_plan_tuning(const radio_settings *settings, double default_rate_hz,
                             radio_tuning *tuning, char *error)
{
    double rate_hz =
        settings->sample_rate_hz > 0 ? round(settings->sample_rate_hz) : default_rate_hz;
    if (!(rate_hz > 225e3 && rate_hz <= 300e3) && !(rate_hz > 900e3 && rate_hz <= 3.2e6)) {
        return driver_fail(RADIO_BAD_SETTING, error,
                           "an RTL-SDR cannot sample at %.0f S/s: it takes 225001 to 300000 and "
                           "900001 to 3200000, and may lose samples above 2400000",
                           rate_hz);
    }
    if (settings->center_freq_hz > UINT32_MAX) {
        return driver_fail(RADIO_BAD_SETTING, error, "no RTL-SDR tunes as high as %.9g MHz",
                           settings->center_freq_hz / 1e6);
    }
    *tuning = (radio_tuning){.input = FOBRX_INPUT_CU8,
                             .sample_rate_hz = rate_hz,
                             .center_freq_hz = round(settings->center_freq_hz),
                             .gain_db = settings->gain_db};
    return RADIO_OK;
}

radio_status rtl_check_frequency(uint32_t tuner, double freq_hz, char *error)
{
    if (tuner >= COUNT_OF(tuners) || !tuners[tuner].name ||
        (freq_hz >= tuners[tuner].lowest_hz && freq_hz <= tuners[tuner].highest_hz)) {
        return RADIO_OK;
    }
    return driver_fail(RADIO_BAD_SETTING, error,
                       "the dongle's %s tuner cannot tune to %.9g MHz: it covers %g to %g MHz",
                       tuners[tuner].name, freq_hz / 1e6, tuners[tuner].lowest_hz / 1e6,
                       tuners[tuner].highest_hz / 1e6);
}
