#include "output/pulses/evidence.h"

#include <stdlib.h>

#include "support/numeric.h"

enum {
    MOST_CELLS = 1 << 19
};

/* Resamples by spreading each cell's nats over the cells that it overlaps. */
static void lay_piece(const level_grid *grid, const burst_piece *piece)
{
    double *nats = grid->running_nats + 1;
    const double step = piece->cell_s / grid->cell_s;
    const double first = (piece->first_cell_s - grid->when.start_s) / grid->cell_s;
    for (size_t at = 0; at < piece->cell_count; at++) {
        const double start = fmax(first + (double)at * step, 0);
        const double end = fmin(first + (double)(at + 1) * step, (double)grid->count);
        for (size_t cell = (size_t)start; (double)cell < end; cell++) {
            const double overlap = fmin(end, (double)cell + 1) - fmax(start, (double)cell);
            nats[cell] += piece->nats[at] * overlap / step;
        }
    }
}

bool grid_gather(level_grid *grid, const transmission *whole, interval when, double cell_s)
{
    *grid = (level_grid){.when = when, .cell_s = fmax(cell_s, interval_s(when) / MOST_CELLS)};
    grid->count = (size_t)ceil(interval_s(when) / grid->cell_s);
    grid->running_nats = calloc(grid->count + 1, sizeof *grid->running_nats);
    if (!grid->running_nats) {
        return false;
    }
    for (const burst_piece *piece = whole->pieces; piece; piece = piece->next) {
        if (piece->modulation == FOBRX_MODULATION_OOK) {
            lay_piece(grid, piece);
        }
    }
    for (size_t at = 0; at < grid->count; at++) {
        grid->running_nats[at + 1] += grid->running_nats[at];
    }
    return true;
}

static double nats_before(const level_grid *grid, double time_s)
{
    const double place =
        CLAMPED((time_s - grid->when.start_s) / grid->cell_s, 0, (double)grid->count);
    const size_t cell = LESSER((size_t)place, grid->count - 1);
    const double *sums = grid->running_nats + cell;
    return sums[0] + (place - (double)cell) * (sums[1] - sums[0]);
}

double grid_nats(const level_grid *grid, interval when)
{
    return nats_before(grid, when.end_s) - nats_before(grid, when.start_s);
}

interval shape_pulse_in(const frame_shape *shape, size_t index, interval when)
{
    const double stretch = interval_s(when) / shape_length_s(shape);
    const interval pulse = shape->pulses.at[index];
    return (interval){when.start_s + stretch * pulse.start_s, when.start_s + stretch * pulse.end_s};
}

double grid_frame_nats(const level_grid *grid, const frame_shape *shape, interval when)
{
    double nats = 0;
    for (size_t at = 0; at < shape->pulses.count; at++) {
        nats += grid_nats(grid, shape_pulse_in(shape, at, when));
    }
    return nats;
}
