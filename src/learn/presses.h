/* Collects the messages of one or more recordings, and sorts them by transmitter. */
#ifndef FOBRX_LEARN_PRESSES_H
#define FOBRX_LEARN_PRESSES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "learn/alignment.h"

enum {
    MOST_PRESSES = 1000
};

typedef struct {
    json_t *record;
    size_t file_index;
    double start_s, end_s;
    const char *bits; /* the record's */
    long bit_count;

    size_t leader; /* the index of its transmitter's first message; set by presses_sort */
} press;

/* Start from {0}. */
typedef struct {
    press presses[MOST_PRESSES];
    size_t count;
    uint64_t left_out;
} press_list;

/* Takes a reference to a record with its "file", unless it only goes on with an earlier one. */
void presses_add(press_list *list, json_t *record, size_t file_index);

/* Puts them in order of file and time, and finds each one's transmitter. */
void presses_sort(press_list *list);

/* The same, where the user says that one remote sent them all: only their formats part them. */
void presses_sort_as_one(press_list *list);

/* The messages of one transmitter, lined up and marked. A new reference: JSON null if `leader`
 * leads no other message, and a null pointer if memory ran out. */
json_t *presses_compare(const press_list *list, size_t leader);

/* After sorting: whether this message is its transmitter's only one, and so in no comparison. */
bool presses_is_alone(const press_list *list, size_t index);

/* Lines up messages of one format, and fills in `rows` for them. */
alignment presses_align(const press *const *members, size_t count, aligned_row *rows);

void presses_clear(press_list *list);

#endif
