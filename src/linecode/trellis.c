#include "linecode/trellis.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    /* A longer run starts at about the best edge so far, so no other is tried. */
    SCANNED_STEPS = 6,
    MOST_STEPS = 30000
};

/* An arc, with what a sweep needs of it at each edge. */
typedef struct {
    const grammar_arc *arc;
    const double *sources;
    double *targets;
    size_t oldest;      /* the sources before this are too far back to be scanned */
    size_t best_source; /* among those */
    double best_nats;
} cursor;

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

/* What an arc earns for the run between two edges; -infinity if it cannot be that run. */
static double run_nats(const lattice *edges, const grammar *rules, const grammar_arc *arc,
                       size_t source, size_t target)
{
    const size_t level = rules->states[arc->from].level;
    const edge_list *from = &edges->edges[level];
    const edge_list *to = &edges->edges[!level];
    const float width = to->cells[target] - from->cells[source];
    if (from->cells[source] >= to->cells[target] - arc->shortest) {
        return -INFINITY;
    }
    if (arc->kind == ARC_FREE) {
        return arc->nats;
    }
    if (arc->kind == ARC_TIMED) {
        return from->cells[source] >= to->cells[target] - arc->longest ? timed_nats(arc, width)
                                                                       : -INFINITY;
    }
    const bool silent = level == LOW && (to->carriers[target] < 0 ||
                                         to->carriers[target] != from->carriers[source]);
    return silent && width > arc->longest ? -INFINITY : counted_nats(rules, arc, width);
}

static inline void pass_sources(cursor *at, const float *cells, float until)
{
    for (; cells[at->oldest] < until; at->oldest++) {
        const bool better = at->sources[at->oldest] > at->best_nats;
        at->best_source = better ? at->oldest : at->best_source;
        at->best_nats = better ? at->sources[at->oldest] : at->best_nats;
    }
}

static inline double arrive_freely(cursor *at, const float *cells, float cell)
{
    for (; cells[at->oldest] < cell - at->arc->shortest; at->oldest++) {
        at->best_nats = GREATER(at->best_nats, at->sources[at->oldest]);
    }
    return at->best_nats + at->arc->nats;
}

static inline double arrive_timed(cursor *at, const float *cells, float cell)
{
    const grammar_arc *arc = at->arc;
    while (cells[at->oldest] < cell - arc->longest) {
        at->oldest++;
    }
    double best = -INFINITY;
    for (size_t source = at->oldest; cells[source] < cell - arc->shortest; source++) {
        const double nats = at->sources[source] + timed_nats(arc, cell - cells[source]);
        best = GREATER(best, nats);
    }
    return best;
}

static double arrive_counted(const lattice *edges, const grammar *rules, cursor *at, size_t target)
{
    const grammar_arc *arc = at->arc;
    const size_t level = rules->states[arc->from].level;
    const float *cells = edges->edges[level].cells;
    const float cell = edges->edges[!level].cells[target];
    pass_sources(at, cells, cell - arc->width - (SCANNED_STEPS - 0.5F) * rules->step);
    double best = -INFINITY;
    for (size_t source = at->oldest; cells[source] < cell - arc->shortest; source++) {
        const double nats = at->sources[source] + counted_nats(rules, arc, cell - cells[source]);
        best = GREATER(best, nats);
    }
    if (at->best_nats + arc->nats - SCANNED_STEPS * BIT_NATS <= best) {
        return best;
    }
    for (size_t source = at->best_source - LESSER(at->best_source, 2);
         source <= at->best_source + 2 && source < at->oldest; source++) {
        best = fmax(best, at->sources[source] + run_nats(edges, rules, arc, source, target));
    }
    return best;
}

/* What a sweep does at the edges of one level. */
typedef struct {
    double *states[MOST_STATES];
    double first_nats[MOST_STATES];
    size_t state_count;
    cursor arcs[ARC_KINDS][MOST_ARCS];
    size_t arc_counts[ARC_KINDS];
} schedule;

static void make_schedule(const grammar *rules, size_t level, const trellis *swept, schedule *plan)
{
    plan->state_count = 0;
    for (size_t state = 0; state < rules->state_count; state++) {
        if (rules->states[state].level == level) {
            plan->first_nats[plan->state_count] = rules->states[state].first_nats;
            plan->states[plan->state_count++] = swept->states[state];
        }
    }
    for (size_t kind = 0; kind < ARC_KINDS; kind++) {
        plan->arc_counts[kind] = 0;
    }
    for (const grammar_arc *arc = rules->arcs; arc < rules->arcs + rules->arc_count; arc++) {
        if (rules->states[arc->to].level == level) {
            plan->arcs[arc->kind][plan->arc_counts[arc->kind]++] =
                (cursor){arc, swept->states[arc->from], swept->states[arc->to], 0, 0, -INFINITY};
        }
    }
}

static inline void keep_best(const cursor *at, size_t index, double nats)
{
    at->targets[index] = GREATER(at->targets[index], nats);
}

static void visit_edge(const lattice *edges, const grammar *rules, schedule *plan, size_t level,
                       size_t index)
{
    const float *cells = edges->edges[!level].cells;
    const float cell = edges->edges[level].cells[index];
    const double own_nats = edges->edges[level].nats[index];
    for (size_t at = 0; at < plan->state_count; at++) {
        plan->states[at][index] = plan->first_nats[at] + own_nats;
    }
    for (size_t at = 0; at < plan->arc_counts[ARC_FREE]; at++) {
        cursor *run = &plan->arcs[ARC_FREE][at];
        keep_best(run, index, arrive_freely(run, cells, cell) + own_nats);
    }
    for (size_t at = 0; at < plan->arc_counts[ARC_TIMED]; at++) {
        cursor *run = &plan->arcs[ARC_TIMED][at];
        keep_best(run, index, arrive_timed(run, cells, cell) + own_nats);
    }
    for (size_t at = 0; at < plan->arc_counts[ARC_COUNTED]; at++) {
        cursor *run = &plan->arcs[ARC_COUNTED][at];
        keep_best(run, index, arrive_counted(edges, rules, run, index) + own_nats);
    }
    for (size_t at = 0; at < plan->arc_counts[ARC_EMPTY]; at++) {
        const cursor *join = &plan->arcs[ARC_EMPTY][at];
        keep_best(join, index, join->sources[index] + join->arc->nats);
    }
}

bool trellis_sweep(const lattice *edges, const grammar *rules, trellis *swept, scratch *pool)
{
    for (size_t state = 0; state < rules->state_count; state++) {
        swept->states[state] = TAKE(pool, double, edges->edges[rules->states[state].level].count);
    }
    schedule *plans = TAKE(pool, schedule, 2);
    if (pool->failed) {
        return false;
    }
    make_schedule(rules, LOW, swept, &plans[LOW]);
    make_schedule(rules, HIGH, swept, &plans[HIGH]);
    size_t next[2] = {0, 0};
    for (size_t level; lattice_next(edges, next, &level); next[level]++) {
        visit_edge(edges, rules, &plans[level], level, next[level]);
    }
    return true;
}

/* A state at an edge. */
typedef struct {
    size_t state, index;
} place;

/* False if the best path has no pulse at all. */
static bool find_end(const lattice *edges, const trellis *swept, place *end)
{
    static const size_t last_states[] = {STATE_FOREIGN_FALL, STATE_FRAME_END};
    double best = 0;
    for (size_t last = 0; last < COUNT_OF(last_states); last++) {
        for (size_t at = 0; at < edges->edges[LOW].count; at++) {
            if (swept->states[last_states[last]][at] > best) {
                best = swept->states[last_states[last]][at];
                *end = (place){last_states[last], at};
            }
        }
    }
    return best > 0;
}

/* Finds again the arc by which the best path came, and moves to its start. Null if it starts here.
 */
static const grammar_arc *step_back(const lattice *edges, const grammar *rules,
                                    const trellis *swept, place *at)
{
    const size_t level = rules->states[at->state].level;
    const double least = swept->states[at->state][at->index] - 1e-4;
    const double own_nats = edges->edges[level].nats[at->index];
    const grammar_arc *runs[MOST_ARCS];
    size_t run_count = 0;
    for (const grammar_arc *arc = rules->arcs; arc < rules->arcs + rules->arc_count; arc++) {
        if (arc->to == at->state && arc->kind != ARC_EMPTY) {
            runs[run_count++] = arc;
        } else if (arc->to == at->state &&
                   swept->states[arc->from][at->index] + arc->nats >= least) {
            at->state = arc->from;
            return arc;
        }
    }
    if (rules->states[at->state].first_nats + own_nats >= least) {
        return NULL;
    }
    const float cell = edges->edges[level].cells[at->index];
    for (size_t source = lattice_edges_before(edges, !level, cell); source-- > 0;) {
        for (size_t run = 0; run < run_count; run++) {
            const double nats = swept->states[runs[run]->from][source] + own_nats;
            if (nats + runs[run]->nats >= least &&
                nats + run_nats(edges, rules, runs[run], source, at->index) >= least) {
                *at = (place){runs[run]->from, source};
                return runs[run];
            }
        }
    }
    return NULL;
}

/* The run from `start` to `end`. */
static void describe_run(const lattice *edges, const grammar *rules, const trellis *swept,
                         const grammar_arc *arc, place start, place end, path_edge *edge)
{
    const edge_list *from = &edges->edges[rules->states[start.state].level];
    const edge_list *to = &edges->edges[rules->states[end.state].level];
    const float width = to->cells[end.index] - from->cells[start.index];
    edge->arc = (int16_t)(arc - rules->arcs);
    edge->steps = (int16_t)(arc->kind == ARC_COUNTED ? count_steps(rules, arc, width) : 0);
    edge->error = width - arc->width - (float)edge->steps * rules->step;
    edge->gain = (float)(swept->states[end.state][end.index] - to->null_nats[end.index] -
                         (swept->states[start.state][start.index] - from->null_nats[start.index]));
}

void trellis_trace(const lattice *edges, const grammar *rules, const trellis *swept,
                   trellis_path *path)
{
    place at = {0, 0};
    path->count = 0;
    path_edge edge = {.arc = -1, .state = -1};
    for (bool more = find_end(edges, swept, &at); more;) {
        const place end = at;
        edge.state = rules->states[at.state].symbol != NO_SYMBOL ? (int8_t)at.state : edge.state;
        edge.opens |= at.state == STATE_FRAME_START;
        edge.closes |= at.state == STATE_FRAME_END;
        const grammar_arc *arc = step_back(edges, rules, swept, &at);
        more = arc != NULL;
        if (arc && arc->kind == ARC_EMPTY) {
            continue;
        }
        if (arc) {
            describe_run(edges, rules, swept, arc, at, end, &edge);
        }
        edge.index = (uint32_t)end.index;
        path->edges[path->count++] = edge;
        edge = (path_edge){.arc = -1, .state = -1};
    }
    for (size_t early = 0; early < path->count / 2; early++) {
        const path_edge late = path->edges[early];
        path->edges[early] = path->edges[path->count - 1 - early];
        path->edges[path->count - 1 - early] = late;
    }
}
