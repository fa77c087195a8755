#include "linecode/grid.h"

#include "linecode/clock.h"
#include "support/numeric.h"

static const float FINEST_UNIT_CELLS = 2.2F;
static const float MOST_STEPS = 6e5F;
static const float MOST_SYMBOL_UNITS = 48;
/* Blurred edges are too noisy to follow a drift by; the decoder's own slips do that. */
static const float DRIFT_BLUR_UNITS = 0.5F;
static const float MOST_DRIFT = 0.12F;

static size_t lay_steps(const soft_levels *levels, const line_code *code, float margin, size_t most,
                        float *cells)
{
    const bool follows =
        code_is_gridded(code) && levels->blur_cells < DRIFT_BLUR_UNITS * code->unit;
    const span_list *pulses = &levels->pulses;
    double step = code->unit / GRID_STEPS_PER_UNIT;
    double cell = -margin;
    size_t next_pulse = 0;
    size_t count = 0;
    for (; count < most && cell < (double)levels->count + margin; count++, cell += step) {
        cells[count] = (float)cell;
        if (follows && next_pulse < pulses->count && cell >= pulses->spans[next_pulse].start) {
            const float local = clock_local_unit(pulses, next_pulse++, code->unit, code->bias);
            step = CLAMPED(local, (1 - MOST_DRIFT) * code->unit, (1 + MOST_DRIFT) * code->unit) /
                   GRID_STEPS_PER_UNIT;
        }
    }
    cells[count] = (float)cell;
    return count;
}

bool grid_resample(const soft_levels *levels, const line_code *code, level_grid *grid,
                   scratch *pool)
{
    const float longest = GREATER(shape_length(code->shapes[0]), shape_length(code->shapes[1]));
    const float margin = 2 * longest + code->unit;
    const float steps = ((float)levels->count + 2 * margin) / code->unit * GRID_STEPS_PER_UNIT;
    if (!(code->unit >= FINEST_UNIT_CELLS && steps < MOST_STEPS &&
          longest < MOST_SYMBOL_UNITS * code->unit)) {
        return false;
    }
    const size_t most = (size_t)(steps / (1 - MOST_DRIFT)) + 1;
    *grid = (level_grid){.score = TAKE(pool, float, most), .cells = TAKE(pool, float, most + 1)};
    float *limited = TAKE(pool, float, levels->count + 1);
    if (!grid->score || !grid->cells || !limited) {
        return false;
    }
    grid->count = lay_steps(levels, code, margin, most, grid->cells);

    const float limit = MOST_UNIT_NATS / code->unit;
    const float idle = -LESSER(limit, levels->clean_nats);
    for (size_t cell = 0; cell < levels->count; cell++) {
        limited[cell] = CLAMPED(levels->nats[cell], -limit, limit) - idle;
    }
    limited[levels->count] = 0;
    /* Each step is the integral over its cells, counted from idle, which also fills the margins. */
    const float last = (float)levels->count;
    const float scale = code->unit / GRID_STEPS_PER_UNIT / 2;
    for (size_t step = 0; step < grid->count; step++) {
        const float from = CLAMPED(grid->cells[step], 0.0F, last);
        const float to = CLAMPED(grid->cells[step + 1], 0.0F, last);
        const int first_cell = (int)from;
        const int last_cell = (int)to;
        float sum = limited[last_cell] * (to - (float)last_cell) -
                    limited[first_cell] * (from - (float)first_cell);
        for (int cell = first_cell; cell < last_cell; cell++) {
            sum += limited[cell];
        }
        grid->score[step] = (sum / (grid->cells[step + 1] - grid->cells[step]) + idle) * scale;
    }
    grid->full_score = -idle * scale;
    grid->surplus = GREATER(levels->clean_nats / limit, 1.0F);
    grid->blur_steps = levels->blur_cells / code->unit * GRID_STEPS_PER_UNIT;
    return true;
}
