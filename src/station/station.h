/* A station is a source, a receiver for each of its bands, and subscribers to what they hear:
 *
 *     station self = {.settings = {.source = ..., .subscribers = ...}};
 *     station_start(&self);
 *     while (station_step(&self)) { ... }
 *     bool ok = station_finish(&self);
 *
 * It turns records into events and states. For a radio it also hops, and keeps the lag within its
 * limit. */
#ifndef FOBRX_STATION_STATION_H
#define FOBRX_STATION_STATION_H

#include "sources/radio/radio.h"
#include "station/carriers.h"
#include "station/hop.h"
#include "station/lag.h"
#include "station/misses.h"
#include "station/press_watch.h"
#include "station/record_filter.h"
#include "station/subscriber.h"

/* All that it points to must outlive the station. */
typedef struct {
    source *source;
    const radio_settings *radio; /* from radio_get_settings; null for a recording */
    const char *file;            /* the recording's path; null for a radio */
    fobrx_config config;         /* the source fills in the rate, the centre and the input */
    record_filter filter;
    const device_names *names;
    const subscriber_list *subscribers;
    notifier say;
} station_settings;

/* Set `settings` and zero the rest, which subscribers may read. */
typedef struct station {
    station_settings settings;
    pipeline run;
    uint64_t records_left_out;
    uint64_t presses; /* counted only for a radio, or where a subscriber takes events */
    uint64_t state_changes;

    burst_fates fates;
    carrier_watch carriers;
    press_watch watch;
    miss_log misses;
    hop_timer hops;
    lag_guard lag;
} station;

void station_start(station *self);

/* One read of the source. False at its end, or once it or a subscriber has failed. */
bool station_step(station *self);

/* Between steps. The old names may be freed at once, and the old makes when `run.next_makes` is
 * null again, which it is as soon as the receiver holds no message. */
void station_rename(station *self, const device_names *names, const fobrx_makes *makes);

/* Reports what is pending; the source stays open. False if `run.error` is set. */
bool station_finish(station *self);

#endif
