/* Sets up an open SoapySDR device. A driver may ignore a setter, so the values are read back. */
#ifndef FOBRX_SOURCES_RADIO_SOAPY_SETUP_H
#define FOBRX_SOURCES_RADIO_SOAPY_SETUP_H

#include <SoapySDR/Device.h>

#include "sources/radio/driver.h"

/* `tuning` comes with its name, and gets the rest. */
radio_status soapy_set_up(SoapySDRDevice *device, const radio_settings *settings,
                          radio_tuning *tuning, char *error);

/* Tunes to the centre in `settings`, and notes in `tuning` where that really is. */
radio_status soapy_tune(SoapySDRDevice *device, const radio_settings *settings,
                        radio_tuning *tuning, char *error);

/* False if the driver has no bias tee, or refuses. */
bool soapy_set_bias_tee(SoapySDRDevice *device, bool on);

#endif
