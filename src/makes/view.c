#include "makes/view.h"

#include "makes/timing.h"
#include "makes/tuning.h"
#include "support/numeric.h"

span_list view_pulses(const blind_reading *blind, span cells)
{
    const span_list *all = &blind->levels->pulses;
    const size_t first = spans_ending_after(all, cells.start);
    const size_t beyond = spans_ending_after(all, cells.end);
    const bool ends_in_next = beyond < all->count && all->spans[beyond].start < cells.end;
    return (span_list){first < all->count ? &all->spans[first] : NULL,
                       GREATER(beyond + ends_in_next, first) - first};
}

float view_pause_cells(const blind_reading *blind, span cells, frame_side side)
{
    float least =
        blind->is_folded ? (float)blind->levels->count - (cells.end - cells.start) : INFINITY;
    for (size_t at = 0; !blind->is_folded && at < blind->frames->count; at++) {
        const span other = view_extent(blind, &blind->frames->frames[at]);
        const float apart = side == SIDE_BEFORE ? cells.start - other.end : other.start - cells.end;
        least = apart > 0 ? fminf(least, apart) : least;
    }
    return least;
}

bool view_frame(const blind_reading *blind, const frame *heard, frame_view *view, scratch *pool)
{
    uint8_t *symbols = TAKE(pool, uint8_t, heard->count);
    if (!symbols) {
        return false;
    }
    for (size_t at = 0; at < heard->count; at++) {
        symbols[at] = (uint8_t)odds_value(&heard->odds[at]);
    }
    const line_code code = code_scaled(heard->code, 1 / view_cell_us(blind));
    *view = (frame_view){
        .heard = heard,
        .seen = {.code = &heard->code,
                 .symbols = symbols,
                 .count = heard->count,
                 .frames = 1,
                 .weak = power_db(blind->levels->clean_nats * code_unit(&code)) < WEAK_SNR_DB},
        .code = code,
        .cells = view_extent(blind, heard),
        .pulses = view_pulses(blind, view_extent(blind, heard))};
    return !blind->choice->edges->clear || view->pulses.count < 2 ||
           median_runs(&view->pulses, view->median_cells, pool);
}
