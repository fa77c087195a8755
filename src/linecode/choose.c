#include "linecode/choose.h"

#include "linecode/fit.h"
#include "linecode/settling.h"
#include "linecode/tuning.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    MOST_CANDIDATES = 3 * MOST_PROPOSALS,
    MOST_FITS = 3,
    FEWEST_LEFT_PULSES = 8
};

typedef struct {
    score_context scoring;
    code_constraints constraints;
    scratch *pool;
    path_edge *traced; /* room for the longest path */
    candidate_list candidates;
    size_t *steps; /* of work, which it adds to */
} chooser;

/* Keeps the path and the frames, and gives the rest of the memory back. */
static bool decode(const chooser *self, const line_code *code, const lattice *clock,
                   decoding *result)
{
    const lattice *edges = self->scoring.edges;
    const scratch_mark mark = self->pool->top;
    grammar rules;
    trellis swept;
    trellis_path path = {self->traced, 0};
    grammar_compile(code, edges, &rules);
    if (!trellis_sweep(clock, &rules, &swept, self->pool)) {
        return false;
    }
    trellis_trace(clock, &rules, &swept, &path);
    *self->steps += trellis_steps(clock);
    self->pool->top = mark;
    *result =
        (decoding){.code = *code, .path = {TAKE(self->pool, path_edge, path.count), path.count}};
    path_edge *kept = result->path.edges;
    for (size_t at = 0; kept && at < path.count; at++) {
        kept[at] = path.edges[at];
        kept[at].cell = edges->edges[at % 2 == 0].cells[kept[at].index];
    }
    return kept && score_decoding(&self->scoring, &rules, result, self->pool);
}

/* The furthest that a width has moved. */
static float moved_cells(const line_code *old, const line_code *fitted)
{
    float most = 8 * fabsf(fitted->step - old->step);
    for (size_t at = 0; at < MOST_SYMBOLS; at++) {
        most = fmaxf(most, fmaxf(fabsf(fitted->widths[LOW][at] - old->widths[LOW][at]),
                                 fabsf(fitted->widths[HIGH][at] - old->widths[HIGH][at])));
    }
    return most;
}

/* Fits the code to its own frames, for as long as that changes it. */
static void refine(const chooser *self, decoding *tried)
{
    for (int pass = 0; pass < MOST_FITS && tried->frame_count > 0; pass++) {
        const line_code fitted = fit_code(tried, self->scoring.edges, self->constraints);
        if (!propose_allows(&fitted, self->constraints)) {
            tried->frame_count = 0;
            tried->score = 0;
            return;
        }
        if ((pass > 0 || self->scoring.edges->spacing_cells > 0) &&
            fmaxf(moved_cells(&tried->code, &fitted),
                  2 * fabsf(fitted.jitter - tried->code.jitter)) < 0.3F * fitted.jitter) {
            return;
        }
        lattice clock = *self->scoring.edges;
        decoding next;
        if ((fitted.step > 0 && self->scoring.edges->clear &&
             !fit_clock(tried, &fitted, self->scoring.edges, &clock, self->pool)) ||
            !decode(self, &fitted, &clock, &next)) {
            return;
        }
        *tried = next;
    }
}

static float evidence_of(const decoding *decoded)
{
    float nats = 0;
    for (size_t at = 0; at < decoded->frame_count; at++) {
        nats += decoded->frames[at].evidence;
    }
    return nats;
}

/* Judged by evidence, since the score makes little of one more in a row of equal symbols. */
static void take_in_unsettled(const chooser *self, decoding *tried)
{
    if (self->scoring.edges->spacing_cells > 0 || tried->code.step > 0) {
        return;
    }
    const lattice *settled = settling_undo(tried, self->scoring.edges, self->pool);
    decoding next;
    if (settled && decode(self, &tried->code, settled, &next) &&
        evidence_of(&next) > evidence_of(tried)) {
        *tried = next;
        tried->settled = settled;
    }
    settling_doubt_starts(tried);
}

static bool is_known(const chooser *self, const line_code *code)
{
    for (const decoding *old = self->candidates.items;
         old < self->candidates.items + self->candidates.count; old++) {
        if (propose_is_same(&old->code, code)) {
            return true;
        }
    }
    return false;
}

/* Whether a fit could yet give it a part: by catching up or moving its widths, by taking a rare
 * width for a sync, or with frames of its own. */
static bool may_count(const chooser *self, const decoding *tried, const decoding *best)
{
    if (tried->score + LEAST_EVIDENCE_NATS > CONTENDING_SHARE * best->score ||
        (tried->code.symbol_count < best->code.symbol_count && tried->code.step == 0)) {
        return true;
    }
    if (2 * tried->score > best->score) {
        const line_code fitted = fit_code(tried, self->scoring.edges, self->constraints);
        if (2 * moved_cells(&tried->code, &fitted) > tried->code.jitter) {
            return true;
        }
    }
    bool own_frames = false;
    for (const path_frame *frame = tried->frames; frame < tried->frames + tried->frame_count;
         frame++) {
        own_frames |= frame->score > FRAME_NATS &&
                      frames_within(best, frame->start, frame->end, false).score < frame->score;
    }
    return own_frames;
}

static void try_codes(chooser *self, const line_code *codes, size_t count)
{
    const size_t first = self->candidates.count;
    decoding best = {0};
    for (size_t at = 0; at < count; at++) {
        decoding *tried = &self->candidates.items[self->candidates.count];
        if (!is_known(self, &codes[at]) && decode(self, &codes[at], self->scoring.edges, tried)) {
            best = tried->score > best.score ? *tried : best;
            self->candidates.count++;
        }
    }
    /* The hopeless are left as they are. Faint levels are the costlier to decode. */
    for (decoding *tried = self->candidates.items + first;
         tried < self->candidates.items + self->candidates.count; tried++) {
        if (self->scoring.edges->spacing_cells == 0
                ? may_count(self, tried, &best)
                : tried->score > 0 && tried->score + FRAME_NATS >= best.score) {
            refine(self, tried);
            take_in_unsettled(self, tried);
        }
    }
}

static float pulse_nats(const soft_levels *levels, const span *pulse)
{
    const size_t first = (size_t)pulse->start;
    return (float)vector_sum(levels->nats + first,
                             LESSER((size_t)pulse->end, levels->count) - first);
}

/* The stretch of `length` cells in which the pulses stand highest. */
static span strongest_stretch(const soft_levels *levels, const span_list *pulses, float length)
{
    span best = {0, length};
    float most = -INFINITY;
    float sum = 0;
    for (const span *first = pulses->spans, *next = first; next < pulses->spans + pulses->count;
         next++) {
        sum += pulse_nats(levels, next);
        for (; first < next && first->start < next->end - length; first++) {
            sum -= pulse_nats(levels, first);
        }
        if (sum > most) {
            most = sum;
            best.start = (first->start + next->end - length) / 2;
            best.end = best.start + length;
        }
    }
    return best;
}

static bool build(chooser *self, lattice *edges, span cells)
{
    return lattice_build(edges, cells, self->pool) &&
           (self->traced =
                TAKE(self->pool, path_edge, edges->edges[LOW].count + edges->edges[HIGH].count));
}

/* Tries the codes on a short stretch, and keeps those that may win. That bounds what junk costs. */
static size_t screen_codes(const chooser *self, line_code *codes, size_t count)
{
    const lattice *edges = self->scoring.edges;
    const scratch_mark mark = self->pool->top;
    chooser trial = *self;
    lattice part = *edges;
    trial.scoring.edges = &part;
    const span stretch = strongest_stretch(edges->levels, self->scoring.pulses,
                                           SCREENED_EDGES * edges->spacing_cells);
    if (build(&trial, &part, stretch)) {
        try_codes(&trial, codes, count);
    }
    float least = FRAME_NATS;
    for (size_t at = 0; at < trial.candidates.count; at++) {
        /* NRZ spells any stretch, where the others pay for the frames that its ends cut. */
        const decoding *tried = &trial.candidates.items[at];
        least = fmaxf(least, SCREENED_SHARE * tried->score / (tried->code.step > 0 ? 2.0F : 1.0F));
    }
    count = 0;
    for (size_t at = 0; at < trial.candidates.count; at++) {
        codes[count] = trial.candidates.items[at].code;
        count += trial.candidates.items[at].score > least;
    }
    self->pool->top = mark;
    return count;
}

static size_t propose(const chooser *self, const span_list *pulses, line_code *codes)
{
    const lattice *edges = self->scoring.edges;
    return propose_codes(pulses, edges->levels->blur_cells, edges->clear, self->constraints, codes);
}

/* Syncs and stray pulses stand apart, and the pulses of a frame do not. */
static size_t most_in_a_row(const span_list *some, const span_list *all)
{
    size_t most = 0;
    for (size_t at = 0, next = 0, row = 0; at < all->count && next < some->count; at++) {
        const bool is_among = all->spans[at].start == some->spans[next].start;
        next += is_among;
        row = is_among ? row + 1 : 0;
        most = GREATER(most, row);
    }
    return most;
}

static void try_leftovers(chooser *self, span *left)
{
    const span_list *pulses = self->scoring.pulses;
    mixture mix = mixture_best(&self->candidates, false);
    size_t count = pulses->count;
    while (mix.count > 0 && self->candidates.count + MOST_PROPOSALS <= MOST_CANDIDATES) {
        const span_list rest = {left, mixture_pulses_outside(&mix, pulses, left)};
        if (most_in_a_row(&rest, pulses) < FEWEST_LEFT_PULSES || rest.count == count) {
            return;
        }
        count = rest.count;
        line_code codes[MOST_PROPOSALS];
        try_codes(self, codes, propose(self, &rest, codes));
        mix = mixture_around(&self->candidates, mix.members[0]);
    }
}

/* NRZ is the code of last resort, and a blurred slicer may have hidden the short runs that would
 * have proposed Manchester. */
static void challenge_nrz(chooser *self)
{
    const mixture leader = mixture_best(&self->candidates, true);
    if (leader.count == 0 || leader.members[0]->code.coding != FOBRX_CODING_NRZ ||
        self->candidates.count == MOST_CANDIDATES) {
        return;
    }
    const line_code code = propose_manchester(&leader.members[0]->code);
    if (propose_allows(&code, self->constraints)) {
        try_codes(self, &code, 1);
    }
}

/* The best reading whose main code is none of the chosen ones. */
static void find_runner_up(const chooser *self, const mixture *chosen, code_choice *choice)
{
    for (const decoding *rival = self->candidates.items;
         rival < self->candidates.items + self->candidates.count; rival++) {
        bool other = rival->score > choice->runner_up_score;
        for (size_t at = 0; other && at < chosen->count; at++) {
            other = !code_resembles(&rival->code, &chosen->members[at]->code);
        }
        if (other) {
            choice->runner_up = rival->code.coding;
            choice->runner_up_score = rival->score;
        }
    }
}

code_choice choose_codes(const soft_levels *levels, const span_list *pulses,
                         code_constraints constraints, size_t *steps, scratch *pool)
{
    lattice *edges = TAKE(pool, lattice, 1);
    span *left = TAKE(pool, span, pulses->count);
    chooser self = {.scoring = {edges, pulses, constraints.least_bits},
                    .constraints = constraints,
                    .pool = pool,
                    .candidates.items = TAKE(pool, decoding, MOST_CANDIDATES)};
    self.steps = steps;
    if (pool->failed) {
        return (code_choice){0};
    }
    lattice_measure(levels, pulses, edges, pool);
    self.candidates.clear = edges->clear;
    line_code codes[MOST_PROPOSALS];
    if (constraints.trusts_hint) {
        codes[0] = *constraints.hint;
    }
    size_t count = constraints.trusts_hint ? 1 : propose(&self, pulses, codes);
    lattice_coarsen(edges, codes, count);
    if (count > 0 && edges->spacing_cells > 0 &&
        (float)levels->count > 2 * SCREENED_EDGES * edges->spacing_cells) {
        count = screen_codes(&self, codes, count);
        lattice_coarsen(edges, codes, count);
    }
    if (count == 0 || !build(&self, edges, (span){0, INFINITY})) {
        return (code_choice){0};
    }
    try_codes(&self, codes, count);
    challenge_nrz(&self);
    if (edges->spacing_cells == 0) {
        try_leftovers(&self, left);
    }
    for (size_t at = 0; at < self.candidates.count; at++) {
        candidates_yield_rare_widths(&self.candidates, &self.candidates.items[at]);
    }
    for (size_t at = 0; at < self.candidates.count; at++) {
        candidates_yield_to_repeats(&self.candidates, pulses, &self.candidates.items[at]);
    }
    const mixture chosen = mixture_best(&self.candidates, true);
    code_choice choice = {.score = chosen.score, .edges = edges, .code_count = chosen.count};
    for (size_t at = 0; at < chosen.count; at++) {
        if (!mixture_take_frames(&chosen, at, &choice.codes[at], pool)) {
            return (code_choice){0};
        }
    }
    find_runner_up(&self, &chosen, &choice);
    const span_list rest = {left, mixture_pulses_outside(&chosen, pulses, left)};
    const size_t unexplained = clusters_count_varied(&rest);
    choice.explained = (float)(pulses->count - rest.count) /
                       (float)GREATER(pulses->count - rest.count + unexplained, 1);
    float evidence = 0;
    float cover_nats = 0;
    for (const decoding *code = choice.codes; code < choice.codes + choice.code_count; code++) {
        /* Its widths were fitted to these very pulses. */
        evidence += evidence_of(code) - 3 * score_code_nats(&code->code);
        for (size_t at = 0; at < code->frame_count; at++) {
            cover_nats += code->frames[at].cover_nats;
        }
    }
    choice.margin = chosen.score - choice.runner_up_score;
    choice.score = fmaxf(chosen.score - cover_nats, BIT_NATS);
    choice.runner_up_score *= choice.score / fmaxf(chosen.score, BIT_NATS);
    return evidence * choice.explained > LEAST_EVIDENCE_NATS ? choice : (code_choice){0};
}
