/* Says which of a make's tests a burst fails first, with the values. */
#ifndef FOBRX_INSPECT_WHY_H
#define FOBRX_INSPECT_WHY_H

#include <jansson.h>
#include <stdbool.h>

struct make;
struct search_result;

enum {
    WHY_TEXT_SIZE = 320
};

/* In the order in which they are made. */
typedef enum {
    WHY_FRAME,
    WHY_CODING,
    WHY_WIDTHS,
    WHY_CLOCK,
    WHY_LENGTH,
    WHY_FRAMING,
    WHY_STEPS,
    WHY_FIXED_BITS,
    WHY_CHECK,
    WHY_PASSED
} why_test;

/* Of the frame that came furthest. Start from {0}. */
typedef struct {
    why_test test;
    float evidence;
    char text[WHY_TEXT_SIZE];
} why_failure;

/* Puts each frame of one part of a burst to the tests. False without memory. */
bool why_add_frames(why_failure *furthest, const struct make *kind,
                    const struct search_result *stages, double sample_rate_hz);

/* `records` are the burst's, and may be null. A new reference, or null without memory. */
json_t *why_to_json(const why_failure *furthest, const struct make *kind, const json_t *records);

#endif
