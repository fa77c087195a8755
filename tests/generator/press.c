/* Renders a press: lays its runs out in time, then keys a carrier with them. */
#include "generator.h"

#include <math.h>
#include <stdlib.h>

#define CHIRP_SETTLING_S 100e-6
#define TUNER_RECOVERY_S 50e-3
/* After this many time constants or standard deviations, a tail no longer matters. */
#define TAIL_LENGTHS 8

typedef enum {
    KEY_LOW = -1, /* FSK's lower tone */
    KEY_OFF = 0,
    KEY_HIGH = 1
} key;

typedef struct {
    double time_s;
    key to;
} edge;

/* The last edge turns the carrier off. */
typedef struct {
    edge *edges;
    size_t count;
} timeline;

static void add_edge(timeline *line, const gen_press *press, gen_random *random, double time_s,
                     key to)
{
    edge last = line->count ? line->edges[line->count - 1] : (edge){-INFINITY, KEY_OFF};
    if (to == last.to) {
        return;
    }
    double shift_us = press->jitter_us * gen_normal(random);
    if (last.to == KEY_HIGH) {
        shift_us += press->bias_us;
    }
    line->edges[line->count++] = (edge){fmax(time_s + 1e-6 * shift_us, last.time_s), to};
}

/* The time on the air at which the fob's own clock has counted `counted_us` of `total_us`. */
static double air_time_s(const gen_press *press, double counted_us, double total_us)
{
    double mean_error = press->clock_error + press->clock_drift * counted_us / (2 * total_us);
    return press->start_s + 1e-6 * counted_us * (1 + mean_error);
}

static timeline lay_out(const gen_runs *frame, const gen_press *press, gen_random *random)
{
    size_t repeats = press->repeats ? press->repeats : 1;
    timeline line = {gen_reallocate(NULL, repeats * (frame->count + 1), sizeof(edge)), 0};
    double total_us = (double)repeats * (gen_runs_us(frame) + press->gap_us) - press->gap_us;
    key low = press->deviation_hz != 0 ? KEY_LOW : KEY_OFF;
    double counted_us = 0;
    for (size_t repeat = 1; repeat <= repeats; repeat++) {
        for (size_t i = 0; i < frame->count; i++) {
            add_edge(&line, press, random, air_time_s(press, counted_us, total_us),
                     frame->items[i].high ? KEY_HIGH : low);
            counted_us += frame->items[i].us;
        }
        if (press->gap_us > 0 || repeat == repeats) {
            add_edge(&line, press, random, air_time_s(press, counted_us, total_us), KEY_OFF);
        }
        counted_us += press->gap_us;
    }
    return line;
}

static double gaussian_sigma_s(const gen_runs *frame, const gen_press *press)
{
    if (press->gaussian_bt <= 0) {
        return 0;
    }
    double shortest_us = INFINITY;
    for (size_t i = 0; i < frame->count; i++) {
        shortest_us = fmin(shortest_us, frame->items[i].us);
    }
    return 1e-6 * shortest_us * sqrt(M_LN2) / (2 * M_PI * press->gaussian_bt);
}

/* What a Gaussian filter adds to the keying near its edges. `next` is the first edge to come. */
static double gaussian_rounding(const timeline *line, size_t next, double time_s, double sigma_s)
{
    double reach_s = TAIL_LENGTHS * sigma_s;
    size_t i = next;
    while (i > 0 && line->edges[i - 1].time_s > time_s - reach_s) {
        i--;
    }
    double rounding = 0;
    for (; i < line->count && line->edges[i].time_s < time_s + reach_s; i++) {
        double step = line->edges[i].to - (i ? line->edges[i - 1].to : KEY_OFF);
        double risen = erfc((line->edges[i].time_s - time_s) / (M_SQRT2 * sigma_s)) / 2;
        rounding += step * (risen - (i < next));
    }
    return rounding;
}

/* The amplitude over the settled one, `age_s` into the press. */
static double spike_gain(const gen_press *press, double age_s)
{
    if (press->spike_db == 0 || press->spike_ms <= 0) {
        return 1;
    }
    double excess = pow(10, press->spike_db / 20) - 1;
    double lengths = fmax(age_s, 0) / (1e-3 * press->spike_ms);
    return 1 + excess * (press->spike == GEN_SPIKE_STEP ? lengths < 1 : exp(-lengths));
}

static size_t sample_at(const gen_scene *scene, double time_s)
{
    return (size_t)fmin(fmax(ceil(time_s * scene->rate_hz), 0), (double)scene->count);
}

static void turn_tuner_down(gen_scene *scene, const gen_press *press, double start_s, double end_s)
{
    double peak = spike_gain(press, 0);
    double lowest = spike_gain(press, end_s - start_s) / peak;
    size_t end = sample_at(scene, end_s + 2 * TAIL_LENGTHS * TUNER_RECOVERY_S);
    for (size_t n = sample_at(scene, start_s); n < end; n++) {
        double time_s = (double)n / scene->rate_hz;
        double gain = time_s < end_s ? spike_gain(press, time_s - start_s) / peak
                                     : pow(lowest, exp((end_s - time_s) / TUNER_RECOVERY_S));
        scene->iq[2 * n] *= (float)gain;
        scene->iq[2 * n + 1] *= (float)gain;
    }
}

static void key_carrier(gen_scene *scene, const timeline *line, const gen_press *press,
                        double sigma_s)
{
    double start_s = line->edges[0].time_s;
    double end_s = line->edges[line->count - 1].time_s;
    double level = pow(10, press->level_dbfs / 20);
    double slew = press->edge_us > 0 ? -expm1(-1e6 / (press->edge_us * scene->rate_hz)) : 1;
    double turns = gen_uniform(&scene->random, 0, 1);
    double envelope = 0;
    double pulse_start_s = start_s;
    key now = KEY_OFF;
    size_t next = 0;
    size_t end = sample_at(scene, end_s + TAIL_LENGTHS * 1e-6 * press->edge_us);
    for (size_t n = sample_at(scene, start_s); n < end; n++) {
        double time_s = (double)n / scene->rate_hz;
        for (; next < line->count && line->edges[next].time_s <= time_s; next++) {
            if (now == KEY_OFF) {
                pulse_start_s = line->edges[next].time_s;
                turns = press->random_phase ? gen_uniform(&scene->random, 0, 1) : turns;
            }
            now = line->edges[next].to;
        }
        double tone = now + (sigma_s > 0 ? gaussian_rounding(line, next, time_s, sigma_s) : 0);
        double hz = press->offset_hz + press->deviation_hz * tone +
                    press->wander_hz * (time_s - start_s) / (end_s - start_s);
        if (press->chirp_hz != 0) {
            hz += press->chirp_hz * exp((pulse_start_s - time_s) / CHIRP_SETTLING_S);
        }
        envelope += slew * ((now != KEY_OFF) - envelope);
        if (envelope > 0) {
            double amplitude = level * envelope * spike_gain(press, time_s - start_s);
            scene->iq[2 * n] += (float)(amplitude * cos(2 * M_PI * turns));
            scene->iq[2 * n + 1] += (float)(amplitude * sin(2 * M_PI * turns));
        }
        turns += hz / scene->rate_hz;
        turns -= floor(turns);
    }
}

double gen_scene_add_press(gen_scene *scene, const gen_runs *frame, gen_press press)
{
    timeline line = lay_out(frame, &press, &scene->random);
    double end_s = line.count ? line.edges[line.count - 1].time_s : press.start_s;
    if (line.count && end_s > line.edges[0].time_s) {
        if (press.spike == GEN_SPIKE_TUNER) {
            turn_tuner_down(scene, &press, line.edges[0].time_s, end_s);
        }
        key_carrier(scene, &line, &press, gaussian_sigma_s(frame, &press));
    }
    free(line.edges);
    return end_s;
}
