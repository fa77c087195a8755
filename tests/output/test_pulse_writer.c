#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "output/pulse_writer.h"

static const pulse_scale scale = {.sample_rate_hz = 250e3, .center_freq_hz = 433.92e6};

static char *written(const tap_burst *bursts, size_t count)
{
    static pulse_writer writer;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    pulse_writer_start(&writer, stream);
    for (size_t i = 0; i < count; i++) {
        pulse_writer_add(&writer, &bursts[i], scale);
    }
    pulse_writer_flush(&writer);
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void parts_join_and_bursts_keep_their_distance(void **state)
{
    (void)state;
    const tap_pulse pulses[] = {{100, 200}, {500, 800}, {5000, 5100.6}};
    const tap_burst bursts[] = {{.end_sample = 300,
                                 .modulation = FOBRX_MODULATION_OOK,
                                 .offset_hz = 1e3,
                                 .pulses = pulses,
                                 .pulse_count = 1},
                                {.start_sample = 300,
                                 .continued = true,
                                 .modulation = FOBRX_MODULATION_OOK,
                                 .pulses = pulses + 1,
                                 .pulse_count = 1},
                                {.modulation = FOBRX_MODULATION_OOK},
                                {.modulation = FOBRX_MODULATION_FSK,
                                 .deviation_hz = 20e3,
                                 .pulses = pulses + 2,
                                 .pulse_count = 1}};
    char *text = written(bursts, 4);
    assert_string_equal(text,
                        ";pulse data\n;version 1\n;timescale 1us\n"
                        ";ook 2 pulses\n;freq1 433921000\n400 1200\n1200 16800\n;end\n"
                        ";fsk 1 pulses\n;freq1 433940000\n;freq2 433900000\n402 100000\n;end\n");
    free(text);
}

static void a_long_burst_is_split_between_frames(void **state)
{
    (void)state;
    enum {
        FRAME_PULSES = 500,
        PULSES = 3 * FRAME_PULSES
    };
    static tap_pulse pulses[PULSES];
    for (size_t i = 0; i < PULSES; i++) {
        size_t start = i * 200 + i / FRAME_PULSES * 3000;
        pulses[i] = (tap_pulse){(double)start, (double)start + 100};
    }
    char *text = written(
        &(tap_burst){.modulation = FOBRX_MODULATION_OOK, .pulses = pulses, .pulse_count = PULSES},
        1);
    assert_non_null(strstr(text, "us\n;ook 1000 pulses\n"));
    assert_non_null(strstr(text, "400 12400\n;end\n;ook 500 pulses\n"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_join_and_bursts_keep_their_distance),
                                       cmocka_unit_test(a_long_burst_is_split_between_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
