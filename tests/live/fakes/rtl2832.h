/* The registers of an RTL2832U with an R820T tuner. It works out from them what the dongle was set
 * to, and logs rate, freq, ppm, manual_gain, gain_steps and bias. Fault: "pll" never locks. */
#ifndef FOBRX_TESTS_LIVE_FAKES_RTL2832_H
#define FOBRX_TESTS_LIVE_FAKES_RTL2832_H

#include <stdbool.h>
#include <stdint.h>

/* A control transfer's wValue, wIndex and data. */
/* With FAKE_RADIO_BLOG_V4=1 the tuner is an R828D, on the same 28.8 MHz crystal. */
bool rtl2832_is_blog_v4(void);

void rtl2832_write(uint16_t value, uint16_t index, const unsigned char *data, uint16_t length);
void rtl2832_read(uint16_t value, uint16_t index, unsigned char *data, uint16_t length);

/* In standby the tuner's PLL does not lock. Logs standby. */
void rtl2832_set_standby(bool standby);

/* Safe beside a write from another thread, as rtl_tcp makes them. */
double rtl2832_rate_hz(void);

#endif
