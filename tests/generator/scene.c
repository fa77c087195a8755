#include "generator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLICK_SAMPLES = 4
};

gen_scene gen_scene_create(double rate_hz, double seconds, double noise_dbfs, uint64_t seed)
{
    gen_scene scene = {
        .count = (size_t)llround(rate_hz * seconds), .rate_hz = rate_hz, .random = {seed}};
    scene.iq = gen_reallocate(NULL, scene.count, 2 * sizeof(float));
    memset(scene.iq, 0, scene.count * 2 * sizeof(float));
    gen_scene_add_noise(&scene, noise_dbfs);
    return scene;
}

/* Marsaglia's polar method, which gives I and Q together. */
static void add_noise_sample(gen_scene *scene, size_t n, double rms)
{
    double i;
    double q;
    double square;
    do {
        i = gen_uniform(&scene->random, -1, 1);
        q = gen_uniform(&scene->random, -1, 1);
        square = i * i + q * q;
    } while (square >= 1 || square == 0);
    double scale = rms * sqrt(-log(square) / square);
    scene->iq[2 * n] += (float)(scale * i);
    scene->iq[2 * n + 1] += (float)(scale * q);
}

void gen_scene_add_noise(gen_scene *scene, double noise_dbfs)
{
    double rms = pow(10, noise_dbfs / 20);
    for (size_t n = 0; noise_dbfs > GEN_NO_NOISE && n < scene->count; n++) {
        add_noise_sample(scene, n, rms);
    }
}

void gen_scene_add_dc(gen_scene *scene, double i, double q)
{
    for (size_t n = 0; n < scene->count; n++) {
        scene->iq[2 * n] += (float)i;
        scene->iq[2 * n + 1] += (float)q;
    }
}

void gen_scene_add_carrier(gen_scene *scene, double offset_hz, double level_dbfs)
{
    double amplitude = pow(10, level_dbfs / 20);
    for (size_t n = 0; n < scene->count; n++) {
        double phase = 2 * M_PI * fmod((double)n * offset_hz / scene->rate_hz, 1);
        scene->iq[2 * n] += (float)(amplitude * cos(phase));
        scene->iq[2 * n + 1] += (float)(amplitude * sin(phase));
    }
}

void gen_scene_add_clicks(gen_scene *scene, size_t count, double level_dbfs)
{
    for (size_t click = 0; click < count; click++) {
        size_t first = gen_below(&scene->random, scene->count);
        for (size_t n = first; n < first + CLICK_SAMPLES && n < scene->count; n++) {
            add_noise_sample(scene, n, pow(10, level_dbfs / 20));
        }
    }
}

static double limited(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

void gen_scene_amplify(gen_scene *scene, double gain, double limit)
{
    for (size_t n = 0; n < 2 * scene->count; n++) {
        scene->iq[n] = (float)limited(gain * scene->iq[n], -limit, limit);
    }
}

void gen_scene_free(gen_scene *scene)
{
    free(scene->iq);
    *scene = (gen_scene){0};
}

size_t gen_sample_size(gen_format format)
{
    static const size_t sizes[] = {[GEN_CF32] = 8, [GEN_CU8] = 2, [GEN_CS8] = 2, [GEN_CS16] = 4};
    return sizes[format];
}

void *gen_scene_encode(const gen_scene *scene, gen_format format)
{
    void *encoded = gen_reallocate(NULL, scene->count, gen_sample_size(format));
    for (size_t n = 0; n < 2 * scene->count; n++) {
        double value = scene->iq[n];
        switch (format) {
        case GEN_CF32:
            ((float *)encoded)[n] = scene->iq[n];
            break;
        case GEN_CU8:
            ((uint8_t *)encoded)[n] = (uint8_t)limited(rint(127.5 + 127.5 * value), 0, UINT8_MAX);
            break;
        case GEN_CS8:
            ((int8_t *)encoded)[n] = (int8_t)limited(rint(128 * value), INT8_MIN, INT8_MAX);
            break;
        case GEN_CS16:
            ((int16_t *)encoded)[n] = (int16_t)limited(rint(32768 * value), INT16_MIN, INT16_MAX);
            break;
        }
    }
    return encoded;
}
