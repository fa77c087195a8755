#include "inspect/why.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "inspect/context.h"
#include "makes/appraise.h"
#include "makes/grammar.h"
#include "makes/halves.h"
#include "makes/match.h"
#include "makes/timing.h"
#include "makes/tuning.h"
#include "receiver/search.h"
#include "support/numeric.h"

typedef struct {
    const make *kind;
    const blind_reading *blind;
    const frame_view *view;
    char *text; /* of WHY_TEXT_SIZE */
} inquiry;

__attribute__((format(printf, 2, 3))) static void say(const inquiry *self, const char *format, ...)
{
    const size_t used = strlen(self->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text + used, WHY_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}

static void say_range(const inquiry *self, range allowed)
{
    if (isinf(allowed.most)) {
        say(self, "%.1f or more", allowed.least);
    } else {
        say(self, "%.1f to %.1f", fmaxf(allowed.least, 0), allowed.most);
    }
}

static void say_shape(const inquiry *self, symbol_shape shape, const char *separator)
{
    say(self, "%s[", separator);
    if (shape.lead > 0) {
        say(self, "gap %.4g, ", shape.lead);
    }
    say(self, "pulse %.4g", shape.pulse);
    if (shape.trail > 0) {
        say(self, ", gap %.4g", shape.trail);
    }
    say(self, "]");
}

static void say_widths(const inquiry *self)
{
    const line_code *code = self->view->seen.code;
    for (size_t symbol = 0; symbol < code->symbol_count; symbol++) {
        const symbol_shape us = code_shape(code, symbol);
        say_shape(self, (symbol_shape){roundf(us.lead), roundf(us.pulse), roundf(us.trail)},
                  symbol ? " " : "symbols of ");
    }
    for (size_t symbol = 0; symbol < self->kind->symbol_count; symbol++) {
        say_shape(self, self->kind->shapes[symbol], symbol ? " " : " us, where it has ");
    }
    say(self, " units");
}

static void say_length(const inquiry *self)
{
    const make *kind = self->kind;
    say(self, "%zu %s%s, where it has ", self->view->seen.count,
        kind->symbol_count > 2 ? "symbols" : "bits",
        make_frame_length(kind, 0) > 0 ? " in all" : "");
    for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
        say(self, "%s%zu", i ? " or " : "", kind->lengths[i]);
    }
    say(self, "%s%s%s", kind->sync_word.count ? " behind its sync word" : "",
        kind->start != EDGE_NONE && kind->start != EDGE_SYNC ? " behind a start pulse" : "",
        kind->stop != EDGE_NONE && kind->stop != EDGE_SYNC ? " and a stop pulse" : "");
}

/* Names the first sliced run on one side that is out of its range. False if none is. */
static bool say_side(const inquiry *self, frame_side side, float unit_us)
{
    const frame_view *view = self->view;
    const range *wanted = side == SIDE_BEFORE ? self->kind->before : self->kind->after;
    const frame_context around =
        context_around(&self->blind->levels->pulses, view->cells.start, view->cells.end,
                       code_unit(&view->code) / 2, view_cell_us(self->blind));
    const float *runs_us = side == SIDE_BEFORE ? around.before_us : around.after_us;
    const size_t symbol = view->seen.symbols[side == SIDE_BEFORE ? 0 : view->seen.count - 1];
    for (size_t run = 0; run < MOST_FRAMING_RUNS && wanted[run].most > 0; run++) {
        const float units =
            runs_us[run] / unit_us - (run ? 0 : make_own_gap(self->kind, side, symbol));
        if (!within(wanted[run], units)) {
            const char *run_name = run % 2 ? "pulse" : "gap";
            say(self, "the %s %s %s the frame ", run < 2 ? "first" : "second", run_name,
                side == SIDE_BEFORE ? "before" : "after");
            if (isinf(units)) {
                say(self, "does not end");
            } else {
                say(self, "is %.1f units", fmaxf(units, 0));
            }
            say(self, ", where it has ");
            say_range(self, wanted[run]);
            return true;
        }
    }
    return false;
}

/* To the nearer neighbour; infinite if it has none. */
static float pause_units(const inquiry *self, float unit_us)
{
    const frame_view *view = self->view;
    sighting spaced = view->seen;
    spaced.spacing_us =
        view_cell_us(self->blind) * fminf(view_pause_cells(self->blind, view->cells, SIDE_BEFORE),
                                          view_pause_cells(self->blind, view->cells, SIDE_AFTER));
    return make_pause_units(self->kind, &spaced, unit_us);
}

static bool lacks_framing(const inquiry *self, const appraisal *judged)
{
    const make *kind = self->kind;
    const float pause = pause_units(self, judged->unit_us);
    if (!make_states_only_pause(kind)) {
        const bool lacks = judged->framing == FRAMING_ABSENT ||
                           (judged->framing == FRAMING_OPEN && isfinite(pause));
        if (lacks && !say_side(self, SIDE_BEFORE, judged->unit_us) &&
            !say_side(self, SIDE_AFTER, judged->unit_us)) {
            say(self, "the runs beside the frame are not its own");
        }
        return lacks;
    }
    if (isfinite(pause) ? within(kind->pause, pause) : judged->framing != FRAMING_ABSENT) {
        return false;
    }
    if (isfinite(pause)) {
        say(self, "a pause of %.1f units", pause);
    } else {
        say(self, "no pause beside the frame");
    }
    say(self, ", where it has ");
    say_range(self, kind->pause);
    return true;
}

static void say_bits(const inquiry *self, uint64_t value, size_t width)
{
    while (width-- > 0) {
        say(self, "%d", (int)(value >> width & 1U));
    }
}

static void say_fixed_bits(const inquiry *self, const bit_string *bits)
{
    for (const bit_test *test = self->kind->fixed; test; test = test->next) {
        const word_list words = test->words;
        for (size_t at = 0; test->bits.reach <= bits->count && at < test->bits.count;
             at += words.width) {
            const uint64_t value = choice_value(bits, test->bits, at, words.width);
            if ((word_index(words, value) < words.count) != test->forbidden) {
                continue;
            }
            say(self, words.width > 1 ? "the bits from %d are " : "bit %d is ",
                (int)test->bits.places[at]);
            say_bits(self, value, words.width);
            say(self, test->forbidden ? ", which it never sends" : ", where it has ");
            for (size_t word = 0; !test->forbidden && word < words.count; word++) {
                say(self, "%s", word ? " or " : "");
                say_bits(self, words.values[word], words.width);
            }
            return;
        }
    }
}

static void say_check(const inquiry *self, const bit_string *bits)
{
    static const char *const names[CHECK_TYPES] = {"parity", "XOR",  "sum",
                                                   "CRC",    "copy", "complement"};
    for (const check_rule *rule = self->kind->checks; rule; rule = rule->next) {
        for (size_t first = 0; check_applies(rule, bits) && first < rule->at.count;
             first += MOST_VALUE_BITS) {
            const size_t width = LESSER(rule->at.count - first, (size_t)MOST_VALUE_BITS);
            const uint64_t sent = choice_value(bits, rule->at, first, width);
            uint64_t wanted = 0;
            for (size_t at = first; at < first + width; at++) {
                wanted = wanted << 1 | check_wanted_bit(rule, bits, at);
            }
            if (sent != wanted) {
                const int digits = (int)(width + 3) / 4;
                say(self, "the %s is %0*" PRIx64 ", where the bits give %0*" PRIx64,
                    names[rule->type], digits, sent, digits, wanted);
                return;
            }
        }
    }
}

static why_test test_timing(const inquiry *self)
{
    const make *kind = self->kind;
    const line_code *code = self->view->seen.code;
    if (code->coding != kind->coding || code->symbol_count != kind->symbol_count) {
        say(self, "%s with %zu symbols, where it has %s with %zu", fobrx_coding_name(code->coding),
            code->symbol_count, fobrx_coding_name(make_coding(kind)), kind->symbol_count);
        return WHY_CODING;
    }
    const float unit_us = fitting_unit_us(kind, &self->view->seen);
    if (!(unit_us > 0)) {
        say_widths(self);
        return WHY_WIDTHS;
    }
    if (!within(kind->unit_us, unit_us)) {
        say(self, "a unit of %.0f us, where it has %.0f to %.0f", unit_us, kind->unit_us.least,
            kind->unit_us.most);
        return WHY_CLOCK;
    }
    return WHY_PASSED;
}

static why_test test_frame(const inquiry *self)
{
    const why_test timing = test_timing(self);
    if (timing != WHY_PASSED) {
        return timing;
    }
    match found;
    const match_outcome outcome = match_make(self->kind, &self->view->seen, &found);
    if (outcome == MATCH_WRONG_LENGTH) {
        say_length(self);
        return WHY_LENGTH;
    }
    const appraisal judged = appraise_frame(self->kind, self->blind, self->view);
    if (found.checked_bits < PROVING_CHECK_BITS && lacks_framing(self, &judged)) {
        return WHY_FRAMING;
    }
    if (outcome == MATCH_WRONG_STEP) {
        say(self,
            "the bits break the rule of a step in its transform, such as a pair that is 00 or 11");
        return WHY_STEPS;
    }
    if (outcome == MATCH_WRONG_FIXED_BITS) {
        say_fixed_bits(self, &found.plain);
        return WHY_FIXED_BITS;
    }
    if (found.check == FOBRX_CHECK_FAILED) {
        say_check(self, &found.plain);
        return WHY_CHECK;
    }
    return WHY_PASSED;
}

bool why_add_frames(why_failure *furthest, const make *kind, const search_result *stages,
                    double sample_rate_hz)
{
    code_choice choice = stages->choice;
    frame_list frames = stages->frames;
    const blind_reading blind = {&stages->demod.levels, &choice, &frames,
                                 .sample_rate_hz = sample_rate_hz};
    scratch pool = {0};
    frame_view view;
    for (size_t at = 0; at < frames.count && view_frame(&blind, &frames.frames[at], &view, &pool);
         at++) {
        why_failure next = {.evidence = frames.frames[at].evidence};
        next.test = test_frame(&(inquiry){kind, &blind, &view, next.text});
        if (next.test > furthest->test ||
            (next.test == furthest->test && next.evidence > furthest->evidence)) {
            *furthest = next;
        }
    }
    const bool had_room = !pool.failed;
    scratch_free(&pool);
    return had_room;
}

static bool is_reading_of(const json_t *reading, const make *kind)
{
    const char *name = json_string_value(json_object_get(reading, "protocol"));
    return name && strcmp(name, kind->name) == 0;
}

static bool is_named(const json_t *records, const make *kind)
{
    bool named = false;
    for (size_t at = 0; at < json_array_size(records); at++) {
        const json_t *record = json_array_get(records, at);
        const json_t *also = json_object_get(record, "also");
        named |= is_reading_of(record, kind);
        for (size_t other = 0; other < json_array_size(also); other++) {
            named |= is_reading_of(json_array_get(also, other), kind);
        }
    }
    return named;
}

json_t *why_to_json(const why_failure *furthest, const make *kind, const json_t *records)
{
    static const char *const test_names[] = {"frame",   "coding", "widths", "clock", "length",
                                             "framing", "steps",  "fixed",  "check", "rank"};
    const char *test = test_names[furthest->test];
    const char *text = furthest->text;
    if (furthest->test == WHY_FRAME) {
        text = "there is no frame to test";
    } else if (furthest->test == WHY_PASSED && is_named(records, kind)) {
        test = NULL;
        text = "it passes every test";
    } else if (furthest->test == WHY_PASSED) {
        text =
            has_halves(kind)
                ? "a frame passes every test, but the other half of its message is missing"
                : "a frame passes every test, but gave no record, or another make fits it better";
    }
    return json_pack("{ss ss? ss}", "make", kind->name, "test", test, "text", text);
}
