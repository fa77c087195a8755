/* A press is rendered alone and without noise, damaged as the fob and the path would damage it,
 * and added to the scene. The dongle's damage then acts on the sum, noise included. */
#include "damage.h"

#include <complex.h>
#include <math.h>
#include <string.h>

static const double WAVELENGTH_M = 0.691; /* at 433.92 MHz */
/* Room for jitter, bias and the last falling edge. */
static const double PRESS_MARGIN_S = 5e-3;
enum {
    FADING_PATHS = 16
};

const char *const gen_damage_names[GEN_DAMAGE_KINDS + 1] = {[GEN_UNDAMAGED] = "none",
                                                            [GEN_LET_GO] = "let-go",
                                                            [GEN_LATE_START] = "late-start",
                                                            [GEN_BOUNCE] = "bounce",
                                                            [GEN_DROPOUTS] = "dropouts",
                                                            [GEN_LOST_SAMPLES] = "lost-samples",
                                                            [GEN_REPEATED_SAMPLES] =
                                                                "repeated-samples",
                                                            [GEN_WALKING] = "walking",
                                                            [GEN_DRIVING] = "driving",
                                                            [GEN_GAIN_STEPS] = "gain-steps",
                                                            [GEN_BATTERY_SAG] = "battery-sag",
                                                            [GEN_BURST] = "burst",
                                                            [GEN_NEIGHBOUR] = "neighbour",
                                                            [GEN_CLIPPING] = "clipping"};

/* Where a press lies in its scene. */
typedef struct {
    double start_s, end_s;
    double frame_s; /* the length of one frame */
} press_span;

static size_t sample_at(const gen_scene *scene, double time_s)
{
    return (size_t)fmin(fmax(round(time_s * scene->rate_hz), 0), (double)scene->count);
}

static double amplitude_ratio(double db)
{
    return pow(10, db / 20);
}

/* Each octave is as likely as any other. */
static double log_uniform(gen_random *random, double low, double high)
{
    return low * pow(high / low, gen_uniform(random, 0, 1));
}

double gen_press_seconds(const gen_runs *frame, gen_press press)
{
    const double repeats = press.repeats ? press.repeats : 1;
    return 1e-6 * (repeats * (gen_runs_us(frame) + press.gap_us) - press.gap_us) *
           (1 + press.clock_error + press.clock_drift / 2);
}

void gen_scene_scale(gen_scene *scene, double start_s, double end_s, double gain)
{
    const size_t end = 2 * sample_at(scene, end_s);
    for (size_t n = 2 * sample_at(scene, start_s); n < end; n++) {
        scene->iq[n] *= (float)gain;
    }
}

void gen_scene_lose_samples(gen_scene *scene, double start_s, double seconds)
{
    const size_t first = sample_at(scene, start_s);
    const size_t end = sample_at(scene, start_s + seconds);
    memmove(scene->iq + 2 * first, scene->iq + 2 * end, (scene->count - end) * 2 * sizeof(float));
}

void gen_scene_repeat_samples(gen_scene *scene, double start_s, double seconds)
{
    const size_t first = sample_at(scene, start_s);
    const size_t end = sample_at(scene, start_s + seconds);
    memmove(scene->iq + 2 * end, scene->iq + 2 * first, (scene->count - end) * 2 * sizeof(float));
}

/* Clarke's model as a sum of sinusoids: equal paths with random phases, each shifted by the
 * Doppler frequency times the cosine of a random angle of arrival. */
void gen_scene_fade(gen_scene *scene, double doppler_hz)
{
    double complex paths[FADING_PATHS];
    double complex steps[FADING_PATHS];
    for (size_t path = 0; path < FADING_PATHS; path++) {
        const double shift_hz = doppler_hz * cos(gen_uniform(&scene->random, 0, 2 * M_PI));
        steps[path] = cexp(2 * M_PI * I * shift_hz / scene->rate_hz);
        paths[path] = cexp(I * gen_uniform(&scene->random, 0, 2 * M_PI)) / sqrt(FADING_PATHS);
    }
    for (size_t n = 0; n < scene->count; n++) {
        double complex gain = 0;
        for (size_t path = 0; path < FADING_PATHS; path++) {
            gain += paths[path];
            paths[path] *= steps[path];
        }
        const double complex faded = gain * (scene->iq[2 * n] + I * scene->iq[2 * n + 1]);
        scene->iq[2 * n] = (float)creal(faded);
        scene->iq[2 * n + 1] = (float)cimag(faded);
    }
}

void gen_scene_unbalance(gen_scene *scene, double gain_ratio, double phase_rad)
{
    const double from_q = gain_ratio * cos(phase_rad);
    const double from_i = gain_ratio * sin(phase_rad);
    for (size_t n = 0; n < scene->count; n++) {
        scene->iq[2 * n + 1] = (float)(from_q * scene->iq[2 * n + 1] + from_i * scene->iq[2 * n]);
    }
}

/* The fob and the path. `alone` holds nothing but the press. */

static void let_go(gen_scene *alone, press_span span)
{
    /* A cut near the end leaves a frame that looks whole, so half of them fall there. */
    const double most_share = gen_below(&alone->random, 2) ? 0.1 : 1;
    const double cut_s = span.end_s - span.frame_s * gen_uniform(&alone->random, 0, most_share);
    gen_scene_scale(alone, cut_s, INFINITY, 0);
}

static void bounce(gen_scene *alone, press_span span)
{
    const double settled_s = span.start_s + gen_uniform(&alone->random, 10e-3, 30e-3);
    double time_s = span.start_s + gen_uniform(&alone->random, 0.5e-3, 5e-3);
    while (time_s < settled_s) {
        const double open_s = gen_uniform(&alone->random, 0.3e-3, 3e-3);
        gen_scene_scale(alone, time_s, time_s + open_s, 0);
        time_s += open_s + gen_uniform(&alone->random, 0.5e-3, 5e-3);
    }
}

static void drop_out(gen_scene *alone, press_span span)
{
    for (size_t left = 1 + gen_below(&alone->random, 3); left > 0; left--) {
        const double start_s = gen_uniform(&alone->random, span.start_s, span.end_s);
        gen_scene_scale(alone, start_s, start_s + log_uniform(&alone->random, 0.3e-3, 5e-3), 0);
    }
}

/* The level falls evenly in dB. */
static void sag(gen_scene *alone)
{
    const double step = amplitude_ratio(-gen_uniform(&alone->random, 6, 15) / (double)alone->count);
    double gain = 1;
    for (size_t n = 0; n < alone->count; n++) {
        alone->iq[2 * n] *= (float)gain;
        alone->iq[2 * n + 1] *= (float)gain;
        gain *= step;
    }
}

static void damage_signal(gen_scene *alone, press_span span, gen_damage damage)
{
    gen_random *random = &alone->random;
    switch (damage) {
    case GEN_LET_GO:
        let_go(alone, span);
        break;
    case GEN_LATE_START:
        gen_scene_scale(alone, 0, span.start_s + span.frame_s * gen_uniform(random, 0, 1), 0);
        break;
    case GEN_BOUNCE:
        bounce(alone, span);
        break;
    case GEN_DROPOUTS:
        drop_out(alone, span);
        break;
    case GEN_WALKING:
        gen_scene_fade(alone, gen_uniform(random, 1, 2) / WAVELENGTH_M);
        break;
    case GEN_DRIVING:
        gen_scene_fade(alone, gen_uniform(random, 8, 20) / WAVELENGTH_M);
        break;
    case GEN_BATTERY_SAG:
        sag(alone);
        break;
    default:
        break;
    }
}

/* Returns the time at which the last frame ends. */
static double add_signal(gen_scene *scene, const gen_runs *frame, gen_press press,
                         gen_damage damage)
{
    const size_t first = sample_at(scene, press.start_s - PRESS_MARGIN_S);
    const double first_s = (double)first / scene->rate_hz;
    press.start_s -= first_s;
    const double seconds = press.start_s + gen_press_seconds(frame, press) + PRESS_MARGIN_S;
    gen_scene alone =
        gen_scene_create(scene->rate_hz, fmax(seconds, 0), GEN_NO_NOISE, gen_next(&scene->random));
    const press_span span = {press.start_s, gen_scene_add_press(&alone, frame, press),
                             1e-6 * gen_runs_us(frame) * (1 + press.clock_error)};
    damage_signal(&alone, span, damage);
    for (size_t n = 0; n < 2 * alone.count && 2 * first + n < 2 * scene->count; n++) {
        scene->iq[2 * first + n] += alone.iq[n];
    }
    gen_scene_free(&alone);
    return first_s + span.end_s;
}

/* Other transmitters and the dongle. These act on the scene that the press has been added to. */

static void add_burst(gen_scene *scene, const gen_press *press, double end_s)
{
    gen_interference burst = {.kind = GEN_NOISE_BAND,
                              .offset_hz = press->offset_hz,
                              .width_hz = 2 * fabs(press->deviation_hz) + 20e3};
    burst.start_s = fmax(gen_uniform(&scene->random, press->start_s, end_s), 0);
    burst.seconds = log_uniform(&scene->random, 2e-3, 20e-3);
    burst.level_dbfs = press->level_dbfs + gen_uniform(&scene->random, 0, 12);
    gen_scene_add_interference(scene, burst);
}

/* PWM with a stop pulse, on the air for as long as the press and for two frames at least. */
static void add_neighbour(gen_scene *scene, const gen_press *press, gen_sent *sent)
{
    const double unit_us = gen_uniform(&scene->random, 1500, 2000);
    gen_bits(&scene->random, GEN_NEIGHBOUR_BITS, sent->neighbour_bits);
    /* A code of one bit value would be an even train, which has no one reading. */
    memcpy(sent->neighbour_bits, "0110", 4);
    gen_runs frame = {0};
    gen_runs_add_pwm(&frame, sent->neighbour_bits, unit_us, 3 * unit_us);
    gen_runs_add(&frame, true, unit_us);
    gen_press other = {.gap_us = 15 * unit_us,
                       .offset_hz = copysign(0.38 * scene->rate_hz, -press->offset_hz),
                       .edge_us = 20};
    other.start_s = press->start_s - gen_uniform(&scene->random, 0, 0.02);
    other.level_dbfs = press->level_dbfs + gen_uniform(&scene->random, 15, 20);
    const double period_s = 1e-6 * (gen_runs_us(&frame) + other.gap_us);
    other.repeats = (unsigned)fmax(ceil((sent->end_s - other.start_s) / period_s), 2);
    gen_scene_add_press(scene, &frame, other);
    gen_runs_free(&frame);
}

static void slip(gen_scene *scene, double start_s, double end_s, bool repeated)
{
    for (size_t left = 1 + gen_below(&scene->random, 2); left > 0; left--) {
        const double time_s = gen_uniform(&scene->random, start_s, end_s);
        const double seconds = log_uniform(&scene->random, 0.1e-3, 3e-3);
        (repeated ? gen_scene_repeat_samples : gen_scene_lose_samples)(scene, time_s, seconds);
    }
}

/* A tuner's AGC that finds one gain too high and the next too low. */
static void hunt_gain(gen_scene *scene, double start_s, double end_s)
{
    const double gain = amplitude_ratio(-gen_uniform(&scene->random, 6, 18));
    double time_s = start_s + gen_uniform(&scene->random, 0, 40e-3);
    while (time_s < end_s) {
        const double low_s = log_uniform(&scene->random, 5e-3, 80e-3);
        gen_scene_scale(scene, time_s, time_s + low_s, gain);
        time_s += low_s + log_uniform(&scene->random, 5e-3, 80e-3);
    }
}

/* An overdriven mixer rectifies, and so adds a DC offset while the carrier is on. The tuner's DC
 * servo, a one-pole high-pass, cancels that and then overshoots in each gap. The result is a copy
 * of the keying at the centre of the band, partly inverted. */
static void add_rectified_offset(gen_scene *scene, double offset, double servo_s)
{
    const double weight = -expm1(-1 / (servo_s * scene->rate_hz));
    double cancelled = 0;
    for (float *iq = scene->iq; iq < scene->iq + 2 * scene->count; iq += 2) {
        const double rectified = offset * fmin(iq[0] * iq[0] + iq[1] * iq[1], 1);
        cancelled += weight * (rectified - cancelled);
        iq[0] += (float)(rectified - cancelled);
        iq[1] -= (float)(rectified - cancelled);
    }
}

/* Only around the press, so that a scene's other presses keep their own damage. */
static void clip(gen_scene *scene, double start_s, double end_s)
{
    const size_t first = sample_at(scene, start_s - PRESS_MARGIN_S);
    gen_scene stretch = {.iq = scene->iq + 2 * first,
                         .count = sample_at(scene, end_s + 4 * PRESS_MARGIN_S) - first,
                         .rate_hz = scene->rate_hz};
    const double offset = gen_uniform(&scene->random, 0, 0.3);
    add_rectified_offset(&stretch, offset, log_uniform(&scene->random, 0.3e-3, 3e-3));
    const double gain_ratio = gen_uniform(&scene->random, 1.02, 1.12);
    gen_scene_unbalance(&stretch, gain_ratio, gen_uniform(&scene->random, -0.1, 0.1));
    gen_scene_amplify(&stretch, 1, 1);
}

gen_sent gen_scene_add_damaged_press(gen_scene *scene, const gen_runs *frame, gen_press press,
                                     gen_damage damage)
{
    if (damage == GEN_BATTERY_SAG) {
        press.clock_drift += gen_uniform(&scene->random, 0.02, 0.06);
        press.wander_hz += gen_uniform(&scene->random, -8e3, 8e3);
    } else if (damage == GEN_CLIPPING) {
        press.level_dbfs = gen_uniform(&scene->random, 3, 15);
        /* A hand this near detunes the fob, and the harmonics move several times as far. */
        press.wander_hz += gen_uniform(&scene->random, -10e3, 10e3);
    }
    gen_sent sent = {.end_s = add_signal(scene, frame, press, damage)};
    switch (damage) {
    case GEN_LOST_SAMPLES:
    case GEN_REPEATED_SAMPLES:
        slip(scene, press.start_s, sent.end_s, damage == GEN_REPEATED_SAMPLES);
        break;
    case GEN_GAIN_STEPS:
        hunt_gain(scene, press.start_s, sent.end_s);
        break;
    case GEN_BURST:
        add_burst(scene, &press, sent.end_s);
        break;
    case GEN_NEIGHBOUR:
        add_neighbour(scene, &press, &sent);
        break;
    case GEN_CLIPPING:
        clip(scene, press.start_s, sent.end_s);
        break;
    default:
        break;
    }
    return sent;
}
