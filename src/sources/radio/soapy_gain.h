/* One gain figure for any SoapySDR radio: higher is more sensitive, and it never switches on an RF
 * amplifier. SoapySDR's own overall gain promises neither. */
#ifndef FOBRX_SOURCES_RADIO_SOAPY_GAIN_H
#define FOBRX_SOURCES_RADIO_SOAPY_GAIN_H

#include <SoapySDR/Device.h>
#include <stdbool.h>

/* `*gain_db` is the request, or NaN to keep the driver's default, and becomes what was set.
 * False if the driver refuses. */
bool soapy_set_gain(SoapySDRDevice *device, size_t channel, double *gain_db);

bool soapy_has_amplifier(SoapySDRDevice *device, size_t channel);

/* False if the driver refuses. */
bool soapy_switch_amplifier(SoapySDRDevice *device, size_t channel, bool on);

#endif
