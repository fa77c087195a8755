#include "linecode/frames.h"

#include <fobrx/receiver.h>
#include <stdlib.h>
#include <string.h>

#include "linecode/alphabet.h"
#include "linecode/period.h"
#include "linecode/symbols.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

typedef struct {
    const soft_levels *levels;
    const line_code *code;
    float cell_us;
    float sureness;  /* of the code, against its rivals */
    float explained; /* among much clutter, some pulses fit a code by chance */
    frame_list *list;
    scratch *pool;
} frame_maker;

/* Where a range's outermost pulses start and end. */
static span extent_of(const line_code *code, const soft_symbols *symbols, symbol_range range)
{
    const size_t end = range.first + range.count;
    const symbol_shape first = code_shape(code, odds_value(&symbols->odds[range.first]));
    const symbol_shape last = code_shape(code, odds_value(&symbols->odds[end - 1]));
    return (span){range.first == 0 ? symbols->start : symbols->cells[range.first] + first.lead,
                  end == symbols->count ? symbols->end : symbols->cells[end] - last.trail};
}

/* Whether clear levels say far less there than they do elsewhere, as in a fade. */
static bool is_erased(const soft_levels *levels, float cell)
{
    return levels_snr(levels) >= CLEAR_SNR && cell >= 0 && cell < (float)levels->count &&
           fabsf(levels->nats[(size_t)cell]) < ERASED_SHARE * levels->clean_nats;
}

/* A frame that ends in an erasure may go on in it. */
static bool ends_unseen(const soft_levels *levels, span extent, float unit_cells)
{
    bool before = true;
    bool after = true;
    for (int units = 1; units <= UNSEEN_UNITS; units++) {
        before &= is_erased(levels, extent.start - (float)units * unit_cells);
        after &= is_erased(levels, extent.end + (float)units * unit_cells);
    }
    return before || after;
}

static frame *add_frame(const frame_maker *maker, const path_frame *found,
                        const soft_symbols *symbols, symbol_range range)
{
    const line_code *code = maker->code;
    const span extent = extent_of(code, symbols, range);
    const float lost = found->lost_pulses / HEADER_PULSES;
    const float share = (float)range.count / (float)symbols->count;
    symbol_odds *odds = TAKE(maker->pool, symbol_odds, range.count + 2 * (size_t)FRAME_MARGIN);
    double *edges = TAKE(maker->pool, double, range.count + 1);
    if (!odds || !edges) {
        return NULL;
    }
    memcpy(odds, symbols->odds + range.first - FRAME_MARGIN,
           (range.count + 2 * (size_t)FRAME_MARGIN) * sizeof *odds);
    /* Beyond a cut lie the symbols of another frame. */
    const symbol_odds none = odds_even(code->symbol_count, -MOST_ODDS_NATS, 0);
    for (size_t at = 0; at < FRAME_MARGIN; at++) {
        symbol_odds *after = &odds[FRAME_MARGIN + range.count + at];
        odds[at] = range.first > 0 ? none : odds[at];
        *after = range.first + range.count < symbols->count ? none : *after;
    }
    for (size_t at = 0; at <= range.count; at++) {
        edges[at] = levels_sample(maker->levels, symbols->cells[range.first + at]);
    }
    frame *made = &maker->list->frames[maker->list->count++];
    *made = (frame){
        .code = code_scaled(*code, maker->cell_us),
        .count = range.count,
        .odds = odds + FRAME_MARGIN,
        .edges = edges,
        .start_sample = levels_sample(maker->levels, extent.start),
        .end_sample = levels_sample(maker->levels, extent.end),
        .evidence = found->evidence * share * maker->explained,
        .wholeness = (ends_unseen(maker->levels, extent, code_unit(code)) ? UNSEEN_WHOLENESS : 1) *
                     maker->sureness * powf(symbols->sureness, share) *
                     expf(-lost * lost * fminf(lost, 1) * share),
        .has_start_pulse = code->gap_first && found->after_pause && range.first == 0};
    return made;
}

static size_t most_frames(size_t symbol_count)
{
    return (symbol_count + (size_t)MOST_EDGE_STEPS + MOST_TAIL_ZEROS) / FEWEST_PERIOD_SYMBOLS + 1;
}

/* FSK sends its zeros as the lower tone, so they are the frame's for as long as the carrier is on.
 * Where the carrier never pauses, or is too faint to show it, zeros are the pause. */
static size_t cut_at_pauses(const frame_maker *maker, const soft_symbols *symbols,
                            const uint8_t *values, symbol_range *ranges)
{
    const span_list *carrier = &maker->levels->carrier;
    const bool shows_carrier = carrier->count > 1 && levels_snr(maker->levels) >= CLEAR_SNR &&
                               maker->code->coding == FOBRX_CODING_NRZ;
    uint8_t *on = shows_carrier ? TAKE(maker->pool, uint8_t, symbols->count) : NULL;
    for (size_t at = 0; on && at < symbols->count; at++) {
        const float middle = (symbols->cells[at] + symbols->cells[at + 1]) / 2;
        const size_t next = spans_ending_after(carrier, middle);
        on[at] = next < carrier->count && carrier->spans[next].start < middle;
    }
    const size_t count = on ? period_cut_at_pauses(values, on, symbols->count, ranges) : 0;
    return count > 0 ? count : period_cut_at_pauses(values, values, symbols->count, ranges);
}

static bool add_frames(const frame_maker *maker, const path_frame *found,
                       const soft_symbols *symbols)
{
    uint8_t *values = TAKE(maker->pool, uint8_t, symbols->count);
    symbol_range *ranges = TAKE(maker->pool, symbol_range, most_frames(symbols->count));
    if (!values || !ranges) {
        return false;
    }
    for (size_t at = 0; at < symbols->count; at++) {
        values[at] = (uint8_t)odds_value(&symbols->odds[at]);
    }
    size_t count = maker->code->step > 0 ? cut_at_pauses(maker, symbols, values, ranges) : 0;
    const bool periodic = count == 0 && (count = period_cut(values, symbols->count, ranges)) > 0;
    if (count == 0) {
        ranges[count++] = (symbol_range){0, symbols->count};
    }
    const size_t longest = FOBRX_MAX_FRAME_BITS / code_symbol_bits(maker->code);
    for (const symbol_range *range = ranges; range < ranges + count; range++) {
        /* What lay between pauses may turn out to be only a preamble. */
        if (count > 1 && memcmp(values + range->first, values + range->first + 2,
                                GREATER(range->count, 2) - 2) == 0) {
            continue;
        }
        for (size_t done = 0; done + FEWEST_SYMBOLS <= range->count; done += longest) {
            const symbol_range piece = {range->first + done, LESSER(range->count - done, longest)};
            frame *made = add_frame(maker, found, symbols, piece);
            if (!made) {
                return false;
            }
            if (maker->code->symbol_count > 2) {
                alphabet_narrow(made);
            }
            made->periodic = periodic;
            made->piece = range->count > longest ? 1 + done / longest : 0;
        }
    }
    return true;
}

/* Marks the symbols of each run that is erased, or misfits its width: a slip or a nick seldom lands
 * on one. */
static void mark_misfits(const soft_levels *levels, const decoding *decoded,
                         const path_frame *found, soft_symbols *symbols)
{
    const path_edge *edges = decoded->path.edges;
    size_t at = 0;
    for (const path_edge *edge = edges + found->first + 1; edge <= edges + found->last; edge++) {
        const float misfit =
            edge->error / hypotf(decoded->code.jitter, JITTER_SHARE * run_cells(edge));
        const float nats = is_erased(levels, (edge[-1].cell + edge->cell) / 2)
                               ? MOST_MARK_NATS
                               : fminf(misfit * misfit / 2 - USUAL_MISFIT_NATS, MOST_MARK_NATS);
        while (at + 1 < symbols->count && symbols->cells[at + 1] <= edge[-1].cell) {
            at++;
        }
        for (size_t next = at;
             nats > 0 && next < symbols->count && symbols->cells[next] <= edge->cell; next++) {
            symbols->odds[next].mark_nats = fmaxf(symbols->odds[next].mark_nats, nats);
        }
    }
}

/* FSK has a third state. Where neither tone is on, the path must still choose one, but it is a
 * guess. */
static void erase_silence(const soft_levels *levels, size_t values, soft_symbols *symbols)
{
    for (size_t at = 0; levels->carrier_nats && at < symbols->count; at++) {
        const size_t from = (size_t)CLAMPED(symbols->cells[at], 0, (float)levels->count);
        const size_t to = (size_t)CLAMPED(symbols->cells[at + 1], 0, (float)levels->count);
        float carrier_nats = 0;
        for (size_t cell = from; cell < to; cell++) {
            carrier_nats += levels->carrier_nats[cell];
        }
        if (carrier_nats < -ERASED_NATS) {
            symbol_odds *odds = &symbols->odds[at];
            const float best_nats = odds->nats[odds_value(odds)];
            for (size_t value = 0; value < values; value++) {
                odds->nats[value] = fmaxf(odds->nats[value], best_nats - BIT_NATS);
            }
            odds->mark_nats = MOST_MARK_NATS;
        }
    }
}

static bool read_code(const frame_maker *maker, const lattice *edges, const decoding *decoded)
{
    const bool counted = decoded->code.step > 0;
    posterior weighed;
    bool read = counted || posterior_weigh(decoded->settled ? decoded->settled : edges,
                                           &decoded->code, &weighed, maker->pool);
    for (const path_frame *found = decoded->frames;
         read && found < decoded->frames + decoded->frame_count; found++) {
        soft_symbols symbols;
        read = counted ? counted_symbols(edges, decoded, found, &symbols, maker->pool)
                       : posterior_symbols(&weighed, &decoded->path, found, &symbols, maker->pool);
        if (read) {
            mark_misfits(maker->levels, decoded, found, &symbols);
            erase_silence(maker->levels, decoded->code.symbol_count, &symbols);
            read = add_frames(maker, found, &symbols);
        }
    }
    return read;
}

static frame_maker maker_for(const code_choice *choice, const line_code *code,
                             double sample_rate_hz, frame_list *list, scratch *pool)
{
    const soft_levels *levels = choice->edges->levels;
    return (frame_maker){.levels = levels,
                         .code = code,
                         .cell_us = (float)(levels->cell_samples / sample_rate_hz * 1e6),
                         .sureness = 1 / (1 + expf(-choice->margin)),
                         .explained = choice->explained,
                         .list = list,
                         .pool = pool};
}

bool frames_of_parse(const code_choice *choice, double sample_rate_hz, const decoding *decoded,
                     soft_symbols *symbols, frame *read, scratch *pool)
{
    const frame_maker maker =
        maker_for(choice, &decoded->code, sample_rate_hz, &(frame_list){read, 0}, pool);
    mark_misfits(maker.levels, decoded, decoded->frames, symbols);
    erase_silence(maker.levels, decoded->code.symbol_count, symbols);
    return add_frame(&maker, decoded->frames, symbols, (symbol_range){0, symbols->count});
}

static int by_time(const void *one, const void *other)
{
    const double difference =
        ((const frame *)one)->start_sample - ((const frame *)other)->start_sample;
    return (difference > 0) - (difference < 0);
}

bool frames_read(const code_choice *choice, double sample_rate_hz, frame_list *list, scratch *pool)
{
    size_t most = 0;
    for (const decoding *code = choice->codes; code < choice->codes + choice->code_count; code++) {
        for (size_t at = 0; at < code->frame_count; at++) {
            most += most_frames(code->frames[at].symbol_count);
        }
    }
    *list = (frame_list){.frames = TAKE(pool, frame, most)};
    bool read = list->frames != NULL;
    for (size_t at = 0; read && at < choice->code_count; at++) {
        const frame_maker maker =
            maker_for(choice, &choice->codes[at].code, sample_rate_hz, list, pool);
        read = read_code(&maker, choice->edges, &choice->codes[at]);
    }
    if (!read) {
        list->count = 0;
        return false;
    }
    qsort(list->frames, list->count, sizeof *list->frames, by_time);
    return true;
}
