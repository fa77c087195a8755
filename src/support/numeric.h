/* Small numeric helpers that every layer uses. */
#ifndef FOBRX_SUPPORT_NUMERIC_H
#define FOBRX_SUPPORT_NUMERIC_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike fminf and fmaxf these vectorise. They evaluate an argument twice. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMPED(value, low, high) LESSER(GREATER(value, low), high)

static inline bool within_ratio(float a, float b, float ratio)
{
    return a < ratio * b && b < ratio * a;
}

static inline double power_db(double power)
{
    return 10 * log10(power);
}

static inline double amplitude_db(double amplitude)
{
    return 20 * log10(amplitude);
}

static inline size_t power_of_two_from(double least)
{
    size_t power = 1;
    while ((double)power < least) {
        power *= 2;
    }
    return power;
}

#endif
