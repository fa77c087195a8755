#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cli/terminal/status.h"

static void expect_line(live_status *status, fobrx_stats stats, double now_s, const char *wanted)
{
    char line[STATUS_LINE_SIZE];
    stats.samples = (uint64_t)(now_s * 1e6);
    status_update(status, &stats, now_s);
    status_format(status, &stats, now_s, line);
    assert_string_equal(line, wanted);
}

static void the_peak_and_the_warning_stay_long_enough_to_read(void **state)
{
    (void)state;
    live_status status = status_start(30);
    fobrx_stats stats = {.noise_dbfs = NAN, .signal_dbfs = NAN};
    expect_line(&status, stats, 0, "noise  -- dBFS  signal [..........]  --  0 presses");
    stats = (fobrx_stats){.noise_dbfs = -41.6, .signal_dbfs = -29, .clipped_samples = 50};
    expect_line(&status, stats, 1, "noise -42 dBFS  signal [######....] -29  0 presses");
    stats.signal_dbfs = 2;
    stats.clipped_samples = 9000;
    const char *loud = "noise -42 dBFS  signal [##########]   2  0 presses  CLIPPING: lower -g";
    expect_line(&status, stats, 1.2, loud);
    stats.signal_dbfs = NAN;
    expect_line(&status, stats, 2.1, loud);
    expect_line(&status, stats, 4.3, "noise -42 dBFS  signal [..........]  --  0 presses");
}

static void a_radio_that_hops_names_the_band_that_moved_the_meter(void **state)
{
    (void)state;
    live_status status = status_start(30);
    fobrx_stats stats = {.noise_dbfs = -42, .signal_dbfs = NAN};
    status.band_hz = 433.92e6;
    expect_line(&status, stats, 0, "noise -42 dBFS  signal [..........]  --  0 presses");
    status.band_hz = 315e6;
    stats.signal_dbfs = -29;
    expect_line(&status, stats, 1, "noise -42 dBFS  signal [######....] -29 on 315 MHz  0 presses");
    status.band_hz = 868.35e6;
    stats.signal_dbfs = NAN;
    expect_line(&status, stats, 1.5,
                "noise -42 dBFS  signal [######....] -29 on 315 MHz  0 presses");
    expect_line(&status, stats, 3,
                "noise -42 dBFS  signal [..........]  -- last on 315 MHz  0 presses");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_peak_and_the_warning_stay_long_enough_to_read),
        cmocka_unit_test(a_radio_that_hops_names_the_band_that_moved_the_meter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
