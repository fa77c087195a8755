#include "sources/radio/driver.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

radio_status driver_fail(radio_status status, char *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, SOURCE_ERROR_SIZE, format, arguments);
    va_end(arguments);
    return status;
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
    driver_opener *opener = opener_for(settings->device);
    if (!opener) {
        return driver_fail(RADIO_BAD_SETTING, error,
                           "'%.200s' names no radio: give an index such as 0, :SERIAL, "
                           "rtl_tcp:HOST:PORT, or a SoapySDR query such as driver=hackrf",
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
