/* What a connection's thread borrows from the station in order to decode: copies, all of them,
 * since the station may reload its makes or reuse its samples at any time. */
#ifndef FOBRX_WEB_API_WORKBENCH_H
#define FOBRX_WEB_API_WORKBENCH_H

#include "station/fates.h"
#include "web/api/api.h"
#include "web/model/excerpt.h"

typedef struct {
    fobrx_config config;
    fobrx_makes *makes; /* those of `config`, to be destroyed even after a failure */
} decoding_kit;

/* The station's settings, but with the request's "coding" and "modulation" where it has them. */
api_reply borrow_kit(const api_request *request, decoding_kit *kit);

typedef struct {
    excerpt *samples;
    json_t *listed; /* as /api/bursts gives it */
    heard_burst heard;
    struct timespec utc; /* of the burst's start; zero for a recording */
} borrowed_burst;

/* The one that `which` names by "recording" and "burst". Free it even after a failure. */
api_reply borrow_burst(web *page, const json_t *which, borrowed_burst *burst);
void borrowed_burst_free(borrowed_burst *burst);

/* The piece of `wanted` that holds the time `core_s`. */
api_reply borrow_from_recording(web *page, uint64_t id, time_range wanted, double core_s,
                                excerpt **samples);

#endif
