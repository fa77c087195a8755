/* The AGC as a stream: the on-level tracker run on overlapping windows at fixed positions. */
#include <fobrx/agc.h>

#include <float.h>
#include <string.h>

#include "level/onlevel.h"
#include "support/numeric.h"
#include "support/vector.h"

/* The envelope is taken at about this rate, which is quick enough to follow a step. */
static const double ENVELOPE_RATE_HZ = 250e3;
/* Noise peaks at up to 4 times its mean envelope, and is then held this far under the pulses.
 * A level above the second ratio is a carrier's, and the gain opens smoothly between the two. */
static const float NOISE_PEAK_RATIO = 4.5F;
static const float CARRIER_RATIO = 6.5F;
static const float IDLE_RATIO = 30;
/* After a burst the gain comes back over about this long, so that gaps between frames stay low. */
static const double RELEASE_S = 0.1;
static const float HELD_SHARE = 0.5F;
static const float LARGEST_VALID = 1e18F;

struct fobrx_agc {
    size_t step;    /* input samples in each envelope sample */
    size_t hop;     /* envelope samples given out for each window */
    size_t context; /* envelope samples either side of those */
    double envelope_rate_hz;
    float release; /* of `held`, for each block */
    float held;    /* the last carrier's level */
    size_t filled; /* input samples of the hop being gathered */
    float *input;  /* context + hop, as I and Q */
    float *output; /* one hop */
    float *envelope, *level, *least, *calm_noise;
    scratch pool;
};

static size_t window_of(const fobrx_agc *agc)
{
    return agc->hop + 2 * agc->context;
}

static void choose_least(fobrx_agc *agc, const onlevel *tracked)
{
    /* The noise estimate runs low and wobbles. Its mean is steadier, but only the estimate itself
     * follows a step down at once. */
    vector_smooth(tracked->noise, tracked->blocks, 4 * (size_t)ONLEVEL_NOISE_REACH_BLOCKS,
                  agc->calm_noise);

    float held = agc->held;
    for (size_t block = 0; block < tracked->blocks; block++) {
        const float noise =
            ONLEVEL_NOISE_SHORTFALL * fminf(agc->calm_noise[block], 3 * tracked->noise[block]) +
            FLT_MIN;
        const float openness = CLAMPED((tracked->level[block] / noise - NOISE_PEAK_RATIO) /
                                           (CARRIER_RATIO - NOISE_PEAK_RATIO),
                                       0.0F, 1.0F);
        const bool given_out = block * ONLEVEL_BLOCK >= agc->context &&
                               block * ONLEVEL_BLOCK < agc->context + agc->hop;
        if (given_out) {
            held = openness == 1 ? tracked->level[block] : held * agc->release;
        }
        agc->least[block] = (1 - openness) * fmaxf(IDLE_RATIO * noise, HELD_SHARE * held) + FLT_MIN;
    }
    agc->held = held;
}

static bool process_window(fobrx_agc *agc)
{
    const size_t window = window_of(agc);
    const size_t step = agc->step;
    memmove(agc->envelope, agc->envelope + agc->hop, (window - agc->hop) * sizeof(float));
    for (size_t at = 0; at < agc->hop; at++) {
        /* The step's last sample. A mean would make noise as smooth as a carrier. */
        const float *iq = agc->input + 2 * ((agc->context + at + 1) * step - 1);
        agc->envelope[window - agc->hop + at] = sqrtf(iq[0] * iq[0] + iq[1] * iq[1]);
    }
    const scratch_mark mark = agc->pool.top;
    onlevel tracked;
    if (!onlevel_track(agc->envelope, window, agc->envelope_rate_hz, &tracked, &agc->pool)) {
        return false;
    }
    choose_least(agc, &tracked);
    onlevel_expand(&tracked, agc->least, agc->level);
    agc->pool.top = mark;
    for (size_t at = 0; at < agc->hop; at++) {
        const float *level = agc->level + agc->context + at;
        const float gain = 1 / GREATER(level[0], level[-(step > 1)]);
        for (size_t part = 2 * at * step; part < 2 * (at + 1) * step; part++) {
            agc->output[part] = agc->input[part] * gain;
        }
    }
    memmove(agc->input, agc->input + 2 * agc->hop * step, 2 * agc->context * step * sizeof(float));
    return true;
}

fobrx_status fobrx_agc_create(double sample_rate_hz, fobrx_agc **agc)
{
    if (!agc) {
        return FOBRX_ERROR_ARGUMENT;
    }
    *agc = NULL;
    if (!(sample_rate_hz >= FOBRX_MIN_RATE_HZ && sample_rate_hz <= FOBRX_MAX_RATE_HZ)) {
        return FOBRX_ERROR_RATE;
    }
    fobrx_agc *made = calloc(1, sizeof *made);
    if (!made) {
        return FOBRX_ERROR_MEMORY;
    }
    made->step = (size_t)ceil(sample_rate_hz / ENVELOPE_RATE_HZ);
    made->envelope_rate_hz = sample_rate_hz / (double)made->step;
    const size_t bridge_blocks =
        (size_t)(ONLEVEL_BRIDGE_S * made->envelope_rate_hz / ONLEVEL_BLOCK);
    made->context = (bridge_blocks + 4) * ONLEVEL_BLOCK;
    made->hop = (bridge_blocks / 2 + 1) * ONLEVEL_BLOCK;
    made->release = (float)exp(-ONLEVEL_BLOCK / made->envelope_rate_hz / RELEASE_S);
    made->input = TAKE(&made->pool, float, 2 * (made->context + made->hop) * made->step);
    made->output = TAKE(&made->pool, float, 2 * made->hop * made->step);
    made->envelope = TAKE(&made->pool, float, window_of(made));
    made->level = TAKE(&made->pool, float, window_of(made));
    made->least = TAKE(&made->pool, float, window_of(made) / ONLEVEL_BLOCK);
    made->calm_noise = TAKE(&made->pool, float, window_of(made) / ONLEVEL_BLOCK);
    if (made->pool.failed) {
        fobrx_agc_destroy(made);
        return FOBRX_ERROR_MEMORY;
    }
    fobrx_agc_reset(made);
    *agc = made;
    return FOBRX_OK;
}

size_t fobrx_agc_delay_samples(const fobrx_agc *agc)
{
    return agc ? (agc->context + agc->hop) * agc->step : 0;
}

fobrx_status fobrx_agc_execute(fobrx_agc *agc, const float *in, float *out, size_t count)
{
    if (!agc || (count > 0 && (!in || !out))) {
        return FOBRX_ERROR_ARGUMENT;
    }
    for (size_t at = 0; at < 2 * count; at += 2) {
        const bool valid = fabsf(in[at]) <= LARGEST_VALID && fabsf(in[at + 1]) <= LARGEST_VALID;
        float *kept = agc->input + 2 * (agc->context * agc->step + agc->filled);
        kept[0] = valid ? in[at] : 0;
        kept[1] = valid ? in[at + 1] : 0;
        out[at] = agc->output[2 * agc->filled];
        out[at + 1] = agc->output[2 * agc->filled + 1];
        if (++agc->filled == agc->hop * agc->step) {
            agc->filled = 0;
            if (!process_window(agc)) {
                return FOBRX_ERROR_MEMORY;
            }
        }
    }
    return FOBRX_OK;
}

void fobrx_agc_reset(fobrx_agc *agc)
{
    if (agc) {
        memset(agc->input, 0, 2 * (agc->context + agc->hop) * agc->step * sizeof(float));
        memset(agc->output, 0, 2 * agc->hop * agc->step * sizeof(float));
        memset(agc->envelope, 0, window_of(agc) * sizeof(float));
        agc->filled = 0;
        agc->held = 0;
    }
}

void fobrx_agc_destroy(fobrx_agc *agc)
{
    if (agc) {
        scratch_free(&agc->pool);
        free(agc);
    }
}
