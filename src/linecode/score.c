#include "linecode/score.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    UNIFORM_END_RUNS = 4 /* noise may add two symbols to a preamble */
};

typedef struct {
    const score_context *context;
    const grammar *rules;
    const line_code *code;
    const trellis_path *path;
} judge;

float score_code_nats(const line_code *code)
{
    /* By how common each is. Every Manchester frame is PIWM too, and every frame is NRZ. */
    static const float coding_nats[] = {
        [FOBRX_CODING_PWM] = 0,  [FOBRX_CODING_PPM] = 0, [FOBRX_CODING_MANCHESTER] = 1,
        [FOBRX_CODING_SLOT] = 3, [FOBRX_CODING_NRZ] = 3, [FOBRX_CODING_RZ] = 6,
        [FOBRX_CODING_PIWM] = 6};
    return coding_nats[code->coding] + (float)code->gap_first + 3 * (float)(code->symbol_count - 2);
}

/* Whether the run before an edge is as long as the one a period earlier. */
static bool repeats_run(const path_edge *edge)
{
    return fabsf(run_cells(edge) - run_cells(edge - 2)) <
           UNIFORM_SHARE * (edge->cell - edge[-2].cell);
}

/* In PWM of a constant period, a square symbol is a bit like any other. */
static bool is_square_wave(const judge *by, const path_edge *first, const path_edge *last)
{
    float widths[2] = {0, 0};
    for (const path_edge *edge = first; edge < last; edge += 2) {
        widths[0] += run_cells(edge);
        widths[1] += run_cells(edge + 1);
    }
    return within_ratio(widths[0], widths[1], 1.6F) &&
           !(by->code->coding == FOBRX_CODING_PWM &&
             within_ratio(shape_length(code_shape(by->code, 0)),
                          shape_length(code_shape(by->code, 1)), SAME_RATIO));
}

/* The lattice's null prices all edges alike, though a longer run is harder to guess. */
static float run_nats(const judge *by, const path_edge *edge)
{
    return by->rules->arcs[edge->arc].kind == ARC_FREE
               ? edge->gain
               : edge->gain + logf(run_cells(edge) / by->context->edges->typical_cells);
}

/* The last edge of the stretch of equal periods that starts with the run before `from`. */
static const path_edge *stretch_end(const path_edge *from, const path_edge *last)
{
    const path_edge *to = LESSER(from + 1, last);
    while (to < last &&
           (repeats_run(to + 1) || (to[1].arc == to[-1].arc && to[1].steps == to[-1].steps))) {
        to++;
    }
    return to;
}

/* Frames of one value leave a code's other symbol free to stand for their pauses. Such a symbol far
 * outlasts the first, and comes at the steady period of the repeats. */
static bool spells_pauses(const judge *by, const path_frame *frame)
{
    const line_code *code = by->code;
    const float symbols = shape_length(code_shape(code, 1)) / shape_length(code_shape(code, 0));
    if (code->symbol_count > 2 || code->step > 0 || symbols < PAUSE_SYMBOLS) {
        return false;
    }
    size_t pauses = 0;
    size_t period = 0;
    size_t latest = frame->first;
    bool steady = true;
    for (size_t rise = frame->first + 2; rise < frame->last; rise += 2) {
        if (by->rules->arcs[by->path->edges[rise].arc].width_index == 1) {
            steady &= pauses < 2 ? rise - latest >= period : rise - latest == period;
            period = rise - latest;
            latest = rise;
            pauses++;
        }
    }
    return steady && pauses > 0 && period >= 2 * (size_t)FEWEST_PERIOD_SYMBOLS &&
           ((pauses > 1 && frame->last - latest < period) || symbols > 2 * PAUSE_SYMBOLS);
}

static void weigh_runs(const judge *by, path_frame *frame)
{
    const path_edge *first = by->path->edges + frame->first + 1;
    const path_edge *last = by->path->edges + frame->last;
    frame->score = -FRAME_NATS;
    for (const path_edge *from = first, *to; from <= last; from = to + 1) {
        to = stretch_end(from, last);
        const long runs = to - from + 1;
        const bool square = runs > TELLING_RUNS && is_square_wave(by, from, to);
        if (runs >= 2L * TELLING_RUNS - 1 && last - first < runs + UNIFORM_END_RUNS) {
            frame->uniform = true;
            frame->square = square;
        }
        to = runs > TELLING_RUNS ? to : from;
        for (const path_edge *edge = from; edge <= to; edge++) {
            const float nats = run_nats(by, edge);
            /* Many zeros may be the pause that another code pays for as a new frame. */
            const bool pause = edge->steps >= 2 * FEWEST_PAUSE_ZEROS && (edge - first) % 2 == 1;
            frame->evidence += nats;
            frame->varied_runs += to == from;
            frame->score += pause                        ? fminf(nats, -FRAME_NATS)
                            : edge - from < TELLING_RUNS ? nats
                            : square                     ? 0
                                                         : SCRAP_WEIGHT * nats;
        }
    }
}

/* A sync or a header looks like a rare symbol. Gives what the frame may owe to such. */
static float rare_symbol_nats(const judge *by, const size_t counts[MOST_SYMBOLS],
                              const size_t stretches[MOST_SYMBOLS], size_t total)
{
    float nats = 0;
    for (size_t symbol = 0; symbol < by->code->symbol_count; symbol++) {
        /* A sync is long, and so is a gap that parts frames. Short pulses there are a preamble. */
        const float *gaps = by->code->widths[LOW];
        const bool apart = by->code->coding == FOBRX_CODING_PWM
                               ? symbol > 0 || counts[0] >= TELLING_RUNS
                               : symbol > 1 && gaps[symbol] > DISTINCT_RATIO * gaps[symbol - 1];
        if (apart && (float)stretches[symbol] <= RARE_SHARE * (float)total + 0.5F) {
            nats += (float)stretches[symbol] * FRAME_NATS +
                    (float)counts[symbol] * 3 * (by->context->edges->edge_nats + FOREIGN_NATS);
        }
    }
    return nats;
}

/* Whether the longest pulse parts the frame into equal stretches. It is then the sync of repeats
 * that have no pause, whatever share of the symbols it has in this window. */
static bool is_parted_by_syncs(const judge *by, const path_frame *frame)
{
    size_t stretches = 0;
    size_t repeats = 0;
    size_t length = 0;
    uint64_t hash = 0;
    uint64_t last_hash = 0;
    for (size_t at = frame->first; at <= frame->last; at++) {
        const path_edge *edge = &by->path->edges[at];
        if (edge->state < 0) {
            continue;
        }
        const size_t symbol = (size_t)by->rules->states[edge->state].symbol;
        if (symbol + 1 < by->code->symbol_count) {
            hash = hash * (MOST_SYMBOLS + 1) + symbol + 1;
            length++;
        } else {
            repeats += length > TELLING_RUNS && hash == last_hash;
            stretches++;
            last_hash = hash;
            hash = length = 0;
        }
    }
    return by->code->coding == FOBRX_CODING_PWM && repeats > 0 && 3 * repeats >= stretches;
}

static void count_symbols(const judge *by, path_frame *frame)
{
    size_t counts[MOST_SYMBOLS] = {0};
    size_t stretches[MOST_SYMBOLS] = {0};
    int previous = NO_SYMBOL;
    for (size_t at = frame->first; at <= frame->last; at++) {
        const path_edge *edge = &by->path->edges[at];
        if (edge->state >= 0) {
            const int symbol = by->rules->states[edge->state].symbol;
            counts[symbol]++;
            stretches[symbol] += symbol != previous;
            previous = symbol;
            frame->symbol_count++;
        } else if (by->code->step > 0 && at > frame->first) {
            frame->symbol_count +=
                (size_t)edge->steps + (by->code->coding == FOBRX_CODING_NRZ || at % 2 == 1);
        }
    }
    if (by->code->symbol_count > 2) {
        size_t used = 0;
        for (size_t symbol = 0; symbol < MOST_SYMBOLS; symbol++) {
            used += counts[symbol] > 0;
        }
        frame->rare_nats = is_parted_by_syncs(by, frame)
                               ? INFINITY
                               : rare_symbol_nats(by, counts, stretches, frame->symbol_count);
        /* Widths that come once each would fit any pulses. */
        frame->evidence = used > 2 && frame->symbol_count > 2 * used ? frame->evidence : 0;
    }
}

/* Either may be cut off at its far end. */
static bool are_repeats(const judge *by, const path_frame *a, const path_frame *b)
{
    const trellis_path *path = by->path;
    const size_t runs = LESSER(a->last - a->first, b->last - b->first);
    const path_edge *ends[2][2] = {
        {path->edges + a->first + 1, path->edges + b->first + 1},
        {path->edges + a->last + 1 - runs, path->edges + b->last + 1 - runs}};
    size_t mismatches[2] = {0, 0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t at = 0; at < runs; at++) {
            const path_edge *one = ends[side][0] + at;
            const path_edge *other = ends[side][1] + at;
            mismatches[side] += one->arc != other->arc || one->steps != other->steps;
        }
    }
    const float most_share = REPEAT_MISMATCH_SHARE / (by->context->edges->clear ? 2.0F : 1.0F);
    return (float)LESSER(mismatches[0], mismatches[1]) < most_share * (float)runs;
}

static bool has_pause_between(const judge *by, const path_frame *early, const path_frame *late)
{
    for (size_t rise = early->last + 1; rise <= late->first; rise += 2) {
        if (run_cells(by->path->edges + rise) >= by->rules->pause) {
            return true;
        }
    }
    return false;
}

/* Whether what lies between frames that have no pause is a sync, and not a symbol of a longer
 * frame: a sync parts repeats. */
static bool has_syncs(const judge *by, const path_frame *frames, size_t count)
{
    long votes = 0;
    const path_frame *early = NULL;
    for (const path_frame *late = frames; late < frames + count; late++) {
        if (late->uniform && late->square) {
            continue;
        }
        if (early && !has_pause_between(by, early, late)) {
            const long symbols = (long)LESSER(early->symbol_count, late->symbol_count);
            votes += are_repeats(by, early, late) ? symbols : -symbols;
        }
        early = late;
    }
    return votes > 0;
}

/* How sure we are that the pulse from this edge is the transmitter's: 0 to 1. */
static float solidity(const judge *by, const path_edge *rise)
{
    const span_list *pulses = by->context->pulses;
    const size_t at = spans_ending_after(pulses, rise[0].cell);
    if (at == pulses->count || pulses->spans[at].start > rise[1].cell) {
        return 0;
    }
    const float share =
        lattice_level_nats(by->context->edges, rise[0].cell, rise[1].cell) / MOST_RUN_NATS;
    /* A glitch, as of noise that the AGC has raised, is far shorter than any symbol. */
    const float units = (rise[1].cell - rise[0].cell) / code_unit(by->code);
    return CLAMPED(2 * share - 0.5F, 0.0F, 1.0F) * CLAMPED(4 * units - 1, 0.0F, 1.0F);
}

/* Counts the pulses on one side of a frame, up to a pause. A preamble counts as one. */
static float count_neighbours(const judge *by, const path_frame *frame, const path_frame *neighbour,
                              long direction, bool syncs)
{
    const path_edge *edges = by->path->edges;
    const long count = (long)by->path->count;
    const float sync_cells = SYNC_SYMBOLS * shape_length(code_shape(by->code, 0));
    bool behind_sync = false;
    float pulses = 0;
    for (long rise = direction > 0 ? (long)frame->last + 1 : (long)frame->first - 2;
         rise >= 0 && rise < count && pulses < 6 * HEADER_PULSES; rise += 2 * direction) {
        /* An even train is a preamble if it is a square wave, or if a long sync follows it. */
        const bool is_data = neighbour &&
                             !(neighbour->uniform && (neighbour->square || behind_sync)) &&
                             rise >= (long)neighbour->first && rise < (long)neighbour->last;
        behind_sync |= direction < 0 && run_cells(edges + rise + 1) > sync_cells;
        if (run_cells(edges + rise + (direction > 0 ? 0 : 2)) >= by->rules->pause ||
            (is_data && syncs)) {
            break;
        }
        /* A preamble comes before a frame. */
        const bool repeated = (direction < 0 || syncs) && rise >= 2 && rise + 2 < count &&
                              repeats_run(edges + rise + 1) && repeats_run(edges + rise + 2);
        pulses += is_data || !repeated ? solidity(by, edges + rise) : 0;
    }
    return GREATER(pulses - fminf(HEADER_PULSES, (float)frame->symbol_count / 4), 0);
}

/* A PWM gap says nothing, so the encoder may stretch one: software rests between bytes. */
static void join_at_rests(const judge *by, path_edge *edges)
{
    size_t symbols = 0;
    for (size_t fall = 1; by->code->coding == FOBRX_CODING_PWM && fall + 1 < by->path->count;
         fall += 2) {
        symbols = edges[fall - 1].opens ? 1 : symbols + 1;
        bool rests = edges[fall].closes && edges[fall + 1].opens && symbols >= FEWEST_SYMBOLS &&
                     run_cells(edges + fall + 1) < by->rules->pause;
        for (size_t more = 1; rests && more < FEWEST_SYMBOLS; more++) {
            rests = !edges[fall + 2 * more].closes;
        }
        if (rests) {
            edges[fall].closes = edges[fall + 1].opens = false;
        }
    }
}

static size_t find_frames(const judge *by, path_frame *frames)
{
    size_t count = 0;
    for (size_t at = 0, first = 0; at < by->path->count; at++) {
        const path_edge *edges = by->path->edges;
        first = edges[at].opens ? at : first;
        if (edges[at].closes) {
            path_frame *frame = &frames[count];
            *frame = (path_frame){
                .first = first, .last = at, .start = edges[first].cell, .end = edges[at].cell};
            frame->after_pause =
                first == 0 ||
                run_cells(edges + first) > code_longest_gap(by->code) + code_unit(by->code) / 2;
            weigh_runs(by, frame);
            count_symbols(by, frame);
            count += frame->symbol_count >= FEWEST_SYMBOLS && frame->evidence > 0 &&
                     !spells_pauses(by, frame);
        }
    }
    return count;
}

bool score_decoding(const score_context *context, const grammar *rules, decoding *decoded,
                    scratch *pool)
{
    const judge by = {context, rules, &decoded->code, &decoded->path};
    join_at_rests(&by, decoded->path.edges);
    size_t most = 1;
    for (size_t at = 0; at < decoded->path.count; at++) {
        most += decoded->path.edges[at].closes;
    }
    path_frame *frames = decoded->frames = TAKE(pool, path_frame, most);
    if (!frames) {
        return false;
    }
    const size_t count = find_frames(&by, frames);
    const bool syncs = has_syncs(&by, frames, count);
    size_t longest_varied = 0;
    for (size_t at = 0; at < count; at++) {
        path_frame *frame = &frames[at];
        frame->lost_pulses =
            count_neighbours(&by, frame, at > 0 ? frame - 1 : NULL, -1, syncs) +
            count_neighbours(&by, frame, at + 1 < count ? frame + 1 : NULL, 1, syncs);
        /* A gap that parts frames is seldom shorter than one within them. */
        if (at > 0 && frame->first == frame[-1].last + 1 && !frame->after_pause &&
            decoded->code.step == 0 && !frame[-1].square) {
            frame->score -= NO_PAUSE_NATS;
        }
        longest_varied = GREATER(longest_varied, frame->uniform ? 0 : frame->symbol_count);
    }
    decoded->frame_count = 0;
    decoded->score = -score_code_nats(&decoded->code);
    for (size_t at = 0; at < count; at++) {
        path_frame frame = frames[at];
        if (frame.uniform &&
            (frame.square || longest_varied > frame.symbol_count + FEWEST_SYMBOLS)) {
            /* A preamble. A code that has it within its frame earns as much for it. */
            decoded->score += frame.square ? 0 : GREATER(frame.score, 0);
            continue;
        }
        const bool scrap = (frame.last - frame.first) / 2 + 2 <
                           LESSER(context->least_bits, 2 * (size_t)FEWEST_SYMBOLS);
        /* A rival that leaves clear runs unexplained would pay for each. */
        frame.cover_nats = context->edges->clear ? FOREIGN_NATS * (float)frame.varied_runs : 0;
        frame.score =
            GREATER(frame.score + frame.cover_nats - LOST_PULSE_NATS * frame.lost_pulses, 0) *
            (scrap ? SCRAP_WEIGHT : 1);
        frame.cover_nats = fminf(frame.cover_nats, frame.score);
        decoded->score += frame.score;
        frames[decoded->frame_count++] = frame;
    }
    return true;
}
