/* Keeps a list of the transmitters whose presses a station has heard. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_HEARD_H
#define FOBRX_OUTPUT_SUBSCRIBERS_HEARD_H

#include "station/subscriber.h"

enum {
    MOST_HEARD = 200 /* beyond that the weakest is forgotten */
};

typedef struct {
    transmitter_id id;
    char remote[LABEL_MAX_BYTES + 1]; /* its name in the configuration, or empty */
    double freq_hz; /* these three are of its strongest press; NaN where unknown */
    double level_dbfs;
    double snr_db;
    uint64_t presses;
} heard_transmitter;

typedef struct {
    subscriber base;
    size_t count;
    heard_transmitter transmitters[MOST_HEARD]; /* the strongest first */
} heard_list;

subscriber *heard_subscriber(heard_list *self);

#endif
