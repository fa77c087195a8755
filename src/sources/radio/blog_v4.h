/* An RTL-SDR Blog V4 under a librtlsdr that predates it, such as 0.6. That takes the R828D's
 * crystal for 16 MHz in place of 28.8, and so tunes to 1.8 times the frequency. */
#ifndef FOBRX_SOURCES_RADIO_BLOG_V4_H
#define FOBRX_SOURCES_RADIO_BLOG_V4_H

#include <rtl-sdr.h>

#include "sources/radio/driver.h"

/* Call it on any dongle that has just been opened. It corrects such a V4 and says so in the
 * tuning's `note`, or refuses a frequency for which the library picks the wrong antenna input. */
radio_status blog_v4_correct(rtlsdr_dev_t *device, const radio_settings *settings,
                             radio_tuning *tuning, char *error);

/* Refuses such a V4 for a driver that cannot correct it. With no `serial`, the first dongle. */
radio_status blog_v4_refuse(const char *serial, char *error);

#endif
