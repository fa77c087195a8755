#include "linecode/framing.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

enum {
    MOST_PLACES = 512 /* for one edge; further ones are not tried */
};

/* The places where a run may end, with the best score of the runs up to each. */
typedef struct {
    float cells[MOST_PLACES];
    double nats[MOST_PLACES];
    size_t count;
} frontier;

static float direction_of(frame_side side)
{
    return side == SIDE_AFTER ? 1 : -1;
}

/* One Viterbi step: a run of `widths`, from any place of `from` to each edge of `level`. */
static void extend(const lattice *edges, const frontier *from, range widths, size_t level,
                   float direction, frontier *to)
{
    const edge_list *list = &edges->edges[level];
    const float nearest = from->cells[0] + direction * fmaxf(widths.least, 0);
    const float furthest = from->cells[from->count - 1] + direction * widths.most;
    const long step = (long)direction;
    to->count = 0;
    for (long at = (long)lattice_edges_before(edges, level, nearest) - (step < 0);
         at >= 0 && at < (long)list->count && direction * (furthest - list->cells[at]) >= 0 &&
         to->count < MOST_PLACES;
         at += step) {
        double best = -INFINITY;
        for (size_t source = 0; source < from->count; source++) {
            const float width = direction * (list->cells[at] - from->cells[source]);
            best = width > 0 && within(widths, width) ? GREATER(best, from->nats[source]) : best;
        }
        if (best > -INFINITY) {
            to->cells[to->count] = list->cells[at];
            to->nats[to->count++] = best + list->nats[at] - edges->edge_nats + FRAMING_RUN_NATS;
        }
    }
}

/* With a last gap of `last_gap` cells, if the runs end in one. */
static float sweep(const lattice *edges, const framing *wanted, frame_side side, float cell,
                   float last_gap)
{
    const float direction = direction_of(side);
    frontier places[2];
    places[0].cells[0] = cell;
    places[0].nats[0] = 0;
    places[0].count = 1;
    places[1].count = 0;
    const size_t bounded = wanted->count - wanted->count % 2;
    for (size_t run = 0; run < bounded && places[run % 2].count > 0; run++) {
        /* Going on in time a gap ends with a rising edge, and going back with a falling one. */
        const size_t level = (run % 2 == 0) == (side == SIDE_AFTER) ? HIGH : LOW;
        extend(edges, &places[run % 2], wanted->runs[run], level, direction, &places[!(run % 2)]);
        places[run % 2].count = 0;
    }
    const double own_null = lattice_null_nats(edges, cell);
    double best = -INFINITY;
    for (size_t at = 0; at < places[0].count; at++) {
        const float end =
            places[0].cells[at] + (bounded < wanted->count ? direction * last_gap : 0);
        best =
            fmax(best, places[0].nats[at] - direction * (lattice_null_nats(edges, end) - own_null));
    }
    return (float)best;
}

float framing_nats(const lattice *edges, const framing *wanted, frame_side side, float cell)
{
    return sweep(edges, wanted, side, cell, fmaxf(wanted->runs[wanted->count - 1].least, 0));
}

bool framing_is_closed(const lattice *edges, const framing *wanted, frame_side side, float cell)
{
    const float most = wanted->runs[wanted->count - 1].most;
    return wanted->count % 2 == 0 || isinf(most) ||
           sweep(edges, wanted, side, cell, most + edges->typical_cells) <
               framing_nats(edges, wanted, side, cell) - FOREIGN_NATS;
}

float framing_blind_nats(const lattice *edges, const line_code *code, frame_side side, float cell)
{
    const float pause = code_longest_gap(code) + PAUSE_UNITS * code_unit(code);
    return fmaxf(framing_nats(edges, &(framing){{{pause, INFINITY}}, 1}, side, cell),
                 -NO_PAUSE_NATS);
}
