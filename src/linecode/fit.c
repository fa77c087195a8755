#include "linecode/fit.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    SURE_STEPS = 8,       /* a longer run may be miscounted until the clock is known */
    LOCAL_REACH_RUNS = 24 /* either side, over which the clock is taken as even */
};

typedef struct {
    double count, steps, cells;
} run_sums;

/* Null unless the run measures one of the code's widths. */
static const grammar_arc *measuring_arc(const grammar *rules, const path_edge *edge)
{
    const grammar_arc *arc = &rules->arcs[edge->arc];
    return arc->width_index != NO_WIDTH && edge->steps < SURE_STEPS ? arc : NULL;
}

/* A path's first run is a pulse. */
static size_t level_before(size_t edge_index)
{
    return edge_index % 2;
}

static float expected_cells(const line_code *code, size_t level, size_t index, int steps)
{
    return code->widths[level][index] + (float)steps * code->step;
}

/* Faint edges keep to the code's widths, right or wrong. Summed over all that end one kind of run,
 * the levels show how far they should move. */
static void find_shifts(const decoding *decoded, const lattice *edges, float shifts[MOST_ARCS])
{
    const float probe = code_unit(&decoded->code) / 4;
    float gains[MOST_ARCS][2] = {{0}}; /* of moving them back, and on */
    for (const path_frame *frame = decoded->frames;
         !edges->clear && frame < decoded->frames + decoded->frame_count; frame++) {
        for (size_t at = frame->first + 1; at <= frame->last; at++) {
            const path_edge *edge = &decoded->path.edges[at];
            const float sign = level_before(at) == HIGH ? 1 : -1;
            gains[edge->arc][0] -= sign * lattice_level_nats(edges, edge->cell - probe, edge->cell);
            gains[edge->arc][1] += sign * lattice_level_nats(edges, edge->cell, edge->cell + probe);
        }
    }
    for (size_t arc = 0; arc < MOST_ARCS; arc++) {
        /* The top of a parabola, held back where the edges are few. */
        const float bend = fmaxf(-gains[arc][0] - gains[arc][1], 0) + DOUBTFUL_NATS;
        shifts[arc] = probe * CLAMPED((gains[arc][1] - gains[arc][0]) / bend / 2, -1.0F, 1.0F);
    }
}

static float mean_jitter(const decoding *decoded, const grammar *rules, const line_code *code)
{
    const float most = GRID_FIT_UNITS * code_unit(code); /* an outlier counts for no more */
    double errors = 0;
    double count = 1;
    for (const path_frame *frame = decoded->frames; frame < decoded->frames + decoded->frame_count;
         frame++) {
        /* A frame's first pulse and gap are often off. In a scrap they are too much to leave out.
         */
        const size_t unsettled = frame->symbol_count > FEWEST_PERIOD_SYMBOLS ? 2 : 0;
        for (size_t at = frame->first + 1 + unsettled; at <= frame->last; at++) {
            const path_edge *edge = &decoded->path.edges[at];
            const grammar_arc *arc = measuring_arc(rules, edge);
            if (arc) {
                const float error =
                    run_cells(edge) -
                    expected_cells(code, level_before(at), (size_t)arc->width_index, edge->steps);
                errors += LESSER(error * error, most * most);
                count++;
            }
        }
    }
    return (float)sqrt(errors / count);
}

/* One pulse and one gap over and over fit any code that has them, and noise proposes many. Which
 * bit they are must not hang on a symbol that no frame uses: they are PWM, with their mirror image.
 */
static void mirror_lone_symbol(line_code *code, run_sums sums[2][MOST_SYMBOLS], bool has_zeros,
                               bool clear)
{
    /* In noise, a stop pulse passes for a narrower one. So there a symbol counts by its gap, which
     * a stop pulse lacks. */
    const bool by_pulses = code->coding == FOBRX_CODING_PWM && (clear || code->gap_first);
    const run_sums *symbols = sums[by_pulses ? HIGH : LOW];
    const size_t used = symbols[1].count > 0;
    const float pulse = code->widths[HIGH][code->coding == FOBRX_CODING_PWM ? used : 0];
    const float gap = code->widths[LOW][used];
    const bool by_widths = code->coding == FOBRX_CODING_PWM || code->coding == FOBRX_CODING_PPM;
    const bool lone = by_widths ? code->symbol_count == 2 && symbols[!used].count == 0
                                : code->coding == FOBRX_CODING_RZ && !has_zeros;
    if (lone && !within_ratio(pulse, gap, DISTINCT_RATIO)) {
        const float less = fminf(pulse, gap);
        const float more = fmaxf(pulse, gap);
        *code = (line_code){.coding = FOBRX_CODING_PWM,
                            .symbol_count = 2,
                            .gap_first = code->gap_first,
                            .widths = {{more, less}, {less, more}}};
    }
}

static line_code fit(const decoding *decoded, const lattice *edges, bool keeps_step,
                     bool may_mirror)
{
    const line_code *old = &decoded->code;
    grammar compiled;
    const grammar *rules = &compiled;
    float shifts[MOST_ARCS];
    grammar_compile(old, edges, &compiled);
    find_shifts(decoded, edges, shifts);
    run_sums sums[2][MOST_SYMBOLS] = {0};
    double measured = 0;
    double expected = 0;
    bool has_zeros = false;
    for (const path_frame *frame = decoded->frames; frame < decoded->frames + decoded->frame_count;
         frame++) {
        for (size_t at = frame->first + 1; at <= frame->last; at++) {
            const path_edge *edge = &decoded->path.edges[at];
            const grammar_arc *arc = measuring_arc(rules, edge);
            if (arc) {
                run_sums *sum = &sums[level_before(at)][arc->width_index];
                *sum = (run_sums){sum->count + 1, sum->steps + edge->steps,
                                  sum->cells + run_cells(edge) + shifts[edge->arc] -
                                      (at > frame->first + 1 ? shifts[edge[-1].arc] : 0)};
                has_zeros |= edge->steps > 0 && edge->steps <= SHORT_RUN_ZEROS;
                measured += run_cells(edge);
                expected +=
                    expected_cells(old, level_before(at), (size_t)arc->width_index, edge->steps);
            }
        }
    }
    /* Pulses and gaps together are free of bias, so they give the clock. */
    line_code code = code_scaled(*old, expected > 0 ? (float)(measured / expected) : 1);
    code.step = keeps_step ? old->step : code.step;
    for (size_t level = 0; level < 2; level++) {
        for (size_t index = 0; index < MOST_SYMBOLS; index++) {
            const run_sums sum = sums[level][index];
            if (sum.count > 0) {
                code.widths[level][index] =
                    (float)((sum.cells - sum.steps * code.step) / sum.count);
            }
        }
    }
    if (may_mirror) {
        mirror_lone_symbol(&code, sums, has_zeros, edges->clear);
    }
    const float unit = code_unit(&code);
    code.jitter =
        fmaxf(edges->sharp ? mean_jitter(decoded, rules, &code) : 0, LEAST_JITTER_UNITS * unit);
    return code;
}

line_code fit_code(const decoding *decoded, const lattice *edges, code_constraints constraints)
{
    return fit(decoded, edges, constraints.unit_cells > 0,
               constraints.coding == FOBRX_CODING_AUTO || constraints.coding == FOBRX_CODING_PWM);
}

line_code fit_widths(const decoding *decoded, const lattice *edges)
{
    return fit(decoded, edges, false, false);
}

/* How much slower than the code's the clock runs around an edge, where that is beyond doubt. */
static float local_pace(const decoding *decoded, const line_code *code, const path_frame *frame,
                        size_t middle)
{
    const size_t from = GREATER(middle, frame->first + 1 + LOCAL_REACH_RUNS) - LOCAL_REACH_RUNS;
    const size_t to = LESSER(middle + LOCAL_REACH_RUNS, frame->last);
    float measured = 0;
    float expected = 0;
    for (size_t at = from; at <= to; at++) {
        const path_edge *edge = &decoded->path.edges[at];
        if (edge->steps < SURE_STEPS) {
            measured += run_cells(edge);
            expected += expected_cells(code, level_before(at), 0, edge->steps);
        }
    }
    const float excess = measured - expected;
    const float doubt = 3 * code->jitter;
    return fabsf(excess) > doubt ? 1 + (excess - doubt * doubt / excess) / expected : 1;
}

bool fit_clock(const decoding *decoded, const line_code *fitted, const lattice *edges,
               lattice *warped, scratch *pool)
{
    const trellis_path *path = &decoded->path;
    float *paces = TAKE(pool, float, path->count + 1);
    for (size_t at = 0; paces && at <= path->count; at++) {
        paces[at] = 1;
    }
    for (const path_frame *frame = decoded->frames;
         paces && frame < decoded->frames + decoded->frame_count; frame++) {
        for (size_t at = frame->first + 1; at <= frame->last; at++) {
            paces[at] = local_pace(decoded, fitted, frame, at);
        }
    }
    *warped = *edges;
    warped->dense = false;
    for (size_t level = 0; level < 2; level++) {
        const edge_list *list = &edges->edges[level];
        float *cells = warped->edges[level].cells = TAKE(pool, float, list->count + 1);
        if (!paces || !cells) {
            return false;
        }
        cells[list->count] = INFINITY;
        double passed = 0;
        float last_cell = 0;
        for (size_t at = 0, next = 0; at < list->count; at++) {
            for (; next < path->count && path->edges[next].cell < list->cells[at]; next++) {
                passed += (path->edges[next].cell - last_cell) / paces[next];
                last_cell = path->edges[next].cell;
            }
            cells[at] = (float)(passed + (list->cells[at] - last_cell) / paces[next]);
        }
    }
    return true;
}
