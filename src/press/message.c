#include "press/message.h"

#include <fobrx/receiver.h>
#include <stdlib.h>
#include <string.h>

#include "press/pattern.h"
#include "press/tuning.h"
#include "support/numeric.h"

static symbol_odds odds_at(const message *sent, long position)
{
    return position >= 0 && position < (long)sent->positions
               ? sent->odds[position]
               : odds_outside(sent->code.symbol_count);
}

static float best_of(const symbol_odds *odds)
{
    float best = odds->nats[0];
    for (size_t label = 1; label < LABELS; label++) {
        best = GREATER(best, odds->nats[label]);
    }
    return best;
}

static symbol_odds added(symbol_odds a, const symbol_odds *b, float weight)
{
    for (size_t label = 0; label < LABELS; label++) {
        a.nats[label] += weight * b->nats[label];
    }
    return a;
}

/* The chance that the best label is wrong. */
static float doubt(const symbol_odds *odds)
{
    const size_t best = odds_label(odds);
    float others = 0;
    for (size_t label = 0; label < LABELS; label++) {
        const float nats = odds->nats[label] - odds->nats[best];
        others += label != best && nats > -18 ? expf(nats) : 0;
    }
    return others / (1 + others);
}

/* The longest stretch that is likelier to be symbols than not. */
static void find_extent(message *sent)
{
    float best = -INFINITY;
    float sum = 0;
    size_t start = 0;
    for (size_t at = 0; at < sent->positions; at++) {
        const symbol_odds *odds = &sent->odds[at];
        if (sum <= 0) {
            sum = 0;
            start = at;
        }
        sum += odds->nats[odds_value(odds)] - odds->nats[LABEL_NONE];
        if (sum > best) {
            best = sum;
            sent->first = start;
            sent->count = at + 1 - start;
        }
    }
    sent->count = LESSER(sent->count, FOBRX_MAX_FRAME_BITS / code_symbol_bits(&sent->code));
}

void message_of_frame(message *sent, const frame *only, const frame_origin *origin)
{
    memset(sent, 0, offsetof(message, repeats));
    sent->code = only->code;
    sent->measures = origin->measures;
    sent->claims = only->claims;
    sent->odds = only->odds - FRAME_MARGIN;
    sent->positions = only->count + 2 * (size_t)FRAME_MARGIN;
    sent->has_start_pulse = only->has_start_pulse;
    sent->has_set_ends = only->has_set_ends;
    sent->is_piece = only->piece > 0;
    sent->is_periodic = only->periodic;
    sent->emitter_ids[sent->emitter_count++] = origin->emitter_id;
    sent->evidence = only->evidence;
    sent->wholeness = only->wholeness * origin->uncut;
    sent->frames = sent->repeat_count = 1;
    sent->whole = sent->repeats[0] =
        (sample_span){only->start_sample, only->end_sample, origin->burst_id};
    find_extent(sent);
}

bool message_copy(message *copy, const message *sent)
{
    symbol_odds *odds = malloc(sent->positions * sizeof *odds);
    if (odds) {
        memcpy(copy, sent, offsetof(message, repeats) + sent->repeat_count * sizeof(sample_span));
        copy->odds = memcpy(odds, sent->odds, sent->positions * sizeof *odds);
    }
    return odds != NULL;
}

void message_end_part(message *sent)
{
    if (sent->repeat_count > 0) {
        sent->recalled_count = LESSER(sent->repeat_count, (size_t)RECALLED_REPEATS);
        memcpy(sent->recalled, sent->repeats + sent->repeat_count - sent->recalled_count,
               sent->recalled_count * sizeof *sent->recalled);
    }
    sent->repeat_count = sent->copy_count = 0;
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

static bool starts_during(const message *sent, const message *other)
{
    const sample_span when = sent->repeat_count > 0 ? sent->repeats[0] : sent->whole;
    const double middle = (when.start_sample + when.end_sample) / 2;
    /* Once reported, a message keeps only its span, in whose pauses it may have other codes. */
    if (other->repeat_count == 0) {
        return other->code.coding != sent->code.coding && middle > other->whole.start_sample &&
               middle < other->whole.end_sample;
    }
    return sent->repeat_count > 0 && message_has_repeat(other, when);
}

bool message_overlaps(const message *one, const message *other)
{
    return starts_during(one, other) || starts_during(other, one);
}

/* `reach` is a share of a frame's length. */
static size_t limits_shared_with(const message *sent, const sample_span *its, size_t count,
                                 double reach)
{
    size_t shared = 0;
    const sample_span *beyond = its + count;
    for (const sample_span *own = sent->repeats; own < sent->repeats + sent->repeat_count; own++) {
        while (its < beyond && its->end_sample < (own->start_sample + own->end_sample) / 2) {
            its++;
        }
        if (its < beyond) {
            const double near = reach * (its->end_sample - its->start_sample);
            shared += fabs(own->start_sample - its->start_sample) < near;
            shared += fabs(own->end_sample - its->end_sample) < near;
        }
    }
    return shared;
}

size_t message_shared_limits(const message *sent, const message *model, float symbols)
{
    const double reach = symbols / (double)model->count;
    return limits_shared_with(sent, model->recalled, model->recalled_count, reach) +
           limits_shared_with(sent, model->repeats, model->repeat_count, reach);
}

bool message_is_louder(const message *one, const message *other)
{
    return one->measures.level_dbfs > other->measures.level_dbfs + LOUDER_DB;
}

bool message_has_shape_of(const message *one, const message *other)
{
    return code_resembles(&one->code, &other->code) &&
           (one->count == other->count || message_data_count(one) == message_data_count(other));
}

static bool has_emitter(const message *sent, uint64_t emitter_id)
{
    bool has = false;
    for (size_t at = 0; at < sent->emitter_count; at++) {
        has |= sent->emitter_ids[at] == emitter_id;
    }
    return has;
}

bool message_shares_emitter(const message *one, const message *other)
{
    bool shares = false;
    for (size_t at = 0; at < other->emitter_count; at++) {
        shares |= has_emitter(one, other->emitter_ids[at]);
    }
    return shares;
}

void message_add_symbol(message *sent, size_t at, const symbol_odds *odds)
{
    symbol_odds *own = &sent->odds[sent->first + at];
    const float before = own->nats[odds_value(own)];
    for (size_t value = 0; value < MOST_SYMBOLS; value++) {
        own->nats[value] += odds->nats[value];
    }
    /* A piece says nothing of where the frame ends, so the odds on a symbol being there stay. */
    const float shift = before - own->nats[odds_value(own)];
    for (size_t value = 0; value < MOST_SYMBOLS; value++) {
        own->nats[value] = GREATER(own->nats[value] + shift, -MOST_SUM_NATS);
    }
    own->mark_nats = LESSER(own->mark_nats, odds->mark_nats);
}

typedef struct {
    long shift;     /* from a position of one to that of the other */
    long from;      /* the first position that counts */
    long excused;   /* the position at which one of the two firmly has a symbol more; or -1 */
    float likeness; /* over that of an unrelated frame, in nats; negative if it is no repeat */
} overlay;

static overlay overlay_at(const message *sent, const message *other, long shift, long from)
{
    overlay tried = {shift, from, -1, 0};
    const long firsts[2] = {(long)sent->first, (long)other->first - shift};
    const long ends[2] = {firsts[0] + (long)sent->count, firsts[1] + (long)other->count};
    const long overhang = (from > 0 ? 0 : labs(firsts[0] - firsts[1])) + labs(ends[0] - ends[1]);
    const bool noisy = fmin(sent->measures.snr_db, other->measures.snr_db) < NOISY_SNR_DB;
    const float firm_nats = FIRM_NATS + (noisy ? logf((float)sent->count) : 0);
    float conflict = 0;
    float expected = 0;
    for (long at = from; at < (long)sent->positions; at++) {
        const symbol_odds *own = &sent->odds[at];
        const symbol_odds its = odds_at(other, at + shift);
        const symbol_odds both = added(its, own, 1);
        const float cost = best_of(own) + best_of(&its) - best_of(&both);
        const bool in_both = at >= GREATER(firsts[0], firsts[1]) && at < LESSER(ends[0], ends[1]);
        if (cost > (in_both ? firm_nats : FIRM_NATS)) {
            /* A first or last repeat may lack the sync pulse that the others have. */
            if (in_both || tried.excused >= 0 || overhang > 1) {
                return (overlay){.likeness = -1};
            }
            tried.excused = at;
            tried.likeness -= LEAST_LIKENESS_NATS;
            continue;
        }
        const float doubts = in_both ? doubt(own) + doubt(&its) : 0;
        conflict += cost;
        expected += doubts;
        tried.likeness += (in_both ? (float)M_LN2 * (1 - 2 * fminf(doubts, 0.5F)) : 0) - cost;
    }
    if (conflict > firm_nats + 5 * expected + 4 * sqrtf(expected)) {
        tried.likeness = -1;
    }
    return tried;
}

/* Whether the first `count` symbols are one or two values over and over. The very first may be a
 * scrap. */
static bool starts_with_preamble(const message *sent, size_t count)
{
    bool same = count + SHARED_PREAMBLE < sent->count;
    for (size_t at = 1; same && at + 2 < count; at++) {
        same = message_symbol(sent, at) == message_symbol(sent, at + 2);
    }
    return same;
}

static overlay best_overlay(const message *sent, const message *other, bool any_preamble)
{
    overlay best = {.likeness = -1};
    if (!code_resembles(&sent->code, &other->code) ||
        sent->measures.modulation != other->measures.modulation) {
        return best;
    }
    const long longer = (long)other->count - (long)sent->count;
    const long level = (long)other->first - (long)sent->first;
    /* The ends of a counted frame are the hardest to find. */
    const long most = sent->code.step > 0 ? FRAME_MARGIN - 1 : MOST_SHIFT;
    for (long shift = -most; shift <= most; shift++) {
        if (labs(shift) + labs(longer - shift) <= most) {
            const overlay tried = overlay_at(sent, other, level + shift, 0);
            best = tried.likeness > best.likeness ? tried : best;
        }
    }
    const bool holds_preamble =
        sent->code.coding == FOBRX_CODING_MANCHESTER || sent->code.coding == FOBRX_CODING_NRZ;
    if (any_preamble && holds_preamble && best.likeness <= LEAST_LIKENESS_NATS &&
        starts_with_preamble(longer > 0 ? other : sent, (size_t)labs(longer) + SHARED_PREAMBLE)) {
        best = overlay_at(sent, other, level + longer, (long)sent->first + GREATER(-longer, 0) + 1);
    }
    return best;
}

bool message_matches(const message *sent, const message *other, bool any_preamble)
{
    return best_overlay(sent, other, any_preamble).likeness > LEAST_LIKENESS_NATS;
}

/* Limits the odds against a symbol being there. An accident may have taken it from any frame, and
 * leaves the place as empty as if it had never been sent. */
static void limit_absence(symbol_odds *odds, const message *lacking, const message *having)
{
    const bool overruled = having->has_set_ends && !lacking->has_set_ends;
    const float most_nats = overruled ? 0 : MOST_ABSENCE_NATS * (float)lacking->frames;
    for (size_t value = 0; value < lacking->code.symbol_count; value++) {
        odds->nats[value] = GREATER(odds->nats[value], odds->nats[LABEL_NONE] - most_nats);
    }
}

static void add_odds(message *sent, const message *other, overlay aligned)
{
    for (long at = aligned.from; at < (long)sent->positions; at++) {
        symbol_odds its = odds_at(other, at + aligned.shift);
        symbol_odds own = sent->odds[at];
        float weight = 1;
        /* An absence counts for little, and for nothing against a symbol that a make calls for. */
        if (at == aligned.excused && odds_label(&its) == LABEL_NONE) {
            weight = sent->has_set_ends && !other->has_set_ends ? 0 : ABSENCE_WEIGHT;
        } else if (at == aligned.excused && odds_label(&own) == LABEL_NONE) {
            const bool overruled = other->has_set_ends && !sent->has_set_ends;
            own = added((symbol_odds){.mark_nats = 0}, &own,
                        overruled           ? 0
                        : sent->frames == 1 ? ABSENCE_WEIGHT
                                            : 1);
        } else if (odds_label(&its) == LABEL_NONE && odds_label(&own) != LABEL_NONE) {
            limit_absence(&its, other, sent);
        } else if (odds_label(&own) == LABEL_NONE && odds_label(&its) != LABEL_NONE) {
            limit_absence(&own, sent, other);
        }
        own = added(own, &its, weight);
        const float top = best_of(&own);
        for (size_t label = 0; label < LABELS; label++) {
            sent->odds[at].nats[label] = GREATER(own.nats[label] - top, -MOST_SUM_NATS);
        }
        sent->odds[at].mark_nats = LESSER(own.mark_nats, its.mark_nats);
    }
    find_extent(sent);
}

static void insert_repeat(message *sent, sample_span when)
{
    size_t at = sent->repeat_count++;
    for (; at > 0 && sent->repeats[at - 1].start_sample > when.start_sample; at--) {
        sent->repeats[at] = sent->repeats[at - 1];
    }
    sent->repeats[at] = when;
    sent->whole = spans_joined(sent->whole, when);
    sent->frames++;
}

void message_add_run(message *sent, sample_span run, size_t count)
{
    const double each_samples = (run.end_sample - run.start_sample) / (double)count;
    for (size_t at = 0; at < count && sent->repeat_count < MOST_REPEATS; at++) {
        const double start_sample = run.start_sample + (double)at * each_samples;
        insert_repeat(sent, (sample_span){start_sample, start_sample + each_samples, run.burst_id});
    }
}

static void note_copy(message *sent, uint64_t burst_id)
{
    if (sent->copy_count == 0 ||
        sent->copy_burst_ids[(sent->copy_count - 1) % MOST_COPIES] != burst_id) {
        sent->copy_burst_ids[sent->copy_count++ % MOST_COPIES] = burst_id;
    }
}

bool message_take(message *sent, const message *other, bool any_preamble)
{
    const overlay best = best_overlay(sent, other, any_preamble);
    if (best.likeness <= LEAST_LIKENESS_NATS ||
        sent->repeat_count + other->repeat_count > MOST_REPEATS) {
        return false;
    }
    bool is_news = false;
    for (size_t at = 0; at < other->repeat_count; at++) {
        is_news |= !message_has_repeat(sent, other->repeats[at]);
    }
    if (is_news) {
        if (sent->repeat_count == 0) {
            sent->measures = other->measures; /* each part reports its own */
        }
        add_odds(sent, other, best);
        for (size_t at = 0; at < other->claims.count; at++) {
            claims_add(&sent->claims, other->claims.items[at]);
        }
        sent->has_set_ends |= other->has_set_ends;
        sent->has_start_pulse |= other->has_start_pulse;
        /* Symbols that repeat need not be paid for again. */
        sent->evidence += other->evidence + best.likeness;
        sent->wholeness = fmaxf(sent->wholeness, other->wholeness);
    }
    for (size_t at = 0; at < other->emitter_count && sent->emitter_count < MOST_EMITTERS; at++) {
        if (!has_emitter(sent, other->emitter_ids[at])) {
            sent->emitter_ids[sent->emitter_count++] = other->emitter_ids[at];
        }
    }
    for (const sample_span *when = other->repeats; when < other->repeats + other->repeat_count;
         when++) {
        if (message_has_repeat(sent, *when)) {
            note_copy(sent, when->burst_id);
        } else {
            insert_repeat(sent, *when);
        }
    }
    return true;
}

/* A last short pulse after whole bytes could be a sync as well as a 0, unless the odd pulse is the
 * first one. */
static bool may_end_in_sync(const message *sent, size_t count)
{
    return sent->code.coding == FOBRX_CODING_PWM && sent->code.symbol_count == 2 &&
           !sent->has_start_pulse && count % 8 == 1;
}

size_t message_data_count(const message *sent)
{
    return sent->count -
           (may_end_in_sync(sent, sent->count) && !message_symbol(sent, sent->count - 1));
}

/* A carrier that hums or sweeps keeps time as well as any code, but says one thing over and over,
 * and sends no second frame. */
static float evidence_of(const message *sent)
{
    if (sent->frames > 1 || sent->measures.modulation != FOBRX_MODULATION_FSK) {
        return sent->evidence;
    }
    const size_t surprises = pattern_surprises(sent);
    return surprises * SYMBOLS_PER_SURPRISE <= sent->count
               ? fminf(sent->evidence, SURPRISE_NATS * (float)surprises)
               : sent->evidence;
}

double message_chance_real(const message *sent)
{
    return 1 / (1 + exp((CHANCE_NATS - evidence_of(sent)) / 2.0));
}

double message_confidence(const message *sent)
{
    const line_code *code = &sent->code;
    double right = sent->wholeness * message_chance_real(sent);
    const long beyond = code->step > 0 ? 2 : 1;
    double last_doubt = 0;
    for (long at = -beyond; at < (long)sent->count + beyond; at++) {
        symbol_odds odds = odds_at(sent, (long)sent->first + at);
        const bool inside = at >= 0 && at < (long)sent->count;
        /* A zero more or fewer at an end changes no bit. */
        if (code->step > 0 ||
            (at + 1 >= (long)sent->count && may_end_in_sync(sent, (size_t)at + 1))) {
            odds.nats[0] = GREATER(odds.nats[0], odds.nats[LABEL_NONE]);
            odds.nats[LABEL_NONE] = -MOST_SUM_NATS;
        }
        const double own_doubt = doubt(&odds);
        /* Half a bit's shift flips a whole run of equal Manchester bits, which is one doubt. */
        const bool shared =
            code->coding == FOBRX_CODING_MANCHESTER && inside && at > 0 &&
            message_symbol(sent, (size_t)at) == message_symbol(sent, (size_t)at - 1) &&
            within_ratio((float)own_doubt, (float)last_doubt, 1.05F);
        last_doubt = own_doubt;
        if (inside && odds_label(&odds) == LABEL_NONE) {
            right *= ABSENCE_WEIGHT;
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
}
