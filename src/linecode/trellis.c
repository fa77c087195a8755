#include "linecode/trellis.h"

#include <string.h>

#include "support/numeric.h"
#include "support/vector.h"

static const float IMPOSSIBLE = -1e30F;

/* Ending a frame must cost less than a missing pulse, or frames would bridge their gaps. In NRZ a
 * gap is a run of zeros, and this lets 40 of them pass. */
static const float FRAME_NATS[] = {[FOBRX_CODING_PWM] = 4,
                                   [FOBRX_CODING_PPM] = 3.5F,
                                   [FOBRX_CODING_MANCHESTER] = 3.5F,
                                   [FOBRX_CODING_NRZ] = 14,
                                   [FOBRX_CODING_SLOT] = 3.5F};
static const float FAINT_MANCHESTER_NATS = 3;
static const float FOREIGN_EDGE_NATS = 4.5F;
/* NRZ can spell out any pulse, and a frame's first and last are often cut short. */
static const float NRZ_FOREIGN_EDGE_NATS = 10;
/* What it takes to say where an edge is when no code predicts it. */
static const float FREE_EDGE_NATS = 3;
/* The share of a mismatch that counts against a frame's timing. Random edges then cancel out. */
static const float MISMATCH_SHARE = 0.45F;
/* Edges this far off cost little: only enough to keep the symbols centred. */
static const float TOLERANT_SHARE = 0.7F;
static const float GUARD_STEPS = 0.15F * GRID_STEPS_PER_UNIT;
/* The deviation of a symbol's length: a part in steps, and a share of the length. */
static const float SLIP_STEPS = 0.3F;
static const float SLIP_SHARE = 0.02F;
static const float CLEAR_SLIP_SHARE = 0.026F;
static const float MOST_ODDS_NATS = 30;

/* Adds a run to a symbol's template. Only its middle is looked at, weighted up to its whole width:
 * where the filter is as long as the run, that is one sample of a matched filter. */
static void add_run(float *weights, int steps, float from, float width, float guard, float weight)
{
    if (width <= 0) {
        return;
    }
    const float middle = GREATER(width - 2 * GREATER(guard, 0.0F), 1.0F);
    const float low = from + (width - middle) / 2;
    for (int step = 0; step < steps; step++) {
        const float overlap = fminf((float)step + 1, low + middle) - fmaxf((float)step, low);
        weights[step] += weight * fmaxf(overlap, 0) * width / middle;
    }
}

VECTORISED static void correlate(const float *restrict score, size_t count,
                                 const float *restrict weights, size_t steps, float *restrict gain)
{
    enum {
        BLOCK = 512
    };
    for (size_t start = 0; start + steps <= count; start += BLOCK) {
        const size_t length = LESSER(count - steps + 1 - start, (size_t)BLOCK);
        for (size_t tap = 0; tap < steps; tap++) {
            const float weight = weights[tap];
            for (size_t at = start; weight != 0 && at < start + length; at++) {
                gain[at + steps] += weight * score[at + tap];
            }
        }
    }
}

/* Every step's score counts less the full score, so that sums stay small enough for a float. */
static bool model_symbol(const level_grid *grid, const line_code *code, size_t bit,
                         symbol_model *model, scratch *pool)
{
    const symbol_shape shape = code->shapes[bit];
    const float exact = shape_length(shape) / code->unit * GRID_STEPS_PER_UNIT;
    const float deviation = SLIP_STEPS + (grid->surplus > 1.5F ? CLEAR_SLIP_SHARE : SLIP_SHARE) *
                                             exact * (code_is_gridded(code) ? 0.6F : 1);
    const int steps = (int)lroundf(exact);
    const size_t positions = grid->count + 1;
    *model = (symbol_model){.steps = steps,
                            .slip = LESSER((int)(2.6F * deviation + 0.3F), TRELLIS_MOST_SLIP),
                            .guards_edges = code->coding != FOBRX_CODING_NRZ,
                            .starts_high = shape.pulse > 0 && shape.lead == 0,
                            .ends_high = shape.pulse > 0 && shape.trail == 0,
                            .gain = TAKE(pool, float, positions),
                            .departure = TAKE(pool, float, positions),
                            .arrival = TAKE(pool, float, positions)};
    float *weights = TAKE(pool, float, (size_t)steps);
    if (!model->gain || !model->departure || !model->arrival || !weights) {
        return false;
    }
    for (int slip = -model->slip; slip <= model->slip; slip++) {
        const float off = (float)(steps + slip) - exact;
        const float rounding = (float)steps - exact;
        model->slip_nats[slip + model->slip] =
            (off * off - rounding * rounding) / (2 * deviation * deviation) + BIT_NATS;
    }
    const float scale = (float)steps / shape_length(shape);
    const float half_bias = code->bias * scale / 2;
    model->edge_reach = 0.45F + fminf(fabsf(half_bias), 1.5F);
    model->pulse_from = shape.lead * scale;
    model->pulse_to = (shape.lead + shape.pulse) * scale;
    memset(weights, 0, (size_t)steps * sizeof *weights);
    for (int tolerant = 0; tolerant < 2; tolerant++) {
        const float guard = GREATER(grid->blur_steps / 2, tolerant ? GUARD_STEPS : 0);
        const float weight = tolerant ? TOLERANT_SHARE : 1 - TOLERANT_SHARE;
        add_run(weights, steps, 0, shape.lead * scale, guard + half_bias, -weight);
        add_run(weights, steps, model->pulse_from, shape.pulse * scale, guard - half_bias, weight);
        add_run(weights, steps, model->pulse_to, shape.trail * scale, guard + half_bias, -weight);
    }
    for (size_t at = 0; at < positions; at++) {
        model->gain[at] = -grid->full_score * (float)steps;
    }
    correlate(grid->score, grid->count, weights, (size_t)steps, model->gain);
    return true;
}

/* The price of a frame that starts or ends with a pulse while the level beside it is high: else a
 * long sync pulse would lend one end of itself to a symbol. */
static float shared_pulse_nats(const level_grid *grid, int step, int direction)
{
    const int first = direction > 0 ? step + 2 : step - 6;
    if (first < 0 || first + 4 > (int)grid->count) {
        return 0;
    }
    const float *score = grid->score + first;
    const float high = (score[0] + score[1]) + (score[2] + score[3]);
    return 2 * GREATER(high, 0.0F);
}

static float opening_nats(const trellis *t, const symbol_model *model, int step)
{
    return t->frame_nats +
           (model->guards_edges && model->starts_high ? shared_pulse_nats(&t->grid, step, -1) : 0);
}

static float closing_nats(const trellis *t, const symbol_model *model, int step)
{
    return t->frame_nats +
           (model->guards_edges && model->ends_high ? shared_pulse_nats(&t->grid, step, 1) : 0);
}

/* The score of the symbol that ends at `end` and is `slip` steps too long. */
static float arc(const symbol_model *model, int end, int slip)
{
    return model->gain[end] - model->slip_nats[slip + model->slip];
}

/* Fills `arrival` for the next `count` steps, which no symbol is short enough to depend on. */
VECTORISED static void arrive(const symbol_model *model, int first, int count)
{
    float *restrict arrival = model->arrival + first;
    for (int at = 0; at < count; at++) {
        arrival[at] = IMPOSSIBLE;
    }
    for (int slip = -model->slip; slip <= model->slip && first >= model->steps + model->slip;
         slip++) {
        const float *restrict departure = model->departure + first - model->steps - slip;
        const float *restrict gain = model->gain + first;
        const float nats = model->slip_nats[slip + model->slip];
        for (int at = 0; at < count; at++) {
            arrival[at] = GREATER(arrival[at], departure[at] + (gain[at] - nats));
        }
    }
}

static int shortest_arc(const trellis *t)
{
    return LESSER(t->symbols[0].steps - t->symbols[0].slip,
                  t->symbols[1].steps - t->symbols[1].slip);
}

static void run_forward(trellis *t)
{
    const int last = (int)t->grid.count;
    const int stride = shortest_arc(t);
    float idle = 0;
    float foreign = IMPOSSIBLE;
    for (int first = 0; first <= last; first += stride) {
        const int count = LESSER(stride, last + 1 - first);
        arrive(&t->symbols[0], first, count);
        arrive(&t->symbols[1], first, count);
        for (int step = first; step < first + count; step++) {
            const float arrived[2] = {t->symbols[0].arrival[step], t->symbols[1].arrival[step]};
            const float closed = fmaxf(arrived[0] - closing_nats(t, &t->symbols[0], step),
                                       arrived[1] - closing_nats(t, &t->symbols[1], step));
            const float ended = GREATER(closed, foreign - t->edge_nats);
            idle = GREATER(idle, ended);
            t->idle[step] = idle;
            t->foreign[step] = foreign;
            const float framed = GREATER(arrived[0], arrived[1]);
            for (size_t bit = 0; bit < 2; bit++) {
                const float opened = idle - opening_nats(t, &t->symbols[bit], step);
                t->symbols[bit].departure[step] = GREATER(framed, opened);
            }
            const float score = step < last ? t->grid.score[step] : 0;
            foreign = GREATER(foreign, idle - t->edge_nats) + (score - t->grid.full_score);
            idle += -score - t->grid.full_score;
        }
    }
}

/* The best score up to each step when pulses may have any widths. */
static void score_freely(const level_grid *grid, float edge_nats, float *best)
{
    float low = 0;
    float high = IMPOSSIBLE;
    best[0] = 0;
    for (size_t step = 0; step < grid->count; step++) {
        const float next_low =
            GREATER(low, high - edge_nats) - (grid->score[step] + grid->full_score);
        high = GREATER(high, low - edge_nats) + (grid->score[step] - grid->full_score);
        low = next_low;
        best[step + 1] = GREATER(low, high);
    }
}

/* How much of the levels under a symbol contradicts it. */
static float mismatch_nats(const trellis *t, const symbol_model *model, int end)
{
    const float *score = t->grid.score + end - model->steps;
    float nats = 0;
    for (int step = 0; step < model->steps; step++) {
        const float middle = (float)step + 0.5F;
        const float to_pulse =
            LESSER(fabsf(middle - model->pulse_from), fabsf(middle - model->pulse_to));
        const float to_end = LESSER(middle, (float)model->steps - middle);
        const float sign = middle > model->pulse_from && middle < model->pulse_to ? 1 : -1;
        nats += LESSER(to_pulse, to_end) >= model->edge_reach
                    ? fabsf(score[step]) - sign * score[step]
                    : 0;
    }
    return nats;
}

static void credit_edges(trellis *t)
{
    for (path_symbol *symbol = t->path; symbol < t->path + t->path_count; symbol++) {
        const symbol_model *model = &t->symbols[symbol->bit];
        const bool joins =
            !symbol->first && model->starts_high && t->symbols[symbol[-1].bit].ends_high;
        symbol->by_timing += model->pulse_to > model->pulse_from && !joins ? 2 * FREE_EDGE_NATS : 0;
    }
}

/* Follows one frame back from its end, and returns the step at which it starts. */
static int trace_frame(trellis *t, int step, size_t bit, const float *free_best)
{
    for (;;) {
        const symbol_model *model = &t->symbols[bit];
        int best = 0;
        for (int slip = -model->slip; slip <= model->slip; slip++) {
            const float *departure = model->departure + step - model->steps;
            best = departure[-slip] + arc(model, step, slip) >
                           departure[-best] + arc(model, step, best)
                       ? slip
                       : best;
        }
        const int start = step - model->steps - best;
        const size_t before = t->symbols[1].arrival[start] > t->symbols[0].arrival[start];
        const bool first = t->symbols[before].arrival[start] < model->departure[start];
        t->path[t->path_count++] = (path_symbol){
            start,
            step,
            (uint8_t)bit,
            first,
            arc(model, step, best) - (free_best[step] - free_best[start]),
            -model->slip_nats[best + model->slip] - MISMATCH_SHARE * mismatch_nats(t, model, step)};
        if (first) {
            return start;
        }
        step = start;
        bit = before;
    }
}

static void trace_back(trellis *t, const float *free_best)
{
    bool in_foreign = false;
    for (int step = (int)t->grid.count; step > 0;) {
        if (in_foreign) {
            step--;
            in_foreign = t->foreign[step] >= t->idle[step] - t->edge_nats;
        } else if (t->symbols[0].arrival[step] - closing_nats(t, &t->symbols[0], step) >=
                   t->idle[step]) {
            step = trace_frame(t, step, 0, free_best);
        } else if (t->symbols[1].arrival[step] - closing_nats(t, &t->symbols[1], step) >=
                   t->idle[step]) {
            step = trace_frame(t, step, 1, free_best);
        } else if (t->foreign[step] - t->edge_nats >= t->idle[step]) {
            in_foreign = true;
        } else {
            step--;
        }
    }
    for (size_t at = 0; at < t->path_count / 2; at++) {
        const path_symbol early = t->path[t->path_count - 1 - at];
        t->path[t->path_count - 1 - at] = t->path[at];
        t->path[at] = early;
    }
}

bool trellis_decode(const soft_levels *levels, const line_code *code, trellis *decoded,
                    scratch *pool)
{
    *decoded = (trellis){.frame_nats = FRAME_NATS[code->coding],
                         .gap_is_bit = code->coding == FOBRX_CODING_PPM};
    const level_grid *grid = &decoded->grid;
    if (!grid_resample(levels, code, &decoded->grid, pool) ||
        !model_symbol(grid, code, 0, &decoded->symbols[0], pool) ||
        !model_symbol(grid, code, 1, &decoded->symbols[1], pool)) {
        return false;
    }
    decoded->idle = TAKE(pool, float, grid->count + 1);
    decoded->foreign = TAKE(pool, float, grid->count + 1);
    decoded->path = TAKE(pool, path_symbol, grid->count / (size_t)shortest_arc(decoded) + 1);
    const scratch_mark mark = pool->top;
    float *free_best = TAKE(pool, float, grid->count + 1);
    if (!decoded->idle || !decoded->foreign || !decoded->path || !free_best) {
        return false;
    }

    /* Noise seldom leaves a faint frame alone, and a break must then cost more than one bad bit. */
    decoded->frame_nats +=
        code->coding == FOBRX_CODING_MANCHESTER && grid->surplus < 2 ? FAINT_MANCHESTER_NATS : 0;
    /* A pulse outside a frame is scored step by step, so a blurred edge has paid this already. */
    const float blur_nats = grid->full_score * grid->blur_steps / 2 / grid->surplus;
    decoded->edge_nats = fmaxf(
        (code->coding == FOBRX_CODING_NRZ ? NRZ_FOREIGN_EDGE_NATS : FOREIGN_EDGE_NATS) - blur_nats,
        2);
    run_forward(decoded);
    score_freely(grid, fmaxf(FREE_EDGE_NATS - blur_nats, 0.7F), free_best);
    trace_back(decoded, free_best);
    credit_edges(decoded);
    pool->top = mark;
    return true;
}

/* The best score from the start of a symbol at `step` onward. */
static float through(const symbol_model *model, int step, int last)
{
    float best = IMPOSSIBLE;
    for (int slip = -model->slip; slip <= model->slip && step + model->steps + slip <= last;
         slip++) {
        const int end = step + model->steps + slip;
        const float score = arc(model, end, slip) + model->onward[end];
        best = GREATER(best, score);
    }
    return best;
}

bool trellis_weigh(trellis *decoded, scratch *pool)
{
    trellis *t = decoded;
    const int last = (int)t->grid.count;
    t->symbols[0].onward = TAKE(pool, float, t->grid.count + 1);
    t->symbols[1].onward = TAKE(pool, float, t->grid.count + 1);
    t->outside = TAKE(pool, float, t->grid.count + 1);
    t->framed = TAKE(pool, float, t->grid.count + 1);
    if (!t->symbols[0].onward || !t->symbols[1].onward || !t->outside || !t->framed) {
        return false;
    }
    float idle = 0;
    float foreign = IMPOSSIBLE;
    for (int step = last; step >= 0; step--) {
        if (step < last) {
            foreign += t->grid.score[step] - t->grid.full_score;
            idle += -t->grid.score[step] - t->grid.full_score;
            idle = GREATER(idle, foreign - t->edge_nats);
        }
        /* The best whole path that spends this step outside any frame. */
        t->outside[step] = fmaxf(t->idle[step] + idle, t->foreign[step] + foreign);
        float framed = IMPOSSIBLE;
        for (size_t bit = 0; bit < 2; bit++) {
            const float onward = through(&t->symbols[bit], step, last);
            const float opened = onward - opening_nats(t, &t->symbols[bit], step);
            framed = GREATER(framed, onward);
            idle = GREATER(idle, opened);
        }
        t->framed[step] = framed;
        foreign = GREATER(foreign, idle - t->edge_nats);
        for (size_t bit = 0; bit < 2; bit++) {
            const float closed = idle - closing_nats(t, &t->symbols[bit], step);
            t->symbols[bit].onward[step] = GREATER(framed, closed);
        }
    }
    return true;
}

/* Whether a symbol is there at all is a matter of timing, which a clear signal leaves in no doubt.
 */
static symbol_odds relative(const trellis *t, symbol_odds odds)
{
    odds.nats[LABEL_NONE] -= BIT_NATS; /* or every repeat would pay again for naming the bit */
    const float best = fmaxf(odds.nats[LABEL_NONE], fmaxf(odds.nats[0], odds.nats[1]));
    const float clarity = fminf(t->grid.surplus, 3);
    for (size_t label = 0; label < 3; label++) {
        const bool on_presence = label == LABEL_NONE || odds.nats[LABEL_NONE] == best;
        odds.nats[label] =
            fmaxf((odds.nats[label] - best) * (on_presence ? clarity : 1), -MOST_ODDS_NATS);
    }
    return odds;
}

symbol_odds trellis_odds(const trellis *decoded, const path_symbol *symbol)
{
    const int middle =
        symbol->start + LESSER(decoded->symbols[0].steps, decoded->symbols[1].steps) / 2;
    symbol_odds odds = {{IMPOSSIBLE, IMPOSSIBLE, decoded->outside[middle]}};
    /* A long gap could also be a short one and a break in the frame. That is no doubt of its bit.
     */
    const bool goes_on =
        decoded->gap_is_bit && symbol + 1 < decoded->path + decoded->path_count && !symbol[1].first;
    for (size_t bit = 0; bit < 2; bit++) {
        const symbol_model *model = &decoded->symbols[bit];
        const int last = LESSER(middle + model->steps, (int)decoded->grid.count);
        const float *onward = goes_on ? decoded->framed : model->onward;
        for (int end = middle + 1; end <= last; end++) {
            odds.nats[bit] = GREATER(odds.nats[bit], model->arrival[end] + onward[end]);
        }
    }
    return relative(decoded, odds);
}

symbol_odds trellis_odds_beyond(const trellis *decoded, const path_symbol *symbol, bool after)
{
    const int last = (int)decoded->grid.count;
    const symbol_model *own = &decoded->symbols[symbol->bit];
    symbol_odds odds = {{IMPOSSIBLE, IMPOSSIBLE, decoded->idle[last]}};
    for (size_t bit = 0; bit < 2; bit++) {
        const symbol_model *model = &decoded->symbols[bit];
        for (int shift = -1; shift <= 1; shift++) {
            const int joint = CLAMPED((after ? symbol->end : symbol->start) + shift, 0, last);
            const float score = after ? own->arrival[joint] + through(model, joint, last)
                                      : model->arrival[joint] + through(own, joint, last);
            odds.nats[bit] = GREATER(odds.nats[bit], fminf(score, decoded->idle[last]));
        }
    }
    return relative(decoded, odds);
}
