/* The blind reading of one window, as the makes see it. */
#ifndef FOBRX_MAKES_VIEW_H
#define FOBRX_MAKES_VIEW_H

#include "linecode/choose.h"
#include "linecode/frame.h"
#include "makes/sighting.h"

typedef struct {
    const soft_levels *levels;
    code_choice *choice;
    frame_list *frames;
    double sample_rate_hz;
    bool coding_is_given; /* by the user, so no make may change it */
    bool is_folded;       /* the levels are one period of a press, and so wrap round */
} blind_reading;

/* What all makes need of a frame. */
typedef struct {
    const frame *heard;
    sighting seen;
    line_code code; /* in cells */
    span cells;
    span_list pulses;      /* as sliced, within the frame */
    float median_cells[2]; /* of their runs, by level; 0 unless they are clear */
} frame_view;

/* False without memory. */
bool view_frame(const blind_reading *blind, const frame *heard, frame_view *view, scratch *pool);

static inline float view_cell_us(const blind_reading *blind)
{
    return (float)(blind->levels->cell_samples / blind->sample_rate_hz * 1e6);
}

static inline float view_cell(const blind_reading *blind, double sample)
{
    return (float)((sample - blind->levels->first_sample) / blind->levels->cell_samples);
}

/* From a frame's first pulse to its last. */
static inline span view_extent(const blind_reading *blind, const frame *heard)
{
    return (span){view_cell(blind, heard->start_sample), view_cell(blind, heard->end_sample)};
}

/* The sliced pulses that lie at least partly within `cells`. */
span_list view_pulses(const blind_reading *blind, span cells);

/* How far it is from `cells` to the nearest blind frame on one side; infinite if there is none. */
float view_pause_cells(const blind_reading *blind, span cells, frame_side side);

#endif
