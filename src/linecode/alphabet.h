/* Numbers the symbols of a code of many widths by the frame alone, so that the same frame gives the
 * same digits whatever else its burst holds. */
#ifndef FOBRX_LINECODE_ALPHABET_H
#define FOBRX_LINECODE_ALPHABET_H

#include "linecode/frame.h"

/* Leaves the frame the widths that it uses, and renumbers its odds. Where four or more lie on a
 * ladder that lacks a rung or two, those keep their numbers free: else two frames that differ in
 * their only use of a width would read the same. */
void alphabet_narrow(frame *narrowed);

#endif
