/* Tells I and Q from demodulated levels, which are stored as the same numbers. */
#ifndef FOBRX_SOURCES_FILE_LAYOUT_H
#define FOBRX_SOURCES_FILE_LAYOUT_H

#include "sources/file/sniff.h"

/* Whether numbers that are said to be levels plainly hold a carrier in I and Q. */
bool levels_are_iq(const sample_probe *probe, sample_format levels, conversion_buffer *room);

#endif
