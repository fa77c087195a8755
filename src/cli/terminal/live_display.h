/* What listen says on standard error beside its records: the status line, and the summary. */
#ifndef FOBRX_CLI_TERMINAL_LIVE_DISPLAY_H
#define FOBRX_CLI_TERMINAL_LIVE_DISPLAY_H

#include "cli/terminal/status.h"
#include "output/subscribers/heard.h"
#include "station/station.h"

typedef struct {
    subscriber base;
    live_status status;
    double next_redraw_s;
    bool told_of_clipping;
    bool told_of_overlong_frame;
} live_display;

/* The station's source must be a radio. */
subscriber *live_display_subscriber(live_display *self);

/* After station_finish. */
void live_display_summarise(live_display *self, const heard_list *heard);

#endif
