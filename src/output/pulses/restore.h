/* Gives the pulses that a transmission most likely had.
 *
 * A clear one keeps its pulses as they were sliced, less the glitches. In a faint one, slicing
 * errs long before the decoder does. There each repeat is spelt out again from the message, and
 * only what lies around the frames is sliced, from the sum of all pauses that are alike. */
#ifndef FOBRX_OUTPUT_PULSES_RESTORE_H
#define FOBRX_OUTPUT_PULSES_RESTORE_H

#include "output/pulses/transmission.h"

/* It has no pulses where nothing can be trusted: for an image, or a faint burst with no record.
 * Free it with train_free. */
pulse_train restore_pulses(const transmission *whole);

#endif
