/* The symbols of NRZ and RZ, whose runs are whole numbers of steps. */
#include "linecode/symbols.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

/* In FSK, NRZ zeros before the first 1 and after the last are sent too: as the lower tone. */
static size_t carrier_zeros(const soft_levels *levels, const path_frame *found, float step,
                            bool after)
{
    const span_list *carrier = &levels->carrier;
    const size_t on = spans_ending_after(carrier, after ? found->end - step : found->start);
    if (on == carrier->count) {
        return 0;
    }
    const span beside = after ? (span){found->end, carrier->spans[on].end}
                              : (span){carrier->spans[on].start, found->start};
    const float steps = (beside.end - beside.start) / step + 0.4F;
    const span_list *pulses = &levels->pulses;
    bool empty = true; /* but for glitches */
    for (size_t at = spans_ending_after(pulses, beside.start + 1.5F * step);
         at < pulses->count && pulses->spans[at].start <= beside.end - 1.5F * step; at++) {
        empty &= pulses->spans[at].end - pulses->spans[at].start < step / 2;
    }
    return empty && steps >= 1 && steps < (after ? MOST_TAIL_ZEROS : MOST_EDGE_STEPS) + 1
               ? (size_t)steps
               : 0;
}

/* Whether the carrier is on in the step from `cell`, as far as that decides a frame's length. */
static float carrier_nats(const soft_levels *levels, float cell, float step, bool inside)
{
    if (!levels->carrier_nats) {
        return inside ? ZERO_OR_END_NATS : -ZERO_OR_END_NATS;
    }
    const long middle = (long)floorf(cell + step / 2);
    const float nats = middle >= 0 && middle < (long)levels->count
                           ? levels->carrier_nats[middle] * step
                           : -INFINITY;
    return CLAMPED(nats, -ZERO_OR_END_NATS, ZERO_OR_END_NATS);
}

/* Silence reads as zeros, or as the frame's end, equally well. */
static symbol_odds odds_at(const lattice *edges, const line_code *code, const soft_symbols *symbols,
                           long at)
{
    const long count = (long)symbols->count;
    const bool inside = at >= 0 && at < count;
    const long nearest = CLAMPED(at, 0, count);
    const float from = symbols->cells[nearest] + (float)(at - nearest) * code->step;
    const float step = inside ? symbols->cells[at + 1] - from : code->step;
    const float width = code->coding == FOBRX_CODING_RZ ? code->widths[HIGH][0] : step;
    const float level_nats = lattice_level_nats(edges, from, from + width) / edges->tempering;
    const float one = CLAMPED(level_nats, -MOST_ODDS_NATS, MOST_ODDS_NATS);
    symbol_odds odds = odds_outside(2);
    if (at >= FRAME_MARGIN && at < count - FRAME_MARGIN) {
        odds = odds_even(2, 0, fminf(one, 0) - ZERO_OR_END_NATS);
    } else if (inside || !edges->clear) {
        const float on = carrier_nats(edges->levels, from, step, inside);
        odds = odds_even(2, fminf(inside && edges->clear ? 0 : on, 0),
                         fminf(inside && edges->clear ? -ZERO_OR_END_NATS : -on, 0));
    }
    /* A clear pulse that the path has left out is no symbol. */
    odds.nats[1] = inside || !edges->clear || one < DOUBTFUL_NATS ? one : -MOST_ODDS_NATS;
    return odds;
}

/* The chance that the run is not one step longer or shorter. */
static float count_sureness(const line_code *code, const path_edge *edge)
{
    const float spread = hypotf(fmaxf(code->jitter, 2 * LEAST_JITTER_UNITS * code->step),
                                JITTER_SHARE * (float)edge->steps * code->step);
    const float margin = code->step * (code->step - 2 * fabsf(edge->error));
    return 1 / (1 + expf(-margin / (2 * spread * spread)));
}

bool counted_symbols(const lattice *edges, const decoding *decoded, const path_frame *found,
                     soft_symbols *symbols, scratch *pool)
{
    const line_code *code = &decoded->code;
    const bool nrz = code->coding == FOBRX_CODING_NRZ;
    const path_edge *first = decoded->path.edges + found->first;
    const path_edge *last = decoded->path.edges + found->last;
    size_t zeros[2] = {0, 0};
    size_t count = found->symbol_count;
    /* An idle carrier lasts no set time, so it is left out. */
    const bool idles[2] = {first[1].steps >= MOST_EDGE_STEPS && first + 1 < last,
                           last->steps >= MOST_EDGE_STEPS && first + 1 < last};
    for (size_t side = 0; side < 2; side++) {
        zeros[side] =
            nrz && !idles[side] ? carrier_zeros(edges->levels, found, code->step, side) : 0;
        count += zeros[side];
        count -= idles[side] ? (size_t)(side ? last : first + 1)->steps + 1 : 0;
    }
    first += idles[0];
    last -= idles[1];
    if (!symbols_reserve(symbols, count, 2, pool)) {
        return false;
    }
    float *cell = symbols->cells;
    for (size_t zero = zeros[0]; zero > 0; zero--) {
        *cell++ = first->cell - (float)zero * code->step;
    }
    /* An RZ pulse and the gap after it are one run of slots. */
    for (const path_edge *from = first, *to; from < last; from = to) {
        to = nrz || from + 1 == last ? from + 1 : from + 2;
        for (int step = 0; step <= to->steps; step++) {
            *cell++ = from->cell + (to->cell - from->cell) * (float)step / (float)(to->steps + 1);
        }
        symbols->sureness *= count_sureness(code, to);
    }
    for (size_t zero = 0; zero <= zeros[1]; zero++) {
        *cell++ = nrz ? last->cell + (float)zero * code->step : last[-1].cell + code->step;
    }
    symbols->start = symbols->cells[0];
    symbols->end = nrz ? symbols->cells[count] : found->end;
    for (long at = -FRAME_MARGIN; at < (long)count + FRAME_MARGIN; at++) {
        const bool idle = (at < 0 && idles[0]) || (at >= (long)count && idles[1]);
        symbols->odds[at] =
            idle ? odds_even(2, -MOST_ODDS_NATS, 0) : odds_at(edges, code, symbols, at);
    }
    return true;
}
