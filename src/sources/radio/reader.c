#include "sources/radio/reader.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sources/radio/stream_clock.h"
#include "support/threads.h"

/* A radio that keeps below this share of its sample rate has stalled. */
#define LEAST_RATE_SHARE 0.1

static bool retune_if_wanted(radio_reader *reader)
{
    radio_driver *driver = reader->driver;
    if (!atomic_exchange(&reader->retune_wanted, false)) {
        return true;
    }
    if (!driver->retune(driver, &reader->retune_hz, reader->fault)) {
        return false;
    }
    reader->retuned_sample = ring_position_on_air(reader->ring) +
                             (uint64_t)(driver->settle_s * driver->tuning.sample_rate_hz);
    return true;
}

static void pump_until_done(radio_reader *reader)
{
    radio_driver *driver = reader->driver;
    uint64_t seen = ring_position(reader->ring);
    double starved_s = 0; /* a leaky bucket: time fills it, and samples drain it */
    while (!reader->stopping && !reader->stop_requested()) {
        double before_s = monotonic_s();
        if (!driver->pump(driver, reader->ring, reader->fault) || !retune_if_wanted(reader)) {
            return;
        }
        uint64_t position = ring_position(reader->ring);
        const double waited_s = fmin(monotonic_s() - before_s, DRIVER_LONGEST_WAIT_S);
        const double given_s = (double)(position - seen) / driver->tuning.sample_rate_hz;
        starved_s = fmax(0, starved_s + waited_s - given_s / LEAST_RATE_SHARE);
        seen = position;
        if (starved_s > driver->stall_s) {
            snprintf(reader->fault, sizeof reader->fault,
                     "%s has stalled: next to no samples for %g s. %s", driver->tuning.name,
                     driver->stall_s, driver->stall_advice);
            return;
        }
    }
}

static void *run(void *user)
{
    radio_reader *reader = user;
    pump_until_done(reader);
    if (!reader->keeps_driver || reader->fault[0]) {
        reader->driver->close(reader->driver);
        reader->driver = NULL;
    }
    ring_set_ended(reader->ring, true);
    return NULL;
}

bool reader_start(radio_reader *reader, radio_driver *driver, sample_ring *ring,
                  bool (*stop_requested)(void))
{
    *reader = (radio_reader){.driver = driver, .ring = ring, .stop_requested = stop_requested};
    ring_set_ended(ring, false);

    const sigset_t previous = block_signals();
    int failure = pthread_create(&reader->thread, NULL, run, reader);
    restore_signals(previous);

    reader->running = failure == 0;
    if (failure) {
        driver->close(driver);
        snprintf(reader->fault, sizeof reader->fault, "cannot start a thread: %s",
                 strerror(failure));
    }
    return reader->running;
}

void reader_retune(radio_reader *reader, double freq_hz)
{
    reader->retune_hz = freq_hz;
    reader->retuned_sample = UINT64_MAX;
    reader->retune_wanted = true;
}

radio_driver *reader_pause(radio_reader *reader)
{
    reader->keeps_driver = true;
    reader_stop(reader);
    return reader->driver;
}

void reader_stop(radio_reader *reader)
{
    if (reader->running) {
        reader->stopping = true;
        pthread_join(reader->thread, NULL);
        reader->running = false;
    }
}
