#include "makes/even.h"

#include "linecode/clusters.h"
#include "linecode/frames.h"
#include "linecode/tuning.h"
#include "makes/appraise.h"
#include "makes/grammar.h"
#include "makes/halves.h"
#include "makes/timing.h"
#include "makes/tuning.h"
#include "support/numeric.h"

/* One pulse and one gap fit many ratios, given enough bias. Its usual deviation tells them apart.
 */
static const float USUAL_BIAS_UNITS = 0.2F;
/* Of two lengths that fit, the one that leaves less to the framing is the likelier. */
static const float PER_SYMBOL_NATS = 0.1F;
enum {
    FEWEST_PULSES = 8
};

typedef struct {
    const blind_reading *blind;
    const span_list *pulses;
    float median_cells[2];
    scratch *pool;
} even_search;

typedef struct {
    frame_list found;
    line_code code; /* in cells */
    float nats;
} even_reading;

/* Reads a frame that starts with a pulse, and leaves out no pulse of its own. Returns its lead over
 * an even train with any framing, or -infinity. */
static float read_from(const even_search *self, const make *kind, const frame_grammar *rules,
                       const span *pulse, frame *read)
{
    const code_choice *choice = self->blind->choice;
    const float slack = code_unit(&rules->code) / 2;
    decoding decoded;
    soft_symbols symbols;
    frame_view view;
    if (!parse_frame(choice->edges, rules, (span){pulse->start - slack, pulse->start + slack},
                     &decoded, &symbols, self->pool) ||
        !frames_of_parse(choice, self->blind->sample_rate_hz, &decoded, &symbols, read,
                         self->pool) ||
        !view_frame(self->blind, read, &view, self->pool) ||
        2 * view.pulses.count != decoded.path.count) {
        return -INFINITY;
    }
    const appraisal judged = appraise_frame(kind, self->blind, &view);
    float nats = judged.nats;
    for (size_t at = 0; at < read->count; at++) {
        nats -= read->odds[at].mark_nats;
    }
    read->has_set_ends = true;
    read->wholeness = 1;
    return judged.is_bounded && nats > -KEPT_PAUSE_NATS - 1
               ? nats + judged.vouched_nats + PER_SYMBOL_NATS * (float)read->count
               : -INFINITY;
}

/* A frame starts only where the train is broken. */
static bool follows_break(const even_search *self, size_t at)
{
    const span *pulse = &self->pulses->spans[at];
    return at == 0 ||
           !within_ratio(pulse->start - pulse[-1].end, self->median_cells[LOW], SAME_RATIO) ||
           !within_ratio(pulse[-1].end - pulse[-1].start, self->median_cells[HIGH], SAME_RATIO);
}

static bool may_open(const even_search *self, const frame_grammar *rules, const span *pulse)
{
    bool may = false;
    for (size_t symbol = 0; !may && symbol < rules->code.symbol_count; symbol++) {
        may = parse_side_nats(self->blind->choice->edges, rules, SIDE_BEFORE, symbol,
                              pulse->start) > -1;
    }
    return may;
}

static size_t count_pulses(const even_search *self, const frame *heard)
{
    return view_pulses(self->blind, view_extent(self->blind, heard)).count;
}

/* Whether the make's frames and their framing account for a blind frame that they displace. One
 * that runs over several may also hold a piece of another. */
static bool accounts_for(const even_search *self, const make *kind, const frame_list *found,
                         const frame *rival)
{
    const span whole = view_extent(self->blind, rival);
    size_t frames = 0;
    size_t pulses = 0;
    size_t most_in_one = 0;
    for (size_t at = 0; at < found->count; at++) {
        const span own = view_extent(self->blind, &found->frames[at]);
        const span shared = {fmaxf(own.start, whole.start), fminf(own.end, whole.end)};
        if (shared.start < shared.end) {
            frames++;
            pulses += view_pulses(self->blind, shared).count + make_framing_pulses(kind);
            most_in_one = GREATER(most_in_one, count_pulses(self, &found->frames[at]));
        }
    }
    return frames == 0 || count_pulses(self, rival) <= pulses + (frames > 1 ? 2 * most_in_one : 0);
}

/* Half of a message alone is never named, and may as well be a stranger. */
static bool has_two_codes(const frame_list *found)
{
    const frame *first = found->frames;
    bool differ = false;
    for (const frame *other = first + 1; other < first + found->count; other++) {
        for (size_t at = 0; at < LESSER(first->count, other->count); at++) {
            differ |= odds_value(&first->odds[at]) != odds_value(&other->odds[at]);
        }
    }
    return differ;
}

static even_reading read_all(const even_search *self, const make *kind, nominal_timing timing)
{
    const span_list *pulses = self->pulses;
    even_reading reading = {
        {TAKE(self->pool, frame, pulses->count / FEWEST_SYMBOLS + 1), 0}, timing.code, 0};
    for (size_t at = 0; reading.found.frames && at + FEWEST_SYMBOLS <= pulses->count; at++) {
        frame *next = &reading.found.frames[reading.found.count];
        float best_nats = -INFINITY;
        for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i] && follows_break(self, at); i++) {
            const frame_grammar rules =
                make_grammar(kind, kind->lengths[i], &timing.code, timing.unit_cells);
            const scratch_mark mark = self->pool->top;
            frame read;
            const float nats =
                rules.length <= MOST_PARSED_SYMBOLS && may_open(self, &rules, &pulses->spans[at])
                    ? read_from(self, kind, &rules, &pulses->spans[at], &read)
                    : -INFINITY;
            if (nats > best_nats) {
                best_nats = nats;
                *next = read;
            } else {
                self->pool->top = mark;
            }
        }
        if (best_nats > -INFINITY) {
            reading.nats += best_nats + BIT_NATS;
            reading.found.count++;
            at += GREATER(count_pulses(self, next), (size_t)FEWEST_SYMBOLS) - 1;
        }
    }
    const float deviations = timing.bias_cells / timing.unit_cells / USUAL_BIAS_UNITS;
    reading.nats += KNOWN_LENGTH_NATS - deviations * deviations / 2;
    bool holds = reading.found.count > 0 && (!has_halves(kind) || has_two_codes(&reading.found));
    for (size_t at = 0; holds && at < self->blind->frames->count; at++) {
        holds = accounts_for(self, kind, &reading.found, &self->blind->frames->frames[at]);
    }
    reading.nats = holds ? reading.nats : 0;
    return reading;
}

/* The choice of a blind reading that found nothing, with a lattice for the makes to read. */
static bool stand_in(const blind_reading *blind, scratch *pool)
{
    lattice *edges = TAKE(pool, lattice, 1);
    if (!edges) {
        return false;
    }
    lattice_measure(blind->levels, &blind->levels->pulses, edges, pool);
    *blind->choice = (code_choice){.edges = edges, .explained = 1};
    return lattice_build(edges, (span){0, INFINITY}, pool);
}

frame_list even_find_frames(const fobrx_makes *makes, const blind_reading *blind, scratch *pool)
{
    const span_list *pulses = &blind->levels->pulses;
    even_search self = {blind, pulses, .pool = pool};
    even_reading best = {.nats = 0};
    if (blind->coding_is_given || levels_snr(blind->levels) < CLEAR_SNR ||
        pulses->count < FEWEST_PULSES || !clusters_are_mostly_even(pulses) ||
        !median_runs(pulses, self.median_cells, pool)) {
        return best.found;
    }
    const bool had_code = blind->choice->code_count > 0;
    const float cell_us = view_cell_us(blind);
    for (size_t index = 0; index < makes->count; index++) {
        const make *kind = makes->sorted[index];
        const nominal_timing timing = make_has_set_length(kind) && !kind->cyclic
                                          ? timing_nominal(kind, pulses, self.median_cells, cell_us)
                                          : (nominal_timing){.unit_cells = 0};
        if (timing.unit_cells == 0) {
            continue;
        }
        if (!blind->choice->edges && !stand_in(blind, pool)) {
            break;
        }
        const scratch_mark mark = pool->top;
        const even_reading tried = read_all(&self, kind, timing);
        if (tried.nats > best.nats) {
            best = tried;
        } else {
            pool->top = mark;
        }
    }
    if (!had_code && best.found.count > 0) {
        blind->choice->codes[blind->choice->code_count++].code = best.code;
    } else if (!had_code) {
        *blind->choice = (code_choice){0};
    }
    return best.found;
}
