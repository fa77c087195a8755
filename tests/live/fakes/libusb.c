/* Stands in for libusb under the real librtlsdr, with FAKE_RADIO_COUNT dongles attached (1 if not
 * set). Faults: "permission", "busy" and "dvb" on opening; "unplug" and "stall" in the stream;
 * "overrun" loses samples whenever the program is held up for longer than its transfers last. */
#include <libusb.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "air.h"
#include "rtl2832.h"

enum {
    MAX_DONGLES = 8,
    MAX_TRANSFERS = 256,
    MAKER_STRING = 1,
    PRODUCT_STRING = 2,
    SERIAL_STRING = 3
};

#define LONGEST_WAIT_S 0.02

struct libusb_device {
    int number;
};

struct libusb_device_handle {
    libusb_device *device;
};

static libusb_device dongles[MAX_DONGLES];

/* Only the thread that streams touches these. */
static struct {
    struct libusb_transfer *transfer;
    bool cancelled;
} queue[MAX_TRANSFERS];
static size_t queued;
static bool streaming;
static bool stalled;
static size_t transfers_before_overrun;
static size_t overrun_samples;

int libusb_init(libusb_context **ctx)
{
    *ctx = NULL;
    return 0;
}

void libusb_exit(libusb_context *ctx)
{
    (void)ctx;
}

ssize_t libusb_get_device_list(libusb_context *ctx, libusb_device ***list)
{
    (void)ctx;
    static libusb_device *attached[MAX_DONGLES];
    int count = air_is_unplugged() ? 0 : (int)fmin(air_setting("FAKE_RADIO_COUNT", 1), MAX_DONGLES);
    for (int i = 0; i < count; i++) {
        dongles[i].number = i;
        attached[i] = &dongles[i];
    }
    *list = attached;
    return count;
}

void libusb_free_device_list(libusb_device **list, int unref_devices)
{
    (void)list, (void)unref_devices;
}

int libusb_get_device_descriptor(libusb_device *dev, struct libusb_device_descriptor *desc)
{
    (void)dev;
    *desc = (struct libusb_device_descriptor){.idVendor = 0x0bda,
                                              .idProduct = 0x2838,
                                              .iManufacturer = MAKER_STRING,
                                              .iProduct = PRODUCT_STRING,
                                              .iSerialNumber = SERIAL_STRING};
    return 0;
}

int libusb_open(libusb_device *dev, libusb_device_handle **dev_handle)
{
    static libusb_device_handle handles[MAX_DONGLES];
    if (air_has_fault("permission")) {
        return LIBUSB_ERROR_ACCESS;
    }
    handles[dev->number].device = dev;
    *dev_handle = &handles[dev->number];
    return 0;
}

void libusb_close(libusb_device_handle *dev_handle)
{
    (void)dev_handle;
}

libusb_device *libusb_get_device(libusb_device_handle *dev_handle)
{
    return dev_handle->device;
}

int libusb_get_string_descriptor_ascii(libusb_device_handle *dev_handle, uint8_t desc_index,
                                       unsigned char *data, int length)
{
    const char *product = getenv("FAKE_RADIO_PRODUCT");
    if (desc_index == SERIAL_STRING) {
        return snprintf((char *)data, (size_t)length, "%08d", 101 + dev_handle->device->number);
    }
    if (rtl2832_is_blog_v4()) {
        return snprintf((char *)data, (size_t)length, "%s",
                        desc_index == MAKER_STRING ? "RTLSDRBlog" : "Blog V4");
    }
    return snprintf((char *)data, (size_t)length, "%s",
                    desc_index == MAKER_STRING ? "Realtek"
                    : product                  ? product
                                               : "RTL2838UHIDIR");
}

int libusb_kernel_driver_active(libusb_device_handle *dev_handle, int interface_number)
{
    (void)dev_handle, (void)interface_number;
    return air_has_fault("dvb");
}

int libusb_detach_kernel_driver(libusb_device_handle *dev_handle, int interface_number)
{
    (void)dev_handle, (void)interface_number;
    return LIBUSB_ERROR_ACCESS;
}

int libusb_attach_kernel_driver(libusb_device_handle *dev_handle, int interface_number)
{
    (void)dev_handle, (void)interface_number;
    return 0;
}

int libusb_claim_interface(libusb_device_handle *dev_handle, int interface_number)
{
    (void)interface_number;
    if (air_has_fault("busy") || air_has_fault("dvb")) {
        return LIBUSB_ERROR_BUSY;
    }
    air_log("claimed", dev_handle->device->number);
    return 0;
}

int libusb_release_interface(libusb_device_handle *dev_handle, int interface_number)
{
    (void)interface_number;
    air_log("released", dev_handle->device->number);
    return 0;
}

int libusb_reset_device(libusb_device_handle *dev_handle)
{
    (void)dev_handle;
    return 0;
}

int libusb_control_transfer(libusb_device_handle *dev_handle, uint8_t request_type,
                            uint8_t bRequest, uint16_t wValue, uint16_t wIndex, unsigned char *data,
                            uint16_t wLength, unsigned int timeout)
{
    (void)dev_handle, (void)bRequest, (void)timeout;
    if (air_is_unplugged()) {
        memset(data, 0, wLength);
        return LIBUSB_ERROR_NO_DEVICE;
    }
    if (request_type & LIBUSB_ENDPOINT_IN) {
        rtl2832_read(wValue, wIndex, data, wLength);
    } else {
        rtl2832_write(wValue, wIndex, data, wLength);
    }
    return wLength;
}

int libusb_bulk_transfer(libusb_device_handle *dev_handle, unsigned char endpoint,
                         unsigned char *data, int length, int *actual_length, unsigned int timeout)
{
    (void)dev_handle, (void)endpoint, (void)timeout;
    air_take(data, (size_t)length / 2, rtl2832_rate_hz());
    *actual_length = length;
    return 0;
}

unsigned char *libusb_dev_mem_alloc(libusb_device_handle *dev_handle, size_t length)
{
    (void)dev_handle;
    return calloc(length, 1);
}

int libusb_dev_mem_free(libusb_device_handle *dev_handle, unsigned char *buffer, size_t length)
{
    (void)dev_handle, (void)length;
    free(buffer);
    return 0;
}

struct libusb_transfer *libusb_alloc_transfer(int iso_packets)
{
    (void)iso_packets;
    return calloc(1, sizeof(struct libusb_transfer));
}

void libusb_free_transfer(struct libusb_transfer *transfer)
{
    queued = transfers_before_overrun = 0;
    streaming = stalled = false;
    free(transfer);
}

int libusb_submit_transfer(struct libusb_transfer *transfer)
{
    if (queued == MAX_TRANSFERS) {
        return LIBUSB_ERROR_NO_MEM;
    }
    if (!streaming) {
        streaming = true;
        air_log("transfer_bytes", transfer->length);
        air_start(rtl2832_rate_hz());
    }
    queue[queued].transfer = transfer;
    queue[queued++].cancelled = false;
    return 0;
}

int libusb_cancel_transfer(struct libusb_transfer *transfer)
{
    for (size_t i = 0; i < queued; i++) {
        if (queue[i].transfer == transfer && !queue[i].cancelled) {
            queue[i].cancelled = true;
            return 0;
        }
    }
    return LIBUSB_ERROR_NOT_FOUND;
}

static void complete(size_t place, enum libusb_transfer_status status)
{
    struct libusb_transfer *transfer = queue[place].transfer;
    memmove(queue + place, queue + place + 1, (--queued - place) * sizeof queue[0]);
    transfer->status = status;
    transfer->actual_length = status == LIBUSB_TRANSFER_COMPLETED ? transfer->length : 0;
    transfer->callback(transfer);
}

static bool complete_failures(void)
{
    if (air_fault_strikes("unplug")) {
        air_unplug();
    }
    bool unplugged = air_is_unplugged();
    size_t before = queued;
    for (size_t place = queued; place-- > 0;) {
        if (queue[place].cancelled || unplugged) {
            complete(place, unplugged ? LIBUSB_TRANSFER_NO_DEVICE : LIBUSB_TRANSFER_CANCELLED);
        }
    }
    return queued != before;
}

/* A real dongle fills the queued transfers while nobody is looking, and then has to drop samples.
 */
static void overrun_if_neglected(size_t count, double rate_hz)
{
    if (transfers_before_overrun > 0 && --transfers_before_overrun == 0) {
        air_take(NULL, overrun_samples, rate_hz);
    }
    double excess_s = air_lateness_s(count * queued, rate_hz);
    if (transfers_before_overrun == 0 && excess_s > 0 && air_has_fault("overrun")) {
        transfers_before_overrun = queued;
        overrun_samples = (size_t)(excess_s * rate_hz);
    }
}

int libusb_handle_events_timeout_completed(libusb_context *ctx, struct timeval *tv,
                                           int *completed) /* NOLINT: libusb's own signature */
{
    (void)ctx;
    if (complete_failures() || (completed && *completed) || (!tv->tv_sec && !tv->tv_usec)) {
        return 0;
    }
    stalled |= air_fault_strikes("stall");
    if (stalled || queued == 0) {
        air_sleep(LONGEST_WAIT_S);
        return 0;
    }
    size_t count = (size_t)queue[0].transfer->length / 2;
    double rate_hz = rtl2832_rate_hz();
    double early_s = -air_lateness_s(count, rate_hz);
    if (early_s > 0) {
        air_sleep(fmin(early_s, LONGEST_WAIT_S));
        return 0;
    }
    overrun_if_neglected(count, rate_hz);
    air_take(queue[0].transfer->buffer, count, rate_hz);
    complete(0, LIBUSB_TRANSFER_COMPLETED);
    return 0;
}

/* rtl_433 links these two, and runs beside the fake with no dongle of its own. */
const char *libusb_error_name(int errcode)
{
    (void)errcode;
    return "LIBUSB_ERROR_OTHER";
}

const char *libusb_strerror(int errcode)
{
    return libusb_error_name(errcode);
}
