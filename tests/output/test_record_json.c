/* The library's serialiser, read back by an independent parser. */
#include "unit.h"

#include <fobrx/json.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "generator/generator.h"

static const uint8_t BITS[] = {1, 0, 1, 1, 1};

static json_t *parsed(const fobrx_record *record)
{
    char text[1024];
    assert_true(fobrx_record_json(record, text, sizeof text) < sizeof text);
    json_t *object = json_loads(text, 0, NULL);
    assert_non_null(object);
    return object;
}

static void any_measure_reads_back_rounded(void **state)
{
    (void)state;
    gen_random random = {1};
    for (size_t at = 0; at < 2000; at++) {
        const double value = gen_normal(&random) * pow(10, gen_uniform(&random, -8, 8));
        json_t *object = parsed(&(fobrx_record){.time_s = value, .freq_hz = value, .snr_db = NAN});
        assert_near(json_real_value(json_object_get(object, "time")), round(value * 1e6) / 1e6, 0);
        assert_int_equal(json_integer_value(json_object_get(object, "freq_hz")), llround(value));
        assert_true(json_is_null(json_object_get(object, "snr_db")));
        json_decref(object);
    }
}

static void text_is_escaped(void **state)
{
    (void)state;
    const fobrx_reading reading = {.protocol = "\"T\xc3\xbcr\"\\\n"};
    const fobrx_reading *readings[] = {&reading, &reading, &reading};
    json_t *object = parsed(&(fobrx_record){.reading_count = 3, .readings = readings});
    assert_string_equal(json_string_value(json_object_get(object, "protocol")), reading.protocol);
    assert_int_equal(json_array_size(json_object_get(object, "also")), 2);
    json_decref(object);
}

static void a_short_buffer_holds_the_start(void **state)
{
    (void)state;
    const fobrx_record record = {.bit_count = sizeof BITS, .bits = BITS};
    char whole[1024];
    const size_t length = fobrx_record_json(&record, whole, sizeof whole);
    assert_non_null(strstr(whole, "\"bits\": \"10111\", \"hex\": \"b8\""));
    assert_int_equal(fobrx_record_json(&record, NULL, 0), length);
    for (size_t size = 1; size <= length + 1; size++) {
        char *part = gen_reallocate(NULL, size, 1);
        assert_int_equal(fobrx_record_json(&record, part, size), length);
        assert_int_equal(strlen(part), size - 1);
        assert_int_equal(strncmp(part, whole, size - 1), 0);
        free(part);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_measure_reads_back_rounded),
                                       cmocka_unit_test(text_is_escaped),
                                       cmocka_unit_test(a_short_buffer_holds_the_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
