/* A frame as the line code leaves it: soft symbols and their times. */
#ifndef FOBRX_LINECODE_FRAME_H
#define FOBRX_LINECODE_FRAME_H

#include "linecode/claims.h"
#include "linecode/code.h"

enum {
    LABEL_NONE = MOST_SYMBOLS, /* after the symbols' values */
    LABELS,
    FRAME_MARGIN = 8 /* symbols kept either side, since a repeat may begin or end elsewhere */
};

/* How much less likely than the best each reading of a symbol is: a value, or no symbol there. */
typedef struct {
    float nats[LABELS];
    float mark_nats; /* the evidence in its timing that an accident has touched it */
} symbol_odds;

typedef struct {
    line_code code; /* in microseconds */
    size_t count;
    symbol_odds *odds;   /* one for each symbol, and FRAME_MARGIN more either side */
    double *edges;       /* the input sample at which each symbol starts, and the last one ends */
    double start_sample; /* of its first pulse */
    double end_sample;   /* of its last pulse */
    float evidence;      /* that this is a code and not noise, in nats */
    float wholeness;     /* the chance that this is its code, and that no symbol is lost or added */
    bool has_start_pulse; /* in a code whose gaps come first, a first pulse that has none */
    bool has_set_ends;    /* a make has won it, and its length leaves no symbol missing */
    bool periodic;        /* only its repeats show where it begins */
    size_t piece;         /* from 1 in a frame that passes FOBRX_MAX_FRAME_BITS; otherwise 0 */
    claim_set claims;
} frame;

typedef struct {
    frame *frames;
    size_t count;
} frame_list;

/* Whether a frame shares any time with one of the list. */
static inline bool frames_overlap(const frame *one, const frame_list *others)
{
    bool overlaps = false;
    for (size_t at = 0; at < others->count; at++) {
        overlaps |= one->start_sample < others->frames[at].end_sample &&
                    others->frames[at].start_sample < one->end_sample;
    }
    return overlaps;
}

/* For a code of this many symbols: each has `value_nats`, and no symbol `none_nats`. */
static inline symbol_odds odds_even(size_t symbol_count, float value_nats, float none_nats)
{
    symbol_odds odds = {.mark_nats = 0};
    for (size_t label = 0; label < MOST_SYMBOLS; label++) {
        odds.nats[label] = label < symbol_count ? value_nats : -1e3F;
    }
    odds.nats[LABEL_NONE] = none_nats;
    return odds;
}

/* Further out than the decoder has looked, a symbol is unlikely but not ruled out. */
static inline symbol_odds odds_outside(size_t symbol_count)
{
    return odds_even(symbol_count, -3, 0);
}

/* The likeliest value, whether or not there is a symbol. */
static inline size_t odds_value(const symbol_odds *odds)
{
    size_t best = 0;
    for (size_t label = 1; label < MOST_SYMBOLS; label++) {
        best = odds->nats[label] > odds->nats[best] ? label : best;
    }
    return best;
}

static inline size_t odds_label(const symbol_odds *odds)
{
    const size_t value = odds_value(odds);
    return odds->nats[LABEL_NONE] > odds->nats[value] ? LABEL_NONE : value;
}

#endif
