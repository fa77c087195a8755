#include "linecode/clusters.h"

#include "linecode/square.h"
#include "support/numeric.h"
#include "support/vector.h"

/* RC clocks and slicers move a width by this share of itself, or of the whole pair. */
static const float WIDTH_SPREAD = 0.15F;
static const float PAIR_SPREAD = 0.05F;
/* No code's data has a pulse and gap this unlike: it is a sync, or the end of a frame. */
static const float MOST_RATIO = 20;
enum {
    SEEDS = 24,
    SHIFTS = 2
};

static float reach(float width, float other, float jitter)
{
    const float spread =
        GREATER(WIDTH_SPREAD * width, LESSER(PAIR_SPREAD * (width + other), 0.3F * width));
    return GREATER(spread, jitter);
}

VECTORISED static int count_near(const float *restrict pulses, const float *restrict gaps,
                                 size_t count, float pulse, float gap, float jitter)
{
    const float pulse_reach = reach(pulse, gap, jitter);
    const float gap_reach = reach(gap, pulse, jitter);
    int near = 0;
    for (size_t at = 0; at < count; at++) {
        near += (fabsf(pulses[at] - pulse) <= pulse_reach) & (fabsf(gaps[at] - gap) <= gap_reach);
    }
    return near;
}

size_t clusters_near(const pair_set *pairs, float pulse, float gap)
{
    return (size_t)count_near(pairs->pulses, pairs->gaps, pairs->count, pulse, gap, pairs->jitter);
}

static bool within(const pair_set *left, size_t at, cluster around, float widening)
{
    return fabsf(left->pulses[at] - around.pulse) <=
               widening * reach(around.pulse, around.gap, left->jitter) &&
           fabsf(left->gaps[at] - around.gap) <=
               widening * reach(around.gap, around.pulse, left->jitter);
}

static cluster densest(const pair_set *left)
{
    cluster best = {0};
    const size_t seeds = LESSER(left->count, (size_t)SEEDS);
    for (size_t seed = 0; seed < seeds; seed++) {
        /* Golden-ratio steps, which no frame length keeps in step with. */
        const size_t at =
            seeds == left->count ? seed : ((seed * 40503U) & 0xFFFFU) * left->count >> 16U;
        const size_t members = clusters_near(left, left->pulses[at], left->gaps[at]);
        if (members > best.members) {
            best = (cluster){left->pulses[at], left->gaps[at], members};
        }
    }
    for (int shift = 0; shift < SHIFTS; shift++) {
        cluster sum = {0};
        for (size_t at = 0; at < left->count; at++) {
            if (within(left, at, best, 1)) {
                sum = (cluster){sum.pulse + left->pulses[at], sum.gap + left->gaps[at],
                                sum.members + 1};
            }
        }
        if (sum.members > 0) {
            best = (cluster){sum.pulse / (float)sum.members, sum.gap / (float)sum.members,
                             sum.members};
        }
    }
    return best;
}

void clusters_find(const span_list *pulses, bool gap_first, float jitter, pair_set *pairs)
{
    pairs->count = pairs->in_preamble = pairs->cluster_count = 0;
    pairs->jitter = jitter;
    const size_t available = pulses->count > 0 ? pulses->count - 1 : 0;
    const size_t picks = LESSER(available, (size_t)MOST_PAIRS);
    for (size_t pick = 0; pick < picks; pick++) {
        const size_t stride = available / picks;
        const span *two =
            pulses->spans + pick * available / picks + ((pick * 40503U) >> 8U) % stride;
        const float pulse = two[gap_first].end - two[gap_first].start;
        const float gap = two[1].start - two[0].end;
        if (within_ratio(gap, pulse, MOST_RATIO)) {
            pairs->pulses[pairs->count] = pulse;
            pairs->gaps[pairs->count++] = gap;
            pairs->in_preamble += in_square_wave(pulses, (size_t)(two - pulses->spans));
        }
    }
    pair_set left = *pairs;
    while (left.count > 0 && pairs->cluster_count < MOST_CLUSTERS) {
        const cluster found = densest(&left);
        pairs->clusters[pairs->cluster_count++] = found;
        /* Its fringe goes too, or that would be the next cluster. */
        size_t kept = 0;
        for (size_t at = 0; at < left.count; at++) {
            if (!within(&left, at, found, 1.4F)) {
                left.pulses[kept] = left.pulses[at];
                left.gaps[kept++] = left.gaps[at];
            }
        }
        left.count = kept;
    }
}
