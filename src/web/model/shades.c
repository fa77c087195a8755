#include "web/model/shades.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "support/numeric.h"

#define STEPS_PER_DB 2.0F

json_t *shades_to_json(const float *powers, size_t count, double floor_db)
{
    const size_t text_size = (count + 2) / 3 * 4 + 1;
    unsigned char *bytes = malloc(count + text_size);
    if (!bytes) {
        return NULL;
    }
    for (size_t at = 0; at < count; at++) {
        const float steps = STEPS_PER_DB * (10 * log10f(powers[at]) - (float)floor_db);
        bytes[at] = powers[at] > 0 ? (unsigned char)CLAMPED(steps, 1.0F, (float)UINT8_MAX) : 0;
    }
    char *text = (char *)bytes + count;
    json_t *shades = b64_ntop(bytes, count, text, text_size) < 0 ? NULL : json_string_nocheck(text);
    free(bytes);
    return shades;
}

static size_t column_at(const spectrogram *grid, double time_s)
{
    return (size_t)CLAMPED((time_s - grid->start_s) / grid->column_s, 0, (double)grid->columns);
}

json_t *spectrogram_to_json(const spectrogram *grid, time_range range)
{
    const size_t first = grid->columns ? column_at(grid, range.from_s) : 0;
    const size_t end = grid->columns ? column_at(grid, range.to_s + grid->column_s) : 0;
    if (first >= end) {
        return json_null();
    }
    const size_t count = (end - first) * grid->rows;
    float *powers = malloc(count * sizeof *powers);
    if (!powers) {
        return NULL;
    }
    for (size_t column = first; column < end; column++) {
        memcpy(powers + (column - first) * grid->rows, grid->power[column],
               grid->rows * sizeof *powers);
    }
    const colour_range colours = spectrogram_colour_range(grid);
    json_t *shades = shades_to_json(powers, count, colours.low_db);
    free(powers);
    return json_pack("{sf sf sI sf sf sf sf sf so}",                              //
                     "from_s", grid->start_s + (double)first * grid->column_s,    //
                     "to_s", grid->start_s + (double)end * grid->column_s,        //
                     "rows", (json_int_t)grid->rows,                              //
                     "center_hz", grid->center_hz,                                //
                     "low_hz", grid->low_hz,                                      //
                     "high_hz", grid->low_hz + (double)grid->rows * grid->row_hz, //
                     "floor_db", colours.low_db,                                  //
                     "top_db", colours.high_db,                                   //
                     "shades", shades);
}
