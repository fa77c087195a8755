#include "press/align.h"

#include <stdint.h>

#include "press/tuning.h"
#include "support/numeric.h"

enum {
    MOST_CELLS = 1 << 18, /* of the table; beyond that, all that differs is one gap */
    SEEDED_TOKENS = 64,   /* longer lists get a table only if they share a seed */
    ANCHOR_SLACK = 2      /* tokens of a common start or end that a gap may yet claim */
};

typedef enum {
    IN_MATCH,
    IN_GAP,
    IN_MARKED_GAP, /* one that has had the credit for a mark, which it gets only once */
    STATES
} path_state;

typedef enum {
    MOVE_BOTH,
    MOVE_SUSPECT,
    MOVE_MODEL,
    MOVE_START
} path_move;

/* How the best path came to one state of one cell. */
typedef struct {
    uint8_t move, from;
} step;

typedef struct {
    float nats[STATES];
} cell;

/* The part of the two lists that is left once their common start and end are taken off. */
typedef struct {
    token_list suspect, model;
    align_prices prices;
    bool may_cut_start, may_cut_end;
    float cut_nats, open_nats;
    step (*steps)[STATES];
} table;

typedef struct {
    size_t row, column;
    path_state state;
    float nats;
} path_end;

static bool matches(const token *own, const token *its, align_prices prices)
{
    return fabsf(own->value - its->value) <= prices.tolerance;
}

static inline void offer(cell *best, step *came, path_state to, float nats, step by)
{
    if (nats < best->nats[to]) {
        best->nats[to] = nats;
        came[to] = by;
    }
}

/* Into a gap, from any state of the cell before. */
static inline void offer_gap(const table *self, const cell *before, path_move move, float nats,
                             float mark_nats, cell *best, step *came)
{
    const float opened = before->nats[IN_MATCH] + self->open_nats;
    const path_state from = opened < before->nats[IN_GAP] ? IN_MATCH : IN_GAP;
    const float plain = LESSER(opened, before->nats[IN_GAP]) + nats;
    offer(best, came, IN_GAP, plain, (step){move, from});
    offer(best, came, IN_MARKED_GAP, plain - mark_nats, (step){move, from});
    offer(best, came, IN_MARKED_GAP, before->nats[IN_MARKED_GAP] + nats,
          (step){move, IN_MARKED_GAP});
}

static void fill_row(const table *self, size_t row, const cell *above, cell *cells)
{
    const token *own = row > 0 ? &self->suspect.tokens[row - 1] : NULL;
    for (size_t column = 0; column <= self->model.count; column++) {
        cell best = {{INFINITY, INFINITY, INFINITY}};
        step *came = self->steps[row * (self->model.count + 1) + column];
        const token *its = &self->model.tokens[column > 0 ? column - 1 : 0];
        if (!own && (column == 0 || self->may_cut_start)) {
            offer(&best, came, IN_MATCH, column > 0 ? self->cut_nats : 0, (step){MOVE_START, 0});
            offer(&best, came, IN_GAP, self->open_nats, (step){MOVE_START, 0});
        }
        if (column > 0) {
            offer_gap(self, &cells[column - 1], MOVE_MODEL, SKIP_NATS, 0, &best, came);
        }
        const float mark_nats = own ? own->mark_nats : 0;
        if (own) {
            offer_gap(self, &above[column], MOVE_SUSPECT, self->prices.garble_nats, mark_nats,
                      &best, came);
        }
        if (own && column > 0) {
            const cell *before = &above[column - 1];
            offer_gap(self, before, MOVE_BOTH, self->prices.garble_nats, mark_nats, &best, came);
            const float nats = matches(own, its, self->prices)
                                   ? -self->prices.match_nats
                                   : LESSER(own->firm_nats, its->firm_nats);
            for (size_t from = 0; from < STATES; from++) {
                offer(&best, came, IN_MATCH, before->nats[from] + nats,
                      (step){MOVE_BOTH, (uint8_t)from});
            }
        }
        cells[column] = best;
    }
}

static path_end best_end(const table *self, const cell *last_row)
{
    const size_t columns = self->model.count;
    path_end end = {.nats = INFINITY};
    for (size_t column = self->may_cut_end ? 0 : columns; column <= columns; column++) {
        for (size_t state = 0; state < STATES; state++) {
            const float nats = last_row[column].nats[state] +
                               (state == IN_MATCH && column < columns ? self->cut_nats : 0);
            if (nats < end.nats) {
                end = (path_end){self->suspect.count, column, (path_state)state, nats};
            }
        }
    }
    return end;
}

/* Counts what the path holds. `skipped` is the number of tokens before the table. */
static void trace(const table *self, path_end at, size_t skipped, alignment *found)
{
    size_t matched = 0;
    found->cuts = at.state == IN_MATCH && at.column < self->model.count;
    for (;;) {
        const step came = self->steps[at.row * (self->model.count + 1) + at.column][at.state];
        if (came.move == MOVE_START) {
            found->cuts += at.state == IN_MATCH && at.column > 0;
            found->changes += at.state != IN_MATCH;
            break;
        }
        at.row -= came.move != MOVE_MODEL;
        at.column -= came.move != MOVE_SUSPECT;
        if (at.state == IN_MATCH) {
            const bool same = matches(&self->suspect.tokens[at.row], &self->model.tokens[at.column],
                                      self->prices);
            found->partners[skipped + at.row] = (long)(skipped + at.column);
            matched += same;
            found->changes += !same;
        } else {
            found->garbled += came.move != MOVE_MODEL;
            found->changes += came.from == IN_MATCH;
        }
        at.state = (path_state)came.from;
    }
    found->matched += matched;
    found->damage_nats = at.nats + self->prices.match_nats * (float)matched;
}

/* Whether the two share a stretch that is too long for chance. Probing for one, as BLAST seeds an
 * alignment, spares the table between strangers. */
static bool has_seed(const table *self)
{
    const token_list own = self->suspect;
    const token_list its = self->model;
    const size_t length = (size_t)(logf((float)(own.count * its.count)) / self->prices.match_nats);
    for (size_t row = 0; row + length <= own.count; row += length) {
        for (size_t column = 0; column + length <= its.count; column++) {
            size_t same = 0;
            while (same < length &&
                   matches(&own.tokens[row + same], &its.tokens[column + same], self->prices)) {
                same++;
            }
            if (same == length) {
                return true;
            }
        }
    }
    return false;
}

static bool solve(table *self, size_t skipped, alignment *found, scratch *pool)
{
    const size_t columns = self->model.count + 1;
    const size_t cells = (self->suspect.count + 1) * columns;
    const bool is_large = LESSER(self->suspect.count, self->model.count) > SEEDED_TOKENS;
    if (cells > MOST_CELLS || (is_large && !has_seed(self))) {
        found->garbled = self->suspect.count;
        found->changes = 1;
        found->damage_nats = self->open_nats + self->prices.garble_nats * (float)found->garbled;
        return true;
    }
    const scratch_mark mark = pool->top;
    cell *rows = TAKE(pool, cell, 2 * columns);
    self->steps = scratch_take(pool, cells, sizeof *self->steps);
    if (!rows || !self->steps) {
        return false;
    }
    for (size_t row = 0; row <= self->suspect.count; row++) {
        fill_row(self, row, rows + (row + 1) % 2 * columns, rows + row % 2 * columns);
    }
    trace(self, best_end(self, rows + self->suspect.count % 2 * columns), skipped, found);
    pool->top = mark;
    return true;
}

/* How many tokens the two share from their starts, or back from their ends, up to `most`. A short
 * match may be chance, and counts as none. */
static size_t anchored(token_list suspect, token_list model, align_prices prices, bool from_end,
                       size_t most)
{
    size_t count = 0;
    while (count < most &&
           matches(&suspect.tokens[from_end ? suspect.count - 1 - count : count],
                   &model.tokens[from_end ? model.count - 1 - count : count], prices)) {
        count++;
    }
    return (float)count * prices.match_nats > ANCHOR_NATS ? count - ANCHOR_SLACK : 0;
}

bool align_tokens(token_list suspect, token_list model, align_prices prices, alignment *found,
                  scratch *pool)
{
    const size_t shorter = LESSER(suspect.count, model.count);
    const size_t head = anchored(suspect, model, prices, false, shorter);
    const size_t tail = anchored(suspect, model, prices, true, shorter - head);
    *found = (alignment){.matched = head + tail, .partners = TAKE(pool, long, suspect.count)};
    if (!found->partners) {
        return false;
    }
    for (size_t at = 0; at < suspect.count; at++) {
        const size_t left = suspect.count - at;
        found->partners[at] = at < head ? (long)at : left <= tail ? (long)(model.count - left) : -1;
    }
    /* To say that there was an accident, and where. */
    const float cut_nats = ACCIDENT_NATS + logf((float)model.count);
    table rest = {.suspect = {suspect.tokens + head, suspect.count - head - tail},
                  .model = {model.tokens + head, model.count - head - tail},
                  .prices = prices,
                  .may_cut_start = head == 0,
                  .may_cut_end = tail == 0,
                  .cut_nats = cut_nats,
                  .open_nats = cut_nats + UNMARKED_NATS};
    const bool solved = solve(&rest, head, found, pool);
    found->skipped = model.count - found->matched;
    return solved;
}
