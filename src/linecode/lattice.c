#include "linecode/lattice.h"

#include "linecode/tuning.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    MOST_EDGES = 1 << 17 /* of one kind, which bounds the trellis's memory */
};

/* Sets the widths of a short run and of the shortest that are common. */
static void measure_runs(const span_list *pulses, float *short_cells, float *shortest_cells,
                         scratch *pool)
{
    const scratch_mark mark = pool->top;
    float *widths = TAKE(pool, float, 2 * pulses->count);
    size_t count = 0;
    for (size_t at = 0; widths && at + 1 < pulses->count; at++) {
        widths[count++] = pulses->spans[at].end - pulses->spans[at].start;
        widths[count++] = pulses->spans[at + 1].start - pulses->spans[at].end;
    }
    *short_cells = count > 0 ? vector_quantile(widths, count, 0.25) : 0;
    *shortest_cells = count > 0 ? fmaxf(vector_quantile(widths, count, 0.05), *short_cells / 4) : 0;
    pool->top = mark;
}

/* The sum of the levels up to a cell, and half their value there times the filter's reach. Beyond
 * the ends all is low. */
static double sum_at(const lattice *edges, float cell, float lean)
{
    const long last = (long)edges->cell_count - 1;
    cell -= (float)edges->first_cell;
    const long at = CLAMPED((long)cell, 0, last);
    const double level = edges->sums[at + 1] - edges->sums[at];
    return edges->sums[at] + level * (cell - (float)at + lean);
}

/* Each run is judged on its middle, where the filter saw nothing else, weighted up to its whole
 * width. For a run as long as the filter, that is one sample of a matched filter. */
static double sharp_sum(const lattice *edges, float cell)
{
    const float reach = (edges->levels->blur_cells - 1) / 2;
    return (sum_at(edges, cell + reach, -reach) + sum_at(edges, cell - reach, reach)) / 2;
}

float lattice_level_nats(const lattice *edges, float from, float to)
{
    if (from < 0 || to > (float)edges->levels->count) {
        return -MOST_RUN_NATS;
    }
    return (float)(sharp_sum(edges, to) - sharp_sum(edges, from));
}

/* Only counts the edge until the list has its arrays. */
static void add_edge(lattice *built, size_t level, float cell)
{
    edge_list *list = &built->edges[level];
    if (list->cells) {
        list->cells[list->count] = cell;
    }
    list->count++;
}

/* Beyond the ends all is low. */
static float level_at(const soft_levels *levels, long cell)
{
    return cell >= 0 && cell < (long)levels->count ? levels->nats[cell] : -levels->clean_nats;
}

static void place_at_crossings(lattice *built)
{
    const soft_levels *levels = built->levels;
    float before = level_at(levels, (long)built->first_cell - 1);
    for (size_t at = built->first_cell; at <= built->first_cell + built->cell_count; at++) {
        const float after = level_at(levels, (long)at);
        if ((before < 0) != (after < 0)) {
            add_edge(built, after >= 0, (float)at - 0.5F + before / (before - after));
        }
        before = after;
    }
}

/* Leaves out the places where the levels firmly say otherwise. */
static void place_evenly(lattice *built, float spacing)
{
    const soft_levels *levels = built->levels;
    const float doubtful = DOUBTFUL_NATS / levels->blur_cells;
    const float reach = GREATER(levels->blur_cells / 2, spacing);
    for (size_t at = 0; (float)at * spacing <= (float)built->cell_count; at++) {
        const float cell = (float)built->first_cell + (float)at * spacing;
        const float early = level_at(levels, (long)(cell - reach + 1) - 1);
        const float late = level_at(levels, (long)(cell + reach));
        if (GREATER(early, 0) + GREATER(-late, 0) < doubtful) {
            add_edge(built, HIGH, cell);
        }
        if (GREATER(-early, 0) + GREATER(late, 0) < doubtful) {
            add_edge(built, LOW, cell);
        }
    }
}

static void place_edges(lattice *built)
{
    built->edges[LOW].count = built->edges[HIGH].count = 0;
    if (built->spacing_cells == 0) {
        place_at_crossings(built);
    } else {
        place_evenly(built, built->spacing_cells);
    }
}

static bool reserve(edge_list *list, scratch *pool)
{
    list->cells = TAKE(pool, float, list->count + 1);
    list->nats = TAKE(pool, double, list->count);
    list->null_nats = TAKE(pool, double, list->count);
    list->carriers = TAKE(pool, int, list->count);
    if (pool->failed) {
        return false;
    }
    list->cells[list->count] = INFINITY;
    return true;
}

/* The two-state Viterbi algorithm, in which each edge has one price. */
static void score_null(lattice *edges)
{
    double best[2] = {0, -INFINITY};
    double settled[2] = {0, -INFINITY}; /* long enough ago for a run to end now */
    size_t passed[2] = {0, 0};
    size_t next[2] = {0, 0};
    for (size_t level; lattice_next(edges, next, &level); next[level]++) {
        const edge_list *from = &edges->edges[!level];
        edge_list *list = &edges->edges[level];
        const size_t at = next[level];
        while (from->cells[passed[!level]] < list->cells[at] - edges->shortest_cells) {
            settled[!level] = from->null_nats[passed[!level]++];
        }
        const double turned = settled[!level] + list->nats[at] - edges->edge_nats;
        list->null_nats[at] = best[level] = GREATER(best[level], turned);
    }
}

size_t lattice_edges_before(const lattice *edges, size_t level, float cell)
{
    const edge_list *list = &edges->edges[level];
    size_t first = 0;
    for (size_t beyond = list->count; first < beyond;) {
        const size_t middle = (first + beyond) / 2;
        if (list->cells[middle] >= cell) {
            beyond = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

static void describe_edges(lattice *built, size_t level)
{
    const span_list *carrier = &built->levels->carrier;
    edge_list *list = &built->edges[level];
    for (size_t at = 0, on = 0; at < list->count; at++) {
        const float cell = list->cells[at];
        list->nats[at] = (level == HIGH ? -1 : 1) * sharp_sum(built, cell);
        while (on < carrier->count && carrier->spans[on].end < cell) {
            on++;
        }
        list->carriers[at] = on < carrier->count && carrier->spans[on].start <= cell ? (int)on : -1;
    }
}

void lattice_measure(const soft_levels *levels, const span_list *pulses, lattice *built,
                     scratch *pool)
{
    const float blur = levels->blur_cells;
    const float snr = levels_snr(levels);
    float short_cells;
    float shortest_cells;
    measure_runs(pulses, &short_cells, &shortest_cells, pool);
    short_cells = fmaxf(short_cells, blur);
    shortest_cells = fmaxf(shortest_cells, blur);
    const float noise = NOISE_BLURS * blur / sqrtf(snr);
    *built =
        (lattice){.levels = levels, .clear = snr >= CLEAR_SNR, .typical_cells = 1.7F * short_cells};
    built->sharp = built->clear || noise < LEAST_JITTER_UNITS * short_cells / 2;
    /* A filter about as long as a run leaves little margin at its middle. */
    if (!built->clear || (snr < 2 * CLEAR_SNR && blur > SLICING_BLURS * short_cells)) {
        built->shortest_cells = SHORTEST_BLURS * blur;
        built->spacing_cells = fmaxf(EDGE_SPACING_RUNS * shortest_cells, 0.5F);
    }
    /* Edges that are free to move hide some of their jitter, which must not raise the score. */
    const float least_noise = (built->spacing_cells > 0 ? 2 : 1) * LEAST_JITTER_UNITS * short_cells;
    built->noise_cells = CLAMPED(noise, least_noise, short_cells / 2);
    built->edge_nats =
        logf(built->typical_cells / (FREE_DENSITY * sqrtf(2 * (float)M_PI) * built->noise_cells));
    /* Unless the levels are clear, the shortest runs are the noise's. */
    built->most_nats = MOST_RUN_NATS / (built->clear ? shortest_cells : short_cells);
    built->tempering = fminf(built->most_nats / levels->clean_nats, 1);
}

bool lattice_build(lattice *built, span cells, scratch *pool)
{
    const soft_levels *levels = built->levels;
    const float most = built->most_nats;
    built->first_cell = (size_t)fmaxf(cells.start, 0);
    built->cell_count = (size_t)fminf(cells.end, (float)levels->count) - built->first_cell;
    built->edges[LOW] = built->edges[HIGH] = (edge_list){0};
    built->sums = TAKE(pool, double, built->cell_count + 1);
    if (!built->sums || built->cell_count == 0) {
        return false;
    }
    built->sums[0] = 0;
    for (size_t at = 0; at < built->cell_count; at++) {
        const float nats = built->tempering * levels->nats[built->first_cell + at];
        built->sums[at + 1] = built->sums[at] + CLAMPED(nats, -most, most);
    }
    place_edges(built);
    for (size_t level = 0; level < 2; level++) {
        if (built->edges[level].count > MOST_EDGES || !reserve(&built->edges[level], pool)) {
            return false;
        }
    }
    place_edges(built);
    describe_edges(built, LOW);
    describe_edges(built, HIGH);
    score_null(built);
    return true;
}

bool lattice_reverse(const lattice *forward, lattice *reversed, scratch *pool)
{
    *reversed = *forward;
    for (size_t level = 0; level < 2; level++) {
        const edge_list *from = &forward->edges[!level];
        edge_list *list = &reversed->edges[level];
        list->count = from->count;
        if (!reserve(list, pool)) {
            return false;
        }
        for (size_t at = 0, back = from->count; back-- > 0; at++) {
            list->cells[at] = -from->cells[back];
            list->nats[at] = from->nats[back];
            list->carriers[at] = from->carriers[back];
        }
    }
    return true;
}
