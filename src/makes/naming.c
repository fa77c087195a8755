#include "makes/naming.h"

#include "makes/grammar.h"
#include "makes/match.h"
#include "makes/tuning.h"
#include "support/numeric.h"

/* Bits as sure as this that fail a check were sent so, by some other make. */
static const double CERTAIN_CONFIDENCE = 0.99;

sighting sight_message(const message *sent, const uint8_t *symbols, double sample_rate_hz)
{
    const sample_span *repeats = sent->repeats;
    double spacing_samples = NAN;
    for (size_t at = 1; at < sent->repeat_count; at++) {
        const double between = repeats[at].start_sample - repeats[at - 1].end_sample;
        spacing_samples = between >= spacing_samples ? spacing_samples : between;
    }
    const double sample_us = 1e6 / sample_rate_hz;
    return (sighting){.code = &sent->code,
                      .symbols = symbols,
                      .count = sent->count,
                      .frames = sent->frames,
                      .spacing_us = (float)(spacing_samples * sample_us),
                      .frame_us =
                          (float)((repeats[0].end_sample - repeats[0].start_sample) * sample_us),
                      .weak = sent->measures.snr_db < WEAK_SNR_DB};
}

typedef enum {
    RANK_NONE,
    RANK_FAILED_CHECK,
    RANK_LIKELY,
    RANK_EXACT,
    RANK_PASSED_CHECK
} claim_rank;

typedef struct {
    const make *kind;
    claim_rank rank;
    bool users;        /* a user's make, whose check does not fail */
    float clock_error; /* the logarithm of its ratio to the middle of the make's range */
} standing;

/* How well the framing shows in the whole message, given the best of its frames. The decoder has
 * placed the repeats itself, so noise does not upset their pause. */
static framing_fit framing_of(const make *kind, const sighting *seen, claim claimed)
{
    const float pause_units = make_pause_units(kind, seen, claimed.unit_us);
    const bool keeps_pause = kind->pause.most > 0 && within(kind->pause, pause_units);
    if (make_states_only_pause(kind)) {
        const float with_a_frame_lost = 2 * kind->pause.least + seen->frame_us / claimed.unit_us;
        if (keeps_pause || (seen->weak && pause_units < with_a_frame_lost)) {
            return keeps_pause ? FRAMING_SHOWN : FRAMING_ABSENT;
        }
    } else if (claimed.framing == FRAMING_ABSENT && seen->weak && keeps_pause) {
        return FRAMING_OPEN;
    }
    /* Between clear repeats, all of it would have shown. */
    return claimed.framing == FRAMING_OPEN && !seen->weak && !isnan(pause_units) ? FRAMING_ABSENT
                                                                                 : claimed.framing;
}

static standing judge(const make *kind, claim claimed, const sighting *seen, const message *sent)
{
    match found;
    if (match_make(kind, seen, &found) != MATCH_FOUND) {
        return (standing){.kind = kind};
    }
    const framing_fit framed = framing_of(kind, seen, claimed);
    claim_rank rank = framed == FRAMING_SHOWN ? RANK_EXACT : RANK_LIKELY;
    if (framed == FRAMING_ABSENT && found.checked_bits < PROVING_CHECK_BITS) {
        rank = RANK_NONE;
    } else if (found.check == FOBRX_CHECK_OK) {
        rank = RANK_PASSED_CHECK;
    } else if (found.check == FOBRX_CHECK_FAILED) {
        const bool excused = kind->keep_failed || message_confidence(sent) < CERTAIN_CONFIDENCE;
        rank = excused ? RANK_FAILED_CHECK : RANK_NONE;
    }
    const float middle_us = sqrtf(kind->unit_us.least * kind->unit_us.most);
    return (standing){kind, rank, !kind->built_in && rank > RANK_FAILED_CHECK,
                      fabsf(logf(claimed.unit_us / middle_us))};
}

static bool beats(standing one, standing other)
{
    if (one.users != other.users) {
        return one.users;
    }
    if (one.rank != other.rank) {
        return one.rank > other.rank;
    }
    return one.kind->priority != other.kind->priority ? one.kind->priority > other.kind->priority
                                                      : one.clock_error < other.clock_error;
}

static void add_reading(naming *named, const make *kind, const sighting *seen)
{
    match found;
    match_make(kind, seen, &found);
    if (named->count == 0 && make_trims_bits(kind, found.count)) {
        named->first_bit = found.first;
        named->bit_count = found.count;
    }
    if (found.check != FOBRX_CHECK_FAILED) {
        named->vouched_nats = fmaxf(named->vouched_nats, match_vouched_nats(kind, &found));
    }
    held_reading *held = &named->held[named->count];
    held->frame = (frame_reading){kind, found.code, found.plain};
    read_fields(&held->fields, kind->fields, &found.plain);
    write_hex(held->code, &found.code, kind->code_bits ? kind->code_bits : found.code.count);
    held->reading = (fobrx_reading){.protocol = kind->name,
                                    .code = held->code,
                                    .rolling = kind->rolling,
                                    .check = found.check,
                                    .field_count = held->fields.count,
                                    .fields = held->fields.pointers};
    named->readings[named->count++] = &held->reading;
}

void name_message(const fobrx_makes *makes, const message *sent, const uint8_t *symbols,
                  double sample_rate_hz, naming *named)
{
    const sighting seen = sight_message(sent, symbols, sample_rate_hz);
    standing best[MOST_READINGS + 1];
    size_t count = 0;
    for (size_t i = 0; i < sent->claims.count; i++) {
        const claim claimed = sent->claims.items[i];
        const standing next = judge(makes->sorted[claimed.make], claimed, &seen, sent);
        if (next.rank == RANK_NONE) {
            continue;
        }
        size_t place = count;
        for (; place > 0 && beats(next, best[place - 1]); place--) {
            best[place] = best[place - 1];
        }
        best[place] = next;
        count = LESSER(count + 1, (size_t)MOST_READINGS);
    }
    named->first_bit = named->count = 0;
    named->vouched_nats = 0;
    named->bit_count = message_data_count(sent);
    /* Behind a user's make come the best built-in ones, on which a script may already match. */
    for (size_t place = 0, leader = 0; place < count; place++) {
        leader = best[place].users == best[leader].users ? leader : place;
        if (best[place].rank == best[leader].rank) {
            add_reading(named, best[place].kind, &seen);
        }
    }
}
