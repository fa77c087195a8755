#include "dsp/spurs.h"

#include "dsp/fft.h"
#include "support/numeric.h"
#include "support/vector.h"

/* With these, a carrier is known after about ten tiles. */
static const float LEARNING_WEIGHT = 0.15F;
static const float MOST_UNREST = 3;
/* Under this, a carrier flutters almost as noise does, and the floor takes it in instead. */
static const float LEAST_LEVEL = 0.6F;
/* Above this, a single tile shows that a carrier has started keying. */
static const float CLEAR_LEVEL = 8;
static const float CLEAR_UNREST = 2;

bool spurs_init(spurs *carriers, size_t bins, scratch *pool)
{
    *carriers = (spurs){bins, TAKE(pool, float, bins), TAKE(pool, float, bins)};
    for (size_t bin = 0; !pool->failed && bin < bins; bin++) {
        carriers->level[bin] = 0;
        carriers->unrest[bin] = MOST_UNREST / 2;
    }
    return !pool->failed;
}

static bool is_known(float level, float unrest)
{
    return (level > LEAST_LEVEL) & (unrest < 1);
}

VECTORISED static void learn_and_hide(size_t bins, const float *restrict flutter,
                                      float known_weight, float *restrict levels,
                                      float *restrict unrests, float *restrict excesses)
{
    for (size_t bin = 0; bin < bins; bin++) {
        const float excess = excesses[bin];
        const float level = levels[bin];
        /* In noise, the power of a tone that is s times as strong flutters by (1 + 2s) / (1 + s)^2.
         * Noise alone flutters by 1, and keying by more. */
        const float noise_share = 1 / (1 + GREATER(excess, 0.0F));
        const float most_flutter = 1.2F * noise_share * (2 - noise_share) + 0.02F;
        const float unrest = excess > LEAST_LEVEL / 2
                                 ? LESSER(flutter[bin] / LESSER(most_flutter, 0.88F), MOST_UNREST)
                                 : MOST_UNREST;
        const bool known = is_known(level, unrests[bin]);
        const bool hidden = known & (excess < 1.6F * level + 1.5F) &
                            ((level < CLEAR_LEVEL) | (unrest < CLEAR_UNREST));
        const float weight = known ? known_weight : LEARNING_WEIGHT;
        /* A carrier is at its full level from its first tile. */
        levels[bin] = level + (known ? weight : 0.5F) * (excess - level);
        unrests[bin] += weight * (unrest - unrests[bin]);
        excesses[bin] = hidden ? 0 : excess;
    }
}

void spurs_hide(spurs *carriers, const float *flutter, bool disturbed, float *excess)
{
    learn_and_hide(carriers->bins, flutter, disturbed ? 0 : LEARNING_WEIGHT / 4, carriers->level,
                   carriers->unrest, excess);
}

float spurs_level_at(const spurs *carriers, long bin)
{
    const size_t at = fft_bin(bin, carriers->bins);
    return is_known(carriers->level[at], carriers->unrest[at]) ? carriers->level[at] : 0;
}

bool spurs_peak_at(const spurs *carriers, long bin)
{
    const float level = spurs_level_at(carriers, bin);
    return level > spurs_level_at(carriers, bin - 1) && level >= spurs_level_at(carriers, bin + 1);
}
