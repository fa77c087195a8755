/* Damage to a press: what a hand, the path, a neighbour or the dongle does to it on its way.
 *
 * gen_scene_add_damaged_press draws the place and the size of one kind of damage from the scene's
 * random numbers. The functions after it do one exact thing to a whole scene, for a test that
 * needs the damage in a given place. */
#ifndef FOBRX_TESTS_GENERATOR_DAMAGE_H
#define FOBRX_TESTS_GENERATOR_DAMAGE_H

#include "generator.h"

typedef enum {
    GEN_UNDAMAGED,
    GEN_LET_GO,           /* the carrier stops within the last frame, often in its last tenth */
    GEN_LATE_START,       /* it starts within the first frame */
    GEN_BOUNCE,           /* the contact opens several times in the first 10 to 30 ms */
    GEN_DROPOUTS,         /* the carrier is missing one to three times, for 0.3 to 5 ms */
    GEN_LOST_SAMPLES,     /* once or twice, 0.1 to 3 ms of samples are lost, and nothing says so */
    GEN_REPEATED_SAMPLES, /* likewise, they are delivered twice */
    GEN_WALKING,          /* Rayleigh fading at 1 to 2 m/s */
    GEN_DRIVING,          /* Rayleigh fading at 8 to 20 m/s */
    GEN_GAIN_STEPS,       /* every 5 to 80 ms the tuner's gain steps down or back, by 6 to 18 dB */
    GEN_BATTERY_SAG,      /* the level falls by 6 to 15 dB, the clock slows, the carrier drifts */
    GEN_BURST,            /* 2 to 20 ms of noise on the fob's channel, 0 to 12 dB over the fob */
    GEN_NEIGHBOUR,        /* a slow fob, 15 to 20 dB louder, near the far edge of the band */
    GEN_CLIPPING,         /* 3 to 15 dB over full scale, with IQ imbalance and a rectified offset */
    GEN_DAMAGE_KINDS
} gen_damage;

/* In the order of gen_damage, and then null. */
extern const char *const gen_damage_names[GEN_DAMAGE_KINDS + 1];

/* Damage reaches this far past the undamaged press's end, so a scene should leave room for it. */
#define GEN_DAMAGE_TAIL_S 0.4

enum {
    GEN_NEIGHBOUR_BITS = 16
};

typedef struct {
    double end_s;                                /* of the last frame, had it been sent whole */
    char neighbour_bits[GEN_NEIGHBOUR_BITS + 1]; /* empty but for GEN_NEIGHBOUR */
} gen_sent;

/* The dongle's kinds act on all that the scene already holds, so add presses in order of time. */
gen_sent gen_scene_add_damaged_press(gen_scene *scene, const gen_runs *frame, gen_press press,
                                     gen_damage damage);

/* From its first edge to its last, without jitter or bias. */
double gen_press_seconds(const gen_runs *frame, gen_press press);

/* Multiplies a stretch by `gain`. Zero silences it. */
void gen_scene_scale(gen_scene *scene, double start_s, double end_s, double gain);
/* Both move all later samples, and keep the scene's length. */
void gen_scene_lose_samples(gen_scene *scene, double start_s, double seconds);
void gen_scene_repeat_samples(gen_scene *scene, double start_s, double seconds);
/* Rayleigh fading with a mean power gain of 1. `doppler_hz` is the largest shift. */
void gen_scene_fade(gen_scene *scene, double doppler_hz);
/* Q gets `gain_ratio` times I's gain, and is `phase_rad` off quadrature. That mirrors every signal
 * about the centre. */
void gen_scene_unbalance(gen_scene *scene, double gain_ratio, double phase_rad);

#endif
