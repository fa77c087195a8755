/* A dongle on this machine, through librtlsdr. */
#include <pthread.h>
#include <rtl-sdr.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/radio/blog_v4.h"
#include "sources/radio/chatter.h"
#include "sources/radio/rtl_limits.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

enum {
    USB_PACKET_BYTES = 512, /* librtlsdr ignores a transfer length that is no multiple of this */
    TRANSFERS = 50,         /* a second of blocks, queued in the kernel */
    USB_ERROR_ACCESS = -3,  /* libusb's codes, which rtlsdr_open hands on */
    USB_ERROR_BUSY = -6,
    CORRECTION_UNCHANGED = -2
};

#define STALL_S 3.0
#define SETTLE_S 0.03 /* the PLL locks well within this, and the transfer under way ends */
#define CANCEL_RETRY_S 0.005

typedef struct {
    radio_driver base;
    rtlsdr_dev_t *device;
    sample_ring *ring;
    pthread_t usb_thread;
    bool streaming;
    bool is_awaited; /* if it is lost */
    atomic_bool finished;
    /* The USB thread's own. */
    double last_transfer_s;
    unsigned transfers_until_loss;
} dongle;

static uint32_t transfer_bytes(const dongle *self)
{
    double packets = DRIVER_BLOCK_S * self->base.tuning.sample_rate_hz * 2 / USB_PACKET_BYTES;
    return (uint32_t)ceil(packets) * USB_PACKET_BYTES;
}

/* librtlsdr never tells of lost samples, but a pause longer than the queue proves a loss. If this
 * process was held up, the loss lies behind the queued transfers; if the dongle was, it lies here.
 */
static void watch_for_loss(dongle *self)
{
    double now_s = monotonic_s();
    if (self->transfers_until_loss > 0 && --self->transfers_until_loss == 0) {
        ring_mark_loss(self->ring);
    }
    if (self->last_transfer_s > 0 && now_s - self->last_transfer_s > TRANSFERS * DRIVER_BLOCK_S) {
        ring_mark_break(self->ring);
        self->transfers_until_loss = TRANSFERS;
    }
    self->last_transfer_s = now_s;
}

static void on_transfer(unsigned char *bytes, uint32_t length, void *user)
{
    dongle *self = user;
    watch_for_loss(self);
    ring_write(self->ring, bytes, length / 2);
}

static void *stream(void *user)
{
    dongle *self = user;
    /* Its result says nothing: an unplug can end it with 0. */
    rtlsdr_read_async(self->device, on_transfer, self, TRANSFERS, transfer_bytes(self));
    self->finished = true;
    return NULL;
}

static bool pump(radio_driver *base, sample_ring *ring, char *error)
{
    dongle *self = (dongle *)base;
    if (!self->streaming) {
        self->ring = ring;
        self->streaming = pthread_create(&self->usb_thread, NULL, stream, self) == 0;
        if (!self->streaming) {
            driver_fail(RADIO_UNAVAILABLE, error, "cannot start a thread for %s",
                        base->tuning.name);
            return false;
        }
    }
    sleep_s(DRIVER_WAIT_S);
    if (self->finished) {
        driver_fail(RADIO_UNAVAILABLE, error, "%s was unplugged, or its USB link failed.%s",
                    base->tuning.name,
                    self->is_awaited ? "" : " With --reconnect, fobrx waits for it to come back.");
        return false;
    }
    return true;
}

static bool retune(radio_driver *base, double *freq_hz, char *error)
{
    *freq_hz = round(*freq_hz);
    if (rtlsdr_set_center_freq(((dongle *)base)->device, (uint32_t)*freq_hz) != 0) {
        driver_fail(RADIO_UNAVAILABLE, error, "%s was unplugged, or failed to tune to %.9g MHz",
                    base->tuning.name, *freq_hz / 1e6);
        return false;
    }
    return true;
}

static void close_dongle(radio_driver *base)
{
    dongle *self = (dongle *)base;
    if (self->streaming) {
        /* A cancel that comes before streaming has begun is forgotten. */
        while (!self->finished) {
            rtlsdr_cancel_async(self->device);
            sleep_s(CANCEL_RETRY_S);
        }
        pthread_join(self->usb_thread, NULL);
    }
    rtlsdr_set_bias_tee(self->device, 0);
    rtlsdr_close(self->device);
    free(self);
}

static radio_status fail_permission(uint32_t index, char *error)
{
    return driver_fail(RADIO_UNAVAILABLE, error,
                       "no permission to use RTL-SDR %u. Put this udev rule in "
                       "/etc/udev/rules.d/60-rtl-sdr.rules, join the group plugdev, log in again "
                       "and replug the dongle: SUBSYSTEM==\"usb\", ATTRS{idVendor}==\"0bda\", "
                       "ATTRS{idProduct}==\"283[28]\", MODE=\"0660\", GROUP=\"plugdev\"",
                       index);
}

static radio_status find_serial(const char *wanted, uint32_t count, uint32_t *index, char *error)
{
    uint32_t forbidden = count;
    for (*index = 0; *index < count; ++*index) {
        char serial[RTL_USB_STRING_SIZE] = "";
        int result = rtlsdr_get_device_usb_strings(*index, NULL, NULL, serial);
        if (result == 0 && strcmp(serial, wanted) == 0) {
            return RADIO_OK;
        }
        forbidden = result == USB_ERROR_ACCESS ? *index : forbidden;
    }
    if (forbidden < count) {
        return fail_permission(forbidden, error);
    }
    return driver_fail(RADIO_UNAVAILABLE, error,
                       "no RTL-SDR has the serial '%.256s'; 'fobrx devices' lists them", wanted);
}

static radio_status find_dongle(const char *device, uint32_t *index, char *error)
{
    uint32_t count = rtlsdr_get_device_count();
    if (count == 0) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "no RTL-SDR dongle found. Plug one in, or choose another radio with "
                           "-d; 'fobrx devices' lists them.");
    }
    if (device[0] == ':') {
        return find_serial(device + 1, count, index, error);
    }
    unsigned long number = strtoul(device, NULL, 10);
    if (number >= count) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "there is no RTL-SDR %.20s: %u found, counted from 0", device, count);
    }
    *index = (uint32_t)number;
    return RADIO_OK;
}

static radio_status claim(uint32_t index, rtlsdr_dev_t **device, char *error)
{
    int result = rtlsdr_open(device, index);
    /* The second case is a librtlsdr built never to detach the driver. */
    if ((result == 0 && !*device) || (result < 0 && chatter_collect("Kernel driver is active"))) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "RTL-SDR %u is held by the kernel's DVB driver. Unload that with 'sudo "
                           "modprobe -r dvb_usb_rtl28xxu', and keep it away with the line "
                           "'blacklist dvb_usb_rtl28xxu' in /etc/modprobe.d/rtl-sdr.conf.",
                           index);
    }
    if (result == USB_ERROR_ACCESS) {
        return fail_permission(index, error);
    }
    if (result == USB_ERROR_BUSY) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "RTL-SDR %u is busy: another program, such as rtl_433, rtl_tcp or "
                           "gqrx, is using it",
                           index);
    }
    if (result < 0) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "cannot open RTL-SDR %u (USB error %d); replug it", index, result);
    }
    return RADIO_OK;
}

/* Takes the nearest step itself, because librtlsdr only echoes the request. */
static bool set_gain(dongle *self)
{
    double *gain_db = &self->base.tuning.gain_db;
    if (isnan(*gain_db)) {
        return rtlsdr_set_tuner_gain_mode(self->device, 0) == 0;
    }
    int count = rtlsdr_get_tuner_gains(self->device, NULL);
    int *tenths = count > 0 ? calloc((size_t)count, sizeof *tenths) : NULL;
    if (!tenths) {
        return false;
    }
    rtlsdr_get_tuner_gains(self->device, tenths);
    int nearest = rtl_nearest_step(tenths, (size_t)count, *gain_db);
    free(tenths);
    *gain_db = nearest / 10.0;
    return rtlsdr_set_tuner_gain_mode(self->device, 1) == 0 &&
           rtlsdr_set_tuner_gain(self->device, nearest) == 0;
}

/* Returns null, or the name of what could not be set. */
static const char *apply(dongle *self, const radio_settings *settings)
{
    rtlsdr_dev_t *device = self->device;
    int result = rtlsdr_set_freq_correction(device, (int)lround(settings->ppm));
    if (result != 0 && result != CORRECTION_UNCHANGED) {
        return "frequency correction";
    }
    /* Setting the rate retunes, and at 0 Hz RTL-SDR Blog's library puts the tuner in standby. */
    uint32_t freq_hz = (uint32_t)self->base.tuning.center_freq_hz;
    rtlsdr_set_center_freq(device, freq_hz);
    if (rtlsdr_set_sample_rate(device, (uint32_t)self->base.tuning.sample_rate_hz) != 0) {
        return "sample rate";
    }
    /* Earlier complaints about the PLL mean nothing. Each band is tried while they can be heard. */
    chatter_collect(NULL);
    for (size_t band = 0; band < settings->hop_count; band++) {
        if (!self->base.tuning.unreachable[band] &&
            rtlsdr_set_center_freq(device, (uint32_t)round(settings->hop_freqs_hz[band])) != 0) {
            return "frequency";
        }
    }
    if (rtlsdr_set_center_freq(device, freq_hz) != 0) {
        return "frequency";
    }
    if (chatter_collect("PLL not locked")) {
        return "frequency: the tuner's PLL does not lock";
    }
    if (!set_gain(self) || rtlsdr_set_agc_mode(device, 0) != 0) {
        return "gain";
    }
    if (rtlsdr_set_bias_tee(device, settings->bias_tee) != 0) {
        return "bias tee";
    }
    return rtlsdr_reset_buffer(device) != 0 ? "buffer" : NULL;
}

static radio_status set_up(dongle *self, uint32_t index, const radio_settings *settings,
                           char *error)
{
    radio_tuning *tuning = &self->base.tuning;
    char serial[RTL_USB_STRING_SIZE] = "";
    rtlsdr_get_usb_strings(self->device, NULL, NULL, serial);
    snprintf(tuning->name, sizeof tuning->name,
             serial[0] ? "RTL-SDR %u (serial %s)" : "RTL-SDR %u%s", index, serial);

    enum rtlsdr_tuner tuner = rtlsdr_get_tuner_type(self->device);
    if (tuner == RTLSDR_TUNER_UNKNOWN) {
        return driver_fail(RADIO_UNAVAILABLE, error, "%s has no tuner that librtlsdr knows",
                           tuning->name);
    }
    radio_status status = rtl_check_frequencies(tuner, settings, tuning, error);
    if (status == RADIO_OK) {
        status = blog_v4_correct(self->device, settings, tuning, error);
    }
    const char *refused = status == RADIO_OK ? apply(self, settings) : NULL;
    if (refused) {
        return driver_fail(RADIO_UNAVAILABLE, error, "%s failed to set its %s", tuning->name,
                           refused);
    }
    return status;
}

radio_status driver_open_rtlsdr(const radio_settings *settings, radio_driver **opened, char *error)
{
    dongle *self = calloc(1, sizeof *self);
    if (!self) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->base = (radio_driver){.pump = pump,
                                .retune = retune,
                                .close = close_dongle,
                                .settle_s = SETTLE_S,
                                .stall_s = STALL_S,
                                .stall_advice = "Replug it, or try another port or a powered hub."};
    self->is_awaited = settings->reconnect || settings->outlasts_loss;
    uint32_t index = 0;
    radio_status status =
        rtl_plan_tuning(settings, DRIVER_DEFAULT_RATE_HZ, &self->base.tuning, error);
    if (status == RADIO_OK) {
        status = find_dongle(settings->device, &index, error);
    }
    if (status == RADIO_OK) {
        status = claim(index, &self->device, error);
    }
    if (status != RADIO_OK) {
        free(self);
        return status;
    }
    status = set_up(self, index, settings, error);
    if (status != RADIO_OK) {
        close_dongle(&self->base);
        return status;
    }
    *opened = &self->base;
    return RADIO_OK;
}

void radio_list_rtlsdr(radio_listing_callback on_radio, void *user)
{
    uint32_t count = rtlsdr_get_device_count();
    for (uint32_t index = 0; index < count; index++) {
        char maker[RTL_USB_STRING_SIZE] = "";
        char product[RTL_USB_STRING_SIZE] = "";
        char serial[RTL_USB_STRING_SIZE] = "";
        int result = rtlsdr_get_device_usb_strings(index, maker, product, serial);

        char device[sizeof "4294967295"];
        char name[2 * RTL_USB_STRING_SIZE];
        char problem[SOURCE_ERROR_SIZE];
        snprintf(device, sizeof device, "%u", index);
        snprintf(name, sizeof name, "%s %s", maker, product);
        if (result == USB_ERROR_ACCESS) {
            fail_permission(index, problem);
        } else {
            snprintf(problem, sizeof problem, "cannot open RTL-SDR %u (USB error %d)", index,
                     result);
        }
        radio_listing listing = {device, product[0] ? name : rtlsdr_get_device_name(index),
                                 serial[0] ? serial : NULL, result != 0 ? problem : NULL};
        on_radio(&listing, user);
    }
}
