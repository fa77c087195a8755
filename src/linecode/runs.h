/* What an arc earns for a run. Both sweeps and the trace must agree on it to the last digit. */
#ifndef FOBRX_LINECODE_RUNS_H
#define FOBRX_LINECODE_RUNS_H

#include "linecode/grammar.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    /* A longer run starts at about the best edge so far, so no other is tried. */
    SCANNED_STEPS = 6,
    BESIDE_BEST_EDGES = 2,
    MOST_STEPS = 30000
};

static inline float misfit_nats(const grammar_arc *arc, float error, float curvature)
{
    const float excess = GREATER(fabsf(error) - arc->slack, 0.0F);
    const float usual = excess * excess * curvature;
    const float outlier = OUTLIER_NATS + arc->outlier_slope * excess;
    return LESSER(usual, outlier);
}

static inline float timed_nats(const grammar_arc *arc, float width)
{
    return arc->nats - misfit_nats(arc, width - arc->width, arc->curvature);
}

static inline int count_steps(const grammar *rules, const grammar_arc *arc, float width)
{
    return (int)CLAMPED((width - arc->width) * rules->per_step + 0.5F, 0.0F, (float)MOST_STEPS);
}

static inline float counted_nats(const grammar *rules, const grammar_arc *arc, float width)
{
    const float steps = (float)count_steps(rules, arc, width);
    const float drift = JITTER_SHARE * width;
    const float curvature =
        steps < SCANNED_STEPS ? arc->curvature : 1 / (1 / arc->curvature + 2 * drift * drift);
    const float more_nats = LESSER(steps * BIT_NATS, MOST_COUNT_NATS / 3 + steps * (BIT_NATS / 3));
    return arc->nats - LESSER(more_nats, MOST_COUNT_NATS) -
           misfit_nats(arc, width - arc->width - steps * rules->step, curvature);
}

/* The longest run for which every source is tried. */
static inline float scanned_cells(const grammar *rules, const grammar_arc *arc)
{
    return arc->kind == ARC_COUNTED ? arc->width + (SCANNED_STEPS - 0.5F) * rules->step
                                    : arc->longest;
}

/* For the run between two edges; -infinity if the arc cannot be that run. */
static inline float run_nats_between(const lattice *edges, const grammar *rules,
                                     const grammar_arc *arc, size_t source, size_t target)
{
    const size_t level = rules->states[arc->from].level;
    const edge_list *from = &edges->edges[level];
    const edge_list *to = &edges->edges[!level];
    const float width = to->cells[target] - from->cells[source];
    if (width <= arc->shortest) {
        return -INFINITY;
    }
    if (arc->kind == ARC_FREE) {
        return arc->nats;
    }
    if (arc->kind == ARC_TIMED) {
        return width <= arc->longest ? timed_nats(arc, width) : -INFINITY;
    }
    const bool silent = level == LOW && (to->carriers[target] < 0 ||
                                         to->carriers[target] != from->carriers[source]);
    if (level == HIGH || width <= arc->longest) {
        return counted_nats(rules, arc, width);
    }
    /* So long a silence is a pause. On the lower tone of FSK it is none, and the frame that would
     * end there must pay. */
    return silent ? -INFINITY : counted_nats(rules, arc, width) + NO_PAUSE_NATS;
}

/* The sources of an arc that lie too far back to be scanned. */
typedef struct {
    size_t count;
    size_t best;
    double best_nats;
} passed_sources;

static inline void pass_source(passed_sources *passed, const double *sources)
{
    const bool better = sources[passed->count] > passed->best_nats;
    passed->best = better ? passed->count : passed->best;
    passed->best_nats = better ? sources[passed->count] : passed->best_nats;
    passed->count++;
}

/* The better of `nats` and a long counted run from one of the passed sources. */
static inline double arrive_from_afar(const lattice *edges, const grammar *rules,
                                      const grammar_arc *arc, const double *sources,
                                      const passed_sources *passed, size_t target, double nats)
{
    const bool may_stay_on = edges->levels->carrier.count > 0;
    const float least_cost_nats =
        may_stay_on ? MOST_COUNT_NATS - NO_PAUSE_NATS : SCANNED_STEPS * BIT_NATS;
    if (passed->best_nats + arc->nats - least_cost_nats <= nats) {
        return nats;
    }
    const size_t first = passed->best - LESSER(passed->best, BESIDE_BEST_EDGES);
    for (size_t source = LESSER(passed->best + BESIDE_BEST_EDGES + 1, passed->count);
         source-- > first;) {
        const float run = run_nats_between(edges, rules, arc, source, target);
        if (run == -INFINITY) {
            break;
        }
        nats = GREATER(nats, sources[source] + run);
    }
    return nats;
}

#endif
