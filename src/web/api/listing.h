/* Finds the bursts that a request names. For the station's thread. */
#ifndef FOBRX_WEB_API_LISTING_H
#define FOBRX_WEB_API_LISTING_H

#include "web/api/api.h"
#include "web/state.h"

/* That of the "recording" in `which`, where 0 is the air. Null if there is none. */
static inline const burst_log *find_log(const web *page, const json_t *which)
{
    const uint64_t id = value_count(which, "recording");
    const recording *found = shelf_find(&page->recordings, id);
    return id == 0 ? &page->air.bursts : found ? &found->bursts : NULL;
}

/* By "recording" and "burst". Null if there is none. */
static inline const logged_burst *find_burst(const web *page, const json_t *which)
{
    const burst_log *log = find_log(page, which);
    return log ? burst_log_find(log, value_count(which, "burst")) : NULL;
}

static inline api_reply reply_no_recording(void)
{
    return reply_error(HTTP_NOT_FOUND, "this recording is no longer on the page");
}

static inline api_reply reply_no_burst(void)
{
    return reply_error(HTTP_NOT_FOUND, "this burst is no longer kept; press the button again");
}

#endif
