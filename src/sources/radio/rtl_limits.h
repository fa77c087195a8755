/* What an RTL2832U dongle can do, whether it is attached here or behind rtl_tcp. */
#ifndef FOBRX_SOURCES_RADIO_RTL_LIMITS_H
#define FOBRX_SOURCES_RADIO_RTL_LIMITS_H

#include "sources/radio/driver.h"

/* Checks the rate, which needs no dongle, and fills in all of `tuning` but the name. */
radio_status rtl_plan_tuning(const radio_settings *settings, double default_rate_hz,
                             radio_tuning *tuning, char *error);

/* `tuner` is an rtlsdr_tuner. An unknown one passes. */
radio_status rtl_check_frequency(uint32_t tuner, double freq_hz, char *error);

#endif
