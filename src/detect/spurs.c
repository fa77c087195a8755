#include "detect/spurs.h"

#include "support/fft.h"
#include "support/numeric.h"
#include "support/vector.h"

/* With these, a carrier is known after about ten tiles. */
static const float LEARNING_WEIGHT = 0.15F;
static const float FIRST_LEVEL_WEIGHT = 0.5F;
static const float MOST_FLUTTER = 0.88F;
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
    return level > LEAST_LEVEL && unrest < 1;
}

/* Written as plain selections between floats, which is what the compiler vectorises. */
VECTORISED static void learn_and_hide(size_t bins, const float *restrict flutter,
                                      float known_weight, float *restrict levels,
                                      float *restrict unrests, float *restrict excesses)
{
    for (size_t bin = 0; bin < bins; bin++) {
        const float excess = excesses[bin];
        const float level = levels[bin];
        /* In noise, the power of a tone that is s times as strong flutters by (1 + 2s) / (1 + s)^2.
         * Noise alone flutters by 1, and keying by more. */
        const float noise_share = 1 / (1 + fabsf(excess));
        const float allowed = 1.2F * noise_share * (2 - noise_share) + 0.02F;
        const float measured = flutter[bin] / LESSER(allowed, MOST_FLUTTER) +
                               (excess > LEAST_LEVEL / 2 ? 0 : MOST_UNREST);
        const float unrest = LESSER(measured, MOST_UNREST);
        const float known = (level > LEAST_LEVEL ? 1.0F : 0.0F) * (unrests[bin] < 1 ? 1.0F : 0.0F);
        const float keyed =
            (level > CLEAR_LEVEL ? 1.0F : 0.0F) * (unrest > CLEAR_UNREST ? 1.0F : 0.0F);
        const float as_before = excess < 1.6F * level + 1.5F ? 1.0F : 0.0F;
        levels[bin] =
            level + (known * as_before * known_weight + (1 - known) * FIRST_LEVEL_WEIGHT) *
                        (excess - level);
        unrests[bin] +=
            (known * known_weight + (1 - known) * LEARNING_WEIGHT) * (unrest - unrests[bin]);
        excesses[bin] = excess * (1 - known * as_before * (1 - keyed));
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
