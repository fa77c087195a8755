/* Turns the chosen codes' paths into frames. */
#ifndef FOBRX_LINECODE_FRAMES_H
#define FOBRX_LINECODE_FRAMES_H

#include "linecode/choose.h"
#include "linecode/symbols.h"

/* The frames are in order of time, and stay taken from `pool`. */
bool frames_read(const code_choice *choice, double sample_rate_hz, frame_list *list, scratch *pool);

/* The same for the one frame that parse_frame has found on the choice's lattice. */
bool frames_of_parse(const code_choice *choice, double sample_rate_hz, const decoding *decoded,
                     soft_symbols *symbols, frame *read, scratch *pool);

#endif
