#include "makes/appraise.h"

#include "linecode/tuning.h"
#include "makes/grammar.h"
#include "makes/match.h"
#include "makes/timing.h"
#include "makes/tuning.h"
#include "support/numeric.h"

/* The outermost symbols of the make's frame, and where their pulses start and end. */
typedef struct {
    size_t symbols[2];
    float cells[2];
} frame_ends;

typedef struct {
    float nats[2]; /* by side */
    framing_fit fit;
} framing_score;

/* A sync that passed for a symbol belongs to the framing. */
static frame_ends ends_of(const make *kind, const blind_reading *blind, const frame_view *view,
                          const match *found)
{
    const frame *heard = view->heard;
    const size_t first = kind->start == EDGE_SYNC ? found->first : 0;
    const size_t beyond =
        kind->stop == EDGE_SYNC && found->count > 0 ? found->first + found->count : heard->count;
    frame_ends ends = {{view->seen.symbols[first], view->seen.symbols[beyond - 1]},
                       {view->cells.start, view->cells.end}};
    if (first > 0) {
        ends.cells[SIDE_BEFORE] =
            view_cell(blind, heard->edges[first]) + code_shape(&view->code, ends.symbols[0]).lead;
    }
    if (beyond < heard->count) {
        const symbol_shape last = code_shape(&view->code, ends.symbols[1]);
        ends.cells[SIDE_AFTER] =
            view_cell(blind, heard->edges[beyond - 1]) + last.lead + last.pulse;
    }
    return ends;
}

static framing_score score_sides(const lattice *edges, const frame_grammar *rules, frame_ends ends)
{
    framing_score score = {.fit = FRAMING_SHOWN};
    for (frame_side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        const size_t symbol = ends.symbols[side];
        score.nats[side] = parse_side_nats(edges, rules, side, symbol, ends.cells[side]);
        if (rules->sides[side].count > 0 && score.nats[side] < -DAMAGED_FRAME_NATS) {
            score.fit = FRAMING_ABSENT;
        } else if (!parse_side_is_closed(edges, rules, side, symbol, ends.cells[side])) {
            score.fit = LESSER(score.fit, FRAMING_OPEN);
        }
    }
    return score;
}

/* A make that states only its pause has it on one side or the other. */
static framing_score score_pause(const make *kind, const lattice *edges, frame_grammar *rules,
                                 float unit_cells, frame_ends ends)
{
    framing_score scores[2];
    for (frame_side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        const frame_side other = side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE;
        rules->sides[side] =
            make_pause(kind, unit_cells, make_own_gap(kind, other, ends.symbols[other]));
        rules->sides[other].count = 0;
        scores[side] = score_sides(edges, rules, ends);
    }
    const bool after =
        scores[1].nats[0] + scores[1].nats[1] > scores[0].nats[0] + scores[0].nats[1];
    scores[after].fit = GREATER(scores[0].fit, scores[1].fit);
    return scores[after];
}

/* Scores the time to the neighbouring frames, against the make's pause. */
static float pace_nats(const make *kind, const blind_reading *blind, frame_ends ends,
                       appraisal *judged)
{
    const span cells = {ends.cells[SIDE_BEFORE], ends.cells[SIDE_AFTER]};
    const float unit_cells = judged->unit_us / view_cell_us(blind);
    const float own_units = make_own_gap(kind, SIDE_BEFORE, ends.symbols[SIDE_BEFORE]) +
                            make_own_gap(kind, SIDE_AFTER, ends.symbols[SIDE_AFTER]);
    bool has_neighbour = false;
    bool keeps_pause = false;
    for (frame_side side = SIDE_BEFORE; kind->pause.most > 0 && side <= SIDE_AFTER; side++) {
        const float pause_cells = view_pause_cells(blind, cells, side);
        const bool is_kept = within(kind->pause, pause_cells / unit_cells - own_units);
        has_neighbour |= pause_cells < cells.end - cells.start;
        keeps_pause |= is_kept;
        judged->runs_on = is_kept && side == SIDE_AFTER && make_has_no_pause(kind);
    }
    return keeps_pause ? KEPT_PAUSE_NATS : has_neighbour ? -KEPT_PAUSE_NATS : 0;
}

float appraise_blindly(const blind_reading *blind, const frame_view *view)
{
    const lattice *edges = blind->choice->edges;
    return framing_blind_nats(edges, &view->code, SIDE_BEFORE, view->cells.start) +
           framing_blind_nats(edges, &view->code, SIDE_AFTER, view->cells.end);
}

appraisal appraise_frame(const make *kind, const blind_reading *blind, const frame_view *view)
{
    const float unit_us = fitting_unit_us(kind, &view->seen);
    if (!within(kind->unit_us, unit_us)) {
        return (appraisal){.unit_us = 0};
    }
    match found;
    const match_outcome outcome = match_make(kind, &view->seen, &found);
    /* Noise may spoil the sync word in every frame, and yet not in their sum. */
    if (outcome == MATCH_WRONG_LENGTH && (make_has_set_length(kind) || !view->seen.weak)) {
        return (appraisal){.unit_us = unit_us};
    }
    const lattice *edges = blind->choice->edges;
    const size_t whole_count = make_frame_length(kind, found.count);
    appraisal judged = {.unit_us = unit_us,
                        .has_length = true,
                        .length = make_has_set_length(kind) ? found.count : 0,
                        .is_exact = found.count > 0 && view->seen.count == whole_count};
    const float unit_cells = unit_us / view_cell_us(blind);
    const frame_ends ends = ends_of(kind, blind, view, &found);
    frame_grammar rules = make_grammar(kind, 0, &view->code, unit_cells);
    framing_score framed = make_states_only_pause(kind)
                               ? score_pause(kind, edges, &rules, unit_cells, ends)
                               : score_sides(edges, &rules, ends);
    judged.framing = framed.fit;
    judged.nats = pace_nats(kind, blind, ends, &judged);
    framed.nats[SIDE_AFTER] = judged.runs_on ? 0 : framed.nats[SIDE_AFTER];
    judged.nats += framed.nats[SIDE_BEFORE] + framed.nats[SIDE_AFTER];
    judged.is_bounded = fminf(framed.nats[SIDE_BEFORE], framed.nats[SIDE_AFTER]) > -FOREIGN_NATS;
    if (found.checked_bits >= PROVING_CHECK_BITS) {
        judged.nats = fmaxf(judged.nats, appraise_blindly(blind, view));
    }
    judged.nats += edges->sharp ? 0 : FREE_ENDS_NATS;
    judged.nats -= view->seen.count < whole_count ? NO_STOP_NATS : 0;
    if (outcome == MATCH_FOUND && (found.check != FOBRX_CHECK_FAILED || kind->keep_failed)) {
        judged.vouched_nats = match_vouched_nats(kind, &found);
    } else {
        judged.nats -= edges->clear ? INFINITY : NOISY_BITS_NATS;
    }
    return judged;
}
