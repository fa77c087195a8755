#include "linecode/clock.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

/* Longer runs say little until the unit is known well. */
static const float MOST_UNITS = 8;
/* Any widths fit a fine enough grid, so each unit that a width takes costs this much of its fit. */
static const float COST_PER_UNIT = 0.12F;
static const float MOST_BIAS_UNITS = 0.6F;
static const float STRETCH_UNITS = 48;
static const float LEAST_COHERENCE = 1.7F; /* the faintest codes that decode reach twice this */
enum {
    SHARPEN_STEPS = 12, /* either side, each of half a turn over a stretch */
    REFITS = 3,
    MOST_UNITS_PER_PAIR = 5
};

typedef struct {
    float units;
    float error; /* in units */
} fitted;

static fitted fit(float width, float unit)
{
    const float units = GREATER((float)(int)LESSER(width / unit + 0.5F, 1e6F), 1.0F);
    return (fitted){units, width / unit - units};
}

static bool fits(fitted run)
{
    return run.units <= MOST_UNITS && fabsf(run.error) < GRID_FIT_UNITS;
}

/* A pulse and its gap together are free of bias, so they give the unit; the rest is the bias. */
static float refit(const pair_set *pairs, bool unit_is_known, chip_clock *clock)
{
    float widths = 0;
    float units = 0;
    float bias_units = 0;
    float score = 0;
    clock->on_grid = clock->within_two = 0;
    for (size_t at = 0; at < pairs->count; at++) {
        const fitted pulse = fit(pairs->widths[HIGH][at] - clock->bias, clock->unit);
        const fitted gap = fit(pairs->widths[LOW][at] + clock->bias, clock->unit);
        const float worst = LESSER(GREATER(fabsf(pulse.error), fabsf(gap.error)), 0.5F);
        score += 2 - 6 * worst - COST_PER_UNIT * LESSER(pulse.units + gap.units, MOST_UNITS);
        if (fits(pulse) && fits(gap)) {
            widths += pairs->widths[HIGH][at] + pairs->widths[LOW][at];
            units += pulse.units + gap.units;
            bias_units += (pulse.error - gap.error) / 2;
            clock->on_grid++;
            clock->within_two += pulse.units <= 2 && gap.units <= 2;
        }
    }
    if (clock->on_grid > 0) {
        clock->bias += clock->unit * bias_units / (float)clock->on_grid;
        clock->unit = unit_is_known ? clock->unit : widths / units;
    }
    return score;
}

chip_clock clock_recover(const pair_set *pairs, float known_unit)
{
    chip_clock best = {0};
    float best_score = -INFINITY;
    float tried[MOST_CLUSTERS * MOST_UNITS_PER_PAIR];
    size_t tried_count = 0;
    for (size_t at = 0; at < pairs->cluster_count; at++) {
        const cluster seed = pairs->clusters[at];
        for (int units = 2;
             units <= MOST_UNITS_PER_PAIR && seed.members * 8 >= pairs->clusters[0].members;
             units++) {
            chip_clock clock = {.unit = known_unit > 0 ? known_unit
                                                       : (seed.pulse + seed.gap) / (float)units};
            const float pulse_units =
                CLAMPED(roundf(seed.pulse / clock.unit), 1.0F, (float)units - 1);
            clock.bias = seed.pulse - pulse_units * clock.unit;
            bool skip = fabsf(clock.bias) > MOST_BIAS_UNITS * clock.unit ||
                        (clock.unit < 2.2F * pairs->jitter && units > 2);
            for (size_t old = 0; old < tried_count; old++) {
                skip |= fabsf(tried[old] / clock.unit - 1) < 0.03F;
            }
            if (skip) {
                continue;
            }
            tried[tried_count++] = clock.unit;
            float score = 0;
            for (int pass = 0; pass < REFITS; pass++) {
                score = refit(pairs, known_unit > 0, &clock);
            }
            if (score > best_score && fabsf(clock.bias) <= MOST_BIAS_UNITS * clock.unit) {
                best_score = score;
                best = clock;
            }
        }
    }
    return best;
}

/* Two parabolas for the sine of a number of turns, which is close enough and far cheaper. */
static inline float sine_of_turns(float turns)
{
    const float half_turns = 2 * (turns - (float)(int)turns) - 1;
    return -4 * half_turns * (1 - fabsf(half_turns));
}

/* How well the edges line up, in stretches short enough for a drifting clock: about 1 for edges
 * that keep to no grid. Rising and falling edges count apart, so the bias does not matter. */
static float grid_coherence(const span_list *pulses, float unit, float stretch_cells)
{
    const size_t count = LESSER(pulses->count, (size_t)MOST_PAIRS);
    const float per_unit = 1 / unit;
    float coherence = 0;
    for (size_t first = 0, at = 0; first < count; first = at) {
        const float origin = pulses->spans[first].start;
        float sums[4] = {0};
        for (; at < count && pulses->spans[at].start < origin + stretch_cells; at++) {
            const float rise = (pulses->spans[at].start - origin) * per_unit;
            const float fall = (pulses->spans[at].end - origin) * per_unit;
            const float turns[4] = {rise, rise + 0.25F, fall, fall + 0.25F};
            for (size_t part = 0; part < 4; part++) {
                sums[part] += sine_of_turns(turns[part]);
            }
        }
        coherence += sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2] + sums[3] * sums[3];
    }
    return coherence / (float)(2 * count);
}

float clock_sharpen(const span_list *pulses, float unit)
{
    const float stretch_cells = STRETCH_UNITS * unit;
    float best = unit;
    float best_coherence = grid_coherence(pulses, unit, stretch_cells);
    float step = unit / STRETCH_UNITS / 2;
    for (int reach = SHARPEN_STEPS; reach > 0; reach /= 4, step /= 4) {
        const float middle = best;
        for (int offset = -reach; offset <= reach; offset++) {
            const float tried = middle + (float)offset * step;
            const float coherence = grid_coherence(pulses, tried, stretch_cells);
            if (coherence > best_coherence) {
                best = tried;
                best_coherence = coherence;
            }
        }
    }
    return best_coherence > LEAST_COHERENCE ? best : 0;
}
