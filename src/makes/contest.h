/* The makes compete with the blind reading of one window.
 *
 * Each make reads every frame that is about as long as its own. Its leads over the blind reading
 * are summed, since the repeats of a press share their make: no one noisy frame decides. The make
 * that leads by most, if any does, puts its frames in place of the blind ones. Each frame also gets
 * the claims of all makes that it fits, and naming.h chooses among those once the repeats are added
 * up. */
#ifndef FOBRX_MAKES_CONTEST_H
#define FOBRX_MAKES_CONTEST_H

#include "makes/registry.h"
#include "makes/view.h"

void makes_contest(const fobrx_makes *makes, const blind_reading *blind, scratch *pool);

#endif
