/* What each kind of radio gives to the reader thread. */
#ifndef FOBRX_SOURCES_RADIO_DRIVER_H
#define FOBRX_SOURCES_RADIO_DRIVER_H

#include "sources/radio/radio.h"
#include "sources/radio/ring.h"

/* Cheap fobs sit up to 200 kHz off. This is the lowest round RTL-SDR rate that covers them. */
#define DRIVER_DEFAULT_RATE_HZ 1.024e6

/* Samples are fetched in blocks of this length, which adds to the delay of every record. */
#define DRIVER_BLOCK_S 0.02

/* The longest that `pump` waits, and so how soon a request to stop is seen. */
#define DRIVER_WAIT_S 0.05

/* A longer wait means that this process was suspended, which is no fault of the radio. */
#define DRIVER_LONGEST_WAIT_S (4 * DRIVER_WAIT_S)

/* Each kind of radio embeds this as its first member. `error` has SOURCE_ERROR_SIZE bytes. */
typedef struct radio_driver {
    /* Sees to it that samples reach the ring. False when the radio is gone; a recording that
     * has ended leaves `error` empty. */
    bool (*pump)(struct radio_driver *self, sample_ring *ring, char *error);
    /* Between two pumps. Replaces `*freq_hz` with what the radio really tuned to. */
    bool (*retune)(struct radio_driver *self, double *freq_hz, char *error);
    /* Likewise, to the frequency and the gain of `settings`; a refusal changes nothing. Null where
     * the radio can as well be closed and opened again. */
    radio_status (*adjust)(struct radio_driver *self, const radio_settings *settings, char *error);
    /* Turns the bias tee off, closes the radio and frees the driver. */
    void (*close)(struct radio_driver *self);
    radio_tuning tuning;
    double settle_s;          /* samples taken this soon after a retune may be from before it */
    double stall_s;           /* this long with next to no samples is a fault */
    const char *stall_advice; /* a sentence */
} radio_driver;

typedef radio_status driver_opener(const radio_settings *settings, radio_driver **opened,
                                   char *error);

driver_opener driver_open_rtlsdr;
driver_opener driver_open_rtl_tcp;
driver_opener driver_open_soapy;
driver_opener driver_open_playback;

/* Opens the kind of radio that `settings->device` names. */
driver_opener driver_open;

/* Takes the outcome of trying one of the bands to hop to. Marks one that is out of reach and may be
 * left out, and returns the status to go on with. */
radio_status driver_judge_band(const radio_settings *settings, size_t band, radio_status tried,
                               radio_tuning *tuning);

/* Takes the marked bands out of the settings, and names them. */
void driver_leave_out_unreachable(radio_settings *settings, const radio_tuning *tuning);

/* Writes the message and returns `status`. */
__attribute__((format(printf, 3, 4))) radio_status driver_fail(radio_status status, char *error,
                                                               const char *format, ...);

#endif
