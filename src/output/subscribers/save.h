/* --save: cuts each burst out of a station's samples, as an annotated SigMF recording.
 * Bursts that overlap or follow closely, such as the frames of one press, share a recording. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_SAVE_H
#define FOBRX_OUTPUT_SUBSCRIBERS_SAVE_H

#include "station/subscriber.h"

/* Makes the folder if need be. Returns null, with errno set, after saying why it cannot be used. */
subscriber *saver_subscriber(const char *folder, notifier say);

#endif
