/* The E4000 tuner, which the dongle has in place of its R820T when FAKE_RADIO_E4000 is 1.
 * Logs e4000_gain, in dB, whenever its gain is written. */
#ifndef FOBRX_TESTS_LIVE_FAKES_E4000_H
#define FOBRX_TESTS_LIVE_FAKES_E4000_H

#include <stdbool.h>
#include <stdint.h>

enum {
    E4000_ADDRESS = 0xc8
};

bool e4000_is_fitted(void);

/* A register's number, then its value. The number alone chooses the register to be read. */
void e4000_write(const unsigned char *data, uint16_t length);
unsigned char e4000_read(void);

#endif
