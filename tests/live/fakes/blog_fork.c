/* Preloaded, this gives the stock librtlsdr the habits of RTL-SDR Blog's fork. Setting the rate
 * retunes. Tuning below the tuner's range puts it in standby, and the next tune wakes it only after
 * a first attempt has failed to lock. */
#include <dlfcn.h>
#include <rtl-sdr.h>

#include "rtl2832.h"

enum {
    LOWEST_TUNER_HZ = 24000000
};

static bool in_standby;

static int call_stock(const char *name, rtlsdr_dev_t *dev, uint32_t value)
{
    int (*setter)(rtlsdr_dev_t *, uint32_t);
    *(void **)&setter = dlsym(RTLD_NEXT, name);
    return setter(dev, value);
}

int rtlsdr_set_center_freq(rtlsdr_dev_t *dev, uint32_t freq)
{
    bool wants_standby = freq < LOWEST_TUNER_HZ;
    if (wants_standby != in_standby) {
        call_stock(__func__, dev, freq);
        in_standby = wants_standby;
        rtl2832_set_standby(in_standby);
    }
    return in_standby ? 0 : call_stock(__func__, dev, freq);
}

int rtlsdr_set_sample_rate(rtlsdr_dev_t *dev, uint32_t rate)
{
    int result = call_stock(__func__, dev, rate);
    rtlsdr_set_center_freq(dev, rtlsdr_get_center_freq(dev));
    return result;
}
