/* Compares what lies around a frame with a make's headers, syncs and pauses. */
#ifndef FOBRX_MAKES_SURROUNDINGS_H
#define FOBRX_MAKES_SURROUNDINGS_H

#include "makes/sighting.h"

/* `has_start` and `has_stop` tell whether the symbols hold one more than the data there. */
fit fit_framing(const make *kind, const sighting *seen, bool has_start, bool has_stop,
                float unit_us);

#endif
