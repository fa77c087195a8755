/* A radio as a source. A reader thread fills a ring, so capture never waits for the caller. */
#ifndef FOBRX_SOURCES_RADIO_RADIO_H
#define FOBRX_SOURCES_RADIO_RADIO_H

#include <time.h>

#include "sources/source.h"

enum {
    RADIO_NAME_SIZE = 320,
    RADIO_MAX_DRIVER_SETTINGS = 32
};

/* The strings must outlive the radio. */
typedef struct {
    const char *device;    /* an index, ":SERIAL", "rtl_tcp:HOST:PORT" or a SoapySDR query */
    double center_freq_hz; /* required */
    double sample_rate_hz; /* 0: the radio's default */
    double gain_db;        /* NaN: automatic */
    double ppm;
    bool bias_tee;
    size_t channel;      /* this and the next three: SoapySDR only */
    const char *antenna; /* null: the driver's choice */
    const char *driver_settings[RADIO_MAX_DRIVER_SETTINGS]; /* KEY=VALUE */
    size_t driver_setting_count;
    double duration_s; /* 0: no end */
    bool reconnect;
    bool (*stop_requested)(void);   /* any thread may ask */
    void (*warn)(const char *text); /* these two are called only from radio_open and read */
    void (*inform)(const char *text);
} radio_settings;

/* What the radio was really set to. */
typedef struct {
    char name[RADIO_NAME_SIZE];
    fobrx_input input;
    double sample_rate_hz;
    double center_freq_hz;
    double gain_db; /* NaN: automatic */
} radio_tuning;

typedef enum {
    RADIO_OK,
    RADIO_UNAVAILABLE, /* waiting may help */
    RADIO_BAD_SETTING  /* waiting will not */
} radio_status;

/* Opens the radio and starts capturing. With `reconnect` it waits for the radio, until the duration
 * is over or a stop is requested. `error` has SOURCE_ERROR_SIZE bytes. */
radio_status radio_open(const radio_settings *settings, source **opened, char *error);

/* These three take a source from radio_open. */
const radio_tuning *radio_get_tuning(const source *opened);
uint64_t radio_lost_samples(const source *opened);
struct timespec radio_utc_of(const source *opened, uint64_t sample);

/* False while `reconnect` is waiting for the radio to come back. */
bool radio_is_connected(const source *opened);

typedef struct {
    const char *device; /* what selects it */
    const char *name;
    const char *serial;  /* null where it has none, or it cannot be read */
    const char *problem; /* null, or why it cannot be used */
} radio_listing;

typedef void (*radio_listing_callback)(const radio_listing *listing, void *user);

void radio_list_rtlsdr(radio_listing_callback on_radio, void *user);

/* Without a query, asks each installed driver except those that search the network. */
void radio_list_soapy(const char *query, radio_listing_callback on_radio, void *user);

#endif
