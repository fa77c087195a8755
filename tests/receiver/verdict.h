/* Compares the records of a scene with the messages that were sent in it. */
#ifndef FOBRX_TESTS_RECEIVER_VERDICT_H
#define FOBRX_TESTS_RECEIVER_VERDICT_H

#include "hearing/hearing.h"

/* The confidence from which a record gives an event. */
#define SURE_CONFIDENCE 0.9

/* Counts of records. A piece of a message is wrong: confidence speaks for the length too. */
typedef struct {
    unsigned right, sure_right;
    unsigned wrong, sure_wrong;
} verdict;

/* A record of `neighbour_bits`, which may be empty, is neither right nor wrong. */
verdict judge_records(const hearing *heard, const char *bits, const char *neighbour_bits);

/* One line for each record, on standard error. */
void print_records(const hearing *heard);

#endif
