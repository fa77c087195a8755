/* cmocka, after the headers that it needs. */
#ifndef FOBRX_TESTS_UNIT_H
#define FOBRX_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Unlike cmocka's own, this takes doubles and fails on NaN. */
#define assert_near(value, wanted, tolerance)                                                      \
    check_near(value, wanted, tolerance, #value, __FILE__, __LINE__)

static inline void check_near(double value, double wanted, double tolerance, const char *name,
                              const char *file, int line)
{
    if (!(fabs(value - wanted) <= tolerance)) {
        fail_msg("%s:%d: %s is %g, not %g within %g", file, line, name, value, wanted, tolerance);
    }
}

#endif
