#include "linecode/lattice.h"

#include "linecode/tuning.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Of an edge that a dense lattice has only to keep its grid whole. */
static const double FORBIDDEN_NATS = -1e9;
enum {
    MOST_EDGES = 1 << 17, /* of one kind, which bounds the trellis's memory */
    /* A spacing is a whole number of such parts of a cell, so that floats hold widths exactly. */
    CELL_PARTS = 8,
    MOST_EXACT_CELLS = (1 << 24) / CELL_PARTS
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
static inline double sum_at(const lattice *edges, float cell, float lean)
{
    const long last = (long)edges->cell_count - 1;
    cell -= (float)edges->first_cell;
    const long at = CLAMPED((long)cell, 0, last);
    const double level = edges->sums[at + 1] - edges->sums[at];
    return edges->sums[at] + level * (cell - (float)at + lean);
}

/* Each run is judged on its middle, where the filter saw nothing else, weighted up to its whole
 * width. For a run as long as the filter, that is one sample of a matched filter. */
static inline double sharp_sum(const lattice *edges, float cell)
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

/* Beyond the ends all is low. */
static float level_at(const soft_levels *levels, long cell)
{
    return cell >= 0 && cell < (long)levels->count ? levels->nats[cell] : -levels->clean_nats;
}

static bool reserve(edge_list *list, scratch *pool)
{
    list->cells = TAKE(pool, float, list->count + 1);
    list->nats = TAKE(pool, double, list->count + GRID_LANES);
    list->null_nats = TAKE(pool, double, list->count);
    list->carriers = TAKE(pool, int, list->count);
    if (pool->failed) {
        return false;
    }
    list->cells[list->count] = INFINITY;
    for (size_t lane = 0; lane < GRID_LANES; lane++) {
        list->nats[list->count + lane] = FORBIDDEN_NATS;
    }
    return true;
}

static bool reserve_edges(lattice *built, size_t falls, size_t rises, scratch *pool)
{
    built->edges[LOW].count = falls;
    built->edges[HIGH].count = rises;
    return GREATER(falls, rises) <= MOST_EDGES && reserve(&built->edges[LOW], pool) &&
           reserve(&built->edges[HIGH], pool);
}

static void set_edge(edge_list *list, size_t index, float cell, double nats)
{
    list->cells[index] = cell;
    list->nats[index] = nats;
}

static bool place_at_crossings(lattice *built, scratch *pool)
{
    const soft_levels *levels = built->levels;
    const size_t rises = (vector_count_crossings(levels->nats, levels->count) +
                          !(levels->nats[0] < 0) + !(levels->nats[levels->count - 1] < 0)) /
                         2;
    if (!reserve_edges(built, rises, rises, pool)) {
        return false;
    }
    for (size_t edge = 0, at = 0; edge < 2 * rises; edge++) {
        const bool rising = edge % 2 == 0;
        at += vector_keep_sign(levels->nats + at, levels->count - at, rising);
        const float before = level_at(levels, (long)at - 1);
        const float cell = (float)at - 0.5F + before / (before - level_at(levels, (long)at));
        set_edge(&built->edges[rising], edge / 2, cell, (rising ? -1 : 1) * sharp_sum(built, cell));
    }
    return true;
}

/* Leaves out the places where the levels firmly say otherwise, unless those are few. */
static bool place_evenly(lattice *built, scratch *pool)
{
    const soft_levels *levels = built->levels;
    const float spacing = built->spacing_cells;
    const float doubtful = DOUBTFUL_NATS / levels->blur_cells;
    const float reach = GREATER(levels->blur_cells / 2, spacing);
    const size_t places = (size_t)((double)built->cell_count / spacing) + 1;
    unsigned char *allowed = TAKE(pool, unsigned char, places); /* a bit for each kind */
    size_t counts[2] = {0, 0};
    for (size_t at = 0; allowed && at < places; at++) {
        const float cell = (float)built->first_cell + (float)at * spacing;
        const float early = level_at(levels, (long)(cell - reach + 1) - 1);
        const float late = level_at(levels, (long)(cell + reach));
        const bool rises = GREATER(early, 0) + GREATER(-late, 0) < doubtful;
        const bool falls = GREATER(-early, 0) + GREATER(late, 0) < doubtful;
        allowed[at] = (unsigned char)(rises << HIGH | falls << LOW);
        counts[HIGH] += rises;
        counts[LOW] += falls;
    }
    const bool dense = built->dense =
        places <= MOST_EDGES && levels->count < MOST_EXACT_CELLS &&
        LONE_EDGE_STEPS * (counts[LOW] + counts[HIGH]) > DENSE_EDGE_STEPS * (2 * places);
    if (!allowed ||
        !reserve_edges(built, dense ? places : counts[LOW], dense ? places : counts[HIGH], pool)) {
        return false;
    }
    size_t next[2] = {0, 0};
    for (size_t at = 0; at < places; at++) {
        const float cell = (float)built->first_cell + (float)at * spacing;
        const double sum = allowed[at] ? sharp_sum(built, cell) : 0;
        for (size_t level = 0; level < 2; level++) {
            const bool is_edge = allowed[at] >> level & 1U;
            const double nats = level == HIGH ? -sum : sum;
            if (dense || is_edge) {
                set_edge(&built->edges[level], next[level]++, cell,
                         is_edge ? nats : FORBIDDEN_NATS);
            }
        }
    }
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

/* The same where every run spans a fixed number of edges or more. */
static void score_dense_null(lattice *edges)
{
    const size_t lag = (size_t)(edges->shortest_cells / edges->spacing_cells) + 1;
    edge_list *falls = &edges->edges[LOW];
    edge_list *rises = &edges->edges[HIGH];
    double low = 0;
    double high = -INFINITY;
    for (size_t at = 0; at < falls->count; at++) {
        const double rose = (at < lag ? 0 : falls->null_nats[at - lag]) + rises->nats[at];
        const double fell = (at < lag ? -INFINITY : rises->null_nats[at - lag]) + falls->nats[at];
        rises->null_nats[at] = high = GREATER(high, rose - edges->edge_nats);
        falls->null_nats[at] = low = GREATER(low, fell - edges->edge_nats);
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

double lattice_null_nats(const lattice *edges, float cell)
{
    cell = CLAMPED(cell, (float)edges->first_cell, (float)(edges->first_cell + edges->cell_count));
    const size_t falls = lattice_edges_before(edges, LOW, cell);
    const size_t rises = lattice_edges_before(edges, HIGH, cell);
    const double stays_low = falls > 0 ? edges->edges[LOW].null_nats[falls - 1] : 0;
    return rises == 0 ? stays_low
                      : fmax(stays_low, edges->edges[HIGH].null_nats[rises - 1] +
                                            sharp_sum(edges, cell) - edges->edge_nats);
}

static void find_carriers(lattice *built, size_t level)
{
    const span_list *carrier = &built->levels->carrier;
    edge_list *list = &built->edges[level];
    for (size_t at = 0, on = 0; at < list->count; at++) {
        const float cell = list->cells[at];
        while (on < carrier->count && carrier->spans[on].end < cell) {
            on++;
        }
        list->carriers[at] = on < carrier->count && carrier->spans[on].start <= cell ? (int)on : -1;
    }
}

static void space_edges(lattice *built, float run_cells)
{
    const float spacing = fmaxf(EDGE_SPACING_RUNS * run_cells, 0.5F);
    built->spacing_cells = fmaxf(roundf(spacing * CELL_PARTS) / CELL_PARTS, built->spacing_cells);
    built->shortest_cells =
        fmaxf(SHORTEST_BLURS * built->levels->blur_cells, (GRID_LANES - 1) * built->spacing_cells);
}

void lattice_coarsen(lattice *built, const line_code *codes, size_t count)
{
    float shortest = INFINITY;
    for (const line_code *code = codes; code < codes + count; code++) {
        shortest = fminf(shortest, fminf(code_unit(code), code->widths[HIGH][0]));
    }
    if (count > 0 && built->spacing_cells > 0) {
        space_edges(built, shortest / SAME_RATIO);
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
        space_edges(built, shortest_cells);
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

/* Four at a time, so that few additions wait for the one before. */
static void sum_levels(const float *nats, size_t count, float tempering, float most, double *sums)
{
    double sum = sums[0] = 0;
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        float terms[4];
#pragma GCC unroll 1
        for (size_t lane = 0; lane < 4; lane++) {
            terms[lane] = CLAMPED(tempering * nats[at + lane], -most, most);
        }
        const float half = terms[0] + terms[1];
        sums[at + 1] = sum + terms[0];
        sums[at + 2] = sum + half;
        sums[at + 3] = sum + (half + terms[2]);
        sums[at + 4] = sum += half + (terms[2] + terms[3]);
    }
    for (; at < count; at++) {
        sums[at + 1] = sum += CLAMPED(tempering * nats[at], -most, most);
    }
}

bool lattice_build(lattice *built, span cells, scratch *pool)
{
    const soft_levels *levels = built->levels;
    built->first_cell = (size_t)fmaxf(cells.start, 0);
    built->cell_count = (size_t)fminf(cells.end, (float)levels->count) - built->first_cell;
    built->edges[LOW] = built->edges[HIGH] = (edge_list){0};
    built->sums = TAKE(pool, double, built->cell_count + 1);
    if (!built->sums || built->cell_count == 0) {
        return false;
    }
    sum_levels(levels->nats + built->first_cell, built->cell_count, built->tempering,
               built->most_nats, built->sums);
    if (!(built->spacing_cells > 0 ? place_evenly : place_at_crossings)(built, pool)) {
        return false;
    }
    find_carriers(built, LOW);
    find_carriers(built, HIGH);
    (built->dense ? score_dense_null : score_null)(built);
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
