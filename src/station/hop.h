/* --hop: when to move on to the next frequency. Times are seconds of the stream. */
#ifndef FOBRX_STATION_HOP_H
#define FOBRX_STATION_HOP_H

#include <fobrx/receiver.h>

/* Set the first two members and zero the rest. */
typedef struct {
    double dwell_s;
    double sample_rate_hz;
    size_t band;
    double arrived_s;
    double signal_s;  /* when a signal was last heard */
    double pressed_s; /* when a button was last down */
} hop_timer;

/* Call it after each step of the pipeline, with the band that the source is on. */
bool hop_is_due(hop_timer *timer, size_t band, const fobrx_stats *stats, bool button_is_down);

#endif
