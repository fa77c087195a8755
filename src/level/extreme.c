#include "level/extreme.h"

#include <stdbool.h>

#include "support/numeric.h"

/* Van Herk's method: three comparisons for each value, however wide the window. */
static void slide_extreme(float *values, size_t count, size_t reach, float sign, float *ahead)
{
    const size_t width = 2 * reach + 1;
    for (size_t start = 0; start < count; start += width) {
        const size_t end = LESSER(start + width, count);
        ahead[end - 1] = sign * values[end - 1];
        for (size_t at = end - 1; at-- > start;) {
            ahead[at] = GREATER(ahead[at + 1], sign * values[at]);
        }
        values[start] *= sign;
        for (size_t at = start + 1; at < end; at++) {
            values[at] = GREATER(values[at - 1], sign * values[at]);
        }
    }
    for (size_t at = 0; at < count; at++) {
        const float right = values[LESSER(at + reach, count - 1)];
        const float left = at >= reach ? ahead[at - reach] : right;
        /* At the very end both may lie in one stretch, whose start is out of reach. */
        const bool cut_short =
            at + reach >= count && at >= reach && (at - reach) / width == (count - 1) / width;
        values[at] = sign * (cut_short ? left : GREATER(left, right));
    }
}

void slide_most(float *values, size_t count, size_t reach, float *work)
{
    slide_extreme(values, count, reach, 1, work);
}

void slide_least(float *values, size_t count, size_t reach, float *work)
{
    slide_extreme(values, count, reach, -1, work);
}
