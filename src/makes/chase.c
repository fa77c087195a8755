#include "makes/chase.h"

#include "makes/match.h"
#include "makes/naming.h"
#include "support/numeric.h"

/* The odds that a frame with a make's shape is a stranger's or is garbled, and so has any bits. */
static const double STRANGER_ODDS = 0.1;
/* A bit that is surer than this is not tried the other way. */
static const double LEAST_ODDS = 1e-3;
enum {
    MOST_TRIED_BITS = 7,
    FEWEST_CORRECTING_BITS = 8 /* of a check; a shorter one passes too many garbled frames */
};

typedef struct {
    double odds[MOST_MAKE_BITS];    /* that each symbol is the other value */
    size_t places[MOST_TRIED_BITS]; /* of the least sure */
    size_t count;
    double all_weight; /* of every pattern of all symbols, where no change at all weighs 1 */
} doubts;

typedef struct {
    unsigned pattern; /* a bit for each of the places that is flipped */
    double chance;
} verdict;

static void find_doubts(const message *sent, const uint8_t *symbols, doubts *found)
{
    found->all_weight = 1;
    for (size_t at = 0; at < sent->count; at++) {
        const float *nats = sent->odds[sent->first + at].nats;
        const double odds = found->odds[at] = expf(nats[!symbols[at]] - nats[symbols[at]]);
        found->all_weight *= 1 + odds;
        if (odds < LEAST_ODDS) {
            continue;
        }
        size_t place = found->count;
        found->count = LESSER(found->count + 1, (size_t)MOST_TRIED_BITS);
        for (; place > 0 && odds > found->odds[found->places[place - 1]]; place--) {
            if (place < MOST_TRIED_BITS) {
                found->places[place] = found->places[place - 1];
            }
        }
        if (place < MOST_TRIED_BITS) {
            found->places[place] = at;
        }
    }
}

/* Returns the pattern's weight. */
static double flip(const doubts *unsure, unsigned pattern, uint8_t *symbols)
{
    double weight = 1;
    for (size_t bit = 0; bit < unsure->count; bit++) {
        if (pattern >> bit & 1U) {
            symbols[unsure->places[bit]] ^= 1U;
            weight *= unsure->odds[unsure->places[bit]];
        }
    }
    return weight;
}

/* How many bits the checks vouch for; 0 if they fail. */
static size_t checked_bits(const make *kind, const sighting *seen)
{
    match found;
    return match_make(kind, seen, &found) == MATCH_FOUND ? found.checked_bits : 0;
}

/* The weight of the patterns that were not tried, and would pass. A check need not cover every bit,
 * so each is flipped alone; of the rest, the share is that of those or of random bits. */
static double untried_weight(const make *kind, const sighting *seen, uint8_t *symbols,
                             const doubts *unsure, double tried_weight, size_t check_bits)
{
    double all_odds = 0;
    double unseen_odds = 0;
    for (size_t at = 0; at < seen->count; at++) {
        bool was_tried = false;
        for (size_t bit = 0; bit < unsure->count; bit++) {
            was_tried |= unsure->places[bit] == at;
        }
        if (!was_tried && unsure->odds[at] > LEAST_ODDS / (double)seen->count) {
            symbols[at] ^= 1U;
            unseen_odds += checked_bits(kind, seen) > 0 ? unsure->odds[at] : 0;
            symbols[at] ^= 1U;
            all_odds += unsure->odds[at];
        }
    }
    const double share = fmax(all_odds > 0 ? unseen_odds / all_odds : 0, 1 / (double)check_bits);
    return unseen_odds + share * fmax(unsure->all_weight - tried_weight - all_odds, 0);
}

/* `seen` points to `symbols`, which are left as they were. */
static verdict weigh_patterns(const make *kind, const sighting *seen, uint8_t *symbols,
                              const doubts *unsure)
{
    unsigned best = 0;
    size_t check_bits = 0;
    double best_weight = 0;
    double passing_weight = 0;
    double tried_weight = 0;
    for (unsigned pattern = 0; pattern < 1U << unsure->count; pattern++) {
        const double weight = flip(unsure, pattern, symbols);
        const size_t bits = checked_bits(kind, seen);
        flip(unsure, pattern, symbols);
        tried_weight += weight;
        passing_weight += bits > 0 ? weight : 0;
        if (bits >= (pattern ? FEWEST_CORRECTING_BITS : 1) && weight > best_weight) {
            best = pattern;
            best_weight = weight;
            check_bits = bits;
        }
    }
    if (check_bits == 0) {
        return (verdict){0, 0};
    }
    flip(unsure, best, symbols);
    passing_weight += untried_weight(kind, seen, symbols, unsure, tried_weight, check_bits);
    flip(unsure, best, symbols);
    const double stranger_weight =
        ldexp(STRANGER_ODDS * unsure->all_weight, -(int)LESSER(check_bits, 32));
    return (verdict){best, best_weight / (passing_weight + stranger_weight)};
}

double chase_symbols(const fobrx_makes *makes, const message *sent, uint8_t *symbols)
{
    for (size_t at = 0; at < sent->count; at++) {
        symbols[at] = message_symbol(sent, at);
    }
    const double confidence = message_confidence(sent);
    if (sent->code.symbol_count > 2 || sent->count > MOST_MAKE_BITS || sent->claims.count == 0) {
        return confidence;
    }
    doubts unsure = {.count = 0};
    find_doubts(sent, symbols, &unsure);
    const sighting seen = sight_message(sent, symbols, 1);
    verdict best = {0, 1 / unsure.all_weight};
    for (size_t at = 0; unsure.count > 0 && at < sent->claims.count; at++) {
        const make *kind = makes->sorted[sent->claims.items[at].make];
        if (kind->checks && !kind->keep_failed &&
            sent->claims.items[at].framing != FRAMING_ABSENT) {
            const verdict next = weigh_patterns(kind, &seen, symbols, &unsure);
            best = next.chance > best.chance ? next : best;
        }
    }
    flip(&unsure, best.pattern, symbols);
    /* What remains is the doubt that is not about values: of its limits, and of its being real. */
    const double rest =
        fmin(confidence * unsure.all_weight, sent->wholeness * message_chance_real(sent));
    return best.pattern ? rest * best.chance : fmax(rest * best.chance, confidence);
}
