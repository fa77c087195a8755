#include "generator.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

static const double CHIRP_S = 8e-3;
static const double VOICE_KNOT_S = 300e-6;
static const double HUM_HZ = 100;
static const double FOUR_TONES_SYMBOL_S = 1 / 4800.0;
enum {
    BAND_POLES = 6
};

/* Noise at the band's centre, through poles that together are 3 dB down at half the width. */
static void fill_noise(gen_scene *scene, gen_interference other, double complex *wave, size_t count)
{
    const int poles = other.kind == GEN_NOISE_BAND ? BAND_POLES : 1;
    const double corner_hz = other.width_hz / 2 / sqrt(pow(2, 1.0 / poles) - 1);
    const double weight = 1 - exp(-2 * M_PI * corner_hz / scene->rate_hz);
    double complex stages[BAND_POLES] = {0};
    for (size_t n = 0; n < count; n++) {
        wave[n] = gen_normal(&scene->random);
        wave[n] += I * gen_normal(&scene->random);
        for (int pole = 0; pole < poles; pole++) {
            wave[n] = stages[pole] += weight * (wave[n] - stages[pole]);
        }
    }
}

/* From -0.5 to 0.5 of the width, at `part` of the way from one random draw to the next. */
static double frequency_share(gen_interference_kind kind, double time_s, double part,
                              const double draws[2])
{
    switch (kind) {
    case GEN_CHIRPS:
        return fmod(draws[0] + part, 1) - 0.5;
    case GEN_VOICE:
        return draws[0] + part * (draws[1] - draws[0]) - 0.5;
    case GEN_FOUR_TONES:
        return floor(4 * draws[0]) / 3 - 0.5;
    default:
        return sin(2 * M_PI * HUM_HZ * time_s) / 2;
    }
}

static void fill_carrier(gen_scene *scene, gen_interference other, double complex *wave,
                         size_t count)
{
    const double step_s = other.kind == GEN_CHIRPS  ? CHIRP_S
                          : other.kind == GEN_VOICE ? VOICE_KNOT_S
                                                    : FOUR_TONES_SYMBOL_S;
    double draws[2] = {0.5, 0.5};
    double turns = 0;
    for (size_t n = 0, steps = 0; n < count; n++) {
        const double time_s = (double)n / scene->rate_hz;
        if (time_s >= (double)(steps + 1) * step_s) {
            steps++;
            draws[0] = draws[1];
            draws[1] = other.kind == GEN_VOICE ? 0.5 + gen_normal(&scene->random) / 4
                                               : gen_uniform(&scene->random, 0, 1);
        }
        const double part = time_s / step_s - (double)steps;
        turns += other.width_hz * frequency_share(other.kind, time_s, part, draws) / scene->rate_hz;
        wave[n] = cexp(2 * M_PI * I * turns);
    }
}

void gen_scene_add_interference(gen_scene *scene, gen_interference other)
{
    const size_t first = (size_t)llround(other.start_s * scene->rate_hz);
    const size_t count = (size_t)llround(other.seconds * scene->rate_hz);
    double complex *wave = gen_reallocate(NULL, count, sizeof *wave);
    const bool is_noise = other.kind == GEN_NOISE_BAND || other.kind == GEN_NOISE_HUMP;
    (is_noise ? fill_noise : fill_carrier)(scene, other, wave, count);
    double energy = 0;
    for (size_t n = 0; n < count; n++) {
        energy += creal(wave[n] * conj(wave[n]));
    }
    double complex turned = pow(10, other.level_dbfs / 20) / sqrt(energy / (double)count);
    const double complex step = cexp(2 * M_PI * I * other.offset_hz / scene->rate_hz);
    for (size_t n = 0; n < count && first + n < scene->count; n++, turned *= step) {
        scene->iq[2 * (first + n)] += (float)creal(wave[n] * turned);
        scene->iq[2 * (first + n) + 1] += (float)cimag(wave[n] * turned);
    }
    free(wave);
}
