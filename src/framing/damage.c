#include "framing/damage.h"

#include "support/numeric.h"

/* Two carriers this far apart, on the air at once, are two transmitters. */
static const double SAME_CARRIER_HZ = 25e3;
static const double SAME_LEVEL_DB = 4;
static const double SURE = 0.9;
static const double VERY_SURE = 0.995;
/* A frame whose timing is this much worse than its neighbours' has been disturbed. */
static const float CLEAN_SHARE = 0.75F;
enum {
    BITS_PER_MISMATCH = 12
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

static bool one_value(const message *sent)
{
    size_t ones = 0;
    for (size_t at = 0; at < message_bit_count(sent); at++) {
        ones += message_bit(sent, at);
    }
    return ones == 0 || ones == message_bit_count(sent);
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

/* Of two readings of one transmission, the other being a copy or a single FSK tone. */
static bool is_original(const message *sent, const message *copy)
{
    const double louder_db = sent->measures.level_dbfs - copy->measures.level_dbfs;
    if (fabs(louder_db) > SAME_LEVEL_DB) {
        return louder_db > 0;
    }
    if (sent->measures.modulation != copy->measures.modulation) {
        return sent->measures.modulation == FOBRX_MODULATION_FSK;
    }
    return sent->evidence > copy->evidence;
}

bool damage_explains(const message *other, const message *suspect)
{
    const double confidence = message_confidence(suspect);
    const double other_confidence = message_confidence(other);
    const size_t bits = message_bit_count(suspect);
    const size_t other_bits = message_bit_count(other);
    const bool related = resembles(other, suspect, false);
    const bool at_once = suspect->whole.start_sample < other->whole.end_sample &&
                         other->whole.start_sample < suspect->whole.end_sample;
    const bool elsewhere =
        fabs(other->measures.offset_hz - suspect->measures.offset_hz) > SAME_CARRIER_HZ;
    if (at_once && (elsewhere || other->measures.modulation != suspect->measures.modulation) &&
        (related || resembles(other, suspect, true))) {
        return is_original(other, suspect);
    }
    if (elsewhere && !related) {
        return false;
    }
    if (other_bits > bits && one_value(suspect)) {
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
    return (related || other->evidence > 3 * suspect->evidence) && confidence < SURE &&
           other_confidence > confidence;
}
