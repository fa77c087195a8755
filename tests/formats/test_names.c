/* What names and written numbers say. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "sources/file.h"
#include "sources/file/name.h"
#include "sources/quantity.h"
#include "support/numeric.h"

static void names_give_format_rate_and_centre(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *format;
        double rate_hz;
        double freq_hz;
    } cases[] = {
        {"g001_433.92M_250k.cu8", "cu8", 250e3, 433.92e6},
        {"G001_868.3m_1024K.CS16", "cs16", 1024e3, 868.3e6},
        {"fob_2.4Msps_433920000Hz.cfile", "cf32", 2.4e6, 433.92e6},
        {"fob_433.92M_2M.cs8", "cs8", 2e6, 433.92e6},
        {"fob433.92M.250k.cu8", "cu8", 250e3, 433.92e6},
        {"g001.250k.cu8", "cu8", 250e3, 0},
        {"gate at 5m, 433,92 MHz, 250k.data", "cu8", 250e3, 433.92e6},
        {"gate_433.92M_5m.cu8", "cu8", 0, 433.92e6},
        {"ht12k_4k_try2.complex32u", "cu16", 0, 0},
        {"RTL-SDR-20240706_092847-433_92MHz-3_2MSps-3_2MHz.complex16s", "cs8", 3.2e6, 433.92e6},
        {"HackRF-20240706_092847-1_2GHz-2MSps-2MHz.complex", "cf32", 2e6, 1.2e9},
        {"door_310_1MSPs.iq", NULL, 1e6, 0},
        {"take-2_250ksps.bin", NULL, 250e3, 0},
        {"gqrx_20240706_092847_433920000_1800000_fc.raw", "cf32", 1.8e6, 433.92e6},
        {"GQRX_20240706_092847_433920000_1800000_FC (copy).RAW", "cf32", 1.8e6, 433.92e6},
        {"gqrx_20240706_092847_433920000.wav", NULL, 0, 433.92e6},
        {"gqrx_20240706_092847_433920000e9.wav", NULL, 0, 433.92e6},
        {"gqrx_20240706_092847_433920000.2.wav", NULL, 0, 433.92e6},
        {"gqrx_20240706_092847_7339200020240700.wav", NULL, 0, 0},
        {"baseband_433920000Hz_09-28-47_06-07-2024.wav", NULL, 0, 433.92e6},
        {"SDRSharp_20240706_092847Z_433920kHz_IQ.wav", NULL, 0, 433.92e6},
        {"315M_2000k.cu8/capture", NULL, 0, 0},
        {"2024-07-06_09-28-47_250000SPS_433920000Hz.s8", "cs8", 250e3, 433.92e6},
        {"2024-07-06_09-28-47_250000SPS_433920000Hz.fm.s16", "s16", 250e3, 433.92e6},
        {"levels.f32", "f32", 0, 0},
        {"", NULL, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        name_hints hints = read_name(cases[i].name);
        bool format_agrees =
            cases[i].format ? strcmp(sample_format_name(hints.format).text, cases[i].format) == 0
                            : hints.format.number == NUMBER_UNKNOWN;
        if (!format_agrees || hints.rate_hz != cases[i].rate_hz ||
            hints.freq_hz != cases[i].freq_hz) {
            fail_msg("%s gave %s, %g S/s, %g Hz", cases[i].name,
                     sample_format_name(hints.format).text, hints.rate_hz, hints.freq_hz);
        }
    }
}

static void numbers_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double value; /* NaN: refused */
    } cases[] = {{"250000", 250e3},
                 {"250k", 250e3},
                 {"2.4M", 2.4e6},
                 {"2e6", 2e6},
                 {"433.92 MHz", 433.92e6},
                 {"1MS/s", 1e6},
                 {"500,000", 500e3},
                 {"433.920.000", 433.92e6},
                 {"1 000 000", 1e6},
                 {"433,920 MHz", 433.92e6},
                 {"\"2,4M\",", 2.4e6},
                 {"250000 # fast", 250e3},
                 {"250000.000", 250e3},
                 {"", NAN},
                 {"k", NAN},
                 {"nan", NAN},
                 {"1e999", NAN},
                 {"0x10", NAN},
                 {"250kk", NAN},
                 {"1 2", NAN}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        bool parsed = parse_written_quantity(cases[i].text, &value);
        if (parsed ? value != cases[i].value : !isnan(cases[i].value)) {
            fail_msg("'%s' gave %d and %g", cases[i].text, parsed, value);
        }
    }
}

static void sidecars_are_paired_with_their_samples(void **state)
{
    (void)state;
    assert_true(file_is_sidecar_of("d/a.sigmf-meta", "d/a.sigmf-data"));
    assert_true(file_is_sidecar_of("a.TXT", "a.C16"));
    assert_true(file_is_sidecar_of("a.dat.hdr", "a.dat"));
    assert_false(file_is_sidecar_of("a.sigmf-data", "a.sigmf-meta"));
    assert_false(file_is_sidecar_of("a.sigmf-meta", "ab.sigmf-data"));
    assert_false(file_is_sidecar_of("a.txt", "a.cu8"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_give_format_rate_and_centre),
                                       cmocka_unit_test(numbers_are_read_as_people_write_them),
                                       cmocka_unit_test(sidecars_are_paired_with_their_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
