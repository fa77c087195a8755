/* A code that is one value nearly throughout, as DIP switches often are, gives an even train of
 * pulses. That fits every line code, or passes for a preamble, so the blind reading has little to
 * go on. Here each make looks for its frames by itself, wherever its framing shows. */
#ifndef FOBRX_MAKES_EVEN_H
#define FOBRX_MAKES_EVEN_H

#include "makes/registry.h"
#include "makes/view.h"

/* Returns the frames of the make that fits best, or none. Where the blind reading has no code, that
 * make's becomes its choice. */
frame_list even_find_frames(const fobrx_makes *makes, const blind_reading *blind, scratch *pool);

#endif
