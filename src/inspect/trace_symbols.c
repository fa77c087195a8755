#include "inspect/trace_symbols.h"

#include <string.h>

#include "inspect/values.h"
#include "receiver/symbol_match.h"
#include "support/numeric.h"

/* Another value has a chance of one in a hundred. */
static const float SURE_NATS = 4.6F;
/* A frame that differs from a record in more of its bits than this is not one of its repeats. */
static const double MOST_OUTVOTED_SHARE = 0.15;

static bool is_doubtful(const symbol_odds *odds)
{
    const size_t value = odds_value(odds);
    bool doubtful = false;
    for (size_t other = 0; other < MOST_SYMBOLS; other++) {
        doubtful |= other != value && odds->nats[value] - odds->nats[other] < SURE_NATS;
    }
    return doubtful;
}

static trace_symbol make_symbol(const frame *sent, size_t at, const segment *part_of)
{
    const size_t value = odds_value(&sent->odds[at]);
    const symbol_shape shape = code_shape(&sent->code, value);
    const time_range whole = {segment_time_s(part_of, sent->edges[at]),
                              segment_time_s(part_of, sent->edges[at + 1])};
    const double scale = range_length_s(whole) / shape_length(shape);
    /* In PIWM every other symbol is a gap. */
    const float pulse = sent->code.coding == FOBRX_CODING_PIWM && at % 2 == 1 ? 0 : shape.pulse;
    size_t bit = value ^ (part_of->config->invert && sent->code.symbol_count == 2);
    if (part_of->config->coding == FOBRX_CODING_DIFF_MANCHESTER) {
        bit ^= at > 0 ? odds_value(&sent->odds[at - 1]) : 1;
    }
    return (trace_symbol){
        .whole = whole,
        .pulse = {whole.from_s + shape.lead * scale, whole.from_s + (shape.lead + pulse) * scale},
        .number = NOT_A_BIT,
        .bit = (uint8_t)bit,
        .first = at == 0,
        .doubtful = is_doubtful(&sent->odds[at])};
}

void trace_add_symbols(trace_symbols *symbols, time_range shown, const tap_burst *part,
                       const segment *part_of)
{
    const frame_list *list = &part->stages->frames;
    for (size_t index = 0; index < list->count; index++) {
        const frame *sent = &list->frames[index];
        const time_range lasting = {segment_time_s(part_of, sent->start_sample),
                                    segment_time_s(part_of, sent->end_sample)};
        if (!part_owns_frame(part, sent) || !ranges_overlap(lasting, shown)) {
            continue;
        }
        if (symbols->count + sent->count > TRACE_SYMBOLS) {
            symbols->lost = true;
            return;
        }
        /* Those out of view too, since the frame is matched as a whole. */
        for (size_t at = 0; at < sent->count; at++) {
            symbols->at[symbols->count++] = make_symbol(sent, at, part_of);
        }
    }
}

static const char *digits_of(const json_t *record)
{
    return text_at(record, *text_at(record, "symbols") ? "symbols" : "bits");
}

typedef struct {
    const json_t *record;
    long bit_count;
    long shift; /* the number of the frame's first symbol */
    long score;
} match;

static void try_record(const trace_symbol *symbols, long count, const json_t *record, match *best)
{
    const char *bits = digits_of(record);
    const long bit_count = (long)strlen(bits);
    uint8_t heard[TRACE_SYMBOLS];
    uint8_t sent[FOBRX_MAX_FRAME_BITS];
    for (long at = 0; at < count; at++) {
        heard[at] = symbols[at].bit;
    }
    for (long at = 0; at < bit_count; at++) {
        sent[at] = (uint8_t)(bits[at] - '0');
    }
    const symbol_match found =
        symbols_match((symbol_string){heard, count}, (symbol_string){sent, bit_count});
    if (found.same - found.different > best->score && 2 * found.same > count &&
        (double)found.different <= MOST_OUTVOTED_SHARE * (double)(found.same + found.different)) {
        *best = (match){record, bit_count, found.shift, found.same - found.different};
    }
}

/* Returns the record that the frame carried, or null. */
static const json_t *number_frame(trace_symbol *symbols, long count, const json_t *records)
{
    const time_range lasting = {symbols[0].whole.from_s, symbols[count - 1].whole.to_s};
    match best = {0};
    for (size_t index = 0; index < json_array_size(records); index++) {
        const json_t *record = json_array_get(records, index);
        const double start_s = number_at(record, "time");
        if (ranges_overlap(lasting,
                           (time_range){start_s, start_s + number_at(record, "duration")})) {
            try_record(symbols, count, record, &best);
        }
    }
    const char *bits = digits_of(best.record);
    for (long at = GREATER(-best.shift, 0); at < count && at + best.shift < best.bit_count; at++) {
        symbols[at].record = best.record;
        symbols[at].number = (int)(at + best.shift);
        symbols[at].doubtful |= symbols[at].bit != bits[at + best.shift] - '0';
    }
    return best.record;
}

void trace_number_symbols(trace_symbols *symbols, const json_t *records)
{
    for (size_t first = 0, end = 1; first < symbols->count; first = end++) {
        while (end < symbols->count && !symbols->at[end].first) {
            end++;
        }
        const json_t *record = number_frame(symbols->at + first, (long)(end - first), records);
        symbols->record = symbols->record ? symbols->record : record;
    }
}
