/* A radio as a source. A reader thread fills a ring, so capture never waits for the caller. */
#ifndef FOBRX_SOURCES_RADIO_RADIO_H
#define FOBRX_SOURCES_RADIO_RADIO_H

#include <time.h>

#include "sources/file.h"

/* Wider than any radio's, so that only slips of the hand are refused. */
#define RADIO_LEAST_GAIN_DB (-50.0)
#define RADIO_MOST_GAIN_DB 150.0

enum {
    RADIO_NAME_SIZE = 320,
    RADIO_MAX_DRIVER_SETTINGS = 32
};

/* The strings must outlive the radio. */
typedef struct {
    const char
        *device; /* an index, ":SERIAL", "rtl_tcp:HOST:PORT", "file:PATH", or a SoapySDR query */
    double center_freq_hz;                 /* required */
    double hop_freqs_hz[SOURCE_MAX_BANDS]; /* where radio_hop goes; the first is the centre */
    size_t hop_count;
    bool skips_unreachable; /* a band other than the first is then left out, and not refused */
    double dwell_s;         /* on each, for the caller of radio_hop to heed */
    double sample_rate_hz;  /* 0: the radio's default */
    double gain_db;         /* NaN: automatic, or else the driver's default */
    double ppm;
    bool bias_tee;
    bool rf_amplifier; /* this and the next four: SoapySDR only */
    size_t channel;
    const char *antenna;                                    /* null: the driver's choice */
    const char *driver_settings[RADIO_MAX_DRIVER_SETTINGS]; /* KEY=VALUE */
    size_t driver_setting_count;
    double duration_s; /* 0: no end */
    double max_lag_s;  /* for the caller to heed; 0: no limit */
    bool reconnect;
    bool outlasts_loss;             /* as `reconnect`, but the radio must be there at the start */
    file_options recording;         /* how "file:PATH" is read */
    bool (*stop_requested)(void);   /* any thread may ask */
    void (*warn)(const char *text); /* likewise */
    void (*inform)(const char *text);
} radio_settings;

/* What the radio was really set to. */
typedef struct {
    char name[RADIO_NAME_SIZE];
    fobrx_input input;
    double sample_rate_hz;
    double center_freq_hz;
    double gain_db; /* NaN: automatic. Without the RF amplifier's */
    bool rf_amplifier;
    bool unreachable[SOURCE_MAX_BANDS]; /* of the bands in the settings */
    const char *note; /* null, or static text that the user should have of this radio */
} radio_tuning;

typedef struct {
    char text[sizeof "gain -1.234e+308 dB"];
} gain_text;

/* "automatic gain", or such as "gain 20.7 dB". */
gain_text radio_gain_text(const radio_tuning *tuning);

typedef enum {
    RADIO_OK,
    RADIO_UNAVAILABLE, /* waiting may help */
    RADIO_BAD_SETTING  /* waiting will not */
} radio_status;

/* Opens the radio and starts capturing. With `reconnect` it waits for the radio, until the duration
 * is over or a stop is requested. `error` has SOURCE_ERROR_SIZE bytes. */
radio_status radio_open(const radio_settings *settings, source **opened, char *error);

/* Whether the device is "file:PATH". */
bool radio_is_recording(const radio_settings *settings);

/* These take a source from radio_open. The settings lack the bands that were left out. */
const radio_settings *radio_get_settings(const source *opened);
const radio_tuning *radio_get_tuning(const source *opened);
uint64_t radio_position(const source *opened); /* the samples and gaps that it has given */
uint64_t radio_lost_samples(const source *opened);
struct timespec radio_utc_of(const source *opened, uint64_t sample);
double radio_age_s(const source *opened, uint64_t sample);

/* Seconds of samples that have come and are yet to be read, and the most that can wait. */
double radio_backlog_s(const source *opened);
double radio_ring_s(const source *opened);

/* Moves on to the next band. For a while it declines, if the caller has yet to read what the radio
 * heard here: ask again after each read. What had arrived is still given, on the old band. The time
 * that the retune takes then comes as a gap, at which the source's band changes. */
void radio_hop(source *opened);

/* False while `reconnect` is waiting for the radio to come back. */
bool radio_is_connected(const source *opened);

/* Why it is waiting, or empty. */
const char *radio_fault(const source *opened);

/* Copies samples that were read since the last gap, for as long as the ring still holds them: a
 * second at least, unless the caller lags. Returns how many. */
size_t radio_recall(const source *opened, uint64_t first_sample, size_t most, void *samples);

/* Between reads. A frequency ends any hopping, and 0 leaves it as it is; a gain of NaN is
 * automatic. A radio that refuses goes on as before, and `error` says why. Either way a gap
 * follows. */
radio_status radio_retune(source *opened, double freq_hz, double gain_db, char *error);

typedef struct {
    const char *device; /* what selects it */
    const char *name;
    const char *serial;  /* null where it has none, or it cannot be read */
    const char *problem; /* null, or why it cannot be used */
} radio_listing;

typedef void (*radio_listing_callback)(const radio_listing *listing, void *user);

void radio_list_rtlsdr(radio_listing_callback on_radio, void *user);

/* Without a query, asks only the drivers that are known to look no further than this machine. */
void radio_list_soapy(const char *query, radio_listing_callback on_radio, void *user);

/* Names each installed driver that radio_list_soapy asks only by a query. */
void radio_list_unasked_drivers(void (*on_driver)(const char *name));

/* Gives a message for each SoapySDR module that is installed but cannot be loaded. */
void radio_list_broken_modules(void (*on_problem)(const char *text));

#endif
