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

/* A sweep over many seeds or codes runs whole in the plain build. Under ASan, which is five times
 * slower and looks only for faults of memory, it takes every seventh case: a step that no table of
 * fobs, families or levels is a multiple of. A count then keeps only its upper limit. */
#ifdef __SANITIZE_ADDRESS__
#define SWEEP_STEP 7
#else
#define SWEEP_STEP 1
#endif

#define assert_rate_in_range(count, least, most)                                                   \
    assert_in_range(count, SWEEP_STEP == 1 ? (least) : 0, most)

#endif
