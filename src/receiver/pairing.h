/* Completes the reading of a message that is one of its make's two frames. The other is looked for
 * among the assembler's entries, reported or not, so nothing more is kept. */
#ifndef FOBRX_RECEIVER_PAIRING_H
#define FOBRX_RECEIVER_PAIRING_H

#include "receiver/assembler.h"
#include "receiver/report.h"

/* Gives the report of `entry` the code and the fields of both frames. A reading whose other frame
 * has not been heard is taken out of the report, and the result is then false. */
bool pairing_complete(const assembler *messages, const assembler_entry *entry, report *made);

#endif
