/* Estimates, for each bit of a frame, how likely it is to change at some later press of the same
 * button. A few presses leave many such bits unchanged: a counter's high bits, and some of an
 * encrypted field by chance. A make that required those would name no new press. */
#ifndef FOBRX_LEARN_SEGMENTATION_H
#define FOBRX_LEARN_SEGMENTATION_H

#include "learn/checksum.h"
#include "learn/grouping.h"

typedef enum {
    COLUMN_STILL,
    COLUMN_BY_GROUP, /* differs between groups, but never within one */
    COLUMN_VARIES,
    COLUMN_CHECKED /* a checksum explains it */
} column_type;

typedef struct {
    size_t first, count; /* 0 columns: there is none */
    unsigned way;        /* as in fields.h, or with the flag below */
} counter_place;

enum {
    COUNTS_LOW_BYTE_FIRST = 4
};

typedef struct {
    column_type types[MOST_MAKE_BITS];
    bool varies; /* any column */
    double rolling_chances[MOST_MAKE_BITS];
    counter_place counter; /* the likeliest, if it is all but sure that there is one */
} segmentation;

/* `check` may be of no bits. False if memory ran out. */
bool segmentation_find(const frame_table *table, const grouping *sorted, const checksum *check,
                       segmentation *found);

/* The column of the counter's bit that is worth 2^weight. */
size_t counter_place_column(counter_place counter, size_t weight);

#endif
