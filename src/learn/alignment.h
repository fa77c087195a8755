/* Lines up the messages of one transmitter. It tries shifts, rotations, the inverse and the
 * differential readings, and keeps the view in which most bits stand still. */
#ifndef FOBRX_LEARN_ALIGNMENT_H
#define FOBRX_LEARN_ALIGNMENT_H

#include <fobrx/record.h>

/* A view is a set of these; 0 is the bits as they were decoded. */
typedef enum {
    VIEW_DIFFERENTIAL = 1, /* each bit XOR the one before it */
    VIEW_XOR_CHAIN = 2,    /* each byte XOR the one before it */
    VIEW_INVERTED = 4,     /* some messages are flipped */
    VIEW_SHIFTED = 8,      /* they start at different columns */
    VIEW_ROTATED = 16,     /* they are cut from a loop at different places */
    VIEW_END = 32
} view_flag;

typedef struct {
    const char *bits; /* '0' and '1' */
    size_t count;

    /* Set by alignment_find. */
    size_t first;    /* the column of its first bit */
    size_t rotation; /* how many bits move from its start to its end */
    bool inverted;
} aligned_row;

typedef struct {
    unsigned view;
    /* By how much the still columns shorten a description of the rows, less what it takes to state
     * their places. About the log2 odds that one transmitter sent them. */
    double saved_bits;
} alignment;

/* The flags that can arise in this line code. Rotation needs repeats, so the caller adds it. */
unsigned alignment_views_of(fobrx_coding coding);

/* By how many bits two whole frames in this line code may start apart. */
long alignment_slack_bits(fobrx_coding coding);

/* Places at least one row, in the best view that the `allowed` flags give. */
alignment alignment_find(aligned_row *rows, size_t count, fobrx_coding coding, unsigned allowed);

/* Writes the row's `count` bits as the view has them, without a terminator. */
void alignment_spell(unsigned view, const aligned_row *row, char *bits);

/* A word for JSON, such as "rotated". */
const char *view_name(view_flag flag);

/* What was done and why, as a sentence. */
const char *view_explanation(view_flag flag);

#endif
