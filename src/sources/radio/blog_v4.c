#include "sources/radio/blog_v4.h"

#include <string.h>

#include "sources/radio/rtl_limits.h"

/* The V4's triplexer feeds one input of the tuner below 28.8 MHz, one up to 250 MHz and one above.
 * The old library knows only the last two, and changes between them at 345 MHz. */
#define LOWEST_VHF_HZ 28.8e6
#define LOWEST_UHF_HZ 250e6
#define OLD_SWITCH_HZ 345e6

enum {
    CRYSTAL_HZ = 28800000,
    ANY_UHF_HZ = 433920000,
    UPCONVERTER_BYPASS_GPIO = 5 /* on later batches */
};

static bool has_v4_strings(const char *maker, const char *product)
{
    return strcmp(maker, "RTLSDRBlog") == 0 && strcmp(product, "Blog V4") == 0;
}

/* The library has no call for its version, and forks number theirs freely: ask for the crystal. */
static bool is_mistuned(rtlsdr_dev_t *device)
{
    char maker[RTL_USB_STRING_SIZE] = "";
    char product[RTL_USB_STRING_SIZE] = "";
    uint32_t crystal_hz = 0;
    rtlsdr_get_usb_strings(device, maker, product, NULL);
    rtlsdr_get_xtal_freq(device, NULL, &crystal_hz);
    return has_v4_strings(maker, product) && crystal_hz != CRYSTAL_HZ;
}

static radio_status check_input(double freq_hz, char *error)
{
    if (freq_hz > OLD_SWITCH_HZ || (freq_hz > LOWEST_VHF_HZ && freq_hz < LOWEST_UHF_HZ)) {
        return RADIO_OK;
    }
    return driver_fail(RADIO_BAD_SETTING, error,
                       "this librtlsdr predates the RTL-SDR Blog V4, and would listen to the wrong "
                       "antenna input at %.9g MHz. Install librtlsdr 2.0 or later.",
                       freq_hz / 1e6);
}

radio_status blog_v4_correct(rtlsdr_dev_t *device, const radio_settings *settings,
                             radio_tuning *tuning, char *error)
{
    if (!is_mistuned(device)) {
        return RADIO_OK;
    }
    radio_status status = check_input(settings->center_freq_hz, error);
    for (size_t band = 0; band < settings->hop_count && status == RADIO_OK; band++) {
        status = driver_judge_band(settings, band, check_input(settings->hop_freqs_hz[band], error),
                                   tuning);
    }
    if (status != RADIO_OK) {
        return status;
    }
    /* Opening calibrated the IF filter against the wrong crystal. Turning direct sampling off
     * initialises the tuner again, which selects the UHF input, and then retunes. */
    if (rtlsdr_set_xtal_freq(device, 0, CRYSTAL_HZ) != 0 ||
        rtlsdr_set_center_freq(device, ANY_UHF_HZ) != 0 ||
        rtlsdr_set_direct_sampling(device, 0) != 0 ||
        rtlsdr_set_bias_tee_gpio(device, UPCONVERTER_BYPASS_GPIO, 1) != 0) {
        return driver_fail(RADIO_UNAVAILABLE, error, "%s failed to set its crystal", tuning->name);
    }
    tuning->note = "this librtlsdr predates the RTL-SDR Blog V4, so fobrx corrects its tuning; if "
                   "presses are missed, install librtlsdr 2.0 or later";
    return RADIO_OK;
}

radio_status blog_v4_refuse(const char *serial, char *error)
{
    const int index = serial ? rtlsdr_get_index_by_serial(serial) : 0;
    char maker[RTL_USB_STRING_SIZE] = "";
    char product[RTL_USB_STRING_SIZE] = "";
    rtlsdr_dev_t *device = NULL;
    /* A dongle that is absent or busy is for the driver to tell of. */
    if (index < 0 || rtlsdr_get_device_usb_strings((uint32_t)index, maker, product, NULL) != 0 ||
        !has_v4_strings(maker, product) || rtlsdr_open(&device, (uint32_t)index) != 0 || !device) {
        return RADIO_OK;
    }
    const bool mistuned = is_mistuned(device);
    rtlsdr_close(device);
    return mistuned ? driver_fail(RADIO_BAD_SETTING, error,
                                  "this librtlsdr predates the RTL-SDR Blog V4, and tunes it "
                                  "wrongly under SoapySDR. Give -d %d, or install librtlsdr 2.0 or "
                                  "later.",
                                  index)
                    : RADIO_OK;
}
