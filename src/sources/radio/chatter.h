/* librtlsdr and many SoapySDR drivers print straight to standard error: a line for every pending
 * transfer when a dongle is pulled out. This diverts that, and lets the drivers here read it. */
#ifndef FOBRX_SOURCES_RADIO_CHATTER_H
#define FOBRX_SOURCES_RADIO_CHATTER_H

#include <stdbool.h>
#include <stdio.h>

/* Returns the stream that now leads to the real standard error: `stderr` itself if diverting
 * failed. `on_line`, unless null, gets each diverted line from within the calls below. */
FILE *chatter_divert(void (*on_line)(const char *line));

/* Takes what was printed since the last call, and tells whether `phrase` (or null) was in it. */
bool chatter_collect(const char *phrase);

/* Closes the stream that chatter_divert returned. */
void chatter_restore(void);

#endif
