/* Conversion of samples, and telling their format from them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "generator/generator.h"
#include "sources/file/sniff.h"
#include "support/numeric.h"

static conversion_buffer room;

static void every_number_type_keeps_its_scale_and_sign(void **state)
{
    (void)state;
    /* -1 and a half, in each. */
    static const struct {
        const char *format;
        const char *bytes;
    } cases[] = {{"s8", "\x80\x40"},
                 {"u16_le", "\0\0\0\xc0"},
                 {"ri16_be", "\x80\0\x40\0"},
                 {"s24", "\0\0\x80\0\0\x40"},
                 {"ru32_be", "\0\0\0\0\xc0\0\0\0"},
                 {"s32", "\0\0\0\x80\0\0\0\x40"},
                 {"rf32_be", "\xbf\x80\0\0\x3f\0\0\0"},
                 {"f64", "\0\0\0\0\0\0\xf0\xbf\0\0\0\0\0\0\xe0\x3f"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t count = 2;
        const float *levels = convert_samples(parse_sample_format(cases[i].format), false,
                                              (const uint8_t *)cases[i].bytes, &count, &room);
        assert_int_equal(count, 2);
        assert_float_equal(levels[0], -1, 0);
        assert_float_equal(levels[1], 0.5, 0);
    }
}

static void the_receivers_own_formats_are_copied_only_if_misaligned(void **state)
{
    (void)state;
    static const _Alignas(8) uint8_t bytes[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    size_t count = 1;
    sample_format cu8 = parse_sample_format("cu8");
    assert_ptr_equal(convert_samples(cu8, false, bytes + 1, &count, &room), bytes + 1);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    sample_format cf32 = parse_sample_format("cf32");
    assert_ptr_equal(convert_samples(cf32, false, bytes, &count, &room), bytes);
    const void *copy = convert_samples(cf32, false, bytes + 1, &count, &room);
    assert_int_equal((uintptr_t)copy % sizeof(float), 0);
    assert_memory_equal(copy, bytes + 1, 2 * sizeof(float));
#endif
}

static gen_scene random_scene(uint64_t seed)
{
    gen_random random = {seed};
    gen_scene scene = gen_scene_create(250e3, 0.2, gen_uniform(&random, -40, -12), seed);
    const gen_fob *fob = gen_fob_at(gen_below(&random, 6));
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_fob_bits(fob, &random, bits);
    gen_press press = {.start_s = 0.03, .repeats = 3};
    press.level_dbfs = gen_uniform(&random, -25, 8); /* the strongest clip */
    press.offset_hz = gen_uniform(&random, -70e3, 70e3);
    gen_scene_add_fob(&scene, fob, bits, press);
    gen_scene_add_dc(&scene, seed % 3 ? 0 : 0.19, 0);
    return scene;
}

static void random_presses_tell_their_format(void **state)
{
    (void)state;
    static const number_type numbers[] = {[GEN_CF32] = NUMBER_F32,
                                          [GEN_CU8] = NUMBER_U8,
                                          [GEN_CS8] = NUMBER_S8,
                                          [GEN_CS16] = NUMBER_S16};
    static sample_probe probe;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        gen_scene scene = random_scene(seed);
        for (gen_format format = GEN_CF32; format <= GEN_CS16; format++) {
            byte_stream stream = {.buffer = gen_scene_encode(&scene, format),
                                  .end = scene.count * gen_sample_size(format)};
            take_probe(&stream, UINT64_MAX, &probe);
            free(stream.buffer);
            format_guess guess = guess_format(&probe);
            if (guess.best.number != numbers[format] || guess.best.layout != LAYOUT_IQ ||
                guess.rival.number || contradicting_format(&probe, guess.best).number) {
                fail_msg("seed %d, format %d: %s", (int)seed, format,
                         sample_format_name(guess.best).text);
            }
        }
        gen_scene_free(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_type_keeps_its_scale_and_sign),
        cmocka_unit_test(the_receivers_own_formats_are_copied_only_if_misaligned),
        cmocka_unit_test(random_presses_tell_their_format)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
