/* Says which button each row of a table speaks for. Not every message in a button's recording is
 * that button's: many remotes end each press with one code, and a neighbour may be on the air. */
#ifndef FOBRX_LEARN_GROUPING_H
#define FOBRX_LEARN_GROUPING_H

#include "learn/frame_table.h"

/* A group is a button's index, or else one of these. */
enum {
    GROUP_UNUSED =
        MOST_BUTTONS, /* another remote's, held out, or a copy of another button's code */
    GROUP_CLOSING,    /* the code that ends a press */
    GROUP_SHARED,     /* and those after it: each a code that several buttons send */
    NO_TOGGLE = MOST_MAKE_BITS
};

typedef struct {
    size_t groups[MOST_SAMPLES]; /* by row */
    size_t toggle_column;        /* flips alone, whatever the button; or NO_TOGGLE */
    size_t stranger_count;
} grouping;

static inline bool group_is_button(size_t group)
{
    return group < MOST_BUTTONS;
}

/* Each row is its button's, but for strangers and for codes that several buttons send. */
void grouping_by_label(const frame_table *table, grouping *sorted);

/* The two below start from that, and return false if they find no closing code. */

/* Takes the last message of every press that has several for the closing code. */
bool grouping_close_by_time(const frame_table *table, grouping *sorted);

/* Looks in these columns for a value that every button sends after one of its own. */
bool grouping_close_by_value(const frame_table *table, size_t first, size_t count,
                             grouping *sorted);

/* Whether a button sent one code in two presses, the toggle apart. No rolling code does. */
bool grouping_code_recurs(const frame_table *table, const grouping *sorted);

#endif
