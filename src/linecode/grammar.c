#include "linecode/grammar.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

typedef struct {
    const line_code *code;
    grammar *rules;
    float unit;
    float finest;      /* the unit, or the least step between widths if that is less */
    float symbol_nats; /* to say which symbol it is */
    float foreign_nats;
    float spacing;
    float shortest; /* run that the lattice shows */
    bool sharp;
} builder;

static size_t add_state(builder *build, size_t level)
{
    grammar *rules = build->rules;
    rules->states[rules->state_count] = (grammar_state){
        .level = level, .symbol = NO_SYMBOL, .first_nats = -INFINITY, .last_nats = -INFINITY};
    return rules->state_count++;
}

/* The edge lies `before` into its symbol. */
static size_t add_symbol(builder *build, size_t level, size_t symbol, float before)
{
    const size_t added = add_state(build, level);
    grammar_state *state = &build->rules->states[added];
    state->symbol = (int)symbol;
    state->before = before;
    state->after = shape_length(code_shape(build->code, symbol)) - before;
    return added;
}

static size_t add_pulse_end(builder *build, size_t symbol)
{
    const symbol_shape shape = code_shape(build->code, symbol);
    return add_symbol(build, LOW, symbol, shape.lead + shape.pulse);
}

static grammar_arc *add_arc(builder *build, arc_kind kind, size_t from, size_t to, float width,
                            float cost_nats)
{
    grammar_arc *arc = &build->rules->arcs[build->rules->arc_count++];
    *arc = (grammar_arc){.kind = kind,
                         .from = from,
                         .to = to,
                         .width_index = NO_WIDTH,
                         .width = width,
                         .shortest = width,
                         .nats = -cost_nats};
    return arc;
}

static void join(builder *build, size_t from, size_t to, float cost_nats)
{
    add_arc(build, ARC_EMPTY, from, to, 0, cost_nats);
}

static void open_at(builder *build, size_t state, float cost_nats)
{
    join(build, STATE_FRAME_START, state, cost_nats);
}

static void close_at(builder *build, size_t state)
{
    join(build, state, STATE_FRAME_END, 0);
}

/* What it takes to say a width as closely as the levels show it, given its spread. */
static float looseness_nats(const grammar *rules, float spread)
{
    const float ratio = spread / rules->noise_cells;
    return logf(1 + ratio * ratio) / 2;
}

static grammar_arc *add_loose_run(builder *build, size_t from, size_t to, float width, float spread,
                                  float cost_nats)
{
    grammar_arc *arc =
        add_arc(build, ARC_TIMED, from, to, width,
                cost_nats + looseness_nats(build->rules, hypotf(spread, build->spacing / 3)));
    const float unit = GREATER(build->finest, width / 3);
    const float reach =
        fmaxf(3 * spread + build->spacing / 2, build->sharp ? OUTLIER_REACH_UNITS * unit : 0);
    arc->shortest = fmaxf(width - reach, 0);
    arc->longest = width + reach;
    arc->slack = build->spacing / 2;
    arc->curvature = 1 / (2 * spread * spread);
    arc->outlier_slope = (build->sharp ? OUTLIER_NATS_PER_UNIT : 1e6F) / unit;
    return arc;
}

static grammar_arc *add_run(builder *build, size_t from, size_t to, size_t width_index,
                            float cost_nats)
{
    const float width = build->code->widths[build->rules->states[from].level][width_index];
    grammar_arc *arc = add_loose_run(build, from, to, width,
                                     hypotf(build->code->jitter, JITTER_SHARE * width), cost_nats);
    arc->width_index = (int)width_index;
    return arc;
}

static void add_counted_run(builder *build, size_t from, size_t to)
{
    grammar_arc *arc = add_run(build, from, to, 0, BIT_NATS);
    arc->kind = ARC_COUNTED;
    arc->longest = arc->width + (MOST_SILENT_STEPS - 0.5F) * build->code->step;
}

/* A square wave outside frames. Without it, a faint preamble would rather be bad symbols. It costs
 * more than good ones. */
static void add_preamble(builder *build)
{
    const size_t rise = add_state(build, HIGH);
    const size_t fall = add_state(build, LOW);
    const float pulse = build->code->widths[HIGH][0];
    join(build, STATE_FOREIGN_RISE, rise, FRAME_NATS / 2);
    add_loose_run(build, rise, fall, pulse, build->code->jitter, BIT_NATS);
    add_loose_run(build, fall, rise, fmaxf(2 * build->unit - pulse, pulse / 2), build->code->jitter,
                  BIT_NATS / 2);
    join(build, fall, STATE_FOREIGN_FALL, 0);
}

static void compile_pwm(builder *build)
{
    if (!build->sharp) {
        add_preamble(build);
    }
    const bool gap_first = build->code->gap_first;
    const size_t between = add_state(build, gap_first ? LOW : HIGH);
    if (!gap_first) {
        open_at(build, between, 0);
    }
    for (size_t symbol = 0; symbol < build->code->symbol_count; symbol++) {
        const size_t start = gap_first ? add_state(build, HIGH) : between;
        const size_t end = add_pulse_end(build, symbol);
        add_run(build, start, end, symbol, build->symbol_nats);
        close_at(build, end);
        if (gap_first) {
            open_at(build, start, 0);
            join(build, end, between, 0);
        }
        add_run(build, gap_first ? between : end, start, symbol, 0);
    }
}

static void compile_ppm(builder *build)
{
    const size_t rise = add_state(build, HIGH);
    const size_t fall = add_state(build, LOW);
    open_at(build, rise, 0);
    add_run(build, rise, fall, 0, 0);
    close_at(build, fall);
    for (size_t symbol = 0; symbol < build->code->symbol_count; symbol++) {
        const size_t end =
            add_symbol(build, HIGH, symbol, shape_length(code_shape(build->code, symbol)));
        add_run(build, fall, end, symbol, build->symbol_nats);
        join(build, end, rise, 0);
    }
    /* The first pulse may be up to two and a half times as long, as the carrier starts. Any pulse
     * ends the last gap, even a sync. */
    const float pulse = build->code->widths[HIGH][0];
    if (build->sharp) {
        const size_t start = add_state(build, HIGH);
        open_at(build, start, 0);
        add_loose_run(build, start, fall, 1.75F * pulse, pulse / 4, NO_PAUSE_NATS);
    }
    add_arc(build, ARC_FREE, rise, STATE_FRAME_END, pulse, build->foreign_nats);
}

static void compile_manchester(builder *build)
{
    const size_t zero = add_symbol(build, HIGH, 0, build->unit);
    const size_t one = add_symbol(build, LOW, 1, build->unit);
    const size_t between_zeros = add_state(build, LOW);
    const size_t between_ones = add_state(build, HIGH);
    open_at(build, zero, BIT_NATS);
    open_at(build, between_ones, 0);
    add_run(build, zero, between_zeros, 0, 0);
    add_run(build, between_zeros, zero, 0, BIT_NATS);
    add_run(build, zero, one, 1, BIT_NATS);
    add_run(build, one, between_ones, 0, 0);
    add_run(build, between_ones, one, 0, BIT_NATS);
    add_run(build, one, zero, 1, BIT_NATS);
    close_at(build, one);
    close_at(build, between_zeros);
}

static void compile_piwm(builder *build)
{
    const size_t between[2] = {add_state(build, LOW), add_state(build, HIGH)};
    open_at(build, between[HIGH], 0);
    for (size_t level = 0; level < 2; level++) {
        for (size_t symbol = 0; symbol < 2; symbol++) {
            const size_t end =
                add_symbol(build, !level, symbol, code_shape(build->code, symbol).pulse);
            add_run(build, between[level], end, symbol, BIT_NATS);
            join(build, end, between[!level], 0);
        }
    }
    close_at(build, between[LOW]);
}

static void compile_slot(builder *build)
{
    const size_t starts[2] = {add_state(build, HIGH), add_state(build, HIGH)};
    for (size_t symbol = 0; symbol < 2; symbol++) {
        const size_t end = add_pulse_end(build, symbol);
        open_at(build, starts[symbol], 0);
        add_run(build, starts[symbol], end, 0, BIT_NATS);
        add_run(build, end, starts[0], 1 - symbol, 0);
        add_run(build, end, starts[1], 2 - symbol, 0);
        close_at(build, end);
    }
}

static void compile_counted(builder *build)
{
    const size_t rise = add_state(build, HIGH);
    const size_t fall = add_state(build, LOW);
    open_at(build, rise, 0);
    if (build->code->coding == FOBRX_CODING_RZ) {
        add_run(build, rise, fall, 0, 0);
    } else {
        add_counted_run(build, rise, fall);
    }
    add_counted_run(build, fall, rise);
    close_at(build, fall);
}

static void add_outer_gap(builder *build, size_t from, size_t to, float cost_nats)
{
    add_arc(build, ARC_FREE, from, to, build->rules->pause, cost_nats);
    add_arc(build, ARC_FREE, from, to, build->shortest, cost_nats + NO_PAUSE_NATS);
}

static void compile_outside(builder *build, const lattice *edges)
{
    grammar_state *states = build->rules->states;
    const float opening_nats = edges->edge_nats + FRAME_NATS;
    const float shortest = build->shortest;
    for (size_t state = 0; state < FIRST_CODE_STATE; state++) {
        add_state(build, state == STATE_FOREIGN_RISE || state == STATE_FRAME_START);
    }
    states[STATE_FOREIGN_RISE].first_nats = -build->foreign_nats;
    states[STATE_FRAME_START].first_nats = -opening_nats;
    states[STATE_FOREIGN_FALL].last_nats = states[STATE_FRAME_END].last_nats = 0;
    add_arc(build, ARC_FREE, STATE_FOREIGN_RISE, STATE_FOREIGN_FALL, shortest, build->foreign_nats);
    add_arc(build, ARC_FREE, STATE_FOREIGN_FALL, STATE_FOREIGN_RISE, shortest, build->foreign_nats);
    add_outer_gap(build, STATE_ANY_END, STATE_FRAME_START, opening_nats);
    add_outer_gap(build, STATE_FRAME_END, STATE_FOREIGN_RISE, build->foreign_nats);
}

void grammar_compile(const line_code *code, const lattice *edges, grammar *rules)
{
    static void (*const compilers[])(builder *) = {
        [FOBRX_CODING_PWM] = compile_pwm,   [FOBRX_CODING_MANCHESTER] = compile_manchester,
        [FOBRX_CODING_PPM] = compile_ppm,   [FOBRX_CODING_NRZ] = compile_counted,
        [FOBRX_CODING_SLOT] = compile_slot, [FOBRX_CODING_RZ] = compile_counted,
        [FOBRX_CODING_PIWM] = compile_piwm};
    builder build = {.code = code,
                     .rules = rules,
                     .unit = code_unit(code),
                     .symbol_nats = logf((float)code->symbol_count),
                     .foreign_nats = edges->edge_nats + FOREIGN_NATS,
                     .spacing = edges->spacing_cells,
                     .shortest = edges->shortest_cells,
                     .sharp = edges->sharp};
    build.finest = build.unit;
    for (size_t at = 1; at < MOST_SYMBOLS; at++) {
        const float *widths = code->widths[code->coding == FOBRX_CODING_PPM ? LOW : HIGH];
        build.finest =
            widths[at] > 0 ? fminf(build.finest, widths[at] - widths[at - 1]) : build.finest;
    }
    rules->state_count = rules->arc_count = 0;
    rules->step = code->step;
    rules->per_step = code->step > 0 ? 1 / code->step : 0;
    rules->pause = code_longest_gap(code) + PAUSE_UNITS * build.unit;
    rules->noise_cells = edges->noise_cells;
    compile_outside(&build, edges);
    compilers[code->coding](&build);
    join(&build, STATE_FOREIGN_FALL, STATE_ANY_END, 0);
    join(&build, STATE_FRAME_END, STATE_ANY_END, 0);
}

void grammar_allow_stretched_start(const line_code *code, grammar *rules)
{
    builder build = {.code = code, .rules = rules};
    const float most = FIRST_STRETCH_UNITS * code_unit(code);
    for (size_t end = FIRST_CODE_STATE;
         code->coding == FOBRX_CODING_PWM && !code->gap_first && end < rules->state_count; end++) {
        if (rules->states[end].symbol != NO_SYMBOL) {
            const float pulse = code->widths[HIGH][rules->states[end].symbol];
            const float cost_nats = FIRST_STRETCH_NATS + logf((float)code->symbol_count) +
                                    looseness_nats(rules, most / sqrtf(2 * (float)M_PI));
            add_arc(&build, ARC_TIMED, STATE_FRAME_START, end, pulse, cost_nats)->longest =
                pulse + most;
        }
    }
}

void grammar_reverse(const grammar *forward, grammar *reversed)
{
    *reversed = *forward;
    for (size_t at = 0; at < forward->state_count; at++) {
        reversed->states[at].level = !forward->states[at].level;
        reversed->states[at].first_nats = forward->states[at].last_nats;
        reversed->states[at].last_nats = forward->states[at].first_nats;
    }
    for (size_t at = 0; at < forward->arc_count; at++) {
        const grammar_arc *arc = &forward->arcs[forward->arc_count - 1 - at];
        reversed->arcs[at] = *arc;
        reversed->arcs[at].from = arc->to;
        reversed->arcs[at].to = arc->from;
    }
}
