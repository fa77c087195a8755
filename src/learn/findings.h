/* What the learner found, or why it found no make, in words. */
#ifndef FOBRX_LEARN_FINDINGS_H
#define FOBRX_LEARN_FINDINGS_H

#include "learn/trial.h"

/* Whole lines: the frame, its fields, and how sure that is. */
void findings_write(FILE *stream, const frame_table *table, const layout *found,
                    const trial *judged);

/* The rest write why there is no make, and what to do about it, without a line's end. */

/* Returns false. */
bool refuse(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

void findings_write_no_layout(FILE *stream, const frame_table *table, const layout *found,
                              layout_outcome outcome);

void findings_write_failed_trial(FILE *stream, const frame_table *table, const layout *found,
                                 const trial *judged, size_t button);

#endif
