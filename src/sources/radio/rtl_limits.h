/* What an RTL2832U dongle can do, whether it is attached here or behind rtl_tcp. */
#ifndef FOBRX_SOURCES_RADIO_RTL_LIMITS_H
#define FOBRX_SOURCES_RADIO_RTL_LIMITS_H

#include "sources/radio/driver.h"

enum {
    RTL_USB_STRING_SIZE = 257
};

/* Checks the rate, which needs no dongle, and fills in all of `tuning` but the name. */
radio_status rtl_plan_tuning(const radio_settings *settings, double default_rate_hz,
                             radio_tuning *tuning, char *error);

/* The centre, and each that it will hop to. `tuner` is an rtlsdr_tuner. An unknown one passes. */
radio_status rtl_check_frequencies(uint32_t tuner, const radio_settings *settings,
                                   radio_tuning *tuning, char *error);

/* The steps and the result are in tenths of a dB. There must be at least one. */
int rtl_nearest_step(const int *steps, size_t count, double gain_db);

/* The nearest gain that `tuner` has: an E4000 ignores any other. NaN, and any gain for an unknown
 * tuner, come back as they are. */
double rtl_snap_gain_db(uint32_t tuner, double gain_db);

#endif
