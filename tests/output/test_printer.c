/* Records in each style, to the letter: scripts depend on it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/printer.h"

static const uint8_t bits[] = {0, 1, 1, 1, 0, 1, 0, 1, 1, 1};
static const fobrx_field serial = {"serial", FOBRX_FIELD_TEXT, "75555", 0};
static const fobrx_field button = {"button", FOBRX_FIELD_NUMBER, NULL, 5};
static const fobrx_field battery = {"battery_low", FOBRX_FIELD_FLAG, NULL, 1};
static const fobrx_field *const fields[] = {&serial, &button, &battery};
static const fobrx_reading best = {"one", "755555", true, FOBRX_CHECK_OK, 3, fields};
static const fobrx_reading other = {"two", "1d5", false, FOBRX_CHECK_NONE, 1, fields};
static const fobrx_reading *const readings[] = {&best, &other};

static const fobrx_record plain = {.time_s = 0.24672,
                                   .duration_s = 1.2860000001,
                                   .freq_hz = NAN,
                                   .offset_hz = -88000.4,
                                   .deviation_hz = NAN,
                                   .modulation = FOBRX_MODULATION_OOK,
                                   .coding = FOBRX_CODING_PWM,
                                   .symbol_us = 362.04,
                                   .bit_count = sizeof bits,
                                   .bits = bits,
                                   .repeats = 27,
                                   .snr_db = 31.26,
                                   .level_dbfs = -0.01,
                                   .spike_db = INFINITY,
                                   .confidence = 0.99};

static fobrx_record named(void)
{
    fobrx_record record = plain;
    record.freq_hz = 433832000;
    record.modulation = FOBRX_MODULATION_FSK;
    record.deviation_hz = 20e3;
    record.continued = true;
    record.reading_count = 2;
    record.readings = readings;
    return record;
}

static void assert_prints(printer to, fobrx_record record, record_origin origin,
                          const char *expected)
{
    char text[2048] = "";
    to.stream = fmemopen(text, sizeof text, "w");
    assert_non_null(to.stream);
    assert_int_equal(print_header(&to), 0);
    assert_int_equal(print_record(&to, &record, &origin), 0);
    assert_string_equal(text, expected); /* before the close, so it was flushed */
    fclose(to.stream);
}

static void json_of_an_unknown_make(void **state)
{
    (void)state;
    assert_prints(
        (printer){.style = PRINT_JSON}, plain, (record_origin){.file = "a\"\n\xff\xc3\xa9"},
        "{\"time\": 0.24672, \"duration\": 1.286, \"freq_hz\": null, \"offset_hz\": -88000, "
        "\"modulation\": \"ook\", \"coding\": \"pwm\", \"symbol_us\": 362.0, \"nbits\": 10, "
        "\"bits\": \"0111010111\", \"hex\": \"75c\", \"repeats\": 27, \"snr_db\": 31.3, "
        "\"level_dbfs\": 0.0, \"spike_db\": null, \"clipped\": false, \"confidence\": 0.99, "
        "\"protocol\": null, \"code\": null, \"fields\": {}, "
        "\"file\": \"a\\\"\\n\xef\xbf\xbd\xc3\xa9\"}\n");
}

static void json_of_a_named_make(void **state)
{
    (void)state;
    fobrx_record record = named();
    json_t *json = record_to_json(&record, &(record_origin){.utc = "2024-07-06T09:28:47.250Z"});
    json_t *expected = json_loads(
        "{\"utc\": \"2024-07-06T09:28:47.250Z\", \"freq_hz\": 433832000, \"deviation_hz\": 20000,"
        "\"continued\": true, \"protocol\": \"one\", \"code\": \"755555\", \"rolling\": true,"
        "\"check\": \"ok\", \"fields\": {\"serial\": \"75555\", \"button\": 5, \"battery_low\": "
        "true},"
        "\"also\": [{\"protocol\": \"two\", \"code\": \"1d5\", \"fields\": {\"serial\": "
        "\"75555\"}}]}",
        0, NULL);
    assert_non_null(expected);
    const char *key;
    json_t *value;
    json_object_foreach(expected, key, value)
    {
        if (!json_equal(value, json_object_get(json, key))) {
            fail_msg("%s differs", key);
        }
    }
    assert_null(json_object_get(json, "file"));
    json_decref(expected);
    json_decref(json);
}

static void csv_quotes_cells_and_defuses_formulas(void **state)
{
    (void)state;
    assert_prints(
        (printer){.style = PRINT_CSV}, named(), (record_origin){.file = "=1+1,\"x\".cu8"},
        "time,utc,duration,freq_hz,offset_hz,modulation,deviation_hz,coding,symbol_us,nbits,"
        "bits,hex,repeats,continued,snr_db,level_dbfs,spike_db,clipped,confidence,protocol,"
        "code,fields,rolling,check,also,file,symbols\n"
        "0.24672,,1.286,433832000,-88000,fsk,20000,pwm,362.0,10,0111010111,75c,27,true,31.3,"
        "0.0,,false,0.99,one,755555,"
        "\"{\"\"serial\"\":\"\"75555\"\",\"\"button\"\":5,\"\"battery_low\"\":true}\",true,ok,"
        "\"[{\"\"protocol\"\":\"\"two\"\",\"\"code\"\":\"\"1d5\"\","
        "\"\"fields\"\":{\"\"serial\"\":\"\"75555\"\"}}]\",\"./=1+1,\"\"x\"\".cu8\",\n");
}

static void text_shows_the_make_and_escapes_the_file(void **state)
{
    (void)state;
    assert_prints(
        (printer){.name_files = true}, named(), (record_origin){.file = "\033[2J\xc2\x9b\xc3\xa9"},
        "     0.247 s  433.832 MHz  fsk pwm          362 us  snr 31 dB  x27   10 bits  75c"
        "  continued  deviation 20.0 kHz  \\x1b[2J\\xc2\\x9b\xc3\xa9\n"
        "              one  serial 75555  button 5  battery_low yes  rolling code 755555"
        "  check ok\n"
        "              or two  serial 75555  fixed code 1d5\n"
        "              01110101 11\n");
}

static void text_shows_the_clock_and_any_doubt(void **state)
{
    (void)state;
    fobrx_record record = plain;
    record.confidence = 0.6;
    assert_prints(
        (printer){0}, record, (record_origin){.utc = "2024-07-06T09:28:47.250123Z"},
        "09:28:47.250    -88.0 kHz  ook pwm          362 us  snr 31 dB  x27   10 bits  75c"
        "  confidence 0.60\n"
        "              01110101 11\n");
}

static void a_full_disk_is_reported_in_every_style(void **state)
{
    (void)state;
    for (print_style style = PRINT_TEXT; style <= PRINT_CSV; style++) {
        printer to = {.stream = fopen("/dev/full", "w"), .style = style};
        assert_non_null(to.stream);
        assert_int_equal(print_record(&to, &plain, NULL), ENOSPC);
        fclose(to.stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(json_of_an_unknown_make),
                                       cmocka_unit_test(json_of_a_named_make),
                                       cmocka_unit_test(csv_quotes_cells_and_defuses_formulas),
                                       cmocka_unit_test(text_shows_the_make_and_escapes_the_file),
                                       cmocka_unit_test(text_shows_the_clock_and_any_doubt),
                                       cmocka_unit_test(a_full_disk_is_reported_in_every_style)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
