/* A record that outlives its callback, so that names given later can be matched against it. */
#ifndef FOBRX_EVENTS_RECORD_COPY_H
#define FOBRX_EVENTS_RECORD_COPY_H

#include <fobrx/record.h>

/* One block with all that the record points to, for free(). Null if memory ran out. */
fobrx_record *record_copy(const fobrx_record *record);

#endif
