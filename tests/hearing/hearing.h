/* Runs a receiver, and keeps what it reports. Any error of the receiver aborts. */
#ifndef FOBRX_TESTS_HEARING_H
#define FOBRX_TESTS_HEARING_H

#include <fobrx/receiver.h>

#include "generator/generator.h"

enum {
    MOST_HEARD = 32,
    HEARD_TEXT_SIZE = 2200
};

typedef struct {
    fobrx_record measures; /* its pointers are null */
    char bits[HEARD_TEXT_SIZE];
    char symbols[HEARD_TEXT_SIZE];
    char makes[HEARD_TEXT_SIZE];   /* best first, with commas between; empty for an unknown make */
    char reading[HEARD_TEXT_SIZE]; /* the best one's code and fields: "5a1 serial=5a button=1" */
    bool rolling;
    fobrx_check check;
} heard_record;

typedef struct {
    heard_record records[MOST_HEARD];
    size_t count;
    fobrx_stats stats; /* set by hearing_end */
} hearing;

/* The built-in makes, read once. A hearing uses them unless its settings have a set, since reading
 * them takes longer than hearing a press. */
const fobrx_makes *shared_makes(void);

fobrx_receiver *hearing_begin(hearing *heard, fobrx_config config);
/* Flushes and destroys the receiver. */
void hearing_end(hearing *heard, fobrx_receiver *receiver);

void hear_elements(const void *elements, size_t count, fobrx_config config, hearing *heard);

/* For FOBRX_INPUT_PULSES at 1e6: one element for each run. The caller frees them. */
int32_t *encode_pulses(const gen_runs *runs);

/* The rest set the rate themselves. A scene is sent in the sample format of `config`. */
void hear_scene(const gen_scene *scene, fobrx_config config, hearing *heard);
void hear_runs(const gen_runs *runs, fobrx_config config, hearing *heard);

/* The settings of someone who has tuned nothing. */
fobrx_config default_config(void);

#endif
