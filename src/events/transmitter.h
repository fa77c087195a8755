/* Who sent a record, as far as its bits tell: all the buttons of one remote give the same. */
#ifndef FOBRX_EVENTS_TRANSMITTER_H
#define FOBRX_EVENTS_TRANSMITTER_H

#include <fobrx/record.h>

enum {
    TRANSMITTER_TEXT_SIZE = 64 /* anything longer is cut */
};

typedef struct {
    char make[TRANSMITTER_TEXT_SIZE];  /* empty where it is unknown */
    char label[TRANSMITTER_TEXT_SIZE]; /* such as "serial b38a5", "code 3c5" or "hex 8f2b05" */
    fobrx_coding coding;               /* these two are the shape of its frames */
    size_t bit_count;
} transmitter_id;

transmitter_id transmitter_of(const fobrx_record *record);

#endif
