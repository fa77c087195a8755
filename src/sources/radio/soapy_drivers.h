/* The SoapySDR drivers that are installed, and what is known about them by name. */
#ifndef FOBRX_SOURCES_RADIO_SOAPY_DRIVERS_H
#define FOBRX_SOURCES_RADIO_SOAPY_DRIVERS_H

#include <stdbool.h>

typedef struct {
    const char *name;    /* null for a module that failed before it could tell */
    const char *path;    /* of its module */
    const char *failure; /* null, or why it did not load */
} soapy_driver;

/* Loads every module, which starts no search for radios. */
void soapy_visit_drivers(void (*visit)(const soapy_driver *driver, void *user), void *user);

/* True for a driver known to list only radios that are really attached to this machine. */
bool soapy_driver_is_local(const char *name);

/* If false, `error` (SOURCE_ERROR_SIZE bytes) says why, and where the driver is to be had. */
bool soapy_has_driver(const char *name, char *error);

#endif
