/* FSK only passes through the middle between its tones, and each crossing takes the same time.
 * Other signals linger there. */
#include "detect/tones.h"

#include <float.h>

#include "support/numeric.h"
#include "support/vector.h"

/* Under this ratio to the noise, the phase slips by whole turns. */
static const float LEAST_SNR = 8;
/* With the outer tones this many of the noise's deviations out, noise stays clear of the middle. */
static const float CLEAR_DEVIATIONS = 8;
/* No fob's deviation is less. */
static const double LEAST_DEVIATION_HZ = 250;
static const double OUTER_SHARE = 0.05; /* of the time, beyond each outer tone */
static const float MIDDLE_SHARE = 0.5F; /* of the deviation, either side of the centre */
/* A mean that smears fast keying makes tones of its own. Its neighbouring values are then less
 * alike than this. */
static const double SMOOTH_CORRELATION = 0.5;
static const double LONGEST_CROSSING_S = 0.4e-3;
/* Clipping makes a tone's frequency ripple, in visits shorter than the deviation needs for this. */
static const float RIPPLE_RADIANS = 1.5F;
/* Some senders rest at the centre between frames: this long, and moving by less than this share of
 * the deviation. */
static const double LEAST_REST_S = 1e-3;
static const float REST_DRIFT_SHARE = 0.15F;
/* Four tones linger for half the time, and GFSK with a BT of 0.5 hardly at all. */
static const double MOST_LINGERING_SHARE = 0.18;
enum {
    LONGEST_MEAN = 16,
    MOST_MEANS_TRIED = 3,
    FEWEST_CROSSINGS = 8,
    MOST_CROSSINGS_TIMED = 64
};

/* Radians from each sample to the next, to within 0.005. */
VECTORISED static void phase_steps(const float *restrict re, const float *restrict im, size_t count,
                                   float *restrict steps)
{
    for (size_t at = 0; at < count; at++) {
        const float x = re[at + 1] * re[at] + im[at + 1] * im[at];
        const float y = im[at + 1] * re[at] - re[at + 1] * im[at];
        const float ratio = (fabsf(x) - fabsf(y)) / (fabsf(x) + fabsf(y) + FLT_MIN);
        const float angle = (float)M_PI_4 - ratio * (0.9724F - 0.1919F * ratio * ratio);
        steps[at] = copysignf(x < 0 ? (float)M_PI - angle : angle, y);
    }
}

typedef struct {
    float *steps;
    size_t count;
    float center, deviation;
    double rate_hz;
} frequency_trace;

static bool is_rest(const frequency_trace *trace, size_t from, size_t count)
{
    const size_t half = count / 2;
    const float *steps = trace->steps + from;
    return (double)count > LEAST_REST_S * trace->rate_hz &&
           fabs(vector_sum(steps, half) - vector_sum(steps + half, half)) <
               REST_DRIFT_SHARE * trace->deviation * (double)half;
}

typedef struct {
    size_t lingering, resting; /* samples */
    size_t crossings, slow_crossings;
    float crossing_lengths[MOST_CROSSINGS_TIMED];
} middle_visits;

static void note_visit(const frequency_trace *trace, size_t from, size_t count, bool crosses,
                       middle_visits *visits)
{
    if (crosses) {
        visits->crossing_lengths[visits->crossings++ % MOST_CROSSINGS_TIMED] = (float)count;
    }
    if ((float)count * trace->deviation > RIPPLE_RADIANS) {
        *(is_rest(trace, from, count) ? &visits->resting : &visits->lingering) += count;
        visits->slow_crossings += crosses;
    }
}

static tone_count judge_middle(const frequency_trace *trace)
{
    const float reach = MIDDLE_SHARE * trace->deviation;
    middle_visits visits = {0};
    size_t entered = 0;
    int side = 0;
    for (size_t at = 0; at < trace->count; at++) {
        const float offset = trace->steps[at] - trace->center;
        if (fabsf(offset) >= reach) {
            const int next_side = offset > 0 ? 1 : -1;
            note_visit(trace, entered, at - entered, next_side == -side, &visits);
            side = next_side;
            entered = at + 1;
        }
    }
    note_visit(trace, entered, trace->count - entered, false, &visits);
    const double quick = vector_quantile(
        visits.crossing_lengths, LESSER(visits.crossings, (size_t)MOST_CROSSINGS_TIMED), 0.2);
    const double crossing_samples =
        (double)visits.slow_crossings * fmin(quick + 1, LONGEST_CROSSING_S * trace->rate_hz);
    if ((double)visits.lingering - crossing_samples >
        MOST_LINGERING_SHARE * (double)(trace->count - visits.resting)) {
        return TONES_MANY;
    }
    return visits.crossings >= FEWEST_CROSSINGS ? TONES_TWO : TONES_ONE;
}

static bool is_smooth(const frequency_trace *trace, size_t lag)
{
    const size_t count = trace->count - lag;
    const double sum = vector_sum(trace->steps, count);
    const double offset = sum * sum / (double)count;
    return vector_dot(trace->steps, trace->steps + lag, count) - offset >
           SMOOTH_CORRELATION * (vector_dot(trace->steps, trace->steps, count) - offset);
}

/* Starts from the shortest mean that lifts the deviation out of the noise. Two longer ones may
 * still show two tones, where a harmonic's ripple hid them. */
static tone_count judge_trace(frequency_trace *trace, float snr)
{
    tone_count found = TONES_ONE;
    size_t tries = 0;
    for (size_t length = 1; length <= LONGEST_MEAN && 4 * length < trace->count; length *= 2) {
        const float low = vector_quantile(trace->steps, trace->count, OUTER_SHARE);
        const float high = vector_quantile(trace->steps, trace->count, 1 - OUTER_SHARE);
        trace->center = (low + high) / 2;
        trace->deviation = (high - low) / 2;
        if (trace->deviation * trace->rate_hz < 2 * M_PI * LEAST_DEVIATION_HZ) {
            break;
        }
        /* A mean of steps is the difference of two phases, each with a variance of 1 / (2 snr). */
        if (trace->deviation * (float)length * sqrtf(snr) > CLEAR_DEVIATIONS) {
            const tone_count seen = judge_middle(trace);
            if (seen == TONES_TWO) {
                return seen;
            }
            if (tries++ == 0) {
                found = seen != TONES_MANY || is_smooth(trace, length) ? seen : TONES_UNCLEAR;
            }
            if (found != TONES_MANY || tries == MOST_MEANS_TRIED) {
                break;
            }
        }
        trace->count -= length;
        for (size_t at = 0; at < trace->count; at++) {
            trace->steps[at] = (trace->steps[at] + trace->steps[at + length]) / 2;
        }
    }
    return found;
}

tone_count tones_count(const baseband *band, float snr, scratch *pool)
{
    const scratch_mark mark = pool->top;
    frequency_trace trace = {.steps = TAKE(pool, float, band->count),
                             .count = band->count - 1,
                             .rate_hz = band->rate_hz};
    tone_count found = TONES_UNCLEAR;
    if (trace.steps && snr > LEAST_SNR) {
        phase_steps(band->re, band->im, trace.count, trace.steps);
        found = judge_trace(&trace, snr);
    }
    pool->top = mark;
    return found;
}
