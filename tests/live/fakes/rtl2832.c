#include "rtl2832.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "air.h"
#include "e4000.h"

#define CRYSTAL_HZ 28.8e6

enum {
    BLOCK_DEMODULATOR = 0,
    BLOCK_SYSTEM = 2,
    BLOCK_I2C = 6,
    GPIO_OUTPUT = 0x3001, /* bit 0 powers the bias tee; bit 5 bypasses a V4's upconverter */
    R820T_ADDRESS = 0x34,
    R828D_ADDRESS = 0x74,
    STANDBY = 0xb1 /* in the tuner's POWER register; closing also resets the gain */
};

enum { /* on the demodulator's page 1 */
    I2C_REPEATER = 0x01,
    IF_FREQUENCY = 0x19,
    RATE_CORRECTION = 0x3e,
    RESAMPLING_RATIO = 0x9f
};

enum { /* in the tuner */
    LNA_GAIN = 0x05,
    POWER = 0x06,
    MIXER_GAIN = 0x07,
    PLL_DIVIDER = 0x10,
    PLL_INTEGER = 0x14,
    PLL_FRACTION = 0x15
};

static unsigned char demodulator[256];
static unsigned char tuner[256];
static unsigned char gpio;
static atomic_uint rate_hz = 2048000;

bool rtl2832_is_blog_v4(void)
{
    return air_setting("FAKE_RADIO_BLOG_V4", 0) != 0;
}

static unsigned tuner_address(void)
{
    return rtl2832_is_blog_v4() ? R828D_ADDRESS : R820T_ADDRESS;
}

static unsigned big_endian(unsigned address, unsigned bytes)
{
    unsigned value = 0;
    for (unsigned i = 0; i < bytes; i++) {
        value = value << 8 | demodulator[address + i];
    }
    return value;
}

static double twos_complement(unsigned value, int bits)
{
    value &= (1U << bits) - 1;
    return value >> (bits - 1) ? value - ldexp(1, bits) : value;
}

static double center_freq_hz(void)
{
    double whole = 13 + 4 * (tuner[PLL_INTEGER] & 0x3f) + (tuner[PLL_INTEGER] >> 6);
    double fraction = (tuner[PLL_FRACTION] + 256 * tuner[PLL_FRACTION + 1]) / 65536.0;
    double oscillator_hz = ldexp(CRYSTAL_HZ * (whole + fraction), -(tuner[PLL_DIVIDER] >> 5));
    return oscillator_hz +
           ldexp(twos_complement(big_endian(IF_FREQUENCY, 3), 22), -22) * CRYSTAL_HZ;
}

static void write_demodulator(unsigned address, const unsigned char *data, uint16_t length)
{
    for (unsigned i = 0; i < length; i++) {
        demodulator[(address + i) % sizeof demodulator] = data[i];
    }
    if (address == RESAMPLING_RATIO + 2) {
        unsigned ratio = big_endian(RESAMPLING_RATIO, 4);
        ratio |= (ratio & 0x08000000) << 1;
        rate_hz = (unsigned)lround(ldexp(CRYSTAL_HZ, 22) / ratio);
        air_log("rate", rate_hz);
    } else if (address == RATE_CORRECTION) {
        air_log("ppm", round(ldexp(twos_complement(big_endian(address, 2), 14), -24) * -1e6));
    }
}

static void log_tuner(void)
{
    air_tune(center_freq_hz());
    air_log("manual_gain", tuner[LNA_GAIN] >> 4 & 1);
    air_log("gain_steps", (tuner[LNA_GAIN] & 0x0f) + (tuner[MIXER_GAIN] & 0x0f));
}

void rtl2832_write(uint16_t value, uint16_t index, const unsigned char *data, uint16_t length)
{
    unsigned block = index >> 8;
    if (block == BLOCK_DEMODULATOR && (index & 0x0f) == 1) {
        write_demodulator(value >> 8, data, length);
        if (value >> 8 == I2C_REPEATER && tuner[POWER] != STANDBY) {
            log_tuner();
        }
    } else if (block == BLOCK_SYSTEM && value == GPIO_OUTPUT) {
        gpio = data[0];
        air_log("bias", gpio & 1);
        air_log("upconverter_bypass", gpio >> 5 & 1);
    } else if (block == BLOCK_I2C && value == tuner_address()) {
        for (unsigned i = 1; i < length; i++) {
            tuner[(data[0] + i - 1) % sizeof tuner] = data[i];
        }
    } else if (block == BLOCK_I2C && value == E4000_ADDRESS) {
        e4000_write(data, length);
    }
}

void rtl2832_read(uint16_t value, uint16_t index, unsigned char *data, uint16_t length)
{
    memset(data, 0, length);
    if (index >> 8 == BLOCK_SYSTEM && value == GPIO_OUTPUT) {
        data[0] = gpio;
    } else if (index >> 8 == BLOCK_I2C && value == E4000_ADDRESS && e4000_is_fitted()) {
        data[0] = e4000_read();
    } else if (index >> 8 == BLOCK_I2C && value == tuner_address()) {
        bool locked = !air_has_fault("pll") && tuner[POWER] != STANDBY;
        /* The chip's identity, its PLL's lock and its oscillator's trim. */
        const unsigned char status[] = {0x69, 0, locked ? 0x02 : 0, 0,
                                        rtl2832_is_blog_v4() ? 0x08 : 0x04};
        memcpy(data, status, length < sizeof status ? length : sizeof status);
    }
}

void rtl2832_set_standby(bool standby)
{
    tuner[POWER] = standby ? STANDBY : 0;
    air_log("standby", standby);
}

double rtl2832_rate_hz(void)
{
    return rate_hz;
}
