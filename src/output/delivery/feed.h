/* An outbox that feeds another program through a FIFO or standard output, or fills a file.
 *
 * A FIFO's reader may come and go: what is put while there is none is dropped, and each new reader
 * starts at the beginning of a message. Any other failure is final, and shows in outbox_error. */
#ifndef FOBRX_OUTPUT_DELIVERY_FEED_H
#define FOBRX_OUTPUT_DELIVERY_FEED_H

#include "station/outbox.h"

/* The strings must outlive the outbox. */
typedef struct {
    const char *path;     /* "-" is standard output */
    const char *greeting; /* for each reader, before the first message */
    size_t queue_bytes;
} feed_settings;

/* Creates or empties a file at once. Returns null with the cause in errno. */
outbox *feed_start(const feed_settings *settings, const queue_policy *policy);

/* Gives a reader that has stopped reading a moment, and no more. Then as outbox_finish. */
uint64_t feed_finish(outbox *feed, int *error);

/* `error` is an errno value. */
void feed_say_failure(notifier say, const char *path, int error);

bool path_is_fifo(const char *path);

#endif
