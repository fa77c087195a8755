/* The detector's tiles, pooled into a grid of fixed size. A cell keeps the highest power that fell
 * into it, so one short burst still shows in hours of recording. */
#ifndef FOBRX_INSPECT_SPECTROGRAM_H
#define FOBRX_INSPECT_SPECTROGRAM_H

#include "inspect/segment.h"
#include "receiver/tap.h"

enum {
    SPECTROGRAM_COLUMNS = 1024, /* no more than the picture has pixels for */
    SPECTROGRAM_ROWS = 256
};

/* Start from {0}. The first tile sets the band, and later segments are fitted into it. */
typedef struct {
    double start_s, column_s;
    size_t columns, rows;  /* in use */
    double low_hz, row_hz; /* row 0 starts at low_hz from the first segment's centre */
    double center_hz;
    float power[SPECTROGRAM_COLUMNS][SPECTROGRAM_ROWS]; /* 0: no samples */
} spectrogram;

void spectrogram_add(spectrogram *grid, const tap_tile *tile, const segment *part_of);

typedef struct {
    double low_db, high_db;
} colour_range;

/* From just under the noise, which most cells hold, to the strongest cell. */
colour_range spectrogram_colour_range(const spectrogram *grid);

#endif
