/* fobrx-generate: the generator as a command. */
#include "damage.h"
#include "generator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: fobrx-generate FILE [SCENE...] [press PRESS... | other OTHER...]...\n"
    "Writes samples to FILE, and a JSON line for each press to standard output.\n"
    "With - for FILE the samples go there instead. Every setting is KEY=VALUE.\n\n"
    "SCENE  rate=250000 seconds=1 seed=1 noise_dbfs=-40 format=cf32|cu8|cs8|cs16\n"
    "       dc carrier_hz carrier_dbfs clicks click_dbfs gain_db\n"
    "PRESS  fob=pwm|pwm-preamble|ppm|manchester|fsk-manchester|fsk-nrz (first, if given)\n"
    "       bits=0110... (else random) or runs='350 -1050 ...'\n"
    "       coding=pwm|ppm|manchester|diff-manchester|nrz nbits short_us long_us pulse_us\n"
    "       preamble_pulses preamble_us sync_high_us sync_low_us trailer_us gap_us\n"
    "       start_s=0.1 repeats=4 level_dbfs=-12 offset_hz=30000 deviation_hz gaussian_bt\n"
    "       edge_us clock_error clock_drift bias_us jitter_us wander_hz chirp_hz\n"
    "       random_phase=0|1 spike=decay|step|tuner spike_db spike_ms=5\n"
    "       damage=none|let-go|late-start|bounce|dropouts|lost-samples|repeated-samples|\n"
    "              walking|driving|gain-steps|battery-sag|burst|neighbour|clipping\n"
    "OTHER  kind=noise-band|noise-hump|chirps|voice|hum|four-tones (interference)\n"
    "       start_s=0.1 seconds=0.2 level_dbfs=-20 offset_hz=-50000 width_hz=20000\n\n"
    "generator.h and damage.h explain each setting.\n";

static const char *const formats[] = {"cf32", "cu8", "cs8", "cs16", NULL};
static const char *const codings[] = {"pwm", "ppm", "manchester", "diff-manchester", "nrz", NULL};
static const char *const spikes[] = {"decay", "step", "tuner", NULL};
static const char *const interferences[] = {"noise-band", "noise-hump", "chirps", "voice",
                                            "hum",        "four-tones", NULL};

#define MAX_COUNT 1e9

/* One of the three targets is set. With `choices`, `count` gets the index of the choice. */
typedef struct {
    const char *key;
    double *number;
    size_t *count;
    const char **text;
    const char *const *choices;
} setting;

typedef struct {
    double rate, seconds, noise_dbfs, dc, carrier_hz, carrier_dbfs, click_dbfs, gain_db;
    size_t seed, format, clicks;
} scene_settings;

static _Noreturn void refuse(const char *word)
{
    fprintf(stderr, "fobrx-generate: cannot use '%s'; see --help\n", word);
    exit(2);
}

static bool assign(const setting *target, const char *value)
{
    if (target->text) {
        *target->text = value;
        return true;
    }
    if (target->choices) {
        size_t index = 0;
        while (target->choices[index] && strcmp(target->choices[index], value) != 0) {
            index++;
        }
        *target->count = index;
        return target->choices[index] != NULL;
    }
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !isfinite(number)) {
        return false;
    }
    if (target->number) {
        *target->number = number;
        return true;
    }
    *target->count = (size_t)fmin(fmax(number, 0), MAX_COUNT);
    return (double)*target->count == number;
}

/* Reads words up to the next "press" or "other", and returns where it stopped. */
static char **read_settings(char **word, const setting *settings)
{
    for (; *word && strcmp(*word, "press") != 0 && strcmp(*word, "other") != 0; word++) {
        size_t length = strcspn(*word, "=");
        const setting *match = settings;
        while (match->key && (strncmp(match->key, *word, length) != 0 || match->key[length])) {
            match++;
        }
        if (!match->key || !(*word)[length] || !assign(match, *word + length + 1)) {
            refuse(*word);
        }
    }
    return word;
}

#define NUMBER(owner, member) ((setting){#member, .number = &(owner).member})
#define COUNT(owner, member) ((setting){#member, .count = &(owner).member})

static char **read_scene(char **word, scene_settings *scene)
{
    /* clang-format off */
    const setting settings[] = {
        NUMBER(*scene, rate), NUMBER(*scene, seconds), NUMBER(*scene, noise_dbfs),
        NUMBER(*scene, dc), NUMBER(*scene, carrier_hz), NUMBER(*scene, carrier_dbfs),
        NUMBER(*scene, click_dbfs), NUMBER(*scene, gain_db), COUNT(*scene, seed),
        COUNT(*scene, clicks), {"format", .count = &scene->format, .choices = formats}, {0}};
    /* clang-format on */
    word = read_settings(word, settings);
    if (scene->rate <= 0 || scene->seconds < 0 || scene->rate * scene->seconds > MAX_COUNT) {
        refuse("that rate and length");
    }
    return word;
}

typedef struct {
    gen_fob fob;
    gen_press press;
    const char *bits;
    const char *runs;
    size_t damage;
} press_settings;

static char **read_press(char **word, press_settings *result)
{
    const gen_fob *preset = gen_fob_at(0);
    if (*word && strncmp(*word, "fob=", 4) == 0) {
        preset = gen_fob_named(*word + 4);
        if (!preset) {
            refuse(*word);
        }
        word++;
    }
    gen_fob fob = *preset;
    gen_press press = {.start_s = 0.1,
                       .level_dbfs = -12,
                       .offset_hz = 30e3,
                       .spike_ms = 5,
                       .gap_us = fob.gap_us,
                       .deviation_hz = fob.deviation_hz};
    size_t coding = fob.coding;
    size_t repeats = 4;
    size_t spike = GEN_SPIKE_DECAY;
    size_t random_phase = 0;
    /* clang-format off */
    const setting settings[] = {
        NUMBER(fob, short_us), NUMBER(fob, long_us), NUMBER(fob, pulse_us),
        COUNT(fob, preamble_pulses), NUMBER(fob, preamble_us), NUMBER(fob, sync_high_us),
        NUMBER(fob, sync_low_us), NUMBER(fob, trailer_us), NUMBER(press, gap_us),
        NUMBER(press, start_s), NUMBER(press, level_dbfs), NUMBER(press, offset_hz),
        NUMBER(press, deviation_hz), NUMBER(press, gaussian_bt), NUMBER(press, edge_us),
        NUMBER(press, clock_error), NUMBER(press, clock_drift), NUMBER(press, bias_us),
        NUMBER(press, jitter_us), NUMBER(press, wander_hz), NUMBER(press, chirp_hz),
        NUMBER(press, spike_db), NUMBER(press, spike_ms), {"nbits", .count = &fob.bit_count},
        {"repeats", .count = &repeats}, {"random_phase", .count = &random_phase},
        {"coding", .count = &coding, .choices = codings}, {"bits", .text = &result->bits},
        {"spike", .count = &spike, .choices = spikes}, {"runs", .text = &result->runs},
        {"damage", .count = &result->damage, .choices = gen_damage_names}, {0}};
    /* clang-format on */
    word = read_settings(word, settings);
    if (result->bits && result->bits[strspn(result->bits, "01")]) {
        refuse(result->bits);
    }
    fob.coding = (gen_coding)coding;
    press.repeats = (unsigned)repeats;
    press.spike = (gen_spike)spike;
    press.random_phase = random_phase != 0;
    result->fob = fob;
    result->press = press;
    return word;
}

static void add_press(gen_scene *scene, const press_settings *asked, bool tell)
{
    char *random_bits = gen_reallocate(NULL, asked->fob.bit_count + 1, 1);
    gen_fob_bits(&asked->fob, &scene->random, random_bits);
    const char *bits = asked->bits ? asked->bits : random_bits;
    gen_runs frame = {0};
    if (!asked->runs) {
        gen_runs_add_frame(&frame, &asked->fob, bits);
    } else if (!gen_runs_add_text(&frame, asked->runs)) {
        refuse(asked->runs);
    }
    gen_sent sent = {0};
    if (asked->damage == GEN_UNDAMAGED) {
        sent.end_s = gen_scene_add_press(scene, &frame, asked->press);
    } else {
        sent = gen_scene_add_damaged_press(scene, &frame, asked->press, (gen_damage)asked->damage);
    }
    if (tell) {
        printf("{\"start_s\": %.6f, \"end_s\": %.6f, \"offset_hz\": %.0f, \"modulation\": \"%s\", "
               "\"coding\": \"%s\", \"bits\": \"%s\", \"repeats\": %u",
               asked->press.start_s, sent.end_s, asked->press.offset_hz,
               asked->press.deviation_hz != 0 ? "fsk" : "ook",
               asked->runs ? "" : codings[asked->fob.coding], asked->runs ? "" : bits,
               asked->press.repeats);
        if (*sent.neighbour_bits) {
            printf(", \"neighbour_bits\": \"%s\"", sent.neighbour_bits);
        }
        puts("}");
    }
    gen_runs_free(&frame);
    free(random_bits);
}

static char **add_other(char **word, gen_scene *scene)
{
    gen_interference other = {
        .start_s = 0.1, .seconds = 0.2, .level_dbfs = -20, .offset_hz = -50e3, .width_hz = 20e3};
    size_t kind = GEN_NOISE_BAND;
    /* clang-format off */
    const setting settings[] = {
        NUMBER(other, start_s), NUMBER(other, seconds), NUMBER(other, level_dbfs),
        NUMBER(other, offset_hz), NUMBER(other, width_hz),
        {"kind", .count = &kind, .choices = interferences}, {0}};
    /* clang-format on */
    word = read_settings(word, settings);
    if (other.start_s < 0 || other.seconds <= 0 || other.seconds * scene->rate_hz > MAX_COUNT ||
        other.width_hz <= 0 || other.width_hz > scene->rate_hz) {
        refuse("that interference's start, length or width");
    }
    other.kind = (gen_interference_kind)kind;
    gen_scene_add_interference(scene, other);
    return word;
}

static bool write_scene(const gen_scene *scene, gen_format format, const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
    if (!file) {
        return false;
    }
    void *samples = gen_scene_encode(scene, format);
    size_t written = fwrite(samples, gen_sample_size(format), scene->count, file);
    free(samples);
    return fclose(file) == 0 && written == scene->count;
}

int main(int argc, char **argv)
{
    if (argc < 2 || (argv[1][0] == '-' && argv[1][1])) {
        bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    scene_settings asked = {
        .rate = 250e3, .seconds = 1, .seed = 1, .noise_dbfs = -40, .carrier_dbfs = GEN_NO_NOISE};
    char **word = read_scene(argv + 2, &asked);
    gen_scene scene = gen_scene_create(asked.rate, asked.seconds, asked.noise_dbfs, asked.seed);
    if (asked.carrier_dbfs > GEN_NO_NOISE) {
        gen_scene_add_carrier(&scene, asked.carrier_hz, asked.carrier_dbfs);
    }
    gen_scene_add_clicks(&scene, asked.clicks, asked.click_dbfs);
    while (*word) {
        if (strcmp(*word, "other") == 0) {
            word = add_other(word + 1, &scene);
            continue;
        }
        press_settings press = {0};
        word = read_press(word + 1, &press);
        add_press(&scene, &press, strcmp(argv[1], "-") != 0);
    }
    gen_scene_amplify(&scene, pow(10, asked.gain_db / 20), INFINITY);
    gen_scene_add_dc(&scene, asked.dc, asked.dc);
    bool written = write_scene(&scene, (gen_format)asked.format, argv[1]);
    if (!written) {
        perror(argv[1]);
    }
    gen_scene_free(&scene);
    return written ? 0 : 1;
}
