#include "linecode/settling.h"

#include <string.h>

#include "linecode/tuning.h"
#include "support/numeric.h"

/* With no such pulses before it, a frame must start this much too thin to count as unsettled. */
static const float LONE_BIAS_JITTERS = 3;
/* A pulse is stretched or thinned by less than this, and than this share of the way to the next
 * symbol's. */
static const float MOST_BIAS_UNITS = 0.9F;
static const float MOST_BIAS_SHARE = 0.45F;
/* Pulses that vanish leave a gap of no more than this. */
static const float LOST_UNITS = 24;
enum {
    MOST_UNSETTLED_PULSES = 8
};

/* How much longer a pulse is than in the nearest symbol that has its period. NaN if none has, or
 * if it lies midway between two. */
static float bias_cells(const line_code *code, float pulse, float gap)
{
    const float unit = code_unit(code);
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const float period_slack = fmaxf(GRID_FIT_UNITS / 2 * unit, LONE_BIAS_JITTERS * code->jitter);
    const float apart = pulses[1] > 0 ? pulses[1] - pulses[0] : INFINITY;
    const float most_bias = fmaxf(fminf(MOST_BIAS_UNITS * unit, MOST_BIAS_SHARE * apart), unit / 2);
    for (size_t high = 0; high < MOST_SYMBOLS && pulses[high] > 0; high++) {
        for (size_t low = 0; low < MOST_SYMBOLS && gaps[low] > 0; low++) {
            if (fabsf(pulse + gap - pulses[high] - gaps[low]) < period_slack &&
                fabsf(pulse - pulses[high]) < most_bias) {
                return pulse - pulses[high];
            }
        }
    }
    return NAN;
}

/* The pulses between the last pause and the first of a frame that has its right width. */
typedef struct {
    float biases[MOST_UNSETTLED_PULSES]; /* the latest first */
    size_t count;
    size_t settled_edge; /* the rise that follows them */
    float pause;         /* infinite at the start of the burst */
} lead_in;

/* False unless they keep the code's periods, with a bias like the one that the frame still shows,
 * or with a stretch that it has lost. */
static bool find_unsettled(const decoding *decoded, const path_frame *frame, lead_in *lead)
{
    const line_code *code = &decoded->code;
    const float least_pause = code_longest_gap(code) + PAUSE_UNITS * code_unit(code);
    const path_edge *rise = decoded->path.edges + frame->first;
    const float doubt = LONE_BIAS_JITTERS * code->jitter;
    /* The path may have taken a stretched pulse as an outlier. */
    if (frame->last > frame->first + 2 && rise[1].error > doubt && rise[2].error < -doubt) {
        rise += 2;
    }
    const float left = rise[1].error;
    lead->settled_edge = (size_t)(rise - decoded->path.edges);
    lead->count = 0;
    for (; rise > decoded->path.edges && run_cells(rise) < least_pause; rise -= 2) {
        const float bias = bias_cells(code, run_cells(rise - 1), run_cells(rise));
        const bool settles = fabsf(left) > code->jitter ? bias / left > 0.5F : bias > code->jitter;
        if (lead->count == MOST_UNSETTLED_PULSES || !settles) {
            return false;
        }
        lead->biases[lead->count++] = bias;
    }
    lead->pause = rise > decoded->path.edges ? run_cells(rise) : INFINITY;
    if (lead->count > 0) {
        return true;
    }
    /* Any transmitter's very first pulse may be off. Two are a sign of settling. */
    return frame->last > lead->settled_edge + 2 && left < -doubt && rise[3].error < -doubt;
}

/* The pause before a frame and any unsettled pulses of its own. */
static float pause_before(const decoding *decoded, const path_frame *frame)
{
    lead_in lead;
    return find_unsettled(decoded, frame, &lead) ? lead.pause
           : frame->first > 0                    ? run_cells(decoded->path.edges + frame->first)
                                                 : INFINITY;
}

/* A first pulse may be thinned to nothing. What is then left of the pause is unlike the one before
 * either neighbour. */
static bool may_lack_start(const decoding *decoded, const path_frame *frame, const lead_in *lead)
{
    bool usual = isinf(lead->pause) || (lead->count > 0 && lead->biases[0] > 0);
    for (const path_frame *other = frame - (frame > decoded->frames);
         other <= frame + 1 && other < decoded->frames + decoded->frame_count; other++) {
        usual |=
            other != frame && within_ratio(pause_before(decoded, other), lead->pause, SAME_RATIO);
    }
    return !usual;
}

void settling_doubt_starts(decoding *decoded)
{
    for (path_frame *frame = decoded->frames; frame < decoded->frames + decoded->frame_count;
         frame++) {
        lead_in lead;
        if (find_unsettled(decoded, frame, &lead) &&
            lead.pause < LOST_UNITS * code_unit(&decoded->code) &&
            may_lack_start(decoded, frame, &lead)) {
            frame->lost_pulses = fmaxf(frame->lost_pulses, HEADER_PULSES);
        }
    }
}

static lattice *with_own_falls(const lattice *edges, scratch *pool)
{
    const edge_list *falls = &edges->edges[LOW];
    lattice *copy = TAKE(pool, lattice, 1);
    float *cells = TAKE(pool, float, falls->count + 1);
    if (!copy || !cells) {
        return NULL;
    }
    *copy = *edges;
    copy->edges[LOW].cells = memcpy(cells, falls->cells, (falls->count + 1) * sizeof *cells);
    return copy;
}

const lattice *settling_undo(const decoding *decoded, const lattice *edges, scratch *pool)
{
    lattice *settled = NULL;
    for (const path_frame *frame = decoded->frames; frame < decoded->frames + decoded->frame_count;
         frame++) {
        lead_in lead;
        const size_t count =
            find_unsettled(decoded, frame, &lead) && !may_lack_start(decoded, frame, &lead)
                ? lead.count
                : 0;
        if (count > 0 && !settled && !(settled = with_own_falls(edges, pool))) {
            return NULL;
        }
        for (size_t at = 0; at < count; at++) {
            const size_t index = decoded->path.edges[lead.settled_edge - 1 - 2 * at].index;
            float *cell = &settled->edges[LOW].cells[index];
            /* Edges stay in order, even beside a glitch. */
            *cell = CLAMPED(*cell - lead.biases[at], index > 0 ? cell[-1] : 0, cell[1]);
        }
    }
    return settled;
}
