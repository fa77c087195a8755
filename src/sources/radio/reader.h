/* The thread that keeps one open radio flowing into the ring, and watches it for a stall.
 *
 * It closes the radio itself, so the bias tee goes off even while the main thread is stuck writing
 * to a pipe that nobody reads. Then it ends the ring. */
#ifndef FOBRX_SOURCES_RADIO_READER_H
#define FOBRX_SOURCES_RADIO_READER_H

#include <pthread.h>
#include <stdatomic.h>

#include "sources/radio/driver.h"

typedef struct {
    pthread_t thread;
    bool running;
    atomic_bool stopping;
    atomic_bool keeps_driver;
    atomic_bool retune_wanted;
    double retune_hz; /* the thread's own until it sets the next member */
    atomic_uint_least64_t
        retuned_sample; /* the first on the new frequency; UINT64_MAX until known */
    bool (*stop_requested)(void);
    radio_driver *driver; /* null once the thread has closed it */
    sample_ring *ring;
    char fault[SOURCE_ERROR_SIZE]; /* after reader_stop: empty, or how the radio failed */
} radio_reader;

/* Takes over the driver. When it returns false, the driver is closed and `fault` says why. */
bool reader_start(radio_reader *reader, radio_driver *driver, sample_ring *ring,
                  bool (*stop_requested)(void));

/* Returns at once. Wait for `retuned_sample` before asking again. */
void reader_retune(radio_reader *reader, double freq_hz);

/* Stops a running reader and hands its driver back, still open. Null if the radio has failed. */
radio_driver *reader_pause(radio_reader *reader);

/* Returns once the radio is closed. Does nothing if the reader is not running. */
void reader_stop(radio_reader *reader);

#endif
