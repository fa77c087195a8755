#include "file_sender.h"

#include <stdlib.h>

static const double USUAL_PAUSE_UNITS = 60;
enum {
    PREAMBLE_SYMBOLS = 8,
    SQUARE_ZEROS = 40
};

static void set_choice(bit_string *bits, bit_choice chosen, size_t first, size_t width,
                       uint64_t value)
{
    for (size_t i = 0; i < width; i++) {
        bits->at[chosen.places[first + i]] = value >> (width - 1 - i) & 1U;
    }
}

static void obey_test(const bit_test *test, gen_random *random, bit_string *bits)
{
    const word_list words = test->words;
    for (size_t at = 0; at < test->bits.count; at += words.width) {
        uint64_t value = words.values[gen_below(random, words.count)];
        while (test->forbidden && word_index(words, value) < words.count) {
            value = gen_next(random) & low_bits(words.width);
        }
        set_choice(bits, test->bits, at, words.width, value);
    }
}

static void choose_plain_bits(const make *kind, gen_random *random, bit_string *bits)
{
    bits->count = transformed_count(&kind->transforms, kind->words, kind->lengths[0]);
    for (size_t at = 0; at < bits->count; at++) {
        bits->at[at] = (uint8_t)gen_below(random, 2);
    }
    for (const bit_test *test = kind->fixed; test; test = test->next) {
        obey_test(test, random, bits);
    }
    for (const check_rule *rule = kind->checks; rule; rule = rule->next) {
        for (size_t at = 0; check_applies(rule, bits) && at < rule->at.count; at++) {
            bits->at[rule->at.places[at]] = check_wanted_bit(rule, bits, at);
        }
    }
}

static void append_value(bit_string *bits, uint64_t value, size_t width)
{
    while (width-- > 0) {
        bits->at[bits->count++] = value >> width & 1U;
    }
}

static void undo_step(transform step, word_list words, bit_string *bits)
{
    const bit_string given = *bits;
    bits->count = 0;
    for (size_t at = 0; at < given.count; at++) {
        if (step == TRANSFORM_INVERT) {
            append_value(bits, !given.at[at], 1);
        } else if (step == TRANSFORM_XOR_CHAIN) {
            append_value(bits, given.at[at] ^ (at >= 8 ? bits->at[at - 8] : 0), 1);
        } else if (step == TRANSFORM_REFLECT_BYTES) {
            append_value(bits, given.at[at ^ 7U], 1);
        } else if (step == TRANSFORM_PAIRS || step == TRANSFORM_INTERTECHNO_PAIRS) {
            append_value(bits, 1U + given.at[at], 2);
        } else if (step != TRANSFORM_WORDS || words.count != 16) {
            abort(); /* no built-in make takes another step yet */
        } else if (at % 4 == 0) {
            append_value(bits, words.values[bits_value(&given, at, 4)], words.width);
        }
    }
}

static void undo_steps(const transform_list *list, word_list words, bit_string *bits)
{
    for (size_t i = list->count; i-- > 0;) {
        undo_step(list->steps[i], words, bits);
    }
}

static double typical_units(range allowed)
{
    return isinf(allowed.most) ? 2 * allowed.least : (allowed.least + allowed.most) / 2;
}

static void add_run(remote *fob, bool high, double us)
{
    if (us > 0 && (high || fob->frame.count > 0)) {
        gen_runs_add(&fob->frame, high, us);
    }
}

static void add_symbol(const make *kind, uint8_t symbol, double unit_us, remote *fob)
{
    const symbol_shape slot = symbol ? (symbol_shape){0, 1, 1} : (symbol_shape){2, 0, 0};
    const symbol_shape shape = kind->coding == FOBRX_CODING_RZ ? slot : kind->shapes[symbol];
    if (kind->square_periods) {
        gen_runs_add_pulses(&fob->frame, 1, unit_us * (1 + symbol), unit_us * (1 + symbol));
        return;
    }
    add_run(fob, false, unit_us * shape.lead);
    add_run(fob, true, unit_us * shape.pulse);
    add_run(fob, false, unit_us * shape.trail);
}

static void add_edge(const make *kind, edge_symbol edge, double unit_us, remote *fob)
{
    if (edge != EDGE_NONE && edge != EDGE_SYNC) {
        add_symbol(kind, edge != EDGE_ZERO, unit_us, fob);
    }
}

static void add_head(const make *kind, double unit_us, remote *fob)
{
    /* Four runs are all that a file can state of a longer preamble. */
    if (kind->before[MOST_FRAMING_RUNS - 1].most > 0) {
        const double period_us = unit_us * typical_units(kind->before[MOST_FRAMING_RUNS - 1]);
        gen_runs_add_pulses(&fob->frame, PREAMBLE_SYMBOLS, period_us, period_us);
    }
    for (size_t run = MOST_FRAMING_RUNS; run-- > 0;) {
        add_run(fob, run % 2, unit_us * typical_units(kind->before[run]));
    }
    for (size_t at = 0; kind->square_periods && at < SQUARE_ZEROS; at++) {
        add_symbol(kind, 0, unit_us, fob);
    }
    const word_list sync = kind->sync_word;
    for (size_t weight = sync.count ? sync.width + PREAMBLE_SYMBOLS : 0; weight-- > 0;) {
        add_symbol(kind, sync.values[0] >> weight & 1U, unit_us, fob);
    }
    add_edge(kind, kind->start, unit_us, fob);
}

static void add_tail(const make *kind, double unit_us, remote *fob)
{
    add_edge(kind, kind->stop, unit_us, fob);
    if (kind->coding == FOBRX_CODING_PPM || (kind->square_periods && !kind->after[1].most)) {
        add_run(fob, true, unit_us);
    }
    for (size_t run = 0; run < MOST_FRAMING_RUNS; run++) {
        const bool closes_wave = kind->square_periods && run == 0;
        add_run(fob, run % 2, closes_wave ? 0 : unit_us * typical_units(kind->after[run]));
    }
}

void send_from_file(const make *kind, remote *fob)
{
    const double unit_us = sqrtf(kind->unit_us.least * kind->unit_us.most);
    bit_string bits;
    choose_plain_bits(kind, fob->random, &bits);
    undo_steps(&kind->unscramble, kind->words, &bits);
    write_hex(fob->reading, &bits, kind->code_bits ? kind->code_bits : bits.count);
    undo_steps(&kind->transforms, kind->words, &bits);
    add_head(kind, unit_us, fob);
    for (size_t at = 0; at < bits.count; at++) {
        add_symbol(kind, bits.at[at], unit_us, fob);
    }
    add_tail(kind, unit_us, fob);
    const bool has_runs = kind->before[0].most > 0 || kind->after[0].most > 0;
    const double pause = has_runs || !kind->pause.most ? 0 : typical_units(kind->pause);
    const double lead = kind->start == EDGE_ZERO ? kind->shapes[0].lead : 0;
    fob->gap_us = unit_us * (pause > 0 ? pause + lead : USUAL_PAUSE_UNITS);
}
