#include "message/damage.h"

#include "support/numeric.h"

/* Two carriers this far apart, on the air at once, are two transmitters. */
static const double SAME_CARRIER_HZ = 25e3;
static const double SAME_LEVEL_DB = 4;
static const double SPLATTER_DB = 15;
static const float SPLATTER_UNITS = 2.5F;
static const double SURE = 0.9;
static const double VERY_SURE = 0.995;
/* A frame whose timing is this much worse than its neighbours' has been disturbed. */
static const float CLEAN_SHARE = 0.75F;
static const float DECISIVE_EVIDENCE_RATIO = 3;
enum {
    BITS_PER_MISMATCH = 12,
    SHORTEST_DROPOUT_BITS = 3 /* fewer may be a button or a counter */
};

/* Whether the shorter one lies within the longer, but for its ends and a few bits. */
static bool contains(const message *longer, const message *shorter, bool flipped)
{
    const size_t count = shorter->count > 4 ? shorter->count - 3 : 1;
    const size_t allowed = count / BITS_PER_MISMATCH;
    for (size_t offset = 0; offset + count <= longer->count; offset++) {
        size_t wrong = 0;
        /* The bound on `wrong` gives up early on an offset that only chance matches. */
        for (size_t at = 0; at < count && wrong <= allowed; at++) {
            wrong += (message_bit(longer, offset + at) ^ flipped) !=
                     message_bit(shorter, at + (shorter->count > 4));
            wrong = wrong > 6 + at / 6 ? allowed + 1 : wrong;
        }
        if (wrong <= allowed) {
            return true;
        }
    }
    return false;
}

/* A click may have added a symbol at either end. */
static bool one_value(const message *sent)
{
    bool same = true;
    for (size_t at = 2; same && at + 1 < message_bit_count(sent); at++) {
        same = message_bit(sent, at) == message_bit(sent, 1);
    }
    return same;
}

/* In NRZ a dropout reads as clean zeros: the two differ only within one of the suspect's runs. */
static bool has_dropout(const message *suspect, const message *whole)
{
    if (suspect->code.coding != FOBRX_CODING_NRZ || whole->code.coding != FOBRX_CODING_NRZ) {
        return false;
    }
    const size_t shorter = LESSER(suspect->count, whole->count);
    size_t from = 0;
    size_t behind = 0;
    while (from < shorter && message_bit(suspect, from) == message_bit(whole, from)) {
        from++;
    }
    while (from + behind < shorter && message_bit(suspect, suspect->count - 1 - behind) ==
                                          message_bit(whole, whole->count - 1 - behind)) {
        behind++;
    }
    bool silent = from + behind + SHORTEST_DROPOUT_BITS <= suspect->count &&
                  GREATER(suspect->count, whole->count) <= shorter + 1;
    for (size_t at = from; silent && at + behind < suspect->count; at++) {
        silent = message_bit(suspect, at) == 0;
    }
    return silent;
}

static float evidence_per_symbol(const message *sent)
{
    return sent->evidence / (float)(sent->frames * sent->count);
}

static bool resembles(const message *a, const message *b, bool flipped)
{
    return a->code.coding == b->code.coding &&
           (a->count < b->count ? contains(b, a, flipped) : contains(a, b, flipped));
}

/* Whether the first frame of `second` was on the air during a frame of `first`. */
static bool sent_at_once(const message *first, const message *second)
{
    const sample_span when = second->repeat_count > 0 ? second->repeats[0] : second->whole;
    const double middle = (when.start_sample + when.end_sample) / 2;
    if (first->repeat_count == 0) {
        return first->code.coding != second->code.coding && middle > first->whole.start_sample &&
               middle < first->whole.end_sample;
    }
    return second->repeat_count > 0 && message_has_repeat(first, when);
}

static bool is_splatter(const message *sent, const message *suspect)
{
    return sent->measures.level_dbfs > suspect->measures.level_dbfs + SPLATTER_DB &&
           sent->code.unit > SPLATTER_UNITS * suspect->code.unit &&
           suspect->whole.end_sample <= sent->whole.end_sample;
}

/* A spike or a click lends its level to a scrap, so levels decide only between readings of like
 * worth. */
static bool evidence_decides(const message *a, const message *b)
{
    return fmaxf(a->evidence, b->evidence) >
           DECISIVE_EVIDENCE_RATIO * fminf(a->evidence, b->evidence);
}

/* Of two readings of one transmission, the other being a copy or a single FSK tone. */
static bool is_original(const message *sent, const message *copy)
{
    const double louder_db = sent->measures.level_dbfs - copy->measures.level_dbfs;
    if (fabs(louder_db) > SAME_LEVEL_DB) {
        return evidence_decides(sent, copy) ? sent->evidence > copy->evidence : louder_db > 0;
    }
    if (sent->measures.modulation != copy->measures.modulation) {
        return sent->measures.modulation == FOBRX_MODULATION_FSK;
    }
    return sent->evidence > copy->evidence;
}

static bool is_better_reading(const message *sent, const message *rival)
{
    return evidence_decides(sent, rival) ? sent->evidence > rival->evidence
                                         : sent->measures.snr_db > rival->measures.snr_db;
}

bool damage_explains(const message *other, const message *suspect)
{
    const double confidence = message_confidence(suspect);
    const double other_confidence = message_confidence(other);
    const size_t bits = message_bit_count(suspect);
    const size_t other_bits = message_bit_count(other);
    const bool related = resembles(other, suspect, false);
    const bool elsewhere =
        fabs(other->measures.offset_hz - suspect->measures.offset_hz) > SAME_CARRIER_HZ;
    if (sent_at_once(other, suspect) || sent_at_once(suspect, other)) {
        if (related || resembles(other, suspect, true)) {
            return is_original(other, suspect);
        }
        /* One carrier holds one signal at a time; elsewhere, only splatter is weaker and finer. */
        return elsewhere ? is_splatter(other, suspect) : is_better_reading(other, suspect);
    }
    if (elsewhere && !related) {
        return false;
    }
    if ((other_bits > bits && one_value(suspect)) ||
        (suspect->frames == 1 && has_dropout(suspect, other))) {
        return true;
    }
    if (related && bits < other_bits) {
        return other->frames >= suspect->frames
                   ? other_confidence > fmin(confidence, SURE) / 2
                   : other->frames * 2 >= suspect->frames && other_confidence > VERY_SURE;
    }
    if (related && bits > other_bits) {
        return other->frames > 2 * suspect->frames ||
               (other->frames >= suspect->frames && confidence < SURE &&
                other_confidence > 2 * confidence) ||
               (other->frames > suspect->frames && confidence <= VERY_SURE);
    }
    if (other->frames > suspect->frames) {
        const bool clean = other->code.coding == suspect->code.coding &&
                           evidence_per_symbol(suspect) > CLEAN_SHARE * evidence_per_symbol(other);
        const bool alone = suspect->frames == 1;
        return other_confidence > confidence / 2 &&
               (confidence < SURE ||
                (alone && bits != other_bits && (!clean || confidence < VERY_SURE)));
    }
    return (related || other->evidence > DECISIVE_EVIDENCE_RATIO * suspect->evidence) &&
           confidence < SURE && other_confidence > confidence;
}
