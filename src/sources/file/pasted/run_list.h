/* A list of pulses and gaps as a log gives it, and the queue of those that are ready to decode. */
#ifndef FOBRX_SOURCES_FILE_PASTED_RUN_LIST_H
#define FOBRX_SOURCES_FILE_PASTED_RUN_LIST_H

#include "sources/file/reader.h"

#define ALIKE_RATIO 1.6F /* more than a cheap receiver stretches a pulse, less than a code's 2 */

enum {
    FEWEST_RUNS = 16,       /* eight bits; fewer numbers in a row are common in any log */
    FEWEST_FRAME_RUNS = 24, /* twelve bits */
    SHORTEST_USUAL_US = 30,
    LONGEST_USUAL_US = 100000
};

/* Start from {0}. */
typedef struct {
    int32_t *us; /* as written: signs, if there are any, mark the gaps */
    size_t count;
    size_t capacity;
    bool starts_with_pulse;            /* its format says so */
    unsigned long lacking_line_number; /* the first where a time seems to be missing, or 0 */
} run_list;

typedef struct {
    file_reader *reader;
    unsigned long line_number;
    const char *first_kind; /* such as "RfRaw"; null until a list is queued */
    run_list ready;         /* signed */
} run_queue;

/* The runs that are about as long as the longest. */
typedef struct {
    int32_t us;
    bool stand_out;     /* they are few, as the gaps between frames are */
    bool lie_within;    /* one is neither first nor last */
    bool tell_the_gaps; /* and then `parity` is that of the gaps' indices */
    size_t parity;
} longest_runs;

longest_runs find_longest_runs(const run_list *list);

/* A dash before one number is punctuation, and so is a dash before all of them. */
bool signs_mark_gaps(const run_list *list);

/* A failure goes to the queue's reader. */
void add_run(run_queue *queue, run_list *list, double us);

/* Queues the list as a burst of its own if it can be timings, and empties it. */
void queue_list(run_queue *queue, run_list *list, const char *kind);

void clear_list(run_list *list);

#endif
