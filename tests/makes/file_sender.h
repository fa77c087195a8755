/* Sends a frame of any make, going only by what its file says. */
#ifndef FOBRX_TESTS_MAKES_FILE_SENDER_H
#define FOBRX_TESTS_MAKES_FILE_SENDER_H

#include "makes/make.h"
#include "sender.h"

/* Fills in the frame and the gap, with random fields, and sets `reading` to the code. */
void send_from_file(const make *kind, remote *fob);

#endif
