#include "support/vector.h"

#include <stdint.h>

#include "support/numeric.h"

enum {
    LANES = 16,           /* fixed, so that every CPU adds in the same order */
    FLOAT_STRETCH = 4096, /* terms that a float accumulates before a double takes over */
    QUANTILE_SAMPLES = 256,
    GOLDEN_STEP = 157 /* that over the golden ratio, and odd */
};

VECTORISED static float stretch_dot(const float *a, const float *b, size_t count)
{
    float lanes[LANES] = {0};
    size_t at = 0;
    for (; at + LANES <= count; at += LANES) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            lanes[lane] += b ? a[at + lane] * b[at + lane] : a[at + lane];
        }
    }
    float sum = 0;
    for (; at < count; at++) {
        sum += b ? a[at] * b[at] : a[at];
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += lanes[lane];
    }
    return sum;
}

double vector_dot(const float *a, const float *b, size_t count)
{
    double sum = 0;
    for (size_t at = 0; at < count; at += FLOAT_STRETCH) {
        sum += stretch_dot(a + at, b ? b + at : NULL, LESSER(count - at, (size_t)FLOAT_STRETCH));
    }
    return sum;
}

double vector_sum(const float *values, size_t count)
{
    return vector_dot(values, NULL, count);
}

float vector_peak(const float *values, size_t count)
{
    float lanes[4] = {0};
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < 4; lane++) {
            lanes[lane] = GREATER(lanes[lane], values[at + lane]);
        }
    }
    for (; at < count; at++) {
        lanes[0] = GREATER(lanes[0], values[at]);
    }
    const float left = GREATER(lanes[0], lanes[1]);
    const float right = GREATER(lanes[2], lanes[3]);
    return GREATER(left, right);
}

/* Quickselect without a branch on the data, which noise would make unpredictable. */
static float select_rank(float *values, size_t count, size_t rank)
{
    while (count > 1) {
        const float pivot = values[count / 2];
        values[count / 2] = values[count - 1];
        size_t under = 0;
        for (size_t at = 0; at + 1 < count; at++) {
            const float value = values[at];
            values[at] = values[under];
            values[under] = value;
            under += value < pivot;
        }
        if (rank == under) {
            return pivot;
        }
        if (rank < under) {
            count = under;
        } else {
            values += under;
            count -= under + 1;
            rank -= under + 1;
        }
    }
    return values[0];
}

float vector_quantile(const float *values, size_t count, double share)
{
    float picked[QUANTILE_SAMPLES] = {0};
    const size_t picks = LESSER(count, (size_t)QUANTILE_SAMPLES);
    if (picks == 0) {
        return 0;
    }
    for (size_t pick = 0; pick < picks; pick++) {
        /* Evenly spaced picks can keep step with a code's clock, and see only its gaps. */
        const size_t within = pick * GOLDEN_STEP % QUANTILE_SAMPLES;
        picked[pick] =
            values[picks == count ? pick
                                  : (size_t)((uint64_t)(pick * QUANTILE_SAMPLES + within) * count /
                                             QUANTILE_SAMPLES / QUANTILE_SAMPLES)];
    }
    return select_rank(picked, picks, LESSER((size_t)(share * (double)picks), picks - 1));
}

void vector_smooth(const float *values, size_t count, size_t reach, float *out)
{
    double sum = 0;
    size_t low = 0;
    size_t high = 0;
    for (size_t at = 0; at < count; at++) {
        for (; high < count && high <= at + reach; high++) {
            sum += values[high];
        }
        if (at > reach) {
            sum -= values[low++];
        }
        out[at] = (float)sum / (float)(high - low);
    }
}
