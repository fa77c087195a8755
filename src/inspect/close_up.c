#include "inspect/close_up.h"

#include <complex.h>
#include <liquid/liquid.h>
#include <stdlib.h>
#include <string.h>

#include "support/iq_value.h"
#include "support/numeric.h"

static const size_t MOST_SAMPLES = (size_t)1 << 23;
static const size_t SHORTEST_WINDOW = 32;
/* A Hann window's noise bandwidth, in bins of its own length. */
static const double HANN_BANDWIDTH = 1.5;
static const float LARGEST_VALID = 1e15F;

static void give_up(close_up *kept)
{
    free(kept->iq);
    *kept = (close_up){.given_up = true};
}

void close_up_add(close_up *kept, const void *elements, size_t count, const segment *part_of,
                  time_range shown)
{
    const fobrx_config *config = part_of->config;
    const double rate_hz = config->sample_rate_hz;
    const double from = ceil((shown.from_s - part_of->start_s) * rate_hz);
    const double to = ceil((shown.to_s - part_of->start_s) * rate_hz);
    const size_t first = (size_t)CLAMPED(from, 0, (double)count);
    const size_t end = (size_t)CLAMPED(to, 0, (double)count);
    if (kept->given_up || first >= end) {
        return;
    }
    const double start_s = segment_time_s(part_of, (double)first);
    const size_t room = LESSER((size_t)(LONGEST_CLOSE_UP_S * rate_hz), MOST_SAMPLES);
    if (!kept->iq) {
        /* Pages that are never touched cost nothing. */
        *kept = (close_up){
            false, start_s, rate_hz, config->center_freq_hz, 0, malloc(2 * room * sizeof(float))};
    }
    if (!kept->iq || config->input > FOBRX_INPUT_CS16 || rate_hz != kept->rate_hz ||
        config->center_freq_hz != kept->center_hz || kept->count + end - first > room ||
        fabs((start_s - kept->start_s) * rate_hz - (double)kept->count) > 1.5) {
        give_up(kept);
        return;
    }
    for (size_t at = 0; at < 2 * (end - first); at++) {
        const float value = iq_value(config->input, elements, 2 * first + at);
        kept->iq[2 * kept->count + at] = fabsf(value) < LARGEST_VALID ? value : 0;
    }
    kept->count += end - first;
}

static void redraw(const close_up *kept, spectrogram *grid)
{
    const size_t step = (kept->count - 1) / SPECTROGRAM_COLUMNS + 1;
    /* A few columns long: any more would blur time, and any less would blur frequency. */
    const size_t window = CLAMPED(4 * step, SHORTEST_WINDOW, SPECTROGRAM_ROWS);
    spgramcf spectra =
        spgramcf_create(SPECTROGRAM_ROWS, LIQUID_WINDOW_HANN, window, LESSER(step, window / 2));
    if (!spectra) {
        return;
    }
    memset(grid, 0, sizeof *grid);
    grid->start_s = kept->start_s;
    grid->column_s = (double)step / kept->rate_hz;
    grid->columns = (kept->count - 1) / step + 1;
    grid->rows = SPECTROGRAM_ROWS;
    grid->row_hz = kept->rate_hz / SPECTROGRAM_ROWS;
    grid->low_hz = -(kept->rate_hz + grid->row_hz) / 2;
    grid->center_hz = kept->center_hz;
    for (size_t column = 0, at = 0; column < grid->columns; column++) {
        /* Half a window ahead, so that the column's spectra are centred on it. */
        for (; at < (column + 1) * step + window / 2; at++) {
            spgramcf_push(spectra,
                          at < kept->count ? kept->iq[2 * at] + I * kept->iq[2 * at + 1] : 0);
        }
        float *cells = grid->power[column];
        spgramcf_get_psd(spectra, cells);
        spgramcf_clear(spectra);
        for (size_t row = 0; row < SPECTROGRAM_ROWS; row++) {
            /* As in the tiles, a tone of amplitude 1 reads 1. */
            cells[row] = (float)(pow(10, cells[row] / 10) * HANN_BANDWIDTH / (double)window);
        }
    }
    spgramcf_destroy(spectra);
}

void close_up_finish(close_up *kept, spectrogram *grid)
{
    if (kept->count >= SPECTROGRAM_COLUMNS) {
        redraw(kept, grid);
    }
    free(kept->iq);
    *kept = (close_up){0};
}
