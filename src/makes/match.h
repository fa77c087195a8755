/* Whether a message has a make's timing, framing and length. */
#ifndef FOBRX_MAKES_MATCH_H
#define FOBRX_MAKES_MATCH_H

#include "linecode/frame.h"
#include "makes/make.h"

/* A message, as the makes see it. */
typedef struct {
    const line_code *code;
    const uint8_t *symbols;
    size_t count;
    const frame_context *context;
    size_t frames;
    float spacing_us; /* the least time from one repeat's last pulse to the next one's first; or NaN
                       */
    float frame_us;   /* from the first pulse to the last */
    bool weak;        /* noise may have cut up the runs of the context */
} sighting;

typedef enum {
    FIT_NONE,
    FIT_LIKELY, /* noise or the end of the press hides some framing, and what shows agrees */
    FIT_EXACT
} fit;

typedef struct {
    size_t first, count; /* the symbols that are the record's bits; a count of 0 corrects nothing */
    bit_string bits;     /* the data, in the blind decoder's polarity */
} match;

/* Fills `found` unless it returns FIT_NONE. */
fit match_make(const make *kind, const sighting *seen, match *found);

/* The parts of match_make. */

/* The unit with which the make's shapes explain the message's, or 0 if there is none. */
float fitting_unit_us(const make *kind, const sighting *seen);

fit fit_framing(const make *kind, const sighting *seen, const match *found, float unit_us);

/* How much of the time between two distances from a frame its context spends in pulses. */
float pulse_share(const float runs_us[CONTEXT_RUNS], float from_us, float to_us);

fit match_square_waves(const make *kind, const sighting *seen, match *found);

static inline bool within(range allowed, float value)
{
    return value >= allowed.least && value <= allowed.most;
}

#endif
