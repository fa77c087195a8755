/* Outboxes whose messages are whole lines of text. Each returns null with the cause in errno. */
#ifndef FOBRX_OUTPUT_DELIVERY_LINES_H
#define FOBRX_OUTPUT_DELIVERY_LINES_H

#include "station/outbox.h"

/* Appends to a file, which may be moved, removed or emptied at any time. A line that does not fit
 * on the disk is dropped whole, and the next one is tried again. */
outbox *log_file_start(const char *path, const queue_policy *policy);

/* Writes to standard output. A failure is final, and shows in outbox_error. */
outbox *standard_output_start(const queue_policy *policy);

#endif
