#include "sources/radio/soapy_drivers.h"

#include <SoapySDR/Modules.h>
#include <stdio.h>
#include <string.h>

#include "sources/source.h"
#include "support/numeric.h"

typedef struct {
    const char *name;
    bool is_local;
    const char *debian_package; /* after "soapysdr-module-"; null where Debian 12 has none */
    const char *project;        /* given where there is no package */
} known_driver;

/* Of those that are not local, most search the network. redpitaya reports a radio whether there is
 * one or not, and audio reports sound cards. */
static const known_driver known_drivers[] = {
    {"airspy", true, "airspy", NULL},
    {"airspyhf", true, NULL, "SoapyAirspyHF"},
    {"audio", false, "audio", NULL},
    {"bladerf", true, "bladerf", NULL},
    {"fcdpp", true, NULL, "SoapyFCDPP"},
    {"hackrf", true, "hackrf", NULL},
    {"lime", true, "lms7", NULL},
    {"miri", true, "mirisdr", NULL},
    {"netsdr", false, NULL, "SoapyNetSDR"},
    {"osmosdr", true, "osmosdr", NULL},
    {"plutosdr", false, NULL, "SoapyPlutoSDR"},
    {"redpitaya", false, "redpitaya", NULL},
    {"remote", false, "remote", NULL},
    {"rfspace", false, "rfspace", NULL},
    {"rtlsdr", true, "rtlsdr", NULL},
    {"sdrplay", true, NULL, "SoapySDRPlay3"},
    {"uhd", false, "uhd", NULL},
    {"xtrx", true, "xtrx", NULL},
};

static const known_driver *find_known(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        if (strcmp(name, known_drivers[i].name) == 0) {
            return &known_drivers[i];
        }
    }
    return NULL;
}

bool soapy_driver_is_local(const char *name)
{
    const known_driver *known = find_known(name);
    return known && known->is_local;
}

void soapy_visit_drivers(void (*visit)(const soapy_driver *driver, void *user), void *user)
{
    size_t count = 0;
    char **paths = SoapySDR_listModules(&count);
    for (size_t i = 0; i < count; i++) {
        char *failure = SoapySDR_loadModule(paths[i]);
        if (failure && failure[0] != '\0' && !strstr(failure, "already loaded")) {
            visit(&(soapy_driver){NULL, paths[i], failure}, user);
        }
        SoapySDR_free(failure);
        SoapySDRKwargs results = SoapySDR_getLoaderResult(paths[i]);
        for (size_t k = 0; k < results.size; k++) {
            const char *refusal = results.vals[k][0] != '\0' ? results.vals[k] : NULL;
            visit(&(soapy_driver){results.keys[k], paths[i], refusal}, user);
        }
        SoapySDRKwargs_clear(&results);
    }
    SoapySDRStrings_clear(&paths, count);
}

typedef struct {
    const char *wanted;
    bool found;
    char own_failure[SOURCE_ERROR_SIZE];
    char nameless_failures[SOURCE_ERROR_SIZE]; /* any of these modules may hold the driver */
    char installed[SOURCE_ERROR_SIZE];
} driver_search;

static void append(char list[SOURCE_ERROR_SIZE], const char *separator, const char *text)
{
    size_t used = strlen(list);
    snprintf(list + used, SOURCE_ERROR_SIZE - used, "%s%s", used ? separator : "", text);
}

static void note_driver(const soapy_driver *driver, void *user)
{
    driver_search *search = user;
    if (!driver->name) {
        append(search->nameless_failures, "; ", driver->path);
        append(search->nameless_failures, ": ", driver->failure);
    } else if (!driver->failure) {
        search->found |= strcmp(driver->name, search->wanted) == 0;
        append(search->installed, ", ", driver->name);
    } else if (strcmp(driver->name, search->wanted) == 0) {
        append(search->own_failure, "; ", driver->path);
        append(search->own_failure, ": ", driver->failure);
    }
}

static void explain_absence(const driver_search *search, char *error)
{
    const known_driver *known = find_known(search->wanted);
    snprintf(error, SOURCE_ERROR_SIZE, "SoapySDR has no driver '%.100s'.", search->wanted);
    if (known && known->debian_package) {
        append(error, " ", "On Debian it is in the package soapysdr-module-");
        append(error, "", known->debian_package);
    } else if (known) {
        append(error, " ", "Debian 12 has no package of it: build");
        append(error, " ", known->project);
    } else {
        append(error, " ", "Its drivers are:");
        append(error, " ", search->installed[0] ? search->installed : "none");
    }
    if (search->nameless_failures[0]) {
        append(error, ". ", "Or it is in a module that failed to load:");
        append(error, " ", search->nameless_failures);
    }
}

bool soapy_has_driver(const char *name, char *error)
{
    driver_search search = {.wanted = name};
    soapy_visit_drivers(note_driver, &search);
    if (search.found) {
        return true;
    }
    if (search.own_failure[0]) {
        snprintf(error, SOURCE_ERROR_SIZE,
                 "the SoapySDR driver '%.100s' is installed, but failed to load: %.800s", name,
                 search.own_failure);
    } else {
        explain_absence(&search, error);
    }
    return false;
}
