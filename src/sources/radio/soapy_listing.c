/* Finds the radios that SoapySDR's drivers can see. */
#include <SoapySDR/Device.h>
#include <stdio.h>
#include <string.h>

#include "sources/radio/radio.h"
#include "sources/radio/soapy_drivers.h"

typedef struct {
    radio_listing_callback on_radio;
    void *user;
} lister;

static void list_matches(const char *query, const lister *to)
{
    size_t count = 0;
    SoapySDRKwargs *found = SoapySDRDevice_enumerateStrArgs(query, &count);
    for (size_t i = 0; i < count; i++) {
        const char *label = SoapySDRKwargs_get(&found[i], "label");
        const char *serial = SoapySDRKwargs_get(&found[i], "serial");
        bool has_serial = serial && serial[0] != '\0';
        bool adds_serial = has_serial && !strstr(query, "serial=");
        char device[SOURCE_ERROR_SIZE];
        snprintf(device, sizeof device, "%s%s%s", query, adds_serial ? ",serial=" : "",
                 adds_serial ? serial : "");
        radio_listing listing = {device, label ? label : query, has_serial ? serial : NULL, NULL};
        to->on_radio(&listing, to->user);
    }
    SoapySDRKwargsList_clear(found, count);
}

static void list_driver(const soapy_driver *driver, void *to)
{
    /* radio_list_rtlsdr has the dongles already. */
    if (!driver->failure && soapy_driver_is_local(driver->name) &&
        strcmp(driver->name, "rtlsdr") != 0) {
        char query[RADIO_NAME_SIZE];
        snprintf(query, sizeof query, "driver=%s", driver->name);
        list_matches(query, to);
    }
}

void radio_list_soapy(const char *query, radio_listing_callback on_radio, void *user)
{
    lister to = {on_radio, user};
    if (query) {
        list_matches(query, &to);
    } else {
        soapy_visit_drivers(list_driver, &to);
    }
}

typedef struct {
    void (*say)(const char *text);
} reporter;

static void report_if_unasked(const soapy_driver *driver, void *to)
{
    if (!driver->failure && !soapy_driver_is_local(driver->name)) {
        ((reporter *)to)->say(driver->name);
    }
}

void radio_list_unasked_drivers(void (*on_driver)(const char *name))
{
    soapy_visit_drivers(report_if_unasked, &(reporter){on_driver});
}

static void report_if_broken(const soapy_driver *driver, void *to)
{
    if (driver->failure) {
        char text[SOURCE_ERROR_SIZE];
        snprintf(text, sizeof text, "the SoapySDR module %s failed to load: %s", driver->path,
                 driver->failure);
        ((reporter *)to)->say(text);
    }
}

void radio_list_broken_modules(void (*on_problem)(const char *text))
{
    soapy_visit_drivers(report_if_broken, &(reporter){on_problem});
}
