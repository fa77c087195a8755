#include "linecode/parse.h"

#include <string.h>

#include "linecode/runs.h"

/* A path this far behind the best is given up. */
static const float BEAM_NATS = 14;
/* Nor does one start this far within a pulse, or before one. */
static const float START_BEAM_NATS = 6;
/* The last pulse of a PPM frame may be a sync of up to this many times its width. */
static const float LONGEST_SYNC_PULSES = 30;
enum {
    TOKENS_PER_RUN = 192,
    LINKS_PER_RUN = 768,
    SLOTS = 128, /* edges that the beam can span without missing a merge */
    NO_TOKEN = -1
};

/* A state at an edge, after so many symbols. */
typedef struct {
    float nats;   /* of the best path to here, over the null */
    float onward; /* of the best path from here to the frame's end */
    uint32_t edge;
    int32_t link; /* by which that path came; NO_TOKEN at a start */
    uint16_t count;
    uint8_t state;
} token;

typedef struct {
    int32_t from, to;
    float nats;
    uint8_t arc;
} link;

typedef struct {
    const lattice *edges;
    const frame_grammar *wanted;
    grammar rules;
    token *tokens;
    link *links; /* in an order in which they may follow */
    int32_t token_count, most_tokens, link_count, most_links;
    int32_t first_of_run; /* the tokens from here on have taken the same number of runs */
    float best_nats;      /* among those */
    float openings_nats[TOKENS_PER_RUN][MOST_SYMBOLS]; /* of each start; NaN until needed */
    int32_t slots[MOST_STATES][SLOTS];
} parser;

static framing beside_pulse(const frame_grammar *rules, frame_side side, size_t symbol)
{
    const float own = shape_outer_gap(code_shape(&rules->code, symbol), rules->code.coding, side);
    framing wanted = rules->sides[side];
    wanted.runs[0] = (range){wanted.runs[0].least + own, wanted.runs[0].most + own};
    return wanted;
}

float parse_side_nats(const lattice *edges, const frame_grammar *rules, frame_side side,
                      size_t symbol, float cell)
{
    const framing wanted = beside_pulse(rules, side, symbol);
    return wanted.count == 0 ? framing_blind_nats(edges, &rules->code, side, cell)
                             : fmaxf(framing_nats(edges, &wanted, side, cell), -LOST_FRAMING_NATS);
}

bool parse_side_is_closed(const lattice *edges, const frame_grammar *rules, frame_side side,
                          size_t symbol, float cell)
{
    const framing wanted = beside_pulse(rules, side, symbol);
    return wanted.count == 0 || framing_is_closed(edges, &wanted, side, cell);
}

static const edge_list *edges_of(const parser *self, size_t state)
{
    return &self->edges->edges[self->rules.states[state].level];
}

static float cell_of(const parser *self, const token *at)
{
    return edges_of(self, at->state)->cells[at->edge];
}

/* The symbol that was read last on the best path to a token. */
static size_t latest_symbol(const parser *self, const token *at)
{
    while (self->rules.states[at->state].symbol == NO_SYMBOL) {
        at = &self->tokens[self->links[at->link].from];
    }
    return (size_t)self->rules.states[at->state].symbol;
}

/* The header is scored with the first symbol, whose own gap it depends on. */
static float opening_nats(parser *self, const token *from, size_t symbol)
{
    while (from->link != NO_TOKEN) {
        from = &self->tokens[self->links[from->link].from];
    }
    float *known =
        &self->openings_nats[from - self->tokens][self->wanted->code.coding == FOBRX_CODING_PWM &&
                                                          !self->wanted->code.gap_first
                                                      ? 0
                                                      : symbol];
    if (isnan(*known)) {
        *known =
            parse_side_nats(self->edges, self->wanted, SIDE_BEFORE, symbol, cell_of(self, from));
    }
    return *known;
}

/* Follows an arc from a token to an edge, and merges with any token that is there already. */
static void advance(parser *self, int32_t from, const grammar_arc *arc, size_t edge, float nats)
{
    const token *source = &self->tokens[from];
    const frame_grammar *wanted = self->wanted;
    const int symbol = self->rules.states[arc->to].symbol;
    const size_t count = source->count + (symbol != NO_SYMBOL);
    if (count > wanted->length || (arc->to == STATE_FRAME_END && count < wanted->length) ||
        (symbol != NO_SYMBOL && wanted->symbols[count - 1] != NO_SYMBOL &&
         wanted->symbols[count - 1] != symbol) ||
        source->nats + nats < self->best_nats - BEAM_NATS) {
        return;
    }
    nats += count == 1 && symbol != NO_SYMBOL ? opening_nats(self, source, (size_t)symbol) : 0;
    int32_t *slot = &self->slots[arc->to][edge % SLOTS];
    const bool merges = *slot >= self->first_of_run && self->tokens[*slot].edge == edge &&
                        self->tokens[*slot].count == count;
    if (self->link_count == self->most_links ||
        (!merges && self->token_count == self->most_tokens)) {
        return;
    }
    if (!merges) {
        *slot = self->token_count++;
        self->tokens[*slot] = (token){-INFINITY, -INFINITY,       (uint32_t)edge,
                                      NO_TOKEN,  (uint16_t)count, (uint8_t)arc->to};
    }
    token *target = &self->tokens[*slot];
    if (source->nats + nats > target->nats) {
        target->nats = source->nats + nats;
        target->link = self->link_count;
    }
    self->links[self->link_count++] = (link){from, *slot, nats, (uint8_t)(arc - self->rules.arcs)};
    /* A path that has yet to be scored for its header must not set the bar. */
    self->best_nats = count > 0 ? fmaxf(self->best_nats, target->nats) : self->best_nats;
}

static bool is_within_frame(const grammar_arc *arc)
{
    return arc->from == STATE_FRAME_START || arc->from >= FIRST_CODE_STATE;
}

static void follow_joins(parser *self)
{
    for (const grammar_arc *arc = self->rules.arcs; arc < self->rules.arcs + self->rules.arc_count;
         arc++) {
        const int32_t end = arc->kind == ARC_EMPTY && is_within_frame(arc) ? self->token_count : 0;
        for (int32_t at = self->first_of_run; at < end; at++) {
            if (self->tokens[at].state == arc->from) {
                advance(self, at, arc, self->tokens[at].edge, arc->nats);
            }
        }
    }
}

static void follow_run(parser *self, int32_t from, const grammar_arc *arc)
{
    const token *source = &self->tokens[from];
    const edge_list *to = edges_of(self, arc->to);
    const float start = cell_of(self, source);
    const double null_nats = edges_of(self, arc->from)->null_nats[source->edge];
    const float longest = arc->kind == ARC_FREE ? LONGEST_SYNC_PULSES * arc->width : arc->longest;
    for (size_t at =
             lattice_edges_before(self->edges, self->rules.states[arc->to].level,
                                  start + fmaxf(arc->shortest, self->edges->shortest_cells));
         at < to->count && to->cells[at] - start <= longest; at++) {
        const float nats =
            arc->kind == ARC_FREE ? arc->nats : timed_nats(arc, to->cells[at] - start);
        advance(self, from, arc, at, nats + (float)(to->nats[at] - to->null_nats[at] + null_nats));
    }
}

static void search(parser *self, span starts)
{
    const lattice *edges = self->edges;
    const edge_list *rises = &edges->edges[HIGH];
    for (size_t at = lattice_edges_before(edges, HIGH, starts.start);
         at < rises->count && rises->cells[at] < starts.end && self->token_count < TOKENS_PER_RUN;
         at++) {
        const double nats = lattice_null_nats(edges, rises->cells[at]) + rises->nats[at] -
                            edges->edge_nats - rises->null_nats[at];
        if (nats > -START_BEAM_NATS) {
            for (size_t symbol = 0; symbol < MOST_SYMBOLS; symbol++) {
                self->openings_nats[self->token_count][symbol] = NAN;
            }
            self->tokens[self->token_count++] =
                (token){(float)nats, -INFINITY, (uint32_t)at, NO_TOKEN, 0, STATE_FRAME_START};
        }
    }
    while (self->first_of_run < self->token_count) {
        follow_joins(self);
        const int32_t first = self->first_of_run;
        const float least_nats = self->best_nats - BEAM_NATS;
        self->first_of_run = self->token_count;
        self->best_nats = -INFINITY;
        for (const grammar_arc *arc = self->rules.arcs;
             arc < self->rules.arcs + self->rules.arc_count; arc++) {
            const int32_t end =
                arc->kind != ARC_EMPTY && is_within_frame(arc) ? self->first_of_run : 0;
            for (int32_t at = first; at < end; at++) {
                if (self->tokens[at].state == arc->from && self->tokens[at].nats >= least_nats) {
                    follow_run(self, at, arc);
                }
            }
        }
    }
}

/* The backward pass of the max-sum algorithm. Returns the best token that ends a frame, or null. */
static const token *look_back(parser *self)
{
    const token *best = NULL;
    for (token *at = self->tokens; at < self->tokens + self->token_count; at++) {
        if (at->state == STATE_FRAME_END) {
            at->onward = parse_side_nats(self->edges, self->wanted, SIDE_AFTER,
                                         latest_symbol(self, at), cell_of(self, at));
            best = !best || at->nats + at->onward > best->nats + best->onward ? at : best;
        }
    }
    for (const link *step = self->links + self->link_count; best && step-- > self->links;) {
        token *from = &self->tokens[step->from];
        from->onward = fmaxf(from->onward, step->nats + self->tokens[step->to].onward);
    }
    return best;
}

/* Each value's odds are those of the best path that has it. One outside the beam is no likelier
 * than its edge. */
static void weigh_symbols(const parser *self, float best_nats, soft_symbols *symbols)
{
    const float unseen_nats = self->edges->spacing_cells > 0 ? -BEAM_NATS : -MOST_ODDS_NATS;
    for (size_t at = 0; at < symbols->count; at++) {
        /* The length was given, and among noise the frame may as well lie a symbol further on. */
        const bool may_be_noise = !self->edges->clear && (at == 0 || at + 1 == symbols->count);
        symbols->odds[at] =
            odds_even(self->wanted->code.symbol_count, unseen_nats, may_be_noise ? 0 : unseen_nats);
    }
    for (const token *at = self->tokens; at < self->tokens + self->token_count; at++) {
        const int symbol = self->rules.states[at->state].symbol;
        if (symbol != NO_SYMBOL) {
            float *nats = &symbols->odds[at->count - 1].nats[symbol];
            *nats = fmaxf(*nats, at->nats + at->onward - best_nats);
        }
    }
}

/* Fills the path from its end, as trellis_trace would. Returns its first edge. */
static path_edge *trace(parser *self, const token *at, path_edge *edge, path_frame *found,
                        soft_symbols *symbols)
{
    for (*edge = (path_edge){.arc = -1, .state = -1};;) {
        const grammar_state *state = &self->rules.states[at->state];
        edge->cell = cell_of(self, at);
        if (state->symbol != NO_SYMBOL) {
            symbols->cells[at->count - 1] = edge->cell - state->before;
            symbols->cells[symbols->count] = at->count == symbols->count
                                                 ? edge->cell + state->after
                                                 : symbols->cells[symbols->count];
        }
        if (at->link == NO_TOKEN) {
            found->evidence += at->nats;
            return edge;
        }
        const link *step = &self->links[at->link];
        const grammar_arc *arc = &self->rules.arcs[step->arc];
        const token *from = &self->tokens[step->from];
        const bool opens = state->symbol != NO_SYMBOL && at->count == 1;
        found->evidence +=
            step->nats - (opens ? opening_nats(self, from, (size_t)state->symbol) : 0);
        if (arc->kind != ARC_EMPTY) {
            const float width = edge->cell - cell_of(self, from);
            /* As in the score, a longer run is harder for the null to guess. */
            found->evidence += arc->kind == ARC_FREE ? 0 : logf(width / self->edges->typical_cells);
            /* To those who compile the plain grammar, a stretched first pulse is a foreign one. */
            edge->arc = arc->from == STATE_FRAME_START ? FOREIGN_PULSE_ARC : step->arc;
            edge->error = arc->kind == ARC_FREE ? 0 : width - arc->width;
            *--edge = (path_edge){.arc = -1, .state = -1};
        }
        at = from;
    }
}

bool parse_frame(const lattice *edges, const frame_grammar *rules, span starts, decoding *decoded,
                 soft_symbols *symbols, scratch *pool)
{
    const size_t most_runs = 2 * rules->length + 2;
    path_edge *room = TAKE(pool, path_edge, most_runs + 1);
    path_frame *found = TAKE(pool, path_frame, 1);
    if (!symbols_reserve(symbols, rules->length, rules->code.symbol_count, pool)) {
        return false;
    }
    const scratch_mark mark = pool->top;
    parser *self = TAKE(pool, parser, 1);
    token *tokens = TAKE(pool, token, most_runs * TOKENS_PER_RUN);
    link *links = TAKE(pool, link, most_runs * LINKS_PER_RUN);
    if (!room || !found || !self || !tokens || !links) {
        return false;
    }
    self->edges = edges;
    self->wanted = rules;
    self->tokens = tokens;
    self->links = links;
    self->token_count = self->link_count = self->first_of_run = 0;
    self->most_tokens = (int32_t)(most_runs * TOKENS_PER_RUN);
    self->most_links = (int32_t)(most_runs * LINKS_PER_RUN);
    self->best_nats = -INFINITY;
    memset(self->slots, NO_TOKEN, sizeof self->slots);
    grammar_compile(&rules->code, edges, &self->rules);
    grammar_allow_stretched_start(&rules->code, &self->rules);
    search(self, starts);
    const token *end = look_back(self);
    if (end) {
        *found = (path_frame){.symbol_count = rules->length, .after_pause = true};
        weigh_symbols(self, end->nats + end->onward, symbols);
        symbols->cells[symbols->count] = 0;
        path_edge *first = trace(self, end, room + most_runs, found, symbols);
        found->last = (size_t)(room + most_runs - first);
        symbols->start = found->start = first->cell;
        symbols->end = found->end = first[found->last].cell;
        *decoded = (decoding){rules->code, {first, found->last + 1}, found, .frame_count = 1};
    }
    pool->top = mark;
    return end != NULL;
}
