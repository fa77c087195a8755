#include "makes/attempt.h"

#include <stdlib.h>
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
    const blind_reading *blind;
    const lattice *edges;
    float cell_us;
    scratch *pool;
} judge;

static float cell_at(const lattice *edges, double sample)
{
    return (float)((sample - edges->levels->first_sample) / edges->levels->cell_samples);
}

static float cell_us_of(const blind_reading *blind)
{
    return (float)(blind->choice->edges->levels->cell_samples / blind->sample_rate_hz * 1e6);
}

static span_list pulses_within(const span_list *all, span cells)
{
    const size_t first = spans_ending_after(all, cells.start);
    const size_t beyond = spans_ending_after(all, cells.end);
    const bool ends_in_next = beyond < all->count && all->spans[beyond].start < cells.end;
    return (span_list){first < all->count ? &all->spans[first] : NULL,
                       GREATER(beyond + ends_in_next, first) - first};
}

static span cells_of(const lattice *edges, const frame *heard)
{
    return (span){cell_at(edges, heard->start_sample), cell_at(edges, heard->end_sample)};
}

span_list frame_pulses(const blind_reading *blind, const frame *heard)
{
    return pulses_within(&blind->levels->pulses, cells_of(blind->choice->edges, heard));
}

bool frame_view_of(const blind_reading *blind, const frame *heard, frame_view *view, scratch *pool)
{
    const lattice *edges = blind->choice->edges;
    const span cells = cells_of(edges, heard);
    const span_list pulses = frame_pulses(blind, heard);
    uint8_t *symbols = TAKE(pool, uint8_t, heard->count);
    if (!symbols) {
        return false;
    }
    for (size_t at = 0; at < heard->count; at++) {
        symbols[at] = (uint8_t)odds_value(&heard->odds[at]);
    }
    const float unit_snr = edges->levels->clean_nats * code_unit(&heard->code) / cell_us_of(blind);
    *view = (frame_view){.heard = heard,
                         .seen = {.code = &heard->code,
                                  .symbols = symbols,
                                  .count = heard->count,
                                  .frames = 1,
                                  .weak = power_db(unit_snr) < WEAK_SNR_DB},
                         .cells = cells,
                         .pulses = pulses};
    return !edges->clear || pulses.count < 2 || median_runs(&pulses, view->median_cells, pool);
}

/* The outermost symbols of the make's frame, and where their pulses start and end. */
typedef struct {
    size_t symbols[2];
    float cells[2];
} frame_ends;

/* A sync that passed for a symbol belongs to the framing. */
static frame_ends ends_of(const judge *by, const frame_view *view, const match *found)
{
    const frame *heard = view->heard;
    const size_t first = by->kind->start == EDGE_SYNC ? found->first : 0;
    const size_t beyond = by->kind->stop == EDGE_SYNC && found->count > 0
                              ? found->first + found->count
                              : heard->count;
    frame_ends ends = {{view->seen.symbols[first], view->seen.symbols[beyond - 1]},
                       {view->cells.start, view->cells.end}};
    if (first > 0) {
        ends.cells[SIDE_BEFORE] = cell_at(by->edges, heard->edges[first]) +
                                  code_shape(&heard->code, ends.symbols[0]).lead / by->cell_us;
    }
    if (beyond < heard->count) {
        const symbol_shape last = code_shape(&heard->code, ends.symbols[1]);
        ends.cells[SIDE_AFTER] =
            cell_at(by->edges, heard->edges[beyond - 1]) + (last.lead + last.pulse) / by->cell_us;
    }
    return ends;
}

typedef struct {
    float nats; /* against any pulses */
    framing_fit fit;
} framing_score;

static framing_score score_sides(const judge *by, const frame_grammar *rules, frame_ends ends)
{
    framing_score score = {0, FRAMING_SHOWN};
    for (frame_side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        const size_t symbol = ends.symbols[side];
        const float nats = parse_side_nats(by->edges, rules, side, symbol, ends.cells[side]);
        score.nats += nats;
        if (rules->sides[side].count > 0 && nats < -DAMAGED_FRAME_NATS) {
            score.fit = FRAMING_ABSENT;
        } else if (!parse_side_is_closed(by->edges, rules, side, symbol, ends.cells[side])) {
            score.fit = LESSER(score.fit, FRAMING_OPEN);
        }
    }
    return score;
}

/* A make that states only its pause has it on one side or the other. */
static framing_score score_framing(const judge *by, const frame_grammar *rules, float unit_cells,
                                   frame_ends ends)
{
    if (!make_states_only_pause(by->kind)) {
        return score_sides(by, rules, ends);
    }
    framing_score best = {-INFINITY, FRAMING_ABSENT};
    for (frame_side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        const frame_side other = side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE;
        const float own = make_own_gap(by->kind, other, ends.symbols[other]);
        frame_grammar paused = *rules;
        paused.sides[side] = (framing){{{(by->kind->pause.least + own) * unit_cells,
                                         (by->kind->pause.most + own) * unit_cells}},
                                       1};
        const framing_score score = score_sides(by, &paused, ends);
        best.nats = fmaxf(best.nats, score.nats + (score.fit == FRAMING_SHOWN) * FRAMING_RUN_NATS);
        best.fit = GREATER(best.fit, score.fit);
    }
    return best;
}

float attempt_blind_framing_nats(const blind_reading *blind, const frame_view *view)
{
    const line_code code = code_scaled(view->heard->code, 1 / cell_us_of(blind));
    return framing_blind_nats(blind->choice->edges, &code, SIDE_BEFORE, view->cells.start) +
           framing_blind_nats(blind->choice->edges, &code, SIDE_AFTER, view->cells.end);
}

/* Scores a frame that has the make's widths, for its framing and its bits. The lead is still that
 * over pulses of any widths beside it. False if it lacks the make's length. */
static bool score_frame(const judge *by, const frame_view *view, float unit_us, attempt *tried)
{
    const make *kind = by->kind;
    match found;
    const match_outcome outcome = match_make(kind, &view->seen, &found);
    /* Noise may spoil the sync word in every frame, and yet not in their sum. */
    if (outcome == MATCH_WRONG_LENGTH && (make_has_set_length(kind) || !view->seen.weak)) {
        return false;
    }
    const line_code code = code_scaled(view->heard->code, 1 / by->cell_us);
    const frame_grammar rules = make_grammar(kind, 0, &code, unit_us / by->cell_us);
    const framing_score framed =
        score_framing(by, &rules, unit_us / by->cell_us, ends_of(by, view, &found));
    const size_t whole_count = make_frame_length(kind, found.count);
    const bool obeys =
        outcome == MATCH_FOUND && (found.check != FOBRX_CHECK_FAILED || kind->keep_failed);
    tried->has_set_ends = found.count > 0 && view->seen.count == whole_count;
    tried->vouched_nats = obeys ? match_vouched_nats(kind, &found) : 0;
    const float framed_nats = found.checked_bits >= PROVING_CHECK_BITS
                                  ? fmaxf(framed.nats, attempt_blind_framing_nats(by->blind, view))
                                  : framed.nats;
    tried->lead_nats = framed_nats + (by->edges->sharp ? 0 : FREE_ENDS_NATS) -
                       (view->seen.count < whole_count ? NO_STOP_NATS : 0) -
                       (obeys              ? 0
                        : by->edges->clear ? INFINITY
                                           : NOISY_BITS_NATS);
    tried->framing_as_read = framed.fit;
    return true;
}

/* The evidence of the blind frames that `cells` displace, and what they pay for pulses left over.
 * Where the make has a header or a trailer, what they hold beyond is that. */
static float displaced_nats(const judge *by, const frame_grammar *rules, span cells)
{
    const frame_list *list = by->blind->frames;
    const span reach = {rules->sides[SIDE_BEFORE].count > 1 ? cells.start : -INFINITY,
                        rules->sides[SIDE_AFTER].count > 1 ? cells.end : INFINITY};
    float nats = 0;
    for (size_t at = 0; at < list->count; at++) {
        const frame *rival = &list->frames[at];
        const span own = cells_of(by->edges, rival);
        if (own.end <= cells.start || own.start >= cells.end) {
            continue;
        }
        const span lost = {fmaxf(own.start, reach.start), fminf(own.end, reach.end)};
        nats += rival->evidence / by->blind->choice->explained * (lost.end - lost.start) /
                (own.end - own.start);
        const span kept = {fmaxf(lost.start, cells.start), fminf(lost.end, cells.end)};
        const span_list *pulses = &by->edges->levels->pulses;
        const size_t left_over =
            pulses_within(pulses, lost).count - pulses_within(pulses, kept).count;
        nats += by->edges->clear ? LOST_PULSE_NATS * (float)left_over : 0;
    }
    return nats;
}

/* Takes a new frame in place of the best so far, if it leads by more. */
static void offer_frame(const judge *by, const frame *read, float gain_nats, attempt *tried)
{
    frame_view view;
    attempt scored = *tried;
    if (!frame_view_of(by->blind, read, &view, by->pool)) {
        return;
    }
    const float unit_us = fitting_unit_us(by->kind, &view.seen);
    if (within(by->kind->unit_us, unit_us) && score_frame(by, &view, unit_us, &scored) &&
        scored.lead_nats + gain_nats > tried->lead_nats) {
        scored.lead_nats += gain_nats;
        scored.is_new = true;
        scored.read = *read;
        scored.framing_as_read = tried->framing_as_read;
        *tried = scored;
    }
}

/* `code` is in cells. Widths that are only the make's nominal ones are fitted, and tried again. */
static void read_anew(const judge *by, const frame_view *view, size_t length, line_code code,
                      float unit_cells, bool is_nominal, attempt *tried)
{
    frame_grammar rules = make_grammar(by->kind, length, &code, unit_cells);
    const float symbol_cells =
        (shape_length(code_shape(&code, 0)) + shape_length(code_shape(&code, 1))) / 2;
    const float surplus = view->cells.end - view->cells.start - (float)rules.length * symbol_cells;
    const float slack = (NEAR_SYMBOLS - 0.5F) * symbol_cells;
    const span starts = {view->cells.start + fminf(surplus, 0) - slack,
                         view->cells.start + fmaxf(surplus, 0) + slack};
    decoding decoded;
    soft_symbols symbols;
    bool found = parse_frame(by->edges, &rules, starts, &decoded, &symbols, by->pool);
    if (found && is_nominal) {
        /* With the coding given, a frame of one value keeps the make's other symbol. */
        rules.code = fit_code(&decoded, by->edges, (code_constraints){.coding = FOBRX_CODING_NRZ});
        found = parse_frame(by->edges, &rules, starts, &decoded, &symbols, by->pool);
    }
    frame read;
    if (found && frames_of_parse(by->blind->choice, by->blind->sample_rate_hz, &decoded, &symbols,
                                 &read, by->pool)) {
        read.wholeness = view->heard->wholeness;
        offer_frame(by, &read,
                    decoded.frames->evidence - attempt_blind_framing_nats(by->blind, view) -
                        displaced_nats(by, &rules, (span){symbols.start, symbols.end}),
                    tried);
    }
}

/* The one value of a missing first or last symbol that makes the checks hold; else NO_SYMBOL. */
static int value_by_checks(const judge *by, const sighting *seen, frame_side side)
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
        if (match_make(by->kind, &longer, &found) == MATCH_FOUND &&
            found.checked_bits >= FEWEST_DECIDING_BITS) {
            value = *missing;
            passes++;
        }
    }
    return passes == 1 ? value : NO_SYMBOL;
}

/* A receiver may swallow the first pulse after a pause, and a list may end before the last. */
static void complete_by_checks(const judge *by, const frame_view *view, frame_side side,
                               attempt *tried)
{
    const frame *heard = view->heard;
    const size_t count = heard->count;
    const int value = value_by_checks(by, &view->seen, side);
    symbol_odds *odds = TAKE(by->pool, symbol_odds, count + 1 + 2 * (size_t)FRAME_MARGIN);
    double *edges = TAKE(by->pool, double, count + 2);
    if (value == NO_SYMBOL || !odds || !edges) {
        return;
    }
    frame read = *heard;
    read.count++;
    read.odds = odds + FRAME_MARGIN;
    read.edges = edges;
    const size_t shift = side == SIDE_BEFORE;
    const size_t added = shift ? 0 : count;
    odds[0] = odds[count + 2 * (size_t)FRAME_MARGIN] = odds_outside(heard->code.symbol_count);
    memcpy(odds + shift, heard->odds - FRAME_MARGIN,
           (count + 2 * (size_t)FRAME_MARGIN) * sizeof *odds);
    read.odds[added] = odds_even(heard->code.symbol_count, -SET_END_NATS, -SET_END_NATS);
    read.odds[added].nats[value] = 0;
    memcpy(edges + shift, heard->edges, (count + 1) * sizeof *edges);
    const double symbol_samples =
        shape_length(code_shape(&heard->code, (size_t)value)) * 1e-6 * by->blind->sample_rate_hz;
    if (shift) {
        read.start_sample = edges[0] = edges[1] - symbol_samples;
    } else {
        edges[count + 1] = edges[count] + symbol_samples;
    }
    offer_frame(by, &read, -CUT_SYMBOL_NATS - attempt_blind_framing_nats(by->blind, view), tried);
}

/* The frame is in the make's own line code, and may have the wrong ends. */
static void try_other_ends(const judge *by, const frame_view *view, attempt *tried)
{
    const make *kind = by->kind;
    const line_code code = code_scaled(view->heard->code, 1 / by->cell_us);
    for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
        const size_t count = make_frame_length(kind, kind->lengths[i]);
        if (labs((long)count - (long)view->seen.count) > NEAR_SYMBOLS ||
            count > MOST_PARSED_SYMBOLS) {
            continue;
        }
        tried->is_near = true;
        read_anew(by, view, kind->lengths[i], code, tried->unit_us / by->cell_us, false, tried);
        if (kind->lengths[i] == view->seen.count + 1 && count == kind->lengths[i] && kind->checks &&
            by->edges->clear) {
            complete_by_checks(by, view, SIDE_BEFORE, tried);
            complete_by_checks(by, view, SIDE_AFTER, tried);
        }
    }
}

/* The same pulses may spell two codes: square waves are PWM as well as Manchester, and so is a
 * frame of one value PWM or PPM. */
static void try_own_code(const judge *by, const frame_view *view, attempt *tried)
{
    const make *kind = by->kind;
    const bool has_one_pulse_each =
        kind->coding != FOBRX_CODING_MANCHESTER && kind->coding != FOBRX_CODING_PIWM;
    const size_t header_pulses =
        kind->before[MOST_FRAMING_RUNS - 1].most > 0 ? MOST_PREAMBLE_PULSES : 0;
    for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
        const size_t count = make_frame_length(kind, kind->lengths[i]);
        const size_t fewest = has_one_pulse_each ? count : count / 2;
        if (view->pulses.count + NEAR_SYMBOLS < fewest || count > MOST_PARSED_SYMBOLS ||
            view->pulses.count > count + header_pulses + NEAR_SYMBOLS) {
            continue;
        }
        const nominal_timing timing =
            timing_nominal(kind, &view->pulses, view->median_cells, by->cell_us);
        if (timing.unit_cells > 0) {
            read_anew(by, view, kind->lengths[i], timing.code, timing.unit_cells, true, tried);
            tried->is_near |= tried->is_new;
        }
    }
}

void attempt_make(const make *kind, const blind_reading *blind, const frame_view *view,
                  bool may_read_anew, attempt *tried, scratch *pool)
{
    const judge by = {kind, blind, blind->choice->edges, cell_us_of(blind), pool};
    tried->is_near = tried->is_new = tried->has_set_ends = tried->fits_as_read = false;
    tried->lead_nats = -INFINITY;
    tried->vouched_nats = 0;
    tried->framing_as_read = FRAMING_ABSENT;
    tried->unit_us = fitting_unit_us(kind, &view->seen);
    const bool has_widths = within(kind->unit_us, tried->unit_us);
    if (has_widths && score_frame(&by, view, tried->unit_us, tried)) {
        tried->is_near = tried->fits_as_read = true;
        tried->lead_nats -= attempt_blind_framing_nats(blind, view);
    }
    const bool is_settled = tried->fits_as_read && tried->framing_as_read != FRAMING_ABSENT &&
                            tried->lead_nats > -NO_STOP_NATS / 2;
    if (!may_read_anew || is_settled || !make_has_set_length(kind) || kind->cyclic) {
        return;
    }
    if (has_widths && view->heard->code.gap_first == make_line_code(kind, 1, 0).gap_first) {
        try_other_ends(&by, view, tried);
    } else if (view->median_cells[HIGH] > 0 && !blind->coding_is_given) {
        try_own_code(&by, view, tried);
    }
}
