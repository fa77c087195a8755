/* Turns a message into the record that the user gets. */
#ifndef FOBRX_RECEIVER_REPORT_H
#define FOBRX_RECEIVER_REPORT_H

#include <fobrx/receiver.h>

#include "message/message.h"

/* Whether the message is as long and as sure as the settings ask. */
bool report_wanted(const fobrx_config *config, const message *sent);

void report_message(const fobrx_config *config, const message *sent, const sample_span *repeats,
                    size_t repeat_count, bool continued, fobrx_record_callback on_record,
                    void *user);

#endif
