#include "makes/match.h"

#include <string.h>

#include "linecode/tuning.h"
#include "support/numeric.h"

static bool is_edge(edge_symbol edge, uint8_t symbol)
{
    return edge == EDGE_EITHER ||
           (symbol ? edge == EDGE_ONE || edge == EDGE_SYNC : edge == EDGE_ZERO);
}

static bool may_lack(edge_symbol edge)
{
    return edge == EDGE_NONE || edge == EDGE_SYNC;
}

/* Whether the symbols are `length` of data, with the make's start and stop around them. */
static bool has_length(const make *kind, const sighting *seen, size_t length, size_t *first)
{
    *first = !may_lack(kind->start) || (kind->start == EDGE_SYNC && seen->count > length);
    const size_t stop_at = *first + length;
    if (length == 0 || seen->count < stop_at ||
        (*first && !is_edge(kind->start, seen->symbols[0]))) {
        return false;
    }
    if (seen->count == stop_at) {
        /* A short stop pulse opens the next frame, and noise may hide it. */
        return may_lack(kind->stop) ||
               (kind->stop == EDGE_ZERO && (seen->frames == 1 || seen->weak));
    }
    return seen->count == stop_at + 1 && is_edge(kind->stop, seen->symbols[stop_at]);
}

static void append_symbols(const make *kind, const sighting *seen, size_t first, size_t count,
                           bit_string *bits)
{
    const size_t symbol_bits = code_symbol_bits(seen->code);
    for (size_t at = first; at < first + count; at++) {
        for (size_t weight = symbol_bits; weight-- > 0;) {
            bits->at[bits->count++] = at < seen->count ? seen->symbols[at] >> weight & 1U : 0;
        }
    }
    if (kind->differential) {
        undo_manchester_differences(bits, first > 0 ? seen->symbols[first - 1] : 1);
    }
}

/* The symbol after the first sync word; past the end if there is none. */
static size_t after_sync_word(word_list words, const sighting *seen)
{
    uint64_t latest = 0;
    for (size_t at = 0; at < seen->count; at++) {
        latest = (latest << 1 | seen->symbols[at]) & low_bits(words.width);
        if (at + 1 >= words.width && word_index(words, latest) < words.count) {
            return at + 1;
        }
    }
    return SIZE_MAX / 2;
}

static bool take_data(const make *kind, const sighting *seen, size_t length, match *found)
{
    found->first = found->count = found->sync_end = found->code.count = 0;
    if (kind->square_periods) {
        return bits_of_square_periods(seen->symbols, seen->count, length, &found->code);
    }
    if (kind->runs_as_levels) {
        return bits_of_levels(seen->symbols, seen->count, length, &found->code);
    }
    if (kind->sync_word.count == 0 && has_length(kind, seen, length, &found->first)) {
        found->count = length;
        append_symbols(kind, seen, found->first, length, &found->code);
        return true;
    }
    found->first = 0;
    const size_t first = kind->sync_word.count ? after_sync_word(kind->sync_word, seen) : 0;
    const size_t unsent = seen->code->step > 0 ? MOST_UNSENT_ZEROS : 0;
    const size_t trailing = kind->sync_word.count ? MOST_TRAILING_SYMBOLS : 0;
    if ((unsent == 0 && trailing == 0) || first + length > seen->count + unsent ||
        first + length + trailing < seen->count) {
        return false;
    }
    found->sync_end = first;
    append_symbols(kind, seen, first, length, &found->code);
    return true;
}

static void copy_rotated(const bit_string *from, size_t turn, bit_string *to)
{
    to->count = from->count;
    memcpy(to->at, from->at + turn, from->count - turn);
    memcpy(to->at + from->count - turn, from->at, turn);
}

/* Turns the data into the make's bits. */
static match_outcome translate(const make *kind, match *found)
{
    bit_string data;
    copy_rotated(&found->code, 0, &data);
    found->data_bits = data.count;
    match_outcome outcome = MATCH_WRONG_STEP;
    for (size_t turn = 0; outcome != MATCH_FOUND && turn < (kind->cyclic ? data.count : 1);
         turn++) {
        copy_rotated(&data, turn, &found->code);
        if (!transform_bits(&kind->transforms, kind->words, &found->code)) {
            continue;
        }
        copy_rotated(&found->code, 0, &found->plain);
        if (transform_bits(&kind->unscramble, kind->words, &found->plain)) {
            outcome = bits_pass(&found->plain, kind->fixed) ? MATCH_FOUND : MATCH_WRONG_FIXED_BITS;
        }
    }
    return outcome;
}

match_outcome match_make(const make *kind, const sighting *seen, match *found)
{
    match_outcome outcome = MATCH_WRONG_LENGTH;
    size_t fitting = 0;
    for (size_t i = 0; outcome != MATCH_FOUND && i < MOST_LENGTHS && kind->lengths[i]; i++) {
        if (take_data(kind, seen, kind->lengths[i], found)) {
            outcome = translate(kind, found);
            fitting = kind->lengths[i];
        }
    }
    found->check = FOBRX_CHECK_NONE;
    found->checked_bits = 0;
    if (outcome == MATCH_FOUND) {
        found->check = checks_run(kind->checks, &found->plain, &found->checked_bits);
    } else if (fitting > 0) {
        take_data(kind, seen, fitting, found); /* a later length has overwritten it */
        outcome = translate(kind, found);
    }
    return outcome;
}

float match_vouched_nats(const make *kind, const match *found)
{
    /* A step that shortens the frame allows only so many of its patterns. */
    const size_t spare_bits = found->data_bits - LESSER(found->plain.count, found->data_bits);
    float nats = BIT_NATS * (float)(found->checked_bits + spare_bits);
    for (const bit_test *test = kind->fixed; test; test = test->next) {
        const float share = ldexpf((float)test->words.count, -(int)test->words.width);
        const size_t groups =
            test->bits.reach <= found->plain.count ? test->bits.count / test->words.width : 0;
        nats -= groups > 0 ? (float)groups * logf(test->forbidden ? 1 - share : share) : 0;
    }
    return nats;
}
