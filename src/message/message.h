/* A message: the repeats of one frame, with their soft symbols added up. */
#ifndef FOBRX_MESSAGE_MESSAGE_H
#define FOBRX_MESSAGE_MESSAGE_H

#include "linecode/frame.h"

enum {
    MOST_REPEATS = 512 /* in one part */
};

/* What the signal processing measured on a frame's burst; NaN where it could not. */
typedef struct {
    fobrx_modulation modulation;
    double offset_hz, deviation_hz;
    double snr_db, level_dbfs, spike_db;
    bool clipped;
} signal_measures;

typedef struct {
    double start_sample, end_sample;
} sample_span;

/* Zero-initialise. */
typedef struct {
    line_code code; /* in microseconds */
    signal_measures measures;
    frame_context context;
    context_vote before_vote, after_vote;
    symbol_odds *odds;
    size_t positions, capacity;
    size_t first, count; /* the positions that hold a symbol */
    float evidence, chance_nats;
    float wholeness; /* of its best frame */
    size_t frames;   /* in all parts */
    size_t preamble_frames;
    sample_span whole;
    sample_span repeats[MOST_REPEATS]; /* not reported yet */
    size_t repeat_count;
} message;

/* Starts afresh from one frame, keeping the memory. */
bool message_begin(message *sent, const frame *first, const signal_measures *measures);

/* Adds the frame if it is likely to be a repeat. A frame that is sure of a different bit is not. */
bool message_take(message *sent, const frame *next, const signal_measures *measures);

/* Whether the frame is likely to be a repeat. */
bool message_matches(const message *sent, const frame *next, const signal_measures *measures);

/* Whether a repeat at this time is known already, as from a copy elsewhere in the band. */
bool message_has_repeat(const message *sent, sample_span when);

/* Takes over the repeats of `twin` if it has the same bits. A first frame often has a longer
 * preamble, and that makes no difference. */
bool message_merge(message *sent, const message *twin);

static inline uint8_t message_bit(const message *sent, size_t at)
{
    const symbol_odds odds = sent->odds[sent->first + at];
    return odds.nats[1] > odds.nats[0];
}

/* How many of the symbols are bits: a PPM frame's last pulse and a PWM sync pulse are not. */
size_t message_bit_count(const message *sent);

/* The chance that every bit is right. */
double message_confidence(const message *sent);

void message_free(message *sent);

#endif
