#include "makes/grammar.h"

#include <string.h>

#include "linecode/tuning.h"
#include "makes/tuning.h"

bool make_has_set_length(const make *kind)
{
    return kind->sync_word.count == 0 && !kind->square_periods && !kind->runs_as_levels &&
           kind->coding != FOBRX_CODING_NRZ && kind->coding != FOBRX_CODING_RZ;
}

static bool is_symbol(edge_symbol edge)
{
    return edge != EDGE_NONE && edge != EDGE_SYNC;
}

size_t make_frame_length(const make *kind, size_t length)
{
    return is_symbol(kind->start) + length + is_symbol(kind->stop);
}

make make_without_rules(const make *kind, size_t length)
{
    make stranger = *kind;
    memset(stranger.lengths, 0, sizeof stranger.lengths);
    stranger.lengths[0] = length;
    stranger.transforms.count = stranger.unscramble.count = 0;
    stranger.fixed = NULL;
    stranger.checks = NULL;
    return stranger;
}

bool make_has_no_pause(const make *kind)
{
    float header_units = 0;
    for (size_t run = 0; run < MOST_FRAMING_RUNS; run++) {
        header_units += kind->before[run].most;
    }
    return kind->before[1].most > 0 && kind->pause.most > 0 && kind->pause.most <= header_units;
}

bool make_states_only_pause(const make *kind)
{
    return kind->pause.most > 0 && kind->before[0].most == 0 && kind->after[0].most == 0;
}

framing make_pause(const make *kind, float unit_cells, float more_units)
{
    return (framing){{{(kind->pause.least + more_units) * unit_cells,
                       (kind->pause.most + more_units) * unit_cells}},
                     1};
}

bool make_is_gap_first(const make *kind)
{
    return kind->coding == FOBRX_CODING_PWM && kind->shapes[0].lead > 0;
}

size_t make_framing_pulses(const make *kind)
{
    return kind->before[MOST_FRAMING_RUNS - 1].most > 0
               ? MOST_PREAMBLE_PULSES
               : (size_t)(kind->before[1].most > 0) + (kind->after[1].most > 0) +
                     (kind->after[3].most > 0) + (kind->start == EDGE_SYNC) +
                     (kind->stop == EDGE_SYNC);
}

float make_own_gap(const make *kind, frame_side side, size_t symbol)
{
    return shape_outer_gap(kind->shapes[symbol], kind->coding, side);
}

float make_pause_units(const make *kind, const sighting *seen, float unit_us)
{
    return seen->spacing_us / unit_us - make_own_gap(kind, SIDE_BEFORE, seen->symbols[0]) -
           make_own_gap(kind, SIDE_AFTER, seen->symbols[seen->count - 1]);
}

static int8_t symbol_of(edge_symbol edge)
{
    return edge == EDGE_ZERO ? 0 : edge == EDGE_ONE ? 1 : NO_SYMBOL;
}

static framing framing_of(const range runs[MOST_FRAMING_RUNS], float unit_cells)
{
    framing scaled = {.count = 0};
    for (; scaled.count < MOST_FRAMING_RUNS && runs[scaled.count].most > 0; scaled.count++) {
        const range units = runs[scaled.count];
        scaled.runs[scaled.count] = (range){units.least * unit_cells, units.most * unit_cells};
    }
    return scaled;
}

/* Where each bit is just one symbol, or its inverse, a fixed bit fixes that symbol. */
static void fix_symbols(const make *kind, size_t length, int8_t *symbols)
{
    const transform_list *steps = &kind->transforms;
    const bool inverts = steps->count == 1 && steps->steps[0] == TRANSFORM_INVERT;
    if (kind->symbol_count > 2 || kind->differential || kind->unscramble.count > 0 ||
        steps->count > (size_t)inverts) {
        return;
    }
    for (const bit_test *test = kind->fixed; test; test = test->next) {
        const size_t width = test->words.width;
        const bool fixes = !test->forbidden && test->words.count == 1 && test->bits.reach <= length;
        for (size_t at = 0; fixes && at < test->bits.count; at++) {
            const bool bit = test->words.values[0] >> (width - 1 - at % width) & 1U;
            symbols[test->bits.places[at]] = (int8_t)(bit != inverts);
        }
    }
}

frame_grammar make_grammar(const make *kind, size_t length, const line_code *code, float unit_cells)
{
    frame_grammar rules = {
        .code = *code,
        .length = make_frame_length(kind, length),
        .sides = {framing_of(kind->before, unit_cells), framing_of(kind->after, unit_cells)}};
    if (length > 0 && rules.length <= MOST_PARSED_SYMBOLS) {
        memset(rules.symbols, NO_SYMBOL, rules.length);
        rules.symbols[0] = symbol_of(kind->start);
        rules.symbols[rules.length - 1] = symbol_of(kind->stop);
        fix_symbols(kind, length, rules.symbols + is_symbol(kind->start));
    }
    return rules;
}

line_code make_line_code(const make *kind, float unit, float bias)
{
    const symbol_shape *shapes = kind->shapes;
    line_code code = {.coding = kind->coding,
                      .symbol_count = kind->symbol_count,
                      .gap_first = make_is_gap_first(kind)};
    float *pulses = code.widths[HIGH];
    float *gaps = code.widths[LOW];
    for (size_t at = 0; at < kind->symbol_count; at++) {
        const bool has_two_runs =
            kind->coding == FOBRX_CODING_MANCHESTER || kind->coding == FOBRX_CODING_PIWM;
        const bool has_own_pulse = at == 0 || kind->coding == FOBRX_CODING_PWM;
        pulses[at] = has_two_runs ? (float)(at + 1) : has_own_pulse ? shapes[at].pulse : 0;
        gaps[at] = has_two_runs ? (float)(at + 1) : shapes[at].lead + shapes[at].trail;
    }
    if (kind->coding == FOBRX_CODING_SLOT) {
        gaps[0] = shapes[1].trail + shapes[0].lead;
        gaps[2] = shapes[0].trail + shapes[1].lead;
    }
    for (size_t at = 0; at < MOST_SYMBOLS; at++) {
        pulses[at] = pulses[at] > 0 ? pulses[at] * unit + bias : 0;
        gaps[at] = gaps[at] > 0 ? gaps[at] * unit - bias : 0;
    }
    code.jitter = 2 * LEAST_JITTER_UNITS * unit;
    return code;
}
