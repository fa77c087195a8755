#include "makes/attempt.h"

#include <string.h>

#include "linecode/fit.h"
#include "linecode/frames.h"
#include "linecode/tuning.h"
#include "makes/grammar.h"
#include "makes/match.h"
#include "makes/timing.h"
#include "makes/tuning.h"
#include "support/numeric.h"

typedef struct {
    const make *kind;
    size_t length;
    const blind_reading *blind;
    const frame_view *view;
    attempt *tried;
    scratch *pool;
} reader;

/* The evidence of the blind frames that a new one displaces, and what it pays for pulses that it
 * leaves over. Those may be its framing: in another line code, or as the next frame's header. */
static float displaced_nats(const reader *self, span cells, const appraisal *judged)
{
    const blind_reading *blind = self->blind;
    const bool is_other_code = self->view->code.coding != self->kind->coding ||
                               self->view->code.symbol_count != self->kind->symbol_count;
    const bool holds_header = is_other_code && self->kind->before[1].most > 0;
    const bool holds_trailer = (is_other_code && self->kind->after[1].most > 0) || judged->runs_on;
    const span reach = {holds_header ? cells.start : -INFINITY,
                        holds_trailer ? cells.end : INFINITY};
    float nats = 0;
    for (size_t at = 0; at < blind->frames->count; at++) {
        const frame *rival = &blind->frames->frames[at];
        const span own = view_extent(blind, rival);
        if (own.end <= cells.start || own.start >= cells.end) {
            continue;
        }
        const span lost = {fmaxf(own.start, reach.start), fminf(own.end, reach.end)};
        const span kept = {fmaxf(lost.start, cells.start), fminf(lost.end, cells.end)};
        const size_t left_over = view_pulses(blind, lost).count - view_pulses(blind, kept).count;
        nats += rival->evidence / blind->choice->explained * (lost.end - lost.start) /
                (own.end - own.start);
        nats += blind->choice->edges->clear ? LOST_PULSE_NATS * (float)left_over : 0;
    }
    return nats;
}

/* Takes a new frame in place of the best so far, if it leads by more. `evidence_nats` is that of
 * its runs, or NaN if they are the blind frame's. */
static void offer_frame(const reader *self, const frame *read, float evidence_nats)
{
    frame_view view;
    if (!view_frame(self->blind, read, &view, self->pool)) {
        return;
    }
    const appraisal judged = appraise_frame(self->kind, self->blind, &view);
    const float lead_nats =
        judged.nats - appraise_blindly(self->blind, self->view) +
        (isnan(evidence_nats) ? -CUT_SYMBOL_NATS
                              : evidence_nats - displaced_nats(self, view.cells, &judged));
    attempt *tried = self->tried;
    if (judged.has_length && lead_nats > tried->lead_nats) {
        *tried = (attempt){tried->as_read, false, true, lead_nats, judged, true, *read};
    }
}

/* Widths that are only the make's nominal ones are fitted to the first reading, for a second. */
static void read_anew(const reader *self, const line_code *code, float unit_cells, bool is_nominal)
{
    const blind_reading *blind = self->blind;
    const lattice *edges = blind->choice->edges;
    frame_grammar rules = make_grammar(self->kind, self->length, code, unit_cells);
    /* Among noise, a long silence either side is the surest sign of where the frame is. */
    if (!edges->clear && make_states_only_pause(self->kind)) {
        rules.sides[SIDE_BEFORE] = rules.sides[SIDE_AFTER] = make_pause(self->kind, unit_cells, 0);
    }
    const span cells = self->view->cells;
    const float symbol_cells =
        (shape_length(code_shape(code, 0)) + shape_length(code_shape(code, 1))) / 2;
    const float surplus = cells.end - cells.start - (float)rules.length * symbol_cells;
    const float slack = (NEAR_SYMBOLS - 0.5F) * symbol_cells;
    const span starts = {cells.start + fminf(surplus, 0) - slack,
                         cells.start + fmaxf(surplus, 0) + slack};
    decoding decoded;
    soft_symbols symbols;
    bool found = parse_frame(edges, &rules, starts, &decoded, &symbols, self->pool);
    if (found && is_nominal) {
        rules.code = fit_widths(&decoded, edges);
        found = parse_frame(edges, &rules, starts, &decoded, &symbols, self->pool);
    }
    frame read;
    if (found && frames_of_parse(blind->choice, blind->sample_rate_hz, &decoded, &symbols, &read,
                                 self->pool)) {
        read.wholeness = self->view->heard->wholeness;
        offer_frame(self, &read, decoded.frames->evidence);
    }
}

/* The one value of a missing first or last symbol that makes the checks hold; else NO_SYMBOL. */
static int value_by_checks(const make *kind, const sighting *seen, frame_side side)
{
    uint8_t symbols[MOST_PARSED_SYMBOLS];
    uint8_t *missing = side == SIDE_BEFORE ? symbols : symbols + seen->count;
    memcpy(symbols + (side == SIDE_BEFORE), seen->symbols, seen->count);
    sighting longer = *seen;
    longer.symbols = symbols;
    longer.count++;
    int value = NO_SYMBOL;
    size_t passes = 0;
    for (*missing = 0; *missing < seen->code->symbol_count; ++*missing) {
        match found;
        if (match_make(kind, &longer, &found) == MATCH_FOUND &&
            found.checked_bits >= FEWEST_DECIDING_BITS) {
            value = *missing;
            passes++;
        }
    }
    return passes == 1 ? value : NO_SYMBOL;
}

/* A receiver may swallow the first pulse after a pause, and a list may end before the last. */
static void complete_by_checks(const reader *self, frame_side side)
{
    const frame *heard = self->view->heard;
    const size_t count = heard->count;
    const size_t positions = count + 2 * (size_t)FRAME_MARGIN;
    const int value = value_by_checks(self->kind, &self->view->seen, side);
    symbol_odds *odds = TAKE(self->pool, symbol_odds, positions + 1);
    double *edges = TAKE(self->pool, double, count + 2);
    if (value == NO_SYMBOL || !odds || !edges) {
        return;
    }
    frame read = *heard;
    read.count++;
    read.odds = odds + FRAME_MARGIN;
    read.edges = edges;
    const size_t shift = side == SIDE_BEFORE;
    odds[0] = odds[positions] = odds_outside(heard->code.symbol_count);
    memcpy(odds + shift, heard->odds - FRAME_MARGIN, positions * sizeof *odds);
    memcpy(edges + shift, heard->edges, (count + 1) * sizeof *edges);
    symbol_odds *added = &read.odds[shift ? 0 : count];
    *added = odds_even(heard->code.symbol_count, -SET_END_NATS, -SET_END_NATS);
    added->nats[value] = 0;
    const double symbol_samples = shape_length(code_shape(&self->view->code, (size_t)value)) *
                                  self->blind->levels->cell_samples;
    if (shift) {
        read.start_sample = edges[0] = edges[1] - symbol_samples;
    } else {
        edges[count + 1] = edges[count] + symbol_samples;
    }
    offer_frame(self, &read, NAN);
}

/* The frame is in the make's own line code, and may have the wrong ends. */
static void try_other_ends(const reader *self, size_t count)
{
    const float unit_cells = self->tried->as_read.unit_us / view_cell_us(self->blind);
    read_anew(self, &self->view->code, unit_cells, false);
    if (count == self->length && count == self->view->seen.count + 1 && self->kind->checks &&
        self->blind->choice->edges->clear) {
        complete_by_checks(self, SIDE_BEFORE);
        complete_by_checks(self, SIDE_AFTER);
    }
}

/* The same pulses may spell two codes: square waves are PWM as well as Manchester. */
static void try_own_code(const reader *self)
{
    const frame_view *view = self->view;
    const nominal_timing timing =
        timing_nominal(self->kind, &view->pulses, view->median_cells, view_cell_us(self->blind));
    if (timing.unit_cells > 0) {
        read_anew(self, &timing.code, timing.unit_cells, true);
    }
}

/* Whether the frame's clear pulses are about as many as `count` symbols of the make have. */
static bool has_pulses_for(const make *kind, const frame_view *view, size_t count)
{
    const bool has_runs_as_symbols =
        kind->coding == FOBRX_CODING_MANCHESTER || kind->coding == FOBRX_CODING_PIWM;
    return view->median_cells[HIGH] > 0 &&
           view->pulses.count + NEAR_SYMBOLS >= (has_runs_as_symbols ? count / 2 : count) &&
           view->pulses.count <= count + make_framing_pulses(kind) + NEAR_SYMBOLS;
}

void attempt_frame(entrant who, const blind_reading *blind, const frame_view *view,
                   attempt_reach reach, attempt *tried, scratch *pool)
{
    const make *kind = who.kind;
    const size_t count = make_frame_length(kind, who.length);
    const size_t heard_count = view->seen.count;
    const bool may_read_anew =
        reach != REACH_NONE && who.length > 0 && !kind->cyclic && count <= MOST_PARSED_SYMBOLS;
    const bool has_near_count =
        heard_count + NEAR_SYMBOLS >= count && heard_count <= count + NEAR_SYMBOLS;
    const bool is_piece = reach == REACH_PIECES &&
                          LEAST_PIECE_SHARE * (float)count <= (float)heard_count &&
                          heard_count < 2 * count;
    const bool may_be_other_code =
        may_read_anew && !blind->coding_is_given && has_pulses_for(kind, view, count);
    /* Most makes end here, at no more cost than these counts. */
    const appraisal judged = who.length == 0 || has_near_count || is_piece || may_be_other_code
                                 ? appraise_frame(kind, blind, view)
                                 : (appraisal){.unit_us = 0};
    const bool fits = judged.has_length && judged.length == who.length;
    const bool has_widths = judged.unit_us > 0 && view->code.gap_first == make_is_gap_first(kind);
    const bool is_framed = judged.has_length && judged.framing != FRAMING_ABSENT;
    tried->as_read = tried->best = judged;
    tried->is_new = false;
    tried->is_near = fits || (has_widths && who.length > 0 && has_near_count);
    tried->lead_nats = fits ? judged.nats - appraise_blindly(blind, view) : -INFINITY;
    tried->is_settled =
        fits && is_framed && heard_count >= count && tried->lead_nats > -NO_PAUSE_NATS;
    if (!may_read_anew || tried->is_settled) {
        return;
    }
    const reader self = {kind, who.length, blind, view, tried, pool};
    if (has_widths && (has_near_count || is_piece)) {
        try_other_ends(&self, count);
    } else if (!has_widths && may_be_other_code) {
        try_own_code(&self);
    }
}
