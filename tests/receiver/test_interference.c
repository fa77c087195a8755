/* Air that is not one fob in white noise. */
#include "unit.h"

#include "presses.h"
#include "support/numeric.h"

static void a_simulation_needs_no_noise(void **state)
{
    (void)state;
    const double rates_hz[] = {250e3, 1e6, 2.048e6};
    const double levels_dbfs[] = {0, -120, -3, 90, -50};
    const double offsets_hz[] = {0, 31250, -47e3, 10e3};
    for (size_t at = 0; at < 5 * (size_t)PRESETS; at++) {
        const gen_fob *fob = gen_fob_at(at % PRESETS);
        trial sent = {.press = {.start_s = at % 7 ? 0.1 : 0.002,
                                .repeats = 3,
                                .level_dbfs = levels_dbfs[at % COUNT_OF(levels_dbfs)],
                                .offset_hz = offsets_hz[at % COUNT_OF(offsets_hz)],
                                .random_phase = at % 9 < 4},
                      .scene = gen_scene_create(rates_hz[at / PRESETS % COUNT_OF(rates_hz)], 0.7,
                                                GEN_NO_NOISE, at)};
        gen_fob_bits(fob, &sent.scene.random, sent.bits);
        gen_scene_add_fob(&sent.scene, fob, sent.bits, sent.press);
        expect_heard(&sent);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_simulation_needs_no_noise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
