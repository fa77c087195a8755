#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "output/pulses/pulse_writer.h"

static const package_facts bare = {.modulation = FOBRX_MODULATION_OOK, .level_dbfs = NAN};

static char *written(interval *pulses, size_t count, package_facts facts, double last_gap_s)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    write_package_start(stream, &(pulse_train){.at = pulses, .count = count}, &facts);
    write_package_end(stream, last_gap_s);
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void a_package_has_its_time_level_and_frequency(void **state)
{
    (void)state;
    interval pulses[] = {{0.5004, 0.5008}, {0.502, 0.5032}};
    char *text = written(pulses, 2,
                         (package_facts){FOBRX_MODULATION_OOK, 433.921e6, NAN, -12.34, 40,
                                         "2024-07-06T09:28:47.250000Z"},
                         0.0168);
    assert_string_equal(
        text, ";received 2024-07-06T09:28:47.250000Z\n;ook 2 pulses\n;time 0.500400 s\n"
              ";freq1 433921000\n;rssi -12.3 dB\n;snr 40.0 dB\n400 1200\n1200 16800\n;end\n");
    free(text);
    text = written(pulses, 1, (package_facts){FOBRX_MODULATION_FSK, 433.92e6, 20e3, NAN, NAN, NULL},
                   NAN);
    assert_string_equal(text,
                        ";fsk 1 pulses\n;time 0.500400 s\n;freq1 433940000\n;freq2 433900000\n"
                        "400 100000\n;end\n");
    free(text);
}

static void a_comment_stands_where_rtl_433_would_end_a_package(void **state)
{
    (void)state;
    interval pulses[] = {
        {0, 0.002}, {0.017, 0.018}, {0.039, 0.0395}, {0.0485, 0.049}, {0.06, 0.061}};
    char *text = written(pulses, 5, bare, NAN);
    assert_string_equal(text, ";ook 5 pulses\n;time 0.000000 s\n2000 15000\n1000 21000\n;pause\n"
                              "500 9000\n500 11000\n;pause\n1000 100000\n;end\n");
    free(text);
}

static void a_long_transmission_is_split_between_frames(void **state)
{
    (void)state;
    enum {
        FRAME_PULSES = 500,
        PULSES = 3 * FRAME_PULSES
    };
    static interval pulses[PULSES];
    for (size_t i = 0; i < PULSES; i++) {
        const size_t start_us = i * 800 + i / FRAME_PULSES * 8000;
        pulses[i] = (interval){(double)start_us * 1e-6, (double)(start_us + 400) * 1e-6};
    }
    char *text = written(pulses, PULSES, bare, NAN);
    assert_ptr_equal(strstr(text, ";ook 1000 pulses\n"), text);
    assert_non_null(strstr(text, "400 8400\n;end\n;ook 500 pulses\n"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_has_its_time_level_and_frequency),
        cmocka_unit_test(a_comment_stands_where_rtl_433_would_end_a_package),
        cmocka_unit_test(a_long_transmission_is_split_between_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
