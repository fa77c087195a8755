/* A remote's messages as rows of bits, lined up as the make that is being drafted will read them.
 */
#ifndef FOBRX_LEARN_FRAME_TABLE_H
#define FOBRX_LEARN_FRAME_TABLE_H

#include "learn/frame_format.h"

typedef struct {
    frame_format format;
    const sample_list *heard;
    const sample *samples[MOST_SAMPLES]; /* of each row, in the order heard */
    char rows[MOST_SAMPLES][MOST_MAKE_BITS];
    size_t count;
    size_t width;        /* the bits that every row has */
    size_t unread_count; /* messages of the remote that the format cannot line up */
} frame_table;

/* Finds the format of the frame that most buttons send, and reads the messages by it. `heard` holds
 * at least one, and loses the others. False with the cause in `error`.
 */
bool frame_table_fill(frame_table *table, sample_list *heard, const fobrx_config *config,
                      document_error *error);

#endif
