#include "press/kinship.h"

#include "linecode/tuning.h"
#include "press/align.h"
#include "press/tuning.h"
#include "support/numeric.h"

typedef enum {
    AS_SYMBOLS,
    AS_RUNS,         /* signed widths, which messages of different codes have in common */
    AS_INVERTED_RUNS /* as in the other tone of FSK, or in a carrier that the signal blocks */
} spelling;

/* Silence is no witness. A pulse that the power cut short reads as a clean short one unless its gap
 * ends too, and a dropout reads as clean zeros where a zero has no pulse. */
static bool may_be_silence(const message *sent, size_t at)
{
    const line_code *code = &sent->code;
    if (code->coding == FOBRX_CODING_PWM) {
        return at + 1 == sent->count && !code->gap_first && message_symbol(sent, at) == 0;
    }
    bool silent = code->step > 0 && sent->measures.modulation == FOBRX_MODULATION_OOK &&
                  at + SHORTEST_DROPOUT <= sent->count;
    for (size_t next = at; silent && next < at + SHORTEST_DROPOUT; next++) {
        silent = message_symbol(sent, next) == 0;
    }
    return silent;
}

static token token_at(const message *sent, size_t at)
{
    const symbol_odds *odds = &sent->odds[sent->first + at];
    const size_t value = odds_value(odds);
    float firm_nats = INFINITY;
    for (size_t other = 0; other < sent->code.symbol_count; other++) {
        firm_nats =
            other == value ? firm_nats : fminf(firm_nats, odds->nats[value] - odds->nats[other]);
    }
    return (token){(float)value, firm_nats,
                   fmaxf(odds->mark_nats, may_be_silence(sent, at) ? UNMARKED_NATS : 0)};
}

/* Runs of one level join, and silence before the first pulse is none. */
static void append_run(token_list *runs, token source, float width_us)
{
    token *last = runs->count > 0 ? &runs->tokens[runs->count - 1] : NULL;
    if (last && last->value * width_us > 0) {
        *last = (token){last->value + width_us, fminf(last->firm_nats, source.firm_nats),
                        fmaxf(last->mark_nats, source.mark_nats)};
    } else if (last ? width_us != 0 : width_us > 0) {
        runs->tokens[runs->count++] = (token){width_us, source.firm_nats, source.mark_nats};
    }
}

static token_list spell(const message *sent, spelling way, scratch *pool)
{
    token_list spelt = {TAKE(pool, token, 2 * sent->count + 1), 0};
    symbol_shape shapes[MOST_SYMBOLS] = {{0}};
    for (size_t symbol = 0; symbol < sent->code.symbol_count; symbol++) {
        shapes[symbol] = code_shape(&sent->code, symbol);
    }
    for (size_t at = 0; spelt.tokens && at < sent->count; at++) {
        const token symbol = token_at(sent, at);
        const symbol_shape shape = shapes[(size_t)symbol.value];
        const bool is_gap = sent->code.coding == FOBRX_CODING_PIWM && at % 2 == 1;
        if (way == AS_SYMBOLS) {
            spelt.tokens[spelt.count++] = symbol;
            continue;
        }
        append_run(&spelt, symbol, -shape.lead);
        append_run(&spelt, symbol, is_gap ? -shape.pulse : shape.pulse);
        append_run(&spelt, symbol, -shape.trail);
    }
    spelt.count -= spelt.count > 1 && spelt.tokens[spelt.count - 1].value < 0;
    for (size_t at = 0; way == AS_INVERTED_RUNS && at < spelt.count; at++) {
        spelt.tokens[at].value *= -1;
    }
    return spelt;
}

/* To call one whole frame garbage. Garbage seldom keeps time, so this grows with the evidence. A
 * pattern is what a preamble, a hum or a beat would give, and costs less. */
static float garbage_nats(const message *sent)
{
    const float surprises = (float)(message_surprises(sent) * SYMBOLS_PER_SURPRISE);
    return GARBAGE_SHARE * sent->evidence / (float)sent->frames *
           CLAMPED(surprises / (float)sent->count, SCRAP_WEIGHT, 1);
}

static align_prices prices_of(const message *suspect, const message *model, spelling way,
                              size_t token_count)
{
    const float garble_nats = garbage_nats(suspect) / (float)token_count;
    const float unit_us = fminf(code_unit(&suspect->code), code_unit(&model->code));
    return way == AS_SYMBOLS
               ? (align_prices){0, logf((float)suspect->code.symbol_count), garble_nats}
               : (align_prices){SAME_RUN_UNITS * unit_us, BIT_NATS / 2, garble_nats};
}

/* The same accident befalls every frame, or one cause is behind them all. */
static float in_every_frame(const message *suspect, float nats, float garbled_nats)
{
    const float more = (float)(suspect->frames - 1);
    return nats + fminf(more * (fmaxf(nats, ACCIDENT_NATS) + garbled_nats),
                        SYSTEMATIC_NATS + more * BIT_NATS / 2);
}

/* Counters and closing codes keep the frame's shape. */
static float further_nats(const message *suspect, const message *model)
{
    const bool same_shape = code_resembles(&suspect->code, &model->code) &&
                            (suspect->count == model->count ||
                             message_data_count(suspect) == message_data_count(model));
    return FURTHER_NATS + (same_shape ? 0 : OTHER_SHAPE_NATS) +
           (same_shape && suspect->count < model->count ? ACCIDENT_NATS : 0);
}

static void weigh_alignment(const message *suspect, const message *model, spelling way,
                            kinship *best, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const token_list own = spell(suspect, way, pool);
    const token_list its = spell(model, way == AS_SYMBOLS ? way : AS_RUNS, pool);
    const align_prices prices = prices_of(suspect, model, way, GREATER(own.count, 1));
    alignment found;
    if (own.count > 0 && its.count > 0 && align_tokens(own, its, prices, &found, pool)) {
        const bool same_code = code_resembles(&suspect->code, &model->code);
        const float saved_nats = prices.match_nats * (float)found.matched;
        const float repeat_nats =
            in_every_frame(suspect, found.damage_nats + (same_code ? 0 : ACCIDENT_NATS),
                           prices.match_nats * (float)found.garbled) -
            saved_nats;
        if (repeat_nats < best->repeat_nats) {
            best->repeat_nats = repeat_nats;
            best->damage = !same_code          ? DAMAGE_MISREAD
                           : found.changes > 0 ? DAMAGE_GARBLED
                                               : DAMAGE_CUT;
        }
        /* A further message may share fields with the first, but has something of its own. */
        const float fields_nats =
            (float)(found.changes + found.cuts) * (1 + logf((float)its.count));
        if (found.changes > 0 && found.matched < own.count) {
            best->own_nats =
                fminf(best->own_nats, further_nats(suspect, model) + fields_nats - saved_nats +
                                          (same_code ? 0 : OTHER_SHAPE_NATS));
        }
    }
    pool->top = mark;
}

static kinship weigh_as_scrap(const message *suspect, const message *model)
{
    float mark_nats = 0;
    for (size_t at = 0; at < suspect->count; at++) {
        mark_nats = fmaxf(mark_nats, suspect->odds[suspect->first + at].mark_nats);
    }
    const float nats = ACCIDENT_NATS + fmaxf(UNMARKED_NATS - mark_nats, 0) + garbage_nats(suspect);
    return (kinship){in_every_frame(suspect, nats, BIT_NATS * (float)suspect->count), DAMAGE_SCRAP,
                     further_nats(suspect, model)};
}

kinship kinship_of(const message *suspect, const message *model, scratch *pool)
{
    const bool one_emitter = message_shares_emitter(suspect, model);
    const bool at_once = message_overlaps(suspect, model);
    if (one_emitter && at_once) {
        /* One carrier holds one signal at a time. One tone of FSK reads as OOK just as well, but
         * leaves the other unexplained. */
        const float tones = suspect->measures.modulation == FOBRX_MODULATION_FSK ? 2 : 1;
        return (kinship){tones * garbage_nats(suspect) * (float)suspect->frames, DAMAGE_SCRAP,
                         INFINITY};
    }
    kinship best =
        one_emitter ? weigh_as_scrap(suspect, model) : (kinship){.repeat_nats = INFINITY};
    if (!one_emitter && !at_once) {
        return best;
    }
    const bool same_code = code_resembles(&suspect->code, &model->code);
    if (same_code) {
        weigh_alignment(suspect, model, AS_SYMBOLS, &best, pool);
    }
    /* A slip of half a Manchester bit inverts all later symbols, and leaves their runs alone. */
    if (!same_code || suspect->code.coding == FOBRX_CODING_MANCHESTER) {
        weigh_alignment(suspect, model, AS_RUNS, &best, pool);
    }
    if (!one_emitter || suspect->measures.modulation != model->measures.modulation) {
        weigh_alignment(suspect, model, AS_INVERTED_RUNS, &best, pool);
    }
    best.damage = one_emitter ? best.damage : DAMAGE_IMAGE;
    return best;
}

void kinship_add_repeat(message *model, const message *repeat, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const token_list own = spell(repeat, AS_SYMBOLS, pool);
    const token_list its = spell(model, AS_SYMBOLS, pool);
    alignment found;
    if (own.count > 0 && its.count > 0 && code_resembles(&repeat->code, &model->code) &&
        align_tokens(own, its, prices_of(repeat, model, AS_SYMBOLS, own.count), &found, pool)) {
        /* The symbols beside an accident may be its work. */
        const long *partners = found.partners;
        for (size_t at = 1; at + 1 < own.count; at++) {
            if (partners[at - 1] >= 0 && partners[at + 1] == partners[at - 1] + 2 &&
                partners[at] >= 0) {
                message_add_symbol(model, (size_t)partners[at], &repeat->odds[repeat->first + at]);
            }
        }
    }
    pool->top = mark;
}
