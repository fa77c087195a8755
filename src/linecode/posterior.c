/* A symbol's odds are those of the best path that gives it each value, or has no symbol there. */
#include "linecode/symbols.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

static double onward_nats(const posterior *weighed, size_t state, size_t index)
{
    const size_t count = weighed->edges->edges[weighed->rules.states[state].level].count;
    return weighed->backward.states[state][count - 1 - index];
}

/* Outside frames the level is low between any pulses, or high in a foreign one. */
static void sum_outside(posterior *weighed)
{
    const grammar_state *states = weighed->rules.states;
    double *const *forward = weighed->forward.states;
    const size_t falls = weighed->edges->edges[LOW].count;
    const size_t rises = weighed->edges->edges[HIGH].count;
    const float foreign_nats = states[STATE_FOREIGN_RISE].first_nats;
    double **until = weighed->until;
    double **onward = weighed->onward;
    until[LOW][0] = onward[LOW][rises] = 0;
    until[HIGH][0] = onward[HIGH][falls] = -INFINITY;
    for (size_t at = 0, back = falls; back-- > 0; at++) {
        until[LOW][at + 1] = fmax(until[LOW][at], forward[STATE_ANY_END][at]);
        onward[HIGH][back] = fmax(onward[HIGH][back + 1],
                                  onward_nats(weighed, STATE_FOREIGN_FALL, back) + foreign_nats);
    }
    for (size_t at = 0, back = rises; back-- > 0; at++) {
        until[HIGH][at + 1] = fmax(until[HIGH][at], forward[STATE_FOREIGN_RISE][at]);
        onward[LOW][back] = fmax(onward[LOW][back + 1],
                                 fmax(onward_nats(weighed, STATE_FOREIGN_RISE, back) + foreign_nats,
                                      onward_nats(weighed, STATE_FRAME_START, back) +
                                          states[STATE_FRAME_START].first_nats));
    }
}

bool posterior_weigh(const lattice *edges, const line_code *code, posterior *weighed, scratch *pool)
{
    *weighed = (posterior){.edges = edges, .code = code};
    for (size_t level = 0; level < 2; level++) {
        weighed->until[level] = TAKE(pool, double, edges->edges[level].count + 1);
        weighed->onward[!level] = TAKE(pool, double, edges->edges[level].count + 1);
    }
    lattice reversed_edges;
    grammar reversed_rules;
    grammar_compile(code, edges, &weighed->rules);
    grammar_reverse(&weighed->rules, &reversed_rules);
    if (!lattice_reverse(edges, &reversed_edges, pool) ||
        !trellis_sweep(edges, &weighed->rules, &weighed->forward, pool) ||
        !trellis_sweep(&reversed_edges, &reversed_rules, &weighed->backward, pool)) {
        return false;
    }
    sum_outside(weighed);
    return true;
}

static double outside_nats(const posterior *weighed, float cell)
{
    const size_t falls = lattice_edges_before(weighed->edges, LOW, cell);
    const size_t rises = lattice_edges_before(weighed->edges, HIGH, cell);
    return fmax(weighed->until[LOW][falls] + weighed->onward[LOW][rises],
                weighed->until[HIGH][rises] + weighed->onward[HIGH][falls]);
}

/* For the symbol that covers `cell`, give or take `slack`. */
static symbol_odds odds_at(const posterior *weighed, float cell, float slack, double none_nats)
{
    double nats[LABELS];
    for (size_t label = 0; label < MOST_SYMBOLS; label++) {
        nats[label] = -INFINITY;
    }
    /* Or every repeat would pay again for naming the value. */
    double best = nats[LABEL_NONE] = none_nats - BIT_NATS;
    for (size_t index = FIRST_CODE_STATE; index < weighed->rules.state_count; index++) {
        const grammar_state *state = &weighed->rules.states[index];
        const edge_list *list = &weighed->edges->edges[state->level];
        if (state->symbol == NO_SYMBOL) {
            continue;
        }
        for (size_t at =
                 lattice_edges_before(weighed->edges, state->level, cell - state->after - slack);
             at < list->count && list->cells[at] < cell + state->before + slack; at++) {
            const double through = weighed->forward.states[index][at] +
                                   onward_nats(weighed, index, at) - list->nats[at];
            nats[state->symbol] = GREATER(nats[state->symbol], through);
        }
        best = GREATER(best, nats[state->symbol]);
    }
    /* Single best paths overstate how well a faint frame's limits are known. */
    const double top = nats[LABEL_NONE];
    for (size_t label = 0; !weighed->edges->sharp && label < LABELS; label++) {
        nats[label] = top == best || label == LABEL_NONE
                          ? best + LIMIT_WEIGHT * (nats[label] - best)
                          : nats[label];
    }
    symbol_odds odds = odds_outside(weighed->code->symbol_count);
    for (size_t label = 0; label < weighed->code->symbol_count; label++) {
        odds.nats[label] = (float)fmax(nats[label] - best, -MOST_ODDS_NATS);
    }
    odds.nats[LABEL_NONE] = (float)fmax(nats[LABEL_NONE] - best, -MOST_ODDS_NATS);
    return odds;
}

/* Half of a last Manchester 0 is high, and a trailer that is high too makes it too long for any
 * arc. A sync looks the same, so the 0 counts only if it completes a byte. */
static bool ends_in_trailer(const line_code *code, const trellis_path *path,
                            const path_frame *found, const soft_symbols *symbols)
{
    const float unit = code_unit(code);
    const path_edge *rise = path->edges + found->last + 1;
    return code->coding == FOBRX_CODING_MANCHESTER && symbols->count % 8 == 7 &&
           found->last + 1 < path->count && !rise->opens &&
           fabsf(rise->cell - symbols->cells[symbols->count] - unit) < GRID_FIT_UNITS * unit &&
           run_cells(rise + 1) > 2 * unit && run_cells(rise + 1) < LONGEST_TRAILER_UNITS * unit;
}

/* The odds on one more symbol at `cell`, beside the gap that ends at edge `rise`. A scrap that the
 * best path takes for another frame there is no symbol of this one. */
static symbol_odds odds_beyond(const posterior *weighed, const trellis_path *path, size_t rise,
                               float cell)
{
    symbol_odds odds =
        odds_at(weighed, cell, 0, weighed->until[LOW][weighed->edges->edges[LOW].count]);
    if (weighed->edges->sharp && rise > 0 && rise < path->count && path->edges[rise].opens &&
        path->edges[rise - 1].closes) {
        for (size_t value = 0; value < weighed->code->symbol_count; value++) {
            odds.nats[value] = fminf(odds.nats[value], odds.nats[LABEL_NONE] - NO_PAUSE_NATS);
        }
    }
    return odds;
}

bool posterior_symbols(const posterior *weighed, const trellis_path *path, const path_frame *found,
                       soft_symbols *symbols, scratch *pool)
{
    const line_code *code = weighed->code;
    if (!symbols_reserve(symbols, found->symbol_count + 1, code->symbol_count, pool)) {
        return false;
    }
    symbols->start = found->start;
    symbols->end = found->end;
    float shortest = INFINITY;
    for (size_t symbol = 0; symbol < code->symbol_count; symbol++) {
        shortest = fminf(shortest, shape_length(code_shape(code, symbol)));
    }
    const float slack = shortest / 8;
    float end = -INFINITY;
    size_t count = 0;
    for (const path_edge *edge = path->edges + found->first; edge <= path->edges + found->last;
         edge++) {
        if (edge->state >= 0) {
            const grammar_state *state = &weighed->rules.states[edge->state];
            const float start = fmaxf(end, edge->cell - state->before);
            const float in_pulse = (edge->cell + edge[state->level == HIGH ? 1 : -1].cell) / 2;
            end = edge->cell + state->after;
            symbols->cells[count] = start;
            symbols->odds[count++] = odds_at(weighed, start + fminf(shortest, end - start) / 2,
                                             slack, outside_nats(weighed, in_pulse));
        }
    }
    symbols->cells[count] = end;
    symbols->count = count;
    symbols->odds[-1] = odds_beyond(weighed, path, found->first, symbols->cells[0] - shortest / 2);
    symbols->odds[count] = odds_beyond(weighed, path, found->last + 1, end + shortest / 2);
    if (weighed->edges->sharp && ends_in_trailer(code, path, found, symbols)) {
        symbols->odds[count] = odds_even(2, -MOST_ODDS_NATS, -NO_PAUSE_NATS);
        symbols->odds[count].nats[0] = 0;
        symbols->end = symbols->cells[++symbols->count] = end + shortest;
        symbols->odds[symbols->count] = odds_even(2, -MOST_ODDS_NATS, 0);
    }
    return true;
}
