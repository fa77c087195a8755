/* Drafts a make from labelled recordings of a remote's buttons, and tries it on them.
 * It prints nothing and keeps no state, so any thread may call it. */
#ifndef FOBRX_LEARN_LEARNER_H
#define FOBRX_LEARN_LEARNER_H

#include "inspect/segment.h"
#include "sources/source.h"

enum {
    LEARN_ERROR_SIZE = 2 * SOURCE_ERROR_SIZE
};

/* Recordings that share a label are presses of one button. */
typedef struct {
    const char *label;
    const char *title; /* for messages */
    time_range range;  /* 0 to INFINITY for all */
    /* May be called several times, and the learner closes what it gives. Returns null with the
     * cause in `error`, which has room for SOURCE_ERROR_SIZE bytes at least. */
    source *(*open)(void *user, char *error, size_t error_size);
    void *user;
} labelled_recording;

typedef struct {
    char *make_text; /* the make's file */
    char *findings;  /* what was found and how sure that is, in lines of plain text */
    char error[LEARN_ERROR_SIZE];
} learnt_make;

/* Decodes with `config`, whose makes it only reads; null there means the built-in ones.
 * On failure both texts are null and `error` gives the cause. */
bool learn_make(const char *name, const labelled_recording *recordings, size_t count,
                const fobrx_config *config, learnt_make *learnt);

/* Frees the texts. */
void learnt_make_clear(learnt_make *learnt);

#endif
