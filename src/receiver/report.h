/* Turns a message into the record that the user gets. */
#ifndef FOBRX_RECEIVER_REPORT_H
#define FOBRX_RECEIVER_REPORT_H

#include <fobrx/receiver.h>

#include "makes/naming.h"

/* A record, and all that it points to. It must not be moved. */
typedef struct {
    fobrx_record record;
    uint8_t symbols[FOBRX_MAX_FRAME_BITS];
    uint8_t bits[FOBRX_MAX_FRAME_BITS];
    naming named;
} report;

/* The message's symbols, and its makes. */
void report_read_message(const fobrx_config *config, const message *sent,
                         uint8_t symbols[FOBRX_MAX_FRAME_BITS], naming *named);

/* The chance that those symbols are right, as far as its own frames and its make can tell. */
double report_confidence(const fobrx_config *config, const message *sent);

/* The log odds against random bits keeping the rules of its make; 0 if it has none. */
float report_vouched_nats(const fobrx_config *config, const message *sent);

/* Whether the message has as many bits as the settings ask. */
bool report_is_long_enough(const fobrx_config *config, const message *sent);

/* Fills in all of the record but `continued` and `confidence`. */
void report_prepare(const fobrx_config *config, const message *sent, const sample_span *repeats,
                    size_t repeat_count, report *made);

#endif
