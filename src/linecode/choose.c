#include "linecode/choose.h"

#include "linecode/square.h"
#include "support/numeric.h"

enum {
    INNER_PREAMBLE_PULSES = 18,
    /* In NRZ, further equal bits cost nothing: the end of a long run is hard to guess without a
     * code too. Zeros must go on for longer, since clicks have long gaps as well. */
    SURPRISING_ONES = 4,
    SURPRISING_ZEROS = 10,
    MONOTONOUS_NRZ_PERIOD = 6,
    PREAMBLE_NRZ_PERIOD = 4, /* on a grid that is too fine, a square wave has up to this period */
    FEWEST_RUNS_PER_ODD = 8
};
/* One symbol over and over is more often a beat or a hum than a code. */
static const float MONOTONOUS_SHARE = 0.35F;
static const float UNUSUAL_SHARE = 0.95F;
/* A symbol this many steps off its model on average is worth decoding again. */
static const float REFIT_STEPS = 0.2F;
/* The simpler explanation must be this much better before a later proposal displaces it. */
static const float DISPLACE_NATS = 1;

size_t path_frame_length(const trellis *decoded, size_t first)
{
    size_t end = first + 1;
    while (end < decoded->path_count && !decoded->path[end].first) {
        end++;
    }
    return end - first;
}

/* For how many symbols the first `period` of them go on repeating. */
static size_t periodic_length(const path_symbol *symbols, size_t count, size_t period)
{
    size_t at = LESSER(period, count);
    while (at < count && symbols[at].bit == symbols[at - period].bit) {
        at++;
    }
    return at;
}

/* One symbol throughout, or in NRZ one short pattern. */
static bool is_monotonous(bool nrz, const path_symbol *symbols, size_t count)
{
    for (size_t period = 1; period <= (nrz ? MONOTONOUS_NRZ_PERIOD : 1); period++) {
        if (periodic_length(symbols, count, period) == count) {
            return true;
        }
    }
    return false;
}

/* Runs of even lengths only: a code of twice the unit, whose preamble would pass for data here. */
static bool is_doubled(bool nrz, const path_symbol *symbols, size_t count)
{
    size_t runs = 0;
    size_t odd_runs = 0;
    for (size_t at = 1, start = 0; at < count; at++) {
        const bool same = symbols[at].bit == symbols[at - 1].bit;
        if (nrz && !same) {
            runs++;
            odd_runs += (at - start) % 2;
            start = at;
        } else if (!nrz) {
            runs += 1 + same;
            odd_runs += same ? 2 : 0;
        }
    }
    return odd_runs * FEWEST_RUNS_PER_ODD < runs;
}

static float long_run_refund_nats(const path_symbol *symbols, size_t count)
{
    float refund = 0;
    for (size_t at = 1, run = 1; at < count; at++) {
        run = symbols[at].bit == symbols[at - 1].bit ? run + 1 : 1;
        const size_t surprising = symbols[at].bit ? SURPRISING_ONES : SURPRISING_ZEROS;
        refund += run > surprising ? BIT_NATS : 0;
    }
    return refund;
}

/* The length of the preamble that NRZ symbols start with, or 0. */
static size_t nrz_preamble_length(const path_symbol *symbols, size_t count)
{
    const size_t run = periodic_length(symbols, count, 1);
    for (size_t period = run + 1; period <= PREAMBLE_NRZ_PERIOD; period++) {
        const size_t length = periodic_length(symbols, count, period);
        if (length >= period * PREAMBLE_PULSES) {
            return length;
        }
    }
    return 0;
}

path_worth path_evidence(const line_code *code, const path_symbol *symbols, size_t count)
{
    const bool nrz = code->coding == FOBRX_CODING_NRZ;
    /* Jitter can split one square wave into two symbols that are all but the same. */
    const bool alike = !code_is_gridded(code) && shape_is_square(code->shapes[0]) &&
                       shape_is_square(code->shapes[1]) &&
                       shape_length(code->shapes[1]) < 1.3F * shape_length(code->shapes[0]);
    /* In PWM of a constant period, a square symbol is a bit like any other. */
    const bool squares_are_preamble =
        alike || code->coding != FOBRX_CODING_PWM || !code_keeps_period(code);
    const bool monotonous = is_monotonous(nrz, symbols, count) ||
                            (code_is_gridded(code) && is_doubled(nrz, symbols, count));
    const float refund = nrz && !monotonous ? long_run_refund_nats(symbols, count) : 0;
    float whole[2] = {refund, refund};
    float data[2] = {refund, refund};
    size_t preamble_symbols = 0;

    for (size_t start = 0, end = 0; start < count; start = end) {
        float stretch[2] = {0, 0};
        const size_t nrz_preamble = nrz ? nrz_preamble_length(symbols + start, count - start) : 0;
        for (end = start;
             end == start || end < start + nrz_preamble ||
             (end < count && (alike || (symbols[end].bit != symbols[end - 1].bit) == nrz));
             end++) {
            stretch[0] += symbols[end].by_likelihood;
            stretch[1] += symbols[end].by_timing;
        }
        const size_t length = end - start;
        /* Further into a Manchester frame, a byte or two of equal bits are just data. */
        const size_t least = code->coding == FOBRX_CODING_MANCHESTER && start > 1
                                 ? INNER_PREAMBLE_PULSES
                                 : PREAMBLE_PULSES;
        const bool preamble = nrz ? nrz_preamble > 0
                                  : length >= least && squares_are_preamble &&
                                        shape_is_square(code->shapes[symbols[start].bit]);

        for (size_t measure = 0; measure < 2; measure++) {
            whole[measure] += stretch[measure];
            data[measure] +=
                fminf(stretch[measure], stretch[measure] * (preamble     ? 0
                                                            : monotonous ? MONOTONOUS_SHARE
                                                                         : 1));
        }
        preamble_symbols += preamble ? length : 0;
    }
    return (path_worth){fminf(whole[0], whole[1]), fminf(data[0], data[1]), preamble_symbols};
}

static code_choice judge(const soft_levels *levels, const line_code *code, const trellis *decoded)
{
    code_choice choice = {.code = *code};
    const span_list *pulses = &levels->pulses;
    size_t pulse = 0;
    size_t inside = 0;
    size_t preamble = 0;
    for (size_t first = 0, count = 0; first < decoded->path_count; first += count) {
        count = path_frame_length(decoded, first);
        const float evidence =
            path_evidence(code, decoded->path + first, count).data_nats - FRAME_COST_NATS;
        if (evidence <= 0) {
            continue;
        }
        const size_t inside_before = inside;
        const float start = decoded->grid.cells[decoded->path[first].start];
        const float end = decoded->grid.cells[decoded->path[first + count - 1].end];
        for (; pulse < pulses->count && pulses->spans[pulse].start < end; pulse++) {
            inside += pulses->spans[pulse].end > start;
            preamble += pulses->spans[pulse].end <= start && in_square_wave(pulses, pulse);
        }
        /* In noise, PWM of two near widths reads a preamble's jitter as bits. */
        const size_t own = inside - inside_before;
        const float preamble_share = code->coding == FOBRX_CODING_PWM
                                         ? square_wave_share(pulses->spans + pulse - own, own)
                                         : 0;
        choice.evidence += evidence * (1 - preamble_share);
    }
    /* Most PWM keeps its bit period, so one that does not loses a tie. */
    if (code->coding == FOBRX_CODING_PWM && !code_keeps_period(code)) {
        choice.evidence *= UNUSUAL_SHARE;
    }
    choice.explained = (float)inside / (float)GREATER(pulses->count - preamble, 1);
    return choice;
}

/* Sets each symbol's length to its mean on the path. Returns the largest change in steps. */
static float refit(line_code *code, const trellis *decoded)
{
    float cells[2] = {0, 0};
    float counts[2] = {0, 0};
    for (size_t at = 0; at + 1 < decoded->path_count; at++) {
        const path_symbol *symbol = &decoded->path[at];
        if (!symbol->first && !symbol[1].first) {
            cells[symbol->bit] +=
                decoded->grid.cells[symbol->end] - decoded->grid.cells[symbol->start];
            counts[symbol->bit]++;
        }
    }
    if (counts[0] + counts[1] < 8) {
        return 0;
    }
    /* Slips fall between symbols, so they tell the clock, and not which symbol was long. */
    const float factor = (cells[0] + cells[1]) / (counts[0] * shape_length(code->shapes[0]) +
                                                  counts[1] * shape_length(code->shapes[1]));
    *code = code_scaled(*code, factor);
    return fabsf(factor - 1) * fmaxf((float)decoded->symbols[1].steps, 3 * GRID_STEPS_PER_UNIT);
}

/* Decodes with one code, after fitting its lengths to the signal. */
static code_choice choose_given(const soft_levels *levels, line_code code, bool fixed_unit,
                                trellis *decoded, scratch *pool)
{
    const scratch_mark mark = pool->top;
    for (int pass = 0; trellis_decode(levels, &code, decoded, pool); pass++) {
        const code_choice choice = judge(levels, &code, decoded);
        if (pass == 2 || fixed_unit || choice.evidence == 0 ||
            refit(&code, decoded) < REFIT_STEPS) {
            return choice;
        }
        pool->top = mark;
    }
    return (code_choice){0};
}

code_choice choose_code(const soft_levels *levels, const span_list *proposing,
                        code_constraints constraints, trellis *decoded, scratch *pool)
{
    line_code codes[MOST_PROPOSALS];
    const size_t count = propose_codes(proposing, levels->blur_cells, constraints, codes);
    float evidence[FOBRX_CODING_SLOT + 1] = {0};
    code_choice best = {0};
    for (size_t at = 0; at < count; at++) {
        const scratch_mark mark = pool->top;
        trellis tried;
        const code_choice choice =
            choose_given(levels, codes[at], constraints.unit_cells > 0, &tried, pool);
        evidence[codes[at].coding] = fmaxf(evidence[codes[at].coding], choice.evidence);
        if (choice_merit(&choice) > choice_merit(&best) + DISPLACE_NATS) {
            best = choice;
            *decoded = tried;
        } else {
            pool->top = mark;
        }
    }
    for (size_t coding = 0; coding < COUNT_OF(evidence); coding++) {
        if (coding != best.code.coding && evidence[coding] > best.runner_up_evidence) {
            best.runner_up = (fobrx_coding)coding;
            best.runner_up_evidence = evidence[coding];
        }
    }
    return best;
}
