#include "sources/radio/rtl_limits.h"

#include <rtl-sdr.h>

#include "support/numeric.h"

/* In tenths of a dB. librtlsdr tells them only for a dongle that is open on this machine. */
static const int e4000_steps[] = {-10, 15, 40, 65, 90, 115, 140, 165, 190, 215, 240, 290, 340, 420};
static const int fc0012_steps[] = {-99, -40, 71, 179, 192};
static const int fc0013_steps[] = {-99, -73, -65, -63, -60, -58, -54, 58,  61,  63,  65, 67,
                                   68,  70,  71,  179, 181, 182, 184, 186, 188, 191, 197};
static const int fc2580_steps[] = {0};
static const int r82xx_steps[] = {0,   9,   14,  27,  37,  77,  87,  125, 144, 157,
                                  166, 197, 207, 229, 254, 280, 297, 328, 338, 364,
                                  372, 386, 402, 421, 434, 439, 445, 480, 496};

static const struct {
    const char *name;
    double lowest_hz;
    double highest_hz;
    const int *gain_steps;
    size_t gain_step_count;
} tuners[] = {
    [RTLSDR_TUNER_E4000] = {"E4000", 52e6, 2200e6, e4000_steps, COUNT_OF(e4000_steps)},
    [RTLSDR_TUNER_FC0012] = {"FC0012", 22e6, 948.6e6, fc0012_steps, COUNT_OF(fc0012_steps)},
    [RTLSDR_TUNER_FC0013] = {"FC0013", 22e6, 1100e6, fc0013_steps, COUNT_OF(fc0013_steps)},
    [RTLSDR_TUNER_FC2580] = {"FC2580", 146e6, 924e6, fc2580_steps, COUNT_OF(fc2580_steps)},
    [RTLSDR_TUNER_R820T] = {"R820T", 24e6, 1766e6, r82xx_steps, COUNT_OF(r82xx_steps)},
    [RTLSDR_TUNER_R828D] = {"R828D", 24e6, 1766e6, r82xx_steps, COUNT_OF(r82xx_steps)},
};

static bool is_known(uint32_t tuner)
{
    return tuner < COUNT_OF(tuners) && tuners[tuner].name;
}

static radio_status fail_too_high(double freq_hz, char *error)
{
    return driver_fail(RADIO_BAD_SETTING, error, "no RTL-SDR tunes as high as %.9g MHz",
                       freq_hz / 1e6);
}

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
        return fail_too_high(settings->center_freq_hz, error);
    }
    *tuning = (radio_tuning){.input = FOBRX_INPUT_CU8,
                             .sample_rate_hz = rate_hz,
                             .center_freq_hz = round(settings->center_freq_hz),
                             .gain_db = settings->gain_db};
    return RADIO_OK;
}

static radio_status check_frequency(uint32_t tuner, double freq_hz, char *error)
{
    if (freq_hz > UINT32_MAX) {
        return fail_too_high(freq_hz, error);
    }
    if (!is_known(tuner) ||
        (freq_hz >= tuners[tuner].lowest_hz && freq_hz <= tuners[tuner].highest_hz)) {
        return RADIO_OK;
    }
    return driver_fail(RADIO_BAD_SETTING, error,
                       "the dongle's %s tuner cannot tune to %.9g MHz: it covers %g to %g MHz",
                       tuners[tuner].name, freq_hz / 1e6, tuners[tuner].lowest_hz / 1e6,
                       tuners[tuner].highest_hz / 1e6);
}

radio_status rtl_check_frequencies(uint32_t tuner, const radio_settings *settings,
                                   radio_tuning *tuning, char *error)
{
    radio_status status = check_frequency(tuner, round(settings->center_freq_hz), error);
    for (size_t band = 0; band < settings->hop_count && status == RADIO_OK; band++) {
        status = driver_judge_band(
            settings, band, check_frequency(tuner, round(settings->hop_freqs_hz[band]), error),
            tuning);
    }
    return status;
}

int rtl_nearest_step(const int *steps, size_t count, double gain_db)
{
    int nearest = steps[0];
    for (size_t i = 1; i < count; i++) {
        if (fabs(steps[i] - gain_db * 10) < fabs(nearest - gain_db * 10)) {
            nearest = steps[i];
        }
    }
    return nearest;
}

double rtl_snap_gain_db(uint32_t tuner, double gain_db)
{
    if (isnan(gain_db) || !is_known(tuner)) {
        return gain_db;
    }
    return rtl_nearest_step(tuners[tuner].gain_steps, tuners[tuner].gain_step_count, gain_db) /
           10.0;
}
