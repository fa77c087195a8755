/* The picture's parts. Each draws from `top` downwards, and returns where it ended. */
#ifndef FOBRX_INSPECT_DRAW_PANELS_H
#define FOBRX_INSPECT_DRAW_PANELS_H

#include "inspect/draw/canvas.h"
#include "inspect/inspection.h"

double draw_overview(cairo_t *page, double top, const inspection *seen, double duration_s);

/* The stages of a burst that has a trace. */
double draw_stages(cairo_t *page, double top, const burst_summary *burst);

/* For stages.c. */

/* How wide the narrower symbols in a panel come out; infinite if it shows none. */
double symbol_width(const trace *view, time_range shown);

/* A digit can be read over a symbol this wide. */
#define LEGIBLE_SYMBOL_WIDTH 8.0

/* A line across the panel at the start of each symbol. */
void draw_clock_lines(const panel *plot, const trace *view);

/* Each symbol's cell with its bit. With `shapes`, its ideal pulse too, and the bits' numbers. */
void draw_symbols(const panel *plot, const trace *view, bool shapes);

/* The legend for the marks that draw_symbols uses on this trace. */
void draw_symbol_keys(const panel *plot, const trace *view);

#endif
