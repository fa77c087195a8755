/* Words a frame's line code as a spec for rtl_433's flex decoder (-X). */
#ifndef FOBRX_INSPECT_FLEX_H
#define FOBRX_INSPECT_FLEX_H

#include <fobrx/receiver.h>

#include "inspect/context.h"
#include "linecode/frame.h"

/* What is kept of a frame once the tap has moved on. */
typedef struct {
    double start_s;
    double duration_s;
    line_code code; /* in microseconds */
    frame_context context;
    size_t count;
    size_t first_bit;
    float longest_gap_us; /* between its own pulses */
    float lead_in_us;     /* FSK: how long the lower tone was on before its first pulse */
    float evidence;
} frame_sketch;

typedef struct {
    char spec[256];
    const char *note; /* how rtl_433's bits differ from the record's; null if they do not */
} flex_line;

/* `bit_count` is that of the frame's record; `config` says how its bits were asked for. */
flex_line flex_for_frame(const frame_sketch *sent, fobrx_modulation modulation, size_t bit_count,
                         const fobrx_config *config);

#endif
