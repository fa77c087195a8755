#include "linecode/split.h"

#include <fobrx/receiver.h>

#include "linecode/choose.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    FEWEST_SYMBOLS = 4,

    SEPARATING_ZEROS = 8
};
/* Encoders in software pause between bytes; no gap between frames is as short as this. */
static const float PAUSE_STEPS = 1.2F * GRID_STEPS_PER_UNIT;
/* How sure the end of the carrier makes us of the number of zeros beside an NRZ frame. */
static const float ZERO_OR_END_NATS = 1.5F;

typedef struct {
    const soft_levels *levels;
    const line_code *code;
    const trellis *decoded;
    double cell_us;
} reader;

static size_t joined_length(const reader *in, size_t first)
{
    const trellis *decoded = in->decoded;
    size_t count = path_frame_length(decoded, first);
    while (in->code->coding == FOBRX_CODING_PWM && count >= FEWEST_SYMBOLS &&
           first + count < decoded->path_count) {
        const path_symbol *next = decoded->path + first + count;
        const size_t more = path_frame_length(decoded, first + count);
        if (more < FEWEST_SYMBOLS || (float)(next->start - next[-1].end) > PAUSE_STEPS) {
            break;
        }
        count += more;
    }
    return count;
}

/* NRZ repeats with short gaps come out as one frame. If its first two parts between the longest
 * runs of zeros are the same, marks every such run as a frame's end. */
static void separate_repeats(path_symbol *symbols, size_t count)
{
    size_t longest = 0;
    for (size_t at = 0, zeros = 0; at < count; at++) {
        zeros = symbols[at].bit ? 0 : zeros + 1;
        longest = GREATER(longest, zeros);
    }
    size_t starts[3] = {0, count, count};
    size_t length = count;
    for (size_t at = 0, zeros = 0, parts = 1; at < count && parts < 3; at++) {
        if (symbols[at].bit && zeros * 5 >= longest * 4) {
            length = parts == 1 ? at - zeros : length;
            starts[parts++] = at;
        }
        zeros = symbols[at].bit ? 0 : zeros + 1;
    }
    bool same =
        longest >= SEPARATING_ZEROS && length >= 2 * longest && starts[1] + length <= starts[2];
    for (size_t at = 0; same && at < length; at++) {
        same = symbols[at].bit == symbols[starts[1] + at].bit;
    }
    for (size_t at = 0, zeros = 0; same && at < count; at++) {
        if (symbols[at].bit && zeros * 5 >= longest * 4) {
            for (size_t gap = at - zeros; gap <= at; gap++) {
                symbols[gap].first = true;
            }
        }
        zeros = symbols[at].bit ? 0 : zeros + 1;
    }
}

static void note_context(const reader *in, float start, float end, frame_context *context)
{
    const span_list *pulses = &in->levels->pulses;
    const float slack = in->code->unit / 2;
    size_t first = 0;
    for (size_t high = pulses->count; first < high;) {
        const size_t middle = (first + high) / 2;
        *(pulses->spans[middle].end > start + slack ? &high : &first) =
            middle + (pulses->spans[middle].end <= start + slack);
    }
    size_t next = first;
    while (next < pulses->count && pulses->spans[next].start < end - slack) {
        next++;
    }
    *context = (frame_context){0};
    for (size_t run = 0, at = first; run < CONTEXT_RUNS; run += 2) {
        const span *pulse = at > 0 ? &pulses->spans[--at] : NULL;
        context->before_us[run] = pulse ? (float)((start - pulse->end) * in->cell_us) : INFINITY;
        if (!pulse) {
            break;
        }
        context->before_us[run + 1] = (float)((pulse->end - pulse->start) * in->cell_us);
        start = pulse->start;
    }
    for (size_t run = 0, at = next; run < CONTEXT_RUNS; run += 2) {
        const span *pulse = at < pulses->count ? &pulses->spans[at++] : NULL;
        context->after_us[run] = pulse ? (float)((pulse->start - end) * in->cell_us) : INFINITY;
        if (!pulse) {
            break;
        }
        context->after_us[run + 1] = (float)((pulse->end - pulse->start) * in->cell_us);
        end = pulse->end;
    }
}

/* In FSK, NRZ zeros before the first 1 and after the last are sent too: as the lower tone. */
static void count_carrier_zeros(const reader *in, float start, float end, size_t zeros[2])
{
    const span_list *carrier = &in->levels->carrier;
    const span_list *pulses = &in->levels->pulses;
    const float unit = in->code->unit;
    zeros[0] = zeros[1] = 0;
    for (size_t on = 0; in->code->coding == FOBRX_CODING_NRZ && on < carrier->count; on++) {
        const span stretch = carrier->spans[on];
        const span beside[2] = {{stretch.start, start}, {end, stretch.end}};
        for (size_t side = 0; side < 2 && stretch.start < end && stretch.end > start; side++) {
            const float units = (beside[side].end - beside[side].start) / unit + 0.4F;
            bool empty = units >= 1 && units < MOST_CARRIER_ZEROS + 1;
            for (size_t at = 0; empty && at < pulses->count; at++) {
                const float middle = (pulses->spans[at].start + pulses->spans[at].end) / 2;
                empty = middle < beside[side].start + unit || middle > beside[side].end - unit;
            }
            zeros[side] = empty ? (size_t)units : zeros[side];
        }
    }
}

/* What `nats` say of the unit that starts at `cell`, read where no neighbour blurs into it. */
static float unit_nats(const reader *in, const float *nats, float cell)
{
    const float unit = in->code->unit;
    const float guard = fminf(fmaxf(in->levels->blur_cells, unit / 2), unit - 1) / 2;
    const long from = lroundf(cell + guard);
    const long to = lroundf(cell + unit - guard);
    if (!nats || from < 0 || to > (long)in->levels->count || to <= from) {
        return -MOST_UNIT_NATS;
    }
    const float mean = (float)vector_sum(nats + from, (size_t)(to - from)) / (float)(to - from);
    return CLAMPED(mean * unit, -MOST_UNIT_NATS, MOST_UNIT_NATS);
}

/* The trellis takes silence for NRZ zeros, so near the frame's ends the levels themselves must tell
 * a bit from none. */
static void weigh_nrz_ends(const reader *in, float first_cell, float end_cell,
                           const size_t zeros[2], frame *made)
{
    const long count = (long)made->count;
    for (long at = -FRAME_MARGIN; at < count + FRAME_MARGIN; at++) {
        symbol_odds *odds = &made->odds[at];
        if (at >= FRAME_MARGIN && at < count - FRAME_MARGIN) {
            odds->nats[LABEL_NONE] = fminf(odds->nats[0], odds->nats[1]) - ZERO_OR_END_NATS;
            continue;
        }
        const float cell =
            at < 0 ? first_cell + (float)at * in->code->unit
            : at >= count
                ? end_cell + (float)(at - count) * in->code->unit
                : (float)((made->edges[at] - in->levels->first_sample) / in->levels->cell_samples);
        const bool inside = at >= 0 && at < count;
        const float one = at >= (long)zeros[0] && at < count - (long)zeros[1]
                              ? odds->nats[1] - odds->nats[0]
                              : unit_nats(in, in->levels->nats, cell);
        const float on = in->levels->carrier_nats
                             ? CLAMPED(unit_nats(in, in->levels->carrier_nats, cell),
                                       -ZERO_OR_END_NATS, ZERO_OR_END_NATS)
                         : inside ? ZERO_OR_END_NATS
                                  : -ZERO_OR_END_NATS;
        *odds = (symbol_odds){{fminf(on, 0), one, fminf(-on, 0)}};
    }
}

static bool make_frame(const reader *in, const path_symbol *symbols, size_t count, frame *made,
                       scratch *pool)
{
    const trellis *decoded = in->decoded;
    const float *cells = decoded->grid.cells;
    const path_symbol *last = &symbols[count - 1];
    const float start = cells[symbols->start] + in->code->shapes[symbols->bit].lead;
    const float end = cells[last->end] - in->code->shapes[last->bit].trail;
    size_t zeros[2];
    count_carrier_zeros(in, start, end, zeros);
    const size_t total = zeros[0] + count + zeros[1];
    *made =
        (frame){.code = code_scaled(*in->code, (float)in->cell_us),
                .count = total,
                .wholeness = 1,
                .odds = TAKE(pool, symbol_odds, total + 2 * (size_t)FRAME_MARGIN),
                .edges = TAKE(pool, double, total + 1),
                .start_sample = levels_sample(in->levels, start - (float)zeros[0] * in->code->unit),
                .end_sample = levels_sample(in->levels, end + (float)zeros[1] * in->code->unit)};
    if (!made->odds || !made->edges) {
        return false;
    }
    for (size_t at = 0; at < total + 2 * (size_t)FRAME_MARGIN; at++) {
        made->odds[at] = FAR_OUTSIDE;
    }
    made->odds += FRAME_MARGIN;
    const float zero_nats = -2 * decoded->grid.full_score * GRID_STEPS_PER_UNIT;
    for (size_t at = 0; at <= total; at++) {
        const long index = (long)at - (long)zeros[0];
        const bool on_path = index >= 0 && index < (long)count;
        const float cell = on_path ? cells[symbols[index].start]
                           : index < 0
                               ? start + (float)index * in->code->unit
                               : cells[last->end] + (float)(index - (long)count) * in->code->unit;
        made->edges[at] = levels_sample(in->levels, cell);
        made->odds[at] = on_path ? trellis_odds(decoded, &symbols[index])
                                 : (symbol_odds){{0, zero_nats, -ZERO_OR_END_NATS}};
    }
    if (in->code->coding == FOBRX_CODING_NRZ) {
        weigh_nrz_ends(in, start - (float)zeros[0] * in->code->unit,
                       end + (float)zeros[1] * in->code->unit, zeros, made);
    } else {
        made->odds[-1] = trellis_odds_beyond(decoded, symbols, false);
        made->odds[total] = trellis_odds_beyond(decoded, last, true);
    }
    const path_worth worth = path_evidence(in->code, symbols, count);
    const size_t preamble = worth.preamble_symbols;
    made->evidence = worth.nats;
    made->only_preamble =
        preamble > 0 && preamble + (in->code->coding == FOBRX_CODING_NRZ ? 4 : 2) >= count;
    note_context(in, start, end, &made->context);
    return true;
}

bool split_frames(const soft_levels *levels, const line_code *code, trellis *decoded,
                  double sample_rate_hz, frame_list *list, scratch *pool)
{
    const reader in = {levels, code, decoded, levels->cell_samples / sample_rate_hz * 1e6};
    size_t most = 0;
    for (size_t first = 0, count = 0; first < decoded->path_count; first += count) {
        count = path_frame_length(decoded, first);
        if (code->coding == FOBRX_CODING_NRZ) {
            separate_repeats(decoded->path + first, count);
            count = path_frame_length(decoded, first);
        }
        most += count >= FEWEST_SYMBOLS ? 1 + count / FOBRX_MAX_FRAME_BITS : 0;
    }
    *list = (frame_list){.frames =
                             TAKE(pool, frame, most + decoded->path_count / FOBRX_MAX_FRAME_BITS)};
    if (!list->frames || !trellis_weigh(decoded, pool)) {
        return false;
    }
    for (size_t first = 0, count = 0; first < decoded->path_count; first += count) {
        count = joined_length(&in, first);
        count = LESSER(count, (size_t)FOBRX_MAX_FRAME_BITS);
        const path_symbol *symbols = decoded->path + first;
        size_t kept = count;
        /* Silence beside an NRZ frame reads as zeros, or as the frame's end, equally well. */
        while (code->coding == FOBRX_CODING_NRZ && kept > 0 &&
               !(symbols[0].bit && symbols[kept - 1].bit)) {
            symbols += !symbols[0].bit;
            kept--;
        }
        if (kept < FEWEST_SYMBOLS) {
            continue;
        }
        frame *made = &list->frames[list->count];
        if (!make_frame(&in, symbols, kept, made, pool)) {
            return false;
        }
        list->count += made->evidence > 0;
    }
    return true;
}
