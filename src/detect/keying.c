#include "detect/keying.h"

#include <float.h>

#include "support/numeric.h"
#include "support/vector.h"

/* Long enough to keep slow symbols, and short enough to drop the start and end of the frames, which
 * an FSK signal's tones share. */
static const double SLOW_REACH_S = 1.5e-3;
static const double SLOW_REACH_LENGTHS = 20;

keying keying_of(const baseband *band, size_t length, scratch *pool)
{
    float *values = TAKE(pool, float, band->count);
    const scratch_mark mark = pool->top;
    baseband narrow;
    if (!values || !baseband_like(band, &narrow, pool)) {
        return (keying){0};
    }
    const size_t taps = baseband_box(band, length, &narrow);
    baseband_magnitude(&narrow, values);
    const keying found = {values, narrow.count, vector_quantile(values, narrow.count, 0.975)};
    float *slow = narrow.re;
    vector_smooth(values, narrow.count,
                  (size_t)fmin(SLOW_REACH_S * narrow.rate_hz, SLOW_REACH_LENGTHS * (double)taps) +
                      2 * taps,
                  slow);
    /* Dividing by the slow level tames a spike; the typical level keeps idle noise small. */
    const float typical = vector_quantile(slow, narrow.count, 0.9) + FLT_MIN;
    for (size_t at = 0; at < narrow.count; at++) {
        values[at] = (values[at] - slow[at]) / (fabsf(slow[at]) + typical);
    }
    pool->top = mark;
    return found;
}

double keying_correlation(const float *a, const float *b, size_t count)
{
    return vector_dot(a, b, count) /
           sqrt(vector_dot(a, a, count) * vector_dot(b, b, count) + DBL_MIN);
}

double keying_edge_correlation(const float *splatter, const float *keyed, size_t count)
{
    double product = 0;
    double sum = 0;
    double squares = 0;
    for (size_t at = 1; at + 1 < count; at++) {
        const double edge = fabsf(keyed[at + 1] - keyed[at - 1]);
        product += edge * splatter[at];
        sum += edge;
        squares += edge * edge;
    }
    const double mean = sum / (double)(count + 1);
    return (product - mean * vector_sum(splatter, count)) /
           sqrt(fabs(squares - mean * sum) * vector_dot(splatter, splatter, count) + DBL_MIN);
}
