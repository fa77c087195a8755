/* Which of the decoded candidates have which frames of a burst. */
#ifndef FOBRX_LINECODE_MIXTURE_H
#define FOBRX_LINECODE_MIXTURE_H

#include "linecode/score.h"

enum {
    MOST_CODES = 3 /* some remotes send codes in turn, and two fobs may follow each other closely */
};

typedef struct {
    decoding *items;
    size_t count;
    bool clear; /* the levels are; in faint ones there is only ever one code */
} candidate_list;

/* Each member has the frames that those before it leave room for. */
typedef struct {
    const decoding *members[MOST_CODES];
    size_t count;
    float score;
} mixture;

/* The sums over the frames that lie at least partly between two cells, or over those that lie
 * wholly there and have lost no pulse. */
path_frame frames_within(const decoding *decoded, float start, float end, bool whole_only);

/* A rare width is a sync wherever a code without it leaves it out, and finds whole frames. Takes
 * such frames from `many`. */
void candidates_yield_rare_widths(const candidate_list *self, decoding *many);

mixture mixture_around(const candidate_list *self, const decoding *main);

/* Without `counted_too` it is one code and not NRZ, which can spell anything and so leaves nothing
 * over that would point to a second code. */
mixture mixture_best(const candidate_list *self, bool counted_too);

/* Puts the pulses that no frame explains in `left`, and returns their number. */
size_t mixture_pulses_outside(const mixture *mix, const span_list *pulses, span *left);

/* Sets `own` to a member with only the frames that it has in the mixture. */
bool mixture_take_frames(const mixture *mix, size_t member, decoding *own, scratch *pool);

/* A loose code, such as NRZ or one of many widths, spells a damaged frame where the true one fails,
 * and may win by that. So the frames that repeat decide: it scores less than a stricter code that
 * reads those better. */
void candidates_yield_to_repeats(const candidate_list *self, const span_list *pulses,
                                 decoding *loose);

/* The frames that are as long as another. */
size_t decoding_count_twins(const decoding *decoded);

#endif
