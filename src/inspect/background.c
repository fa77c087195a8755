#include "inspect/background.h"

#include "support/numeric.h"

void background_add(background *seen, const tap_tile *tile)
{
    tile_tally *tally = tile->quiet ? &seen->quiet : &seen->busy;
    const double step =
        round((power_db(tile->noise_power) - BACKGROUND_LEAST_DBFS) * BACKGROUND_STEPS_PER_DB);
    tally->noise_counts[(size_t)fmin(fmax(step, 0), BACKGROUND_STEPS - 1)]++;
    tally->dc_sum[0] += tile->dc[0];
    tally->dc_sum[1] += tile->dc[1];
    tally->tiles++;
}

static const tile_tally *best_tally(const background *seen)
{
    return seen->quiet.tiles > 0 ? &seen->quiet : &seen->busy;
}

double background_noise_dbfs(const background *seen)
{
    const tile_tally *tally = best_tally(seen);
    size_t step = 0;
    for (uint64_t under = tally->noise_counts[0]; 2 * under < tally->tiles;) {
        under += tally->noise_counts[++step];
    }
    return step > 0 ? BACKGROUND_LEAST_DBFS + (double)step / BACKGROUND_STEPS_PER_DB : NAN;
}

double background_dc(const background *seen, size_t part)
{
    const tile_tally *tally = best_tally(seen);
    return tally->tiles > 0 ? tally->dc_sum[part] / (double)tally->tiles : NAN;
}
