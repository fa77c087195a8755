#include "message/message.h"

#include <stdlib.h>

#include "support/numeric.h"

/* A frame that contradicts a symbol this firmly is another code. Noise does so once in 3,000. */
static const float FIRM_NATS = 8;
static const float LEAST_LIKENESS_NATS = 2;

/* Sums stop here, so that a long message can still tell a new code from noise on the old one. */
static const float MOST_NATS = 60;

/* It is easier to lose a first or last pulse than to gain one. */
static const float ABSENCE_WEIGHT = 0.3F;
static const float SAME_UNIT_RATIO = 1.25F;
static const double SAME_DOUBT_SHARE = 0.05;
enum {
    MOST_SHIFT = 3,
    MOST_NRZ_SHIFT = FRAME_MARGIN - 1, /* its ends are the hardest to find */
    SHARED_PREAMBLE_BITS = 8
};

static symbol_odds frame_odds(const frame *next, long at)
{
    return at < -FRAME_MARGIN || at >= (long)next->count + FRAME_MARGIN ? FAR_OUTSIDE
                                                                        : next->odds[at];
}

static float best_of(symbol_odds odds)
{
    const float bit = GREATER(odds.nats[0], odds.nats[1]);
    return GREATER(bit, odds.nats[LABEL_NONE]);
}

static symbol_odds added(symbol_odds a, symbol_odds b, float weight)
{
    for (size_t label = 0; label < 3; label++) {
        a.nats[label] += weight * b.nats[label];
    }
    return a;
}

/* The chance that the best label is wrong. */
static float doubt(symbol_odds odds)
{
    const size_t best = odds_label(odds);
    float others = 0;
    for (size_t label = 0; label < 3; label++) {
        const float nats = odds.nats[label] - odds.nats[best];
        others += label != best && nats > -18 ? expf(nats) : 0;
    }
    return others / (1 + others);
}

/* The longest stretch that is likelier to be symbols than not. */
static void find_extent(message *sent)
{
    float best = -1;
    float sum = 0;
    size_t start = 0;
    for (size_t at = 0; at < sent->positions; at++) {
        const symbol_odds odds = sent->odds[at];
        if (sum <= 0) {
            sum = 0;
            start = at;
        }
        sum += GREATER(odds.nats[0], odds.nats[1]) - odds.nats[LABEL_NONE];
        if (sum > best) {
            best = sum;
            sent->first = start;
            sent->count = at + 1 - start;
        }
    }
}

bool message_has_repeat(const message *sent, sample_span when)
{
    const double middle = (when.start_sample + when.end_sample) / 2;
    for (size_t at = 0; at < sent->repeat_count; at++) {
        if (middle > sent->repeats[at].start_sample && middle < sent->repeats[at].end_sample) {
            return true;
        }
    }
    return false;
}

static void insert_repeat(message *sent, sample_span when)
{
    size_t at = sent->repeat_count++;
    for (; at > 0 && sent->repeats[at - 1].start_sample > when.start_sample; at--) {
        sent->repeats[at] = sent->repeats[at - 1];
    }
    sent->repeats[at] = when;
    sent->whole = (sample_span){fmin(sent->whole.start_sample, when.start_sample),
                                fmax(sent->whole.end_sample, when.end_sample)};
    sent->frames++;
}

static void note_repeat(message *sent, const frame *next)
{
    const sample_span when = {next->start_sample, next->end_sample};
    /* The pulses before a later frame and after an earlier one are those between the repeats. */
    context_offer(&sent->before_vote, next->context.before_us,
                  when.start_sample > sent->whole.start_sample && sent->frames == 1,
                  sent->context.before_us);
    context_offer(&sent->after_vote, next->context.after_us,
                  when.start_sample < sent->whole.start_sample, sent->context.after_us);
    insert_repeat(sent, when);
    sent->evidence += next->evidence;
    sent->wholeness = fmaxf(sent->wholeness, next->wholeness);
    sent->preamble_frames += next->only_preamble;
    find_extent(sent);
}

bool message_begin(message *sent, const frame *first, const signal_measures *measures)
{
    const size_t positions = first->count + 2 * (size_t)FRAME_MARGIN;
    if (positions > sent->capacity) {
        const size_t capacity = power_of_two_from((double)positions);
        symbol_odds *grown = realloc(sent->odds, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        sent->odds = grown;
        sent->capacity = capacity;
    }
    sent->code = first->code;
    sent->measures = *measures;
    sent->context = first->context;
    sent->before_vote = sent->after_vote = (context_vote){0};
    sent->positions = positions;
    sent->evidence = sent->wholeness = 0;
    sent->chance_nats = first->chance_nats;
    sent->frames = sent->preamble_frames = sent->repeat_count = 0;
    sent->whole = (sample_span){first->start_sample, first->end_sample};
    for (size_t at = 0; at < positions; at++) {
        sent->odds[at] = frame_odds(first, (long)at - FRAME_MARGIN);
    }
    note_repeat(sent, first);
    return true;
}

typedef struct {
    long origin;    /* the position of the frame's first symbol */
    long excused;   /* the position at which one of the two firmly has a symbol more; or -1 */
    float likeness; /* over that of an unrelated frame, in nats; negative if it is no repeat */
} alignment;

static alignment align(const message *sent, const frame *next, long origin)
{
    alignment tried = {origin, -1, 0};
    const long first = (long)sent->first;
    const long end = first + (long)sent->count;
    float conflict = 0;
    float expected = 0;
    for (long at = 0; at < (long)sent->positions; at++) {
        const symbol_odds own = sent->odds[at];
        const symbol_odds other = frame_odds(next, at - origin);
        const float cost = best_of(own) + best_of(other) - best_of(added(own, other, 1));
        const bool in_both =
            at >= GREATER(first, origin) && at < LESSER(end, origin + (long)next->count);
        if (cost > FIRM_NATS) {
            /* A first or last repeat may lack the sync pulse that the others have. */
            if (in_both || tried.excused >= 0 ||
                labs(origin - first) + labs(origin + (long)next->count - end) > 1) {
                return (alignment){origin, -1, -1};
            }
            tried.excused = at;
            tried.likeness -= 2;
            continue;
        }
        conflict += cost;
        const float own_doubt = in_both ? doubt(own) : 0;
        const float other_doubt = in_both ? doubt(other) : 0;
        expected += own_doubt + other_doubt;
        tried.likeness +=
            (in_both ? BIT_NATS * (1 - 2 * fminf(own_doubt + other_doubt, 0.5F)) : 0) - cost;
    }
    if (conflict > FIRM_NATS + 5 * expected + 4 * sqrtf(expected)) {
        tried.likeness = -1;
    }
    return tried;
}

static bool same_transmitter(const message *sent, const line_code *code,
                             const signal_measures *measures)
{
    const float ratio = code->unit / sent->code.unit;
    return sent->code.coding == code->coding && sent->measures.modulation == measures->modulation &&
           ratio < SAME_UNIT_RATIO && ratio > 1 / SAME_UNIT_RATIO;
}

static alignment best_alignment(const message *sent, const frame *next,
                                const signal_measures *measures)
{
    const long longer = (long)next->count - (long)sent->count;
    alignment best = {0, -1, -1};
    const long most = sent->code.coding == FOBRX_CODING_NRZ ? MOST_NRZ_SHIFT : MOST_SHIFT;
    for (long shift = -most; shift <= most && same_transmitter(sent, &next->code, measures);
         shift++) {
        if (labs(shift) + labs(shift + longer) <= most) {
            const alignment tried = align(sent, next, (long)sent->first + shift);
            best = tried.likeness > best.likeness ? tried : best;
        }
    }
    return best;
}

bool message_matches(const message *sent, const frame *next, const signal_measures *measures)
{
    return best_alignment(sent, next, measures).likeness > LEAST_LIKENESS_NATS;
}

static void add_odds(message *sent, const frame *next, alignment aligned)
{
    for (long at = 0; at < (long)sent->positions; at++) {
        const symbol_odds other = frame_odds(next, at - aligned.origin);
        symbol_odds own = sent->odds[at];
        float weight = 1;
        if (at == aligned.excused) {
            weight = odds_label(other) == LABEL_NONE ? ABSENCE_WEIGHT : 1;
            own = odds_label(own) == LABEL_NONE && sent->frames == 1
                      ? added((symbol_odds){{0}}, own, ABSENCE_WEIGHT)
                      : own;
        }
        own = added(own, other, weight);
        const float top = best_of(own);
        for (size_t label = 0; label < 3; label++) {
            sent->odds[at].nats[label] = GREATER(own.nats[label] - top, -MOST_NATS);
        }
    }
}

bool message_take(message *sent, const frame *next, const signal_measures *measures)
{
    const alignment best = best_alignment(sent, next, measures);
    if (best.likeness <= LEAST_LIKENESS_NATS || sent->repeat_count == MOST_REPEATS) {
        return false;
    }
    if (!message_has_repeat(sent, (sample_span){next->start_sample, next->end_sample})) {
        if (sent->repeat_count == 0) {
            sent->measures = *measures; /* each part reports its own */
        }
        add_odds(sent, next, best);
        note_repeat(sent, next);
    }
    return true;
}

/* Whether the bits are the same, but for more of the same preamble in front of `longer`. */
static bool same_but_preamble(const message *longer, const message *shorter)
{
    const size_t bits = message_bit_count(shorter);
    const size_t extra = message_bit_count(longer) - bits;
    bool same =
        extra == 0 || (code_is_gridded(&longer->code) && bits > 2 * (size_t)SHARED_PREAMBLE_BITS);
    for (size_t at = 0; same && at < bits; at++) {
        same = message_bit(longer, extra + at) == message_bit(shorter, at);
    }
    for (size_t at = 0; same && extra > 0 && at + 2 < extra + SHARED_PREAMBLE_BITS; at++) {
        same = at == 0 || message_bit(longer, at) == message_bit(longer, at + 2);
    }
    return same;
}

bool message_merge(message *sent, const message *twin)
{
    const size_t bits = message_bit_count(sent);
    const size_t twin_bits = message_bit_count(twin);
    if (!same_transmitter(sent, &twin->code, &twin->measures) ||
        sent->repeat_count + twin->repeat_count > MOST_REPEATS ||
        !(bits > twin_bits ? same_but_preamble(sent, twin) : same_but_preamble(twin, sent))) {
        return false;
    }
    const size_t frames = sent->frames;
    for (size_t at = 0; at < twin->repeat_count; at++) {
        if (!message_has_repeat(sent, twin->repeats[at])) {
            insert_repeat(sent, twin->repeats[at]);
        }
    }
    for (size_t back = 1; sent->frames > frames && back <= LESSER(bits, twin_bits); back++) {
        symbol_odds *odds = &sent->odds[sent->first + bits - back];
        *odds = added(*odds, twin->odds[twin->first + twin_bits - back], 1);
    }
    sent->evidence += sent->frames > frames ? twin->evidence : 0;
    sent->wholeness = fmaxf(sent->wholeness, twin->wholeness);
    return true;
}

size_t message_bit_count(const message *sent)
{
    const bool ends_in_sync = sent->code.coding == FOBRX_CODING_PWM && sent->count % 8 == 1 &&
                              message_bit(sent, sent->count - 1) == 0;
    return sent->count - (ends_in_sync || sent->code.coding == FOBRX_CODING_PPM);
}

double message_confidence(const message *sent)
{
    const size_t bits = message_bit_count(sent);
    double right = sent->wholeness / (1 + exp((sent->chance_nats - sent->evidence) / 2.0));
    const long beyond = sent->code.coding == FOBRX_CODING_NRZ ? 2 : 1;
    double last_doubt = 0;
    for (long at = -beyond; at < (long)sent->count + beyond; at++) {
        const long position = (long)sent->first + at;
        symbol_odds odds =
            position >= 0 && position < (long)sent->positions ? sent->odds[position] : FAR_OUTSIDE;
        if (sent->code.coding == FOBRX_CODING_PPM && at == (long)bits) {
            /* The last pulse has a gap of any length. */
            odds = (symbol_odds){
                {GREATER(odds.nats[0], odds.nats[1]), -MOST_NATS, odds.nats[LABEL_NONE]}};
        } else if (sent->code.coding == FOBRX_CODING_PWM && at == (long)bits && bits % 8 == 0) {
            /* A short pulse here would be a sync: the bits are the same with it or without. */
            odds = (symbol_odds){
                {-MOST_NATS, odds.nats[1], GREATER(odds.nats[0], odds.nats[LABEL_NONE])}};
        } else if (sent->code.coding == FOBRX_CODING_NRZ) {
            /* A zero more or fewer at either end changes no bit. */
            odds = (symbol_odds){
                {GREATER(odds.nats[0], odds.nats[LABEL_NONE]), odds.nats[1], -MOST_NATS}};
        }
        const bool inside = at >= 0 && at < (long)sent->count;
        const double own_doubt = doubt(odds);
        /* Half a bit's shift flips a whole run of equal Manchester bits, which is one doubt. */
        const bool shared = sent->code.coding == FOBRX_CODING_MANCHESTER && inside && at > 0 &&
                            message_bit(sent, (size_t)at) == message_bit(sent, (size_t)at - 1) &&
                            fabs(own_doubt - last_doubt) < SAME_DOUBT_SHARE * own_doubt;
        last_doubt = own_doubt;
        if (inside && at < (long)bits && odds_label(odds) == LABEL_NONE) {
            right *= 0.3;
        } else if (!shared) {
            right *= 1 - own_doubt;
        }
    }
    return right;
}

void message_free(message *sent)
{
    free(sent->odds);
    sent->odds = NULL;
    sent->capacity = 0;
}
