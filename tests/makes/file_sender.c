#include "file_sender.h"

#include <stdlib.h>
#include <string.h>

#include "makes/registry.h"
#include "support/numeric.h"

static const double USUAL_PAUSE_UNITS = 60;
enum {
    PREAMBLE_SYMBOLS = 8,
    SQUARE_ZEROS = 40,
    MOST_ROUNDS = 8 /* one for each byte of the longest chain, and one to see that it holds */
};

static void set_choice(bit_string *bits, bit_choice chosen, size_t first, size_t width,
                       uint64_t value)
{
    for (size_t i = 0; i < width; i++) {
        bits->at[chosen.places[first + i]] = value >> (width - 1 - i) & 1U;
    }
}

static void obey_tests(const bit_test *tests, gen_random *random, bit_string *bits)
{
    for (const bit_test *test = tests; test; test = test->next) {
        const word_list words = test->words;
        for (size_t at = 0; test->bits.reach <= bits->count && at < test->bits.count;
             at += words.width) {
            uint64_t value = choice_value(bits, test->bits, at, words.width);
            while ((word_index(words, value) < words.count) == test->forbidden) {
                value = test->forbidden ? gen_next(random) & low_bits(words.width)
                                        : words.values[gen_below(random, words.count)];
            }
            set_choice(bits, test->bits, at, words.width, value);
        }
    }
}

static void obey_checks(const check_rule *rules, bit_string *bits)
{
    for (const check_rule *rule = rules; rule; rule = rule->next) {
        for (size_t at = 0; check_applies(rule, bits) && at < rule->at.count; at++) {
            bits->at[rule->at.places[at]] = check_wanted_bit(rule, bits, at);
        }
    }
}

/* By fixed-point iteration, which solves a chain of XORs. The bits stay as they are where it does
 * not settle. */
static void undo_rewrite(const rewrite_rule *rule, bit_string *bits)
{
    bit_string guess = *bits;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        bit_string result = guess;
        if (!rewrite_bits(rule, &result)) {
            return;
        }
        if (memcmp(result.at, bits->at, bits->count) == 0) {
            *bits = guess;
            return;
        }
        for (size_t at = 0; at < bits->count; at++) {
            guess.at[at] ^= result.at[at] ^ bits->at[at];
        }
    }
}

static void undo_step(transform step, word_list words, bit_string *bits)
{
    const bit_string given = *bits;
    bits->count = 0;
    for (size_t at = 0; at < given.count; at++) {
        if (step == TRANSFORM_INVERT) {
            bits_append(bits, !given.at[at], 1);
        } else if (step == TRANSFORM_REFLECT_BYTES) {
            bits_append(bits, given.at[at ^ 7U], 1);
        } else if (step == TRANSFORM_PAIRS || step == TRANSFORM_INTERTECHNO_PAIRS) {
            bits_append(bits, 1U + given.at[at], 2);
        } else if (step != TRANSFORM_WORDS || words.count != 16) {
            abort(); /* no built-in make takes another step yet */
        } else if (at % 4 == 0) {
            bits_append(bits, words.values[bits_value(&given, at, 4)], words.width);
        }
    }
}

static void undo_steps(const transform_list *list, word_list words, bit_string *bits)
{
    for (size_t i = list->count; i-- > 0;) {
        if (list->steps[i] == TRANSFORM_REWRITE) {
            undo_rewrite(list->rewrites[i], bits);
        } else {
            undo_step(list->steps[i], words, bits);
        }
    }
}

/* Finds symbols for the wanted bits, and appends their code. False if the make cannot send them. */
static bool choose_symbols(const make *kind, bit_string bits, const bit_test *half,
                           gen_random *random, bit_string *symbols, bit_string *code)
{
    obey_tests(kind->fixed, random, &bits);
    obey_tests(half, random, &bits);
    obey_checks(kind->checks, &bits);
    undo_steps(&kind->unscramble, kind->words, &bits);
    undo_steps(&kind->transforms, kind->words, &bits);

    const size_t symbol_bits = bits_to_count(kind->symbol_count);
    symbols->count = 0;
    for (size_t at = 0; at < bits.count; at += symbol_bits) {
        const uint64_t symbol = bits_value(&bits, at, symbol_bits);
        symbols->at[symbols->count++] = symbol < kind->symbol_count ? (uint8_t)symbol : 1;
    }
    bits.count = 0;
    for (size_t at = 0; at < symbols->count; at++) {
        bits_append(&bits, symbols->at[at], symbol_bits);
    }
    if (!transform_bits(&kind->transforms, kind->words, &bits)) {
        return false;
    }
    for (size_t at = 0; at < (kind->code_bits ? kind->code_bits : bits.count); at++) {
        bits_append(code, bits.at[at], 1);
    }
    size_t checked_bits;
    return transform_bits(&kind->unscramble, kind->words, &bits) && bits_pass(&bits, kind->fixed) &&
           bits_pass(&bits, half) &&
           checks_run(kind->checks, &bits, &checked_bits) != FOBRX_CHECK_FAILED;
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
        /* The preamble goes on as the word begins. */
        add_symbol(kind, sync.values[0] >> LESSER(weight, sync.width - 1) & 1U, unit_us, fob);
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

static double pause_us(const make *kind, double unit_us)
{
    if (kind->before[0].most > 0 || kind->after[0].most > 0 || kind->pause.most == 0) {
        return unit_us * USUAL_PAUSE_UNITS;
    }
    /* The gap with which a frame's first symbol begins is sent as a part of the pause. */
    const double lead = kind->start == EDGE_ZERO ? kind->shapes[0].lead : 0;
    return unit_us * (typical_units(kind->pause) + lead);
}

size_t plain_bit_count(const make *kind, size_t length)
{
    return transformed_count(&kind->transforms, kind->words,
                             length * bits_to_count(kind->symbol_count));
}

bool send_bits_from_file(const make *kind, const bit_string *wanted, remote *fob)
{
    const size_t frames = kind->halves[0] ? 2 : 1;
    bit_string symbols[2];
    bit_string code = {.count = 0};
    for (size_t i = 0; i < frames; i++) {
        if (!choose_symbols(kind, *wanted, kind->halves[i], fob->random, &symbols[i], &code)) {
            return false;
        }
    }
    write_hex(fob->reading, &code, code.count);
    const double unit_us = sqrtf(kind->unit_us.least * kind->unit_us.most);
    fob->gap_us = pause_us(kind, unit_us);
    for (size_t i = 0; i < frames; i++) {
        add_run(fob, false, fob->gap_us);
        add_head(kind, unit_us, fob);
        for (size_t at = 0; at < symbols[i].count; at++) {
            add_symbol(kind, symbols[i].at[at], unit_us, fob);
        }
        add_tail(kind, unit_us, fob);
    }
    return true;
}

void send_from_file(const make *kind, size_t length, remote *fob)
{
    bit_string bits = {.count = plain_bit_count(kind, length)};
    do {
        for (size_t at = 0; at < bits.count; at++) {
            bits.at[at] = (uint8_t)gen_below(fob->random, 2);
        }
    } while (!send_bits_from_file(kind, &bits, fob));
}

bool is_heard_as_sent(const make *kind, const remote *fob, const hearing *heard)
{
    bool right = heard->count == (kind->halves[0] ? 2 : 1);
    for (size_t i = 0; right && i < heard->count; i++) {
        const heard_record *record = &heard->records[i];
        const size_t digits = strcspn(record->reading, " ");
        right = strstr(record->makes, kind->name) &&
                (!is_won_by(record, kind->name) ||
                 (digits == strlen(fob->reading) &&
                  strncmp(record->reading, fob->reading, digits) == 0));
    }
    return right;
}

size_t sum_over_makes(size_t (*count)(const make *kind, size_t length))
{
    const fobrx_makes *makes = shared_makes();
    size_t sum = 0;
    for (size_t index = 0; index < makes->count; index++) {
        const make *kind = makes->sorted[index];
        for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
            sum += count(kind, kind->lengths[i]);
        }
    }
    return sum;
}
