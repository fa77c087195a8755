/* The seeded signal generator behind the tests, the examples and the benchmark. It shares no code
 * with the receiver.
 *
 *     gen_scene scene = gen_scene_create(250e3, 1.0, -40, seed);
 *     const gen_fob *fob = gen_fob_named("pwm");
 *     char bits[GEN_MAX_FOB_BITS + 1];
 *     gen_fob_bits(fob, &scene.random, bits);
 *     gen_scene_add_fob(&scene, fob, bits, (gen_press){.start_s = 0.1, .repeats = 4,
 *                                                      .level_dbfs = -12, .offset_hz = 30e3});
 *     ... scene.iq, scene.count ...
 *     gen_scene_free(&scene);
 *
 * Bits are strings of '0' and '1'. 0 dBFS is a complex amplitude of 1. Running out of memory
 * aborts. */
#ifndef FOBRX_TESTS_GENERATOR_H
#define FOBRX_TESTS_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Random numbers: SplitMix64, so a seed means the same on every platform. Start from {seed}. */

typedef struct {
    uint64_t state;
} gen_random;

uint64_t gen_next(gen_random *random);
size_t gen_below(gen_random *random, size_t limit);
double gen_uniform(gen_random *random, double low, double high);
double gen_normal(gen_random *random);
/* Writes `count` bits and a terminator. */
void gen_bits(gen_random *random, size_t count, char *bits);

/* Run lists. Start from {0}; every call appends, and neighbours of one level merge. */

typedef struct {
    bool high;
    double us;
} gen_run;

typedef struct {
    gen_run *items;
    size_t count;
    size_t capacity;
} gen_runs;

void gen_runs_add(gen_runs *runs, bool high, double us);
/* `count` times high, then low: a preamble, or once for a sync. */
void gen_runs_add_pulses(gen_runs *runs, size_t count, double high_us, double low_us);
/* Signed microseconds, such as "350 -1050". False if the text is anything else. */
bool gen_runs_add_text(gen_runs *runs, const char *text);
/* 1 is long high and short low; 0 is short high and long low. */
void gen_runs_add_pwm(gen_runs *runs, const char *bits, double short_us, double long_us);
/* A pulse and a gap for each bit, the long gap for 1; then a closing pulse. */
void gen_runs_add_ppm(gen_runs *runs, const char *bits, double pulse_us, double short_us,
                      double long_us);
/* 1 is high then low. */
void gen_runs_add_manchester(gen_runs *runs, const char *bits, double half_us);
/* 1 has no edge at its start. It goes on from the last level in `runs`, or from low. */
void gen_runs_add_diff_manchester(gen_runs *runs, const char *bits, double half_us);
void gen_runs_add_nrz(gen_runs *runs, const char *bits, double bit_us);
double gen_runs_us(const gen_runs *runs);
void gen_runs_free(gen_runs *runs);

/* Fobs: a frame is preamble, sync, data and trailer. Members left at zero are left out. */

enum {
    GEN_MAX_FOB_BITS = 128 /* of the presets */
};

typedef enum {
    GEN_PWM,
    GEN_PPM,
    GEN_MANCHESTER,
    GEN_DIFF_MANCHESTER,
    GEN_NRZ
} gen_coding;

typedef struct {
    const char *name;
    gen_coding coding;
    size_t bit_count;
    const char *first_bits; /* what every frame's bits start with */
    double short_us;        /* also half a Manchester bit, and an NRZ bit */
    double long_us;
    double pulse_us; /* PPM */
    size_t preamble_pulses;
    double preamble_us; /* each high and each low */
    double sync_high_us;
    double sync_low_us;
    double trailer_us; /* one last pulse */
    double gap_us;
    double deviation_hz; /* 0: OOK */
} gen_fob;

/* pwm, pwm-preamble, ppm, manchester, fsk-manchester and fsk-nrz. Null for any other. */
const gen_fob *gen_fob_named(const char *name);
const gen_fob *gen_fob_at(size_t index);
/* Random bits for one frame. NRZ ends in 1, since a last 0 could not be told from the gap. */
void gen_fob_bits(const gen_fob *fob, gen_random *random, char *bits);
void gen_runs_add_frame(gen_runs *runs, const gen_fob *fob, const char *bits);

/* Presses. Zero is the ideal for every impairment. */

typedef enum {
    GEN_SPIKE_DECAY, /* the excess amplitude decays with the time constant spike_ms */
    GEN_SPIKE_STEP,  /* it holds for spike_ms, then drops at once */
    /* The press arrives spike_db over level_dbfs. The tuner's gain falls by as much, as in DECAY,
     * and recovers afterwards. That moves the noise and all else already in the scene. */
    GEN_SPIKE_TUNER
} gen_spike;

typedef struct {
    double start_s;
    unsigned repeats;    /* frames; 0 counts as 1 */
    double gap_us;       /* between frames, with the carrier off for FSK too */
    double level_dbfs;   /* once settled */
    double offset_hz;    /* for FSK, midway between the tones */
    double deviation_hz; /* 0: OOK. Otherwise high is offset_hz + deviation_hz */
    double gaussian_bt;  /* GFSK, relative to the frame's shortest run */
    double edge_us;      /* the carrier's rise and fall time constant */
    double clock_error;  /* 0.02: every run is 2% longer */
    double clock_drift;  /* added to the error, from none at the start to this at the end */
    double bias_us;      /* highs are longer by this, and lows shorter */
    double jitter_us;    /* standard deviation of each edge */
    double wander_hz;    /* the carrier moves by this much over the press */
    double chirp_hz;     /* each pulse starts this far off and settles, as a SAW oscillator does */
    bool random_phase;   /* each pulse starts at a new phase */
    gen_spike spike;
    double spike_db;
    double spike_ms;
} gen_press;

/* Scenes. Whatever falls outside one is cut off, so start_s may be negative. */

#define GEN_NO_NOISE (-999.0)

typedef struct {
    float *iq;    /* interleaved */
    size_t count; /* complex samples */
    double rate_hz;
    gen_random random;
} gen_scene;

/* Starts as white noise whose power over the whole band is noise_dbfs. */
gen_scene gen_scene_create(double rate_hz, double seconds, double noise_dbfs, uint64_t seed);
/* These two return the time at which the last frame ends. */
double gen_scene_add_press(gen_scene *scene, const gen_runs *frame, gen_press press);
/* The fob supplies gap_us and deviation_hz where the press leaves them at zero. */
double gen_scene_add_fob(gen_scene *scene, const gen_fob *fob, const char *bits, gen_press press);
void gen_scene_add_noise(gen_scene *scene, double noise_dbfs);
void gen_scene_add_dc(gen_scene *scene, double i, double q);
void gen_scene_add_carrier(gen_scene *scene, double offset_hz, double level_dbfs);
/* Wideband impulses of a few samples each, at random times. */
void gen_scene_add_clicks(gen_scene *scene, size_t count, double level_dbfs);
/* Multiplies by `gain`, then limits I and Q to `limit`, which may be INFINITY. */
void gen_scene_amplify(gen_scene *scene, double gain, double limit);
void gen_scene_free(gen_scene *scene);

/* Interference: what else a band holds. */

typedef enum {
    GEN_NOISE_BAND, /* noise within width_hz, as OFDM looks */
    GEN_NOISE_HUMP, /* noise with wide skirts, 3 dB down at half of width_hz either side */
    GEN_CHIRPS,     /* sweeps over width_hz, each from a random start, as LoRa sends */
    GEN_VOICE,      /* FM by a random sound, mostly within width_hz */
    GEN_HUM,        /* a carrier that swings over width_hz at 100 Hz, as a supply's harmonic does */
    GEN_FOUR_TONES  /* FSK at 4,800 baud; the outer tones are width_hz apart */
} gen_interference_kind;

typedef struct {
    gen_interference_kind kind;
    double start_s, seconds;
    double level_dbfs; /* of all of it */
    double offset_hz, width_hz;
} gen_interference;

void gen_scene_add_interference(gen_scene *scene, gen_interference other);

/* Sample formats, in the machine's byte order. The integer ones clip at an I or Q of 1. */

typedef enum {
    GEN_CF32,
    GEN_CU8,
    GEN_CS8,
    GEN_CS16
} gen_format;

size_t gen_sample_size(gen_format format);
/* scene->count samples, which the caller frees. */
void *gen_scene_encode(const gen_scene *scene, gen_format format);

/* realloc for `count` elements, which aborts in place of returning null. */
void *gen_reallocate(void *memory, size_t count, size_t size);

#ifdef __cplusplus
}
#endif

#endif
