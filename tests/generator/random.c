#include "generator.h"

#include <math.h>

uint64_t gen_next(gen_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = random->state;
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

size_t gen_below(gen_random *random, size_t limit)
{
    return limit ? (size_t)(gen_next(random) % limit) : 0;
}

double gen_uniform(gen_random *random, double low, double high)
{
    return low + (high - low) * (double)(gen_next(random) >> 11) * 0x1p-53;
}

double gen_normal(gen_random *random)
{
    double radius = sqrt(-2 * log(1 - gen_uniform(random, 0, 1)));
    return radius * cos(gen_uniform(random, 0, 2 * M_PI));
}

void gen_bits(gen_random *random, size_t count, char *bits)
{
    for (size_t i = 0; i < count; i++) {
        bits[i] = gen_next(random) >> 63 ? '1' : '0';
    }
    bits[count] = '\0';
}
