/* Sends a frame of any make, going only by what its file says. */
#ifndef FOBRX_TESTS_MAKES_FILE_SENDER_H
#define FOBRX_TESTS_MAKES_FILE_SENDER_H

#include "air.h"
#include "makes/make.h"

/* How many bits the fields count in, in a frame of so many symbols. */
size_t plain_bit_count(const make *kind, size_t length);

/* Fills in the frame and the gap, and sets `reading` to the code. The bits are `wanted`, but for
 * those that the make fixes or checks. A make of two halves gets both as its frame. False, with
 * nothing filled in, if the make cannot send them. */
bool send_bits_from_file(const make *kind, const bit_string *wanted, remote *fob);

/* The same with random bits, in a frame of `length` symbols. */
void send_from_file(const make *kind, size_t length, remote *fob);

/* Whether each frame gave one record, with the make and its code. Some makes cannot be told apart
 * at some clocks, so it is enough to be among those named. */
bool is_heard_as_sent(const make *kind, const remote *fob, const hearing *heard);

/* Adds up `count` over every built-in make, at each of its lengths. */
size_t sum_over_makes(size_t (*count)(const make *kind, size_t length));

#endif
