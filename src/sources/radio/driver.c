#include "sources/radio/driver.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "sources/quantity.h"

radio_status driver_fail(radio_status status, char *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, SOURCE_ERROR_SIZE, format, arguments);
    va_end(arguments);
    return status;
}

gain_text radio_gain_text(const radio_tuning *tuning)
{
    gain_text gain = {"automatic gain"};
    if (!isnan(tuning->gain_db)) {
        snprintf(gain.text, sizeof gain.text, "gain %.4g dB", tuning->gain_db);
    }
    return gain;
}

radio_status driver_judge_band(const radio_settings *settings, size_t band, radio_status tried,
                               radio_tuning *tuning)
{
    const bool is_left_out = tried == RADIO_BAD_SETTING && settings->skips_unreachable && band > 0;
    tuning->unreachable[band] |= is_left_out;
    return is_left_out ? RADIO_OK : tried;
}

void driver_leave_out_unreachable(radio_settings *settings, const radio_tuning *tuning)
{
    char text[SOURCE_ERROR_SIZE] = "left out, since this radio cannot tune there:";
    size_t kept = 0;
    for (size_t band = 0; band < settings->hop_count; band++) {
        const size_t used = strlen(text);
        if (tuning->unreachable[band]) {
            snprintf(text + used, sizeof text - used, "%s %s", kept < band ? "," : "",
                     format_quantity(settings->hop_freqs_hz[band], "Hz").text);
        } else {
            settings->hop_freqs_hz[kept++] = settings->hop_freqs_hz[band];
        }
    }
    if (kept < settings->hop_count) {
        settings->inform(text);
    }
    settings->hop_count = kept;
}

static driver_opener *opener_for(const char *device)
{
    size_t word = strcspn(device, ":");
    if (word == strlen("rtl_tcp") && strncmp(device, "rtl_tcp", word) == 0) {
        return driver_open_rtl_tcp;
    }
    bool is_serial = device[0] == ':' && device[1] != '\0';
    bool is_index = device[0] != '\0' && device[strspn(device, "0123456789")] == '\0';
    if (is_serial || is_index) {
        return driver_open_rtlsdr;
    }
    return strstr(device, "driver=") ? driver_open_soapy : NULL;
}

radio_status driver_open(const radio_settings *settings, radio_driver **opened, char *error)
{
    driver_opener *opener =
        radio_is_recording(settings) ? driver_open_playback : opener_for(settings->device);
    if (!opener) {
        return driver_fail(
            RADIO_BAD_SETTING, error,
            "'%.200s' names no radio: give an index such as 0, :SERIAL, "
            "rtl_tcp:HOST:PORT, file:PATH, or a SoapySDR query such as driver=hackrf",
            settings->device);
    }
    if (opener != driver_open_soapy && (settings->rf_amplifier || settings->channel ||
                                        settings->antenna || settings->driver_setting_count)) {
        return driver_fail(RADIO_BAD_SETTING, error,
                           "--amp, --channel, --antenna and --setting are for SoapySDR radios, "
                           "which are chosen with -d driver=NAME");
    }
    return opener(settings, opened, error);
}
