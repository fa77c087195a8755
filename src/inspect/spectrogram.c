#include "inspect/spectrogram.h"

#include <float.h>
#include <string.h>

#include "support/numeric.h"

/* With at least this range of colours, plain noise looks plain. */
static const double LEAST_RANGE_DB = 20;
static const double MOST_RANGE_DB = 80;
static const double UNDER_NOISE_DB = 3;
enum {
    LEVEL_STEPS = 800 /* decibels that a float's power can take */
};

static void halve_columns(spectrogram *grid)
{
    const size_t half = SPECTROGRAM_COLUMNS / 2;
    for (size_t column = 0; column < half; column++) {
        for (size_t row = 0; row < grid->rows; row++) {
            grid->power[column][row] =
                GREATER(grid->power[2 * column][row], grid->power[2 * column + 1][row]);
        }
    }
    memset(grid->power[half], 0, half * sizeof grid->power[0]);
    grid->columns = (grid->columns + 1) / 2;
    grid->column_s *= 2;
}

void spectrogram_add(spectrogram *grid, const tap_tile *tile, const segment *part_of)
{
    const fobrx_config *config = part_of->config;
    const double bin_hz = config->sample_rate_hz / (double)tile->bins;
    const double tile_s = (double)tile->sample_count / config->sample_rate_hz;
    const double start_s = segment_time_s(part_of, (double)tile->start_sample);
    const double lowest_bin_hz = -config->sample_rate_hz / 2;
    if (grid->rows == 0) {
        grid->start_s = start_s;
        grid->column_s = tile_s;
        grid->rows = LESSER(tile->bins, (size_t)SPECTROGRAM_ROWS);
        grid->row_hz = config->sample_rate_hz / (double)grid->rows;
        grid->low_hz = lowest_bin_hz - bin_hz / 2;
        grid->center_hz = config->center_freq_hz;
    }
    /* Near its end, so that a last tile which reaches back gets a column of its own. */
    const double place_s = fmax(start_s + 0.99 * tile_s - grid->start_s, 0);
    while (place_s >= SPECTROGRAM_COLUMNS * grid->column_s) {
        halve_columns(grid);
    }
    const size_t column = LESSER((size_t)(place_s / grid->column_s), SPECTROGRAM_COLUMNS - 1);
    grid->columns = GREATER(grid->columns, column + 1);
    const double first_row =
        (config->center_freq_hz - grid->center_hz + lowest_bin_hz - grid->low_hz) / grid->row_hz;
    const double rows_per_bin = bin_hz / grid->row_hz;
    for (size_t bin = 0; bin < tile->bins; bin++) {
        const double row = first_row + (double)bin * rows_per_bin;
        if (row >= 0 && row < (double)grid->rows) {
            const float power = tile->power[bin ^ (tile->bins / 2)] + FLT_MIN;
            float *cell = &grid->power[column][(size_t)row];
            *cell = GREATER(*cell, power);
        }
    }
}

colour_range spectrogram_colour_range(const spectrogram *grid)
{
    size_t counts[LEVEL_STEPS] = {0};
    size_t total = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        for (size_t row = 0; row < grid->rows; row++) {
            if (grid->power[column][row] > 0) {
                const double step = power_db(grid->power[column][row]) + LEVEL_STEPS / 2.0;
                counts[(size_t)fmin(fmax(step, 0), LEVEL_STEPS - 1)]++;
                total++;
            }
        }
    }
    size_t noise = 0;
    size_t strongest = 0;
    for (size_t step = 0, under = 0; step < LEVEL_STEPS; under += counts[step++]) {
        noise = 5 * under <= total && counts[step] ? step : noise;
        strongest = counts[step] ? step : strongest;
    }
    const double high_db = (double)strongest + 1 - LEVEL_STEPS / 2.0;
    const double low_db =
        fmax((double)noise - LEVEL_STEPS / 2.0 - UNDER_NOISE_DB, high_db - MOST_RANGE_DB);
    return (colour_range){low_db, fmax(high_db, low_db + LEAST_RANGE_DB)};
}
