/* Finds the matches of a configuration that are well formed, and yet cannot do what was meant: one
 * that fits any remote, one that fits nothing, and one that fits only some of a button's presses.
 * They are judged against the makes' files, and stay in force. */
#ifndef FOBRX_EVENTS_REVIEW_H
#define FOBRX_EVENTS_REVIEW_H

#include <fobrx/makes.h>

#include "events/names.h"

/* Calls `warn` with "PATH:LINE: what is wrong", at most once for each match. */
void review_matches(const device_names *names, const fobrx_makes *makes, const char *path,
                    void (*warn)(const char *text));

/* The same for one match of a button or a sensor, which may have others. False with the fault. */
bool review_match(const document_item *match, const fobrx_makes *makes, document_error *fault);

#endif
