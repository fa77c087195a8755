#include "makes/match.h"

#include <string.h>

#include "makes/surroundings.h"
#include "makes/timing.h"

enum {
    MOST_TRAILING_SYMBOLS = 8, /* after the data that follow a sync word */
    MOST_UNSENT_ZEROS = 16     /* that end an RZ or NRZ frame, and look like the pause */
};

/* How near a gap must be to a symbol's own to stand for that symbol. */
static const float SAME_GAP_SHARE = 0.1F;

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
        return may_lack(kind->stop) || (kind->stop_may_lack && (seen->frames == 1 || seen->weak));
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

/* A receiver's AGC may stretch the first pulse of a press out of shape. Its gap still tells. */
static bool take_with_first_gap(const make *kind, const sighting *seen, bit_string *bits)
{
    for (uint8_t symbol = 0; symbol < 2; symbol++) {
        const float gap_us = code_shape(seen->code, symbol).trail;
        if (fabsf(seen->context->before_us[0] - gap_us) < SAME_GAP_SHARE * gap_us) {
            bits->at[bits->count++] = symbol;
            append_symbols(kind, seen, 0, seen->count, bits);
            return true;
        }
    }
    return false;
}

static bool take_data(const make *kind, const sighting *seen, size_t length, match *found)
{
    found->first = found->count = found->code.count = 0;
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
    if (kind->first_pulse_may_stretch && kind->symbol_count == 2 && seen->count + 1 == length) {
        return take_with_first_gap(kind, seen, &found->code);
    }
    const size_t first = kind->sync_word.count ? after_sync_word(kind->sync_word, seen) : 0;
    const size_t unsent = seen->code->step > 0 ? MOST_UNSENT_ZEROS : 0;
    const size_t trailing = kind->sync_word.count ? MOST_TRAILING_SYMBOLS : 0;
    if ((unsent == 0 && trailing == 0) || first + length > seen->count + unsent ||
        first + length + trailing < seen->count) {
        return false;
    }
    append_symbols(kind, seen, first, length, &found->code);
    return true;
}

static void copy_rotated(const bit_string *from, size_t turn, bit_string *to)
{
    to->count = from->count;
    memcpy(to->at, from->at + turn, from->count - turn);
    memcpy(to->at + from->count - turn, from->at, turn);
}

/* Turns the data into the make's bits. False if they cannot be that make's. */
static bool translate(const make *kind, match *found)
{
    bit_string data;
    copy_rotated(&found->code, 0, &data);
    for (size_t turn = 0; turn < (kind->cyclic ? data.count : 1); turn++) {
        copy_rotated(&data, turn, &found->code);
        if (!transform_bits(&kind->transforms, kind->words, &found->code)) {
            continue;
        }
        copy_rotated(&found->code, 0, &found->plain);
        if (transform_bits(&kind->unscramble, kind->words, &found->plain) &&
            bits_pass(&found->plain, kind->fixed)) {
            return true;
        }
    }
    return false;
}

bool match_make(const make *kind, const sighting *seen, match *found)
{
    if (kind->coding != seen->code->coding || kind->symbol_count != seen->code->symbol_count) {
        return false;
    }
    for (size_t i = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
        if (!take_data(kind, seen, kind->lengths[i], found)) {
            continue;
        }
        found->unit_us = fitting_unit_us(kind, seen);
        if (within(kind->unit_us, found->unit_us) && translate(kind, found)) {
            const bool has_stop = found->count > 0 && found->first + found->count < seen->count;
            found->framing = fit_framing(kind, seen, found->first > 0, has_stop, found->unit_us);
            return true;
        }
    }
    return false;
}
