#include "channel/keying.h"

#include <float.h>

#include "support/numeric.h"
#include "support/vector.h"

/* Long enough to keep slow symbols, and short enough to drop the start and end of the frames, which
 * an FSK signal's tones share. */
static const double SLOW_REACH_S = 1.5e-3;
static const double SLOW_REACH_LENGTHS = 20;
/* Frames may be so brief that the usual slow level is the noise's. It is no less than this share of
 * the on-level. */
static const float BRIEF_SHARE = 0.3F;
/* Noise gives an envelope a variance of 0.21 of its power, or 0.5 under a carrier. */
static const float NOISE_VARIANCE_SHARE = 0.4F;
/* Two tones that a filter smears together reach 0.7 of their on-levels at once. */
static const float ON_SHARE = 0.8F;
/* A tone is off under this share of its slow level, or where it is within the noise's reach. */
static const float OFF_SHARE = 0.2F;
static const float OFF_NOISE_DEVIATIONS = 2;

/* Dividing by the slow level tames a spike; the typical level keeps idle noise small. Leaves the
 * quick changes in `slow`. */
VECTORISED static void take_out_slow(const float *restrict envelope, size_t count, float typical,
                                     float *restrict slow, float *restrict weights,
                                     float *restrict values)
{
    for (size_t at = 0; at < count; at++) {
        weights[at] = typical / (fabsf(slow[at]) + typical);
        slow[at] = (envelope[at] - slow[at]) / typical;
        values[at] = slow[at] * weights[at];
    }
}

keying keying_of(const baseband *band, size_t length, scratch *pool)
{
    keying found = {.envelope = TAKE(pool, float, band->count),
                    .values = TAKE(pool, float, band->count)};
    const scratch_mark mark = pool->top;
    baseband narrow;
    if (!found.envelope || !found.values || !baseband_like(band, &narrow, pool)) {
        return (keying){0};
    }
    found.taps = baseband_box_envelope(band, length, &narrow, found.envelope);
    const size_t count = found.count = narrow.count;
    float *slow = narrow.re;
    float *weights = narrow.im;
    const double reach =
        fmin(SLOW_REACH_S * narrow.rate_hz, SLOW_REACH_LENGTHS * (double)found.taps);
    vector_smooth(found.envelope, count, (size_t)reach + 2 * found.taps, slow);
    found.on_level = vector_quantile(found.envelope, count, 0.975);
    const float typical = found.slow_level =
        fmaxf(vector_quantile(slow, count, 0.9), BRIEF_SHARE * found.on_level) + FLT_MIN;
    take_out_slow(found.envelope, count, typical, slow, weights, found.values);
    found.swing = (float)(vector_dot(slow, slow, count) / (double)(count + 1)) * typical * typical;
    found.noise_power = narrow.noise_power;
    const double noise = NOISE_VARIANCE_SHARE * narrow.noise_power / ((double)typical * typical) *
                         vector_dot(weights, weights, count);
    found.clarity =
        (float)fmax(1 - noise / (vector_dot(found.values, found.values, count) + DBL_MIN), 0);
    pool->top = mark;
    return found;
}

static double energy(const keying *keyed)
{
    return vector_dot(keyed->values, keyed->values, keyed->count);
}

double keying_correlation(const keying *a, const keying *b)
{
    return vector_dot(a->values, b->values, a->count) / sqrt(energy(a) * energy(b) + DBL_MIN);
}

double keying_edge_correlation(const keying *splatter, const keying *keyed)
{
    const size_t count = keyed->count;
    double product = 0;
    double sum = 0;
    double squares = 0;
    for (size_t at = 1; at + 1 < count; at++) {
        const double edge = fabsf(keyed->values[at + 1] - keyed->values[at - 1]);
        product += edge * splatter->values[at];
        sum += edge;
        squares += edge * edge;
    }
    const double mean = sum / (double)(count + 1);
    return (product - mean * vector_sum(splatter->values, count)) /
           sqrt(fabs(squares - mean * sum) * energy(splatter) + DBL_MIN);
}

double keying_overlap(const keying *a, const keying *b)
{
    size_t together = 0;
    for (size_t at = 0; at < a->count; at++) {
        together +=
            a->envelope[at] > ON_SHARE * a->on_level && b->envelope[at] > ON_SHARE * b->on_level;
    }
    return (double)together / (double)(a->count + 1);
}

static envelope_tally tally_of(size_t count, double sum, double squares)
{
    const double each = 1 / fmax((double)count, 1);
    return (envelope_tally){count, squares * each, squares * each - sum * each * sum * each};
}

static float off_level(const keying *tone)
{
    return fmaxf(OFF_SHARE * tone->slow_level, OFF_NOISE_DEVIATIONS * sqrtf(tone->noise_power));
}

void keying_tally(const keying *subject, const keying *const tones[2], envelope_tally *whole,
                  envelope_tally *alone)
{
    const float *envelope = subject->envelope;
    const float off_levels[2] = {off_level(tones[0]), off_level(tones[1])};
    const size_t guard = subject->taps + 1; /* an edge splatters as far as the filter reaches */
    size_t count = 0;
    double sum = 0;
    double squares = 0;
    for (size_t at = 0, off_for = 0; at < subject->count; at++) {
        const bool off =
            tones[0]->envelope[at] < off_levels[0] && tones[1]->envelope[at] < off_levels[1];
        off_for = off ? off_for + 1 : 0;
        if (off_for > 2 * guard) {
            const double level = envelope[at - guard];
            count++;
            sum += level;
            squares += level * level;
        }
    }
    *alone = tally_of(count, sum, squares);
    *whole = tally_of(subject->count, vector_sum(envelope, subject->count),
                      vector_dot(envelope, envelope, subject->count));
}
