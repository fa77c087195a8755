/* --record: keeps all of a radio's samples as one SigMF recording, with its gaps marked. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_SAVE_STREAM_H
#define FOBRX_OUTPUT_SUBSCRIBERS_SAVE_STREAM_H

#include "station/subscriber.h"

/* Returns null, with errno set, after saying why `path` will not do. */
subscriber *recorder_subscriber(const char *path, notifier say);

#endif
