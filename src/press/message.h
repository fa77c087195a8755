/* A message: the repeats of one frame, with their soft symbols added up. */
#ifndef FOBRX_PRESS_MESSAGE_H
#define FOBRX_PRESS_MESSAGE_H

#include <math.h>

#include "linecode/frame.h"

enum {
    MOST_REPEATS = 512,    /* in one part */
    RECALLED_REPEATS = 32, /* of the last part: about a window's worth */
    MOST_COPIES = 8,
    MOST_EMITTERS = 4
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
    uint64_t emitter_id; /* 0 where the input cannot tell emitters apart */
    signal_measures measures;
    float uncut; /* the chance that no edge of the input has cut it */
} frame_origin;

typedef struct {
    double start_sample, end_sample;
    uint64_t burst_id; /* of a repeat */
} sample_span;

static inline sample_span spans_joined(sample_span one, sample_span other)
{
    one.start_sample = fmin(one.start_sample, other.start_sample);
    one.end_sample = fmax(one.end_sample, other.end_sample);
    return one;
}

typedef struct {
    line_code code; /* in microseconds */
    signal_measures measures;
    claim_set claims;
    symbol_odds *odds;
    size_t positions;
    size_t first, count; /* the positions that hold a symbol */
    bool has_start_pulse;
    bool has_set_ends; /* a make has set those of one of its frames */
    bool is_piece;     /* of a frame that is too long for one record */
    bool is_periodic;  /* only its repeats show where it begins */
    bool was_image;    /* when it was last due, with the times of its frames still known */
    float evidence;
    float wholeness;    /* of its best frame */
    float vouched_nats; /* by the fixed bits and checks of its make; for its owner to set */
    size_t frames;      /* in all parts */
    sample_span whole;
    uint64_t emitter_ids[MOST_EMITTERS]; /* several if its carrier hops, or has an image */
    size_t emitter_count;
    uint64_t copy_burst_ids[MOST_COPIES]; /* the latest that held its frames over again */
    size_t copy_count;
    size_t recalled_count;
    sample_span
        recalled[RECALLED_REPEATS]; /* reported already; an image of them may be read late */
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

/* Starts a new part, once its repeats have been reported. */
void message_end_part(message *sent);

/* Whether a repeat at this time is known already, as from a copy elsewhere in the band. */
bool message_has_repeat(const message *sent, sample_span when);

/* Whether a frame of one was on the air during a frame of the other. */
bool message_overlaps(const message *one, const message *other);

/* How many starts and ends of its frames lie within so many symbols of those of the model's. */
size_t message_shared_limits(const message *sent, const message *model, float symbols);

bool message_is_louder(const message *one, const message *other);

/* The same line code and length. */
bool message_has_shape_of(const message *one, const message *other);

bool message_shares_emitter(const message *one, const message *other);

/* Counts `count` more frames, which fill a span. */
void message_add_run(message *sent, sample_span run, size_t count);

/* Adds the odds on the values of one symbol, from a repeat that is damaged elsewhere. */
void message_add_symbol(message *sent, size_t at, const symbol_odds *odds);

static inline uint8_t message_symbol(const message *sent, size_t at)
{
    return (uint8_t)odds_value(&sent->odds[sent->first + at]);
}

/* How many of the symbols are data: a PWM sync pulse is not. */
size_t message_data_count(const message *sent);

/* The chance that it is a signal at all, and not noise that fits a code. */
double message_chance_real(const message *sent);

/* The chance that every symbol is right, as far as its own frames can tell. */
double message_confidence(const message *sent);

void message_free(message *sent);

#endif
