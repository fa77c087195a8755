#include "linecode/clusters.h"

#include "linecode/tuning.h"
#include "support/numeric.h"
#include "support/vector.h"

/* No code's data has a pulse and gap this unlike: it is a sync, or the end of a frame. */
static const float MOST_RATIO = 20;
/* Around a cluster lies a fringe this much wider, which would else be the next cluster. */
static const float FRINGE = 1.4F;
/* In random PWM, a quarter of the periods are like the one before. */
static const float EVEN_SHARE = 0.5F;
enum {
    SEEDS = 24,
    SHIFTS = 2,
    KEPT_EQUAL_PAIRS = 3
};

/* How far a member may lie from a cluster, by level. */
typedef struct {
    float reach[2];
} extent;

/* `level` is the only one that counts, unless `grain` is 0. */
typedef struct {
    size_t level;
    float grain;
} metric;

static extent extent_of(const pair_set *pairs, metric by, cluster around)
{
    const float widths[2] = {around.gap, around.pulse};
    extent allowed;
    for (size_t level = 0; level < 2; level++) {
        /* A short run is moved by the clock of the whole pair. */
        const float paired = CLUSTER_SHARE * CLAMPED((around.pulse + around.gap) / 3, widths[level],
                                                     2 * widths[level]);
        const float alone = level == by.level
                                ? GRID_FIT_UNITS * by.grain + CLUSTER_SHARE / 10 * widths[level]
                                : INFINITY;
        allowed.reach[level] = GREATER(by.grain > 0 ? alone : paired, pairs->jitter);
    }
    return allowed;
}

static inline bool is_within(const pair_set *pairs, size_t at, cluster around, extent allowed)
{
    return (fabsf(pairs->widths[HIGH][at] - around.pulse) <= allowed.reach[HIGH]) &
           (fabsf(pairs->widths[LOW][at] - around.gap) <= allowed.reach[LOW]);
}

VECTORISED static size_t count_within(const pair_set *pairs, cluster around, extent allowed)
{
    int count = 0;
    for (size_t at = 0; at < pairs->count; at++) {
        count += is_within(pairs, at, around, allowed);
    }
    return (size_t)count;
}

static cluster densest(const pair_set *left, metric by)
{
    cluster best = {0};
    const size_t seeds = LESSER(left->count, (size_t)SEEDS);
    for (size_t seed = 0; seed < seeds; seed++) {
        /* Golden-ratio steps, which no frame length keeps in step with. */
        const size_t at =
            seeds == left->count ? seed : ((seed * 40503U) & 0xFFFFU) * left->count >> 16U;
        cluster tried = {left->widths[HIGH][at], left->widths[LOW][at], 0};
        tried.members = count_within(left, tried, extent_of(left, by, tried));
        best = tried.members > best.members ? tried : best;
    }
    for (int shift = 0; shift < SHIFTS; shift++) {
        const extent allowed = extent_of(left, by, best);
        cluster sum = {0};
        for (size_t at = 0; at < left->count; at++) {
            const bool within = is_within(left, at, best, allowed);
            sum = (cluster){sum.pulse + (float)within * left->widths[HIGH][at],
                            sum.gap + (float)within * left->widths[LOW][at], sum.members + within};
        }
        if (sum.members > 0) {
            best = (cluster){sum.pulse / (float)sum.members, sum.gap / (float)sum.members,
                             sum.members};
        }
    }
    return best;
}

/* A class's other level has syncs and pauses in it too, which would spoil a mean. */
static float median_beside(const pair_set *pairs, metric by, cluster around)
{
    const extent allowed = extent_of(pairs, by, around);
    float others[MOST_PAIRS];
    size_t count = 0;
    for (size_t at = 0; at < pairs->count; at++) {
        others[count] = pairs->widths[!by.level][at];
        count += is_within(pairs, at, around, allowed);
    }
    return vector_quantile(others, count, 0.4);
}

static size_t find_all(pair_set left, metric by, cluster *found, size_t most)
{
    size_t count = 0;
    for (; left.count > 0 && count < most; count++) {
        found[count] = densest(&left, by);
        if (by.grain > 0) {
            *(by.level == HIGH ? &found[count].gap : &found[count].pulse) =
                median_beside(&left, by, found[count]);
        }
        extent fringe = extent_of(&left, by, found[count]);
        fringe = (extent){{FRINGE * fringe.reach[LOW], FRINGE * fringe.reach[HIGH]}};
        size_t kept = 0;
        for (size_t at = 0; at < left.count; at++) {
            left.widths[LOW][kept] = left.widths[LOW][at];
            left.widths[HIGH][kept] = left.widths[HIGH][at];
            kept += !is_within(&left, at, found[count], fringe);
        }
        left.count = kept;
    }
    return count;
}

/* Whether two pulses, and the gaps before them, are alike. */
static bool has_period_of(const span *own, const span *other)
{
    const float most = UNIFORM_SHARE * (own->end - own[-1].end);
    return (fabsf(own->end - own->start - (other->end - other->start)) < most) &
           (fabsf(own->start - own[-1].end - (other->start - other[-1].end)) < most);
}

/* Whether the pulse and the gap before it are those of the last few periods over again. */
static bool goes_on_alike(const span_list *pulses, size_t at)
{
    const span *own = pulses->spans + at;
    if (at <= KEPT_EQUAL_PAIRS) {
        return false;
    }
    bool alike = true;
    for (const span *other = own - KEPT_EQUAL_PAIRS; other < own; other++) {
        alike &= has_period_of(own, other);
    }
    return alike;
}

size_t clusters_count_varied(const span_list *pulses)
{
    size_t count = 0;
    for (size_t at = 0; at < pulses->count; at++) {
        count += !goes_on_alike(pulses, at);
    }
    return count;
}

bool clusters_are_mostly_even(const span_list *pulses)
{
    size_t alike = 0;
    for (size_t at = 2; at < pulses->count; at++) {
        alike += has_period_of(pulses->spans + at, pulses->spans + at - 1);
    }
    return (float)alike >= EVEN_SHARE * (float)pulses->count;
}

void clusters_find(const span_list *pulses, float jitter, pair_set *pairs, pair_set *reversed)
{
    pair_set *const sets[2] = {pairs, reversed};
    pairs->count = reversed->count = 0;
    const size_t available = pulses->count > MOST_PAIRS ? clusters_count_varied(pulses) : 0;
    for (size_t at = 0, varied = 0; at + 1 < pulses->count; at++) {
        if (goes_on_alike(pulses, at + 1) ||
            ((varied++ * 40503U) & 0xFFFFU) * available >> 16U >= MOST_PAIRS) {
            continue;
        }
        const span *two = pulses->spans + at;
        const float gap = two[1].start - two[0].end;
        for (size_t side = 0; side < 2; side++) {
            pair_set *set = sets[side];
            const float pulse = two[side].end - two[side].start;
            if (set->count < MOST_PAIRS && within_ratio(gap, pulse, MOST_RATIO)) {
                set->widths[HIGH][set->count] = pulse;
                set->widths[LOW][set->count++] = gap;
            }
        }
    }
    for (size_t side = 0; side < 2; side++) {
        pair_set *set = sets[side];
        set->jitter = jitter;
        set->cluster_count = find_all(*set, (metric){0}, set->clusters, MOST_CLUSTERS);
    }
}

size_t clusters_of_level(const pair_set *pairs, size_t level, cluster classes[MOST_CLASSES])
{
    /* Half of a short period, which the bias does not touch. */
    const float grain = (vector_quantile(pairs->widths[HIGH], pairs->count, 0.1) +
                         vector_quantile(pairs->widths[LOW], pairs->count, 0.1)) /
                        2;
    return find_all(*pairs, (metric){level, grain}, classes, MOST_CLASSES);
}
