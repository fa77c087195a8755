#include "generator.h"

#include <string.h>

static const gen_fob presets[] = {
    /* Timed like an EV1527. */
    {.name = "pwm",
     .coding = GEN_PWM,
     .bit_count = 24,
     .short_us = 350,
     .long_us = 1050,
     .trailer_us = 350,
     .gap_us = 10850},
    /* Timed like an HCS301. */
    {.name = "pwm-preamble",
     .coding = GEN_PWM,
     .bit_count = 66,
     .short_us = 400,
     .long_us = 800,
     .preamble_pulses = 12,
     .preamble_us = 400,
     .sync_low_us = 3600,
     .gap_us = 15600},
    {.name = "ppm",
     .coding = GEN_PPM,
     .bit_count = 36,
     .short_us = 1000,
     .long_us = 2000,
     .pulse_us = 500,
     .gap_us = 9000},
    {.name = "manchester",
     .coding = GEN_MANCHESTER,
     .bit_count = 64,
     .first_bits = "11111110",
     .short_us = 500,
     .gap_us = 12000},
    {.name = "fsk-manchester",
     .coding = GEN_MANCHESTER,
     .bit_count = 80,
     .first_bits = "11111110",
     .short_us = 250,
     .gap_us = 15000,
     .deviation_hz = 30e3},
    {.name = "fsk-nrz",
     .coding = GEN_NRZ,
     .bit_count = 96,
     .first_bits = "10101010101010100010110111010100",
     .short_us = 200,
     .gap_us = 15000,
     .deviation_hz = 20e3},
};

const gen_fob *gen_fob_at(size_t index)
{
    return index < sizeof presets / sizeof presets[0] ? &presets[index] : NULL;
}

const gen_fob *gen_fob_named(const char *name)
{
    size_t index = 0;
    while (gen_fob_at(index) && strcmp(gen_fob_at(index)->name, name) != 0) {
        index++;
    }
    return gen_fob_at(index);
}

void gen_fob_bits(const gen_fob *fob, gen_random *random, char *bits)
{
    gen_bits(random, fob->bit_count, bits);
    for (size_t i = 0; fob->first_bits && fob->first_bits[i] && i < fob->bit_count; i++) {
        bits[i] = fob->first_bits[i];
    }
    if (fob->coding == GEN_NRZ && fob->bit_count) {
        bits[fob->bit_count - 1] = '1';
    }
}

void gen_runs_add_frame(gen_runs *runs, const gen_fob *fob, const char *bits)
{
    gen_runs_add_pulses(runs, fob->preamble_pulses, fob->preamble_us, fob->preamble_us);
    gen_runs_add_pulses(runs, 1, fob->sync_high_us, fob->sync_low_us);
    switch (fob->coding) {
    case GEN_PWM:
        gen_runs_add_pwm(runs, bits, fob->short_us, fob->long_us);
        break;
    case GEN_PPM:
        gen_runs_add_ppm(runs, bits, fob->pulse_us, fob->short_us, fob->long_us);
        break;
    case GEN_MANCHESTER:
        gen_runs_add_manchester(runs, bits, fob->short_us);
        break;
    case GEN_DIFF_MANCHESTER:
        gen_runs_add_diff_manchester(runs, bits, fob->short_us);
        break;
    case GEN_NRZ:
        gen_runs_add_nrz(runs, bits, fob->short_us);
        break;
    }
    gen_runs_add(runs, true, fob->trailer_us);
}

double gen_scene_add_fob(gen_scene *scene, const gen_fob *fob, const char *bits, gen_press press)
{
    if (press.gap_us == 0) {
        press.gap_us = fob->gap_us;
    }
    if (press.deviation_hz == 0) {
        press.deviation_hz = fob->deviation_hz;
    }
    gen_runs frame = {0};
    gen_runs_add_frame(&frame, fob, bits);
    double end_s = gen_scene_add_press(scene, &frame, press);
    gen_runs_free(&frame);
    return end_s;
}
