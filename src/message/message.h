/* A message: the repeats of one frame, with their soft symbols added up. */
#ifndef FOBRX_MESSAGE_MESSAGE_H
#define FOBRX_MESSAGE_MESSAGE_H

#include "linecode/frame.h"

enum {
    MOST_REPEATS = 512, /* in one part */
    MOST_COPIES = 8
};

/* What the signal processing measured on a frame's burst; NaN where it could not. */
typedef struct {
    fobrx_modulation modulation;
    double offset_hz, deviation_hz;
    double snr_db, level_dbfs, spike_db;
    bool clipped;
} signal_measures;

/* Where a frame came from. */
typedef struct {
    uint64_t burst_id;
    signal_measures measures;
    float uncut; /* the chance that no edge of the input has cut it */
} frame_origin;

typedef struct {
    double start_sample, end_sample;
    uint64_t burst_id; /* of a repeat */
} sample_span;

typedef struct {
    line_code code; /* in microseconds */
    signal_measures measures;
    frame_context context;
    context_vote before_vote, after_vote;
    symbol_odds *odds;
    size_t positions;
    size_t first, count; /* the positions that hold a symbol */
    bool has_start_pulse;
    float evidence;
    float wholeness; /* of its best frame */
    size_t frames;   /* in all parts */
    sample_span whole;
    uint64_t copy_burst_ids[MOST_COPIES]; /* the latest that held its frames over again */
    size_t copy_count;
    size_t repeat_count;
    sample_span repeats[MOST_REPEATS]; /* not reported yet */
} message;

/* A message of one frame, whose odds it borrows. */
void message_of_frame(message *sent, const frame *only, const frame_origin *origin);

/* A copy with odds of its own, which message_free frees. False without memory. */
bool message_copy(message *copy, const message *sent);

/* Whether `other` is likely to be more of the same. One that is sure of a different symbol is not.
 * A first frame often has a longer preamble; `any_preamble` lets that pass. */
bool message_matches(const message *sent, const message *other, bool any_preamble);

/* Adds the repeats of `other` if it matches and there is room. */
bool message_take(message *sent, const message *other, bool any_preamble);

/* Whether a repeat at this time is known already, as from a copy elsewhere in the band. */
bool message_has_repeat(const message *sent, sample_span when);

static inline uint8_t message_symbol(const message *sent, size_t at)
{
    return (uint8_t)odds_value(&sent->odds[sent->first + at]);
}

/* How many of the symbols are data: a PWM sync pulse is not. */
size_t message_data_count(const message *sent);

/* The chance that every symbol is right. */
double message_confidence(const message *sent);

void message_free(message *sent);

#endif
