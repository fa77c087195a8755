#include "station/carriers.h"

#include <stdlib.h>

#include "support/fft.h"
#include "support/numeric.h"
#include "support/vector.h"

/* A bin holds a carrier once it has stayed within 3 dB, and 20 dB over the median bin, this long.
 * The receiver gives a shorter one its true length. */
#define SHORTEST_CARRIER_S 0.06
#define STEADY_RATIO 2.0F
#define CLEAR_RATIO 100.0F
/* It has ended once it is 10 dB down: drifting to the next bin costs less. */
#define ENDED_RATIO 10.0F
/* Clipping products and sidelobes begin with their carrier, to within a few tiles. */
#define SAME_START_S 0.03
/* Far above any receiver's count of bursts, and still exact as a JSON number. */
#define FIRST_ID ((uint64_t)1 << 48U)

enum {
    NOISE_TILES = 16, /* between two medians */
    LOBE_BINS = 2
};

static bool prepare(carrier_watch *self, size_t bin_count)
{
    if (self->bin_count != bin_count) {
        carriers_reset(self);
        self->bins = calloc(bin_count, sizeof *self->bins);
        self->bin_count = self->bins ? bin_count : 0;
    }
    return self->bin_count > 0;
}

/* Returns the strongest bin that has just now been steady for long enough, or `bin_count`. */
static size_t follow_bins(carrier_watch *self, const float *powers, unsigned ripe_tiles)
{
    if (self->tiles++ % NOISE_TILES == 0) {
        self->noise_power = vector_quantile(powers, self->bin_count, 0.5);
    }
    size_t ripe = self->bin_count;
    for (size_t at = 0; at < self->bin_count; at++) {
        steady_bin *bin = &self->bins[at];
        if (powers[at] <= CLEAR_RATIO * self->noise_power ||
            !within_ratio(powers[at], bin->power, STEADY_RATIO)) {
            *bin = (steady_bin){powers[at], 1};
        } else if (bin->tiles <= ripe_tiles && ++bin->tiles == ripe_tiles &&
                   (ripe == self->bin_count || powers[at] > powers[ripe])) {
            ripe = at;
        }
    }
    return ripe;
}

static bool is_known(const carrier_watch *self, size_t bin, double start_s)
{
    for (const unkeyed_carrier *known = self->on_air; known < self->on_air + self->count; known++) {
        if (labs(fft_signed((long)bin - (long)known->bin, self->bin_count)) <= LOBE_BINS ||
            fabs(start_s - known->burst.start_s) < SAME_START_S) {
            return true;
        }
    }
    return false;
}

static void add_carrier(carrier_watch *self, const float *powers, size_t bin, double start_s,
                        const fobrx_config *config)
{
    /* The centre of the power in three bins places the tone between them. */
    const double below = powers[(bin + self->bin_count - 1) % self->bin_count];
    const double above = powers[(bin + 1) % self->bin_count];
    const double bin_hz = config->sample_rate_hz / (double)self->bin_count;
    const double offset_hz = bin_hz * ((double)fft_signed((long)bin, self->bin_count) +
                                       (above - below) / (below + powers[bin] + above));
    self->on_air[self->count++] = (unkeyed_carrier){
        bin,
        powers[bin],
        {.id = FIRST_ID + self->last_id++,
         .start_s = start_s,
         .freq_hz = config->center_freq_hz > 0 ? config->center_freq_hz + offset_hz : NAN,
         .offset_hz = offset_hz,
         .bandwidth_hz = bin_hz,
         .level_dbfs = power_db(powers[bin]),
         .snr_db = power_db(powers[bin] / self->noise_power),
         .pulse_count = 1,
         .verdict = VERDICT_NOT_KEYED,
         .is_from_spectra = true}};
}

bool carriers_take_tile(carrier_watch *self, const tap_tile *tile, const pipeline *run,
                        burst_fates *fates)
{
    if (!prepare(self, tile->bins)) {
        return false;
    }
    const double tile_s = (double)tile->sample_count / run->active.sample_rate_hz;
    const double end_s = pipeline_time_s(run, (double)tile->start_sample) + tile_s;
    const unsigned ripe_tiles = GREATER((unsigned)ceil(SHORTEST_CARRIER_S / tile_s), 2U);
    const size_t ripe = follow_bins(self, tile->power, ripe_tiles);
    const double start_s = end_s - ripe_tiles * tile_s;
    if (ripe < self->bin_count && self->count < MOST_CARRIERS && !is_known(self, ripe, start_s)) {
        add_carrier(self, tile->power, ripe, start_s, &run->active);
    }
    for (size_t at = self->count; at-- > 0;) {
        unkeyed_carrier *each = &self->on_air[at];
        if (ENDED_RATIO * tile->power[each->bin] < each->power) {
            *each = self->on_air[--self->count];
        } else {
            each->burst.end_s = end_s;
            fates_take_part(fates, &each->burst);
            each->burst.pulse_count = 0;
        }
    }
    return true;
}

void carriers_reset(carrier_watch *self)
{
    free(self->bins);
    *self = (carrier_watch){.last_id = self->last_id};
}
