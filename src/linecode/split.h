/* Cuts a decoded path into frames. */
#ifndef FOBRX_LINECODE_SPLIT_H
#define FOBRX_LINECODE_SPLIT_H

#include "linecode/frame.h"

/* The frames stay taken from `pool`. */
bool split_frames(const soft_levels *levels, const line_code *code, trellis *decoded,
                  double sample_rate_hz, frame_list *list, scratch *pool);

#endif
