/* Puts the assembler's messages before the press stage, one press at a time. */
#ifndef FOBRX_RECEIVER_JUDGE_H
#define FOBRX_RECEIVER_JUDGE_H

#include "receiver/assembler.h"

/* Brings the verdicts of an entry and of the others of its press up to date. */
void judge_press(assembler *messages, assembler_entry *entry);

/* Gives a message what its damaged repeats hold: their time on the air, and their soft symbols. */
void judge_absorb_repeats(assembler *messages, assembler_entry *entry);

/* The chance that it was sent, with exactly these symbols. */
double judge_confidence(const assembler *messages, const assembler_entry *entry);

#endif
