#include "press/spelling.h"

#include <string.h>

#include "press/tuning.h"
#include "support/numeric.h"

/* Silence is no witness: a dropout reads as clean zeros where a zero has no pulse. */
static bool may_be_dropout(const message *sent, size_t at)
{
    bool silent = sent->code.step > 0 && sent->measures.modulation == FOBRX_MODULATION_OOK &&
                  at + SHORTEST_DROPOUT <= sent->count;
    for (size_t next = at; silent && next < at + SHORTEST_DROPOUT; next++) {
        silent = message_symbol(sent, next) == 0;
    }
    return silent;
}

/* Nor is the last pulse: one that the power cut short reads as a clean short one. */
static bool may_be_cut_short(const message *sent, size_t at)
{
    return sent->code.coding == FOBRX_CODING_PWM && at + 1 == sent->count &&
           !sent->code.gap_first && message_symbol(sent, at) == 0;
}

static float misfit_nats(const message *sent, long at)
{
    return at >= 0 && at < (long)sent->count ? sent->odds[sent->first + (size_t)at].mark_nats : 0;
}

/* Where misfits are common, one more says no more than their rate allows. */
static float most_telling_nats(const message *model)
{
    size_t marked = 0;
    for (size_t at = 0; at < model->count; at++) {
        marked += misfit_nats(model, (long)at) > HABIT_NATS;
    }
    return marked > MARKS_PER_ACCIDENT ? logf((float)model->count / (float)marked) : INFINITY;
}

/* A mark that the model has too, counted from either end, is the transmitter's habit. */
static float mark_nats(const message *suspect, size_t at, const message *model, float most_nats)
{
    const long from_end = (long)at + (long)model->count - (long)suspect->count;
    const float habit_nats = fmaxf(misfit_nats(model, (long)at), misfit_nats(model, from_end));
    return CLAMPED(misfit_nats(suspect, (long)at) - habit_nats, 0, most_nats);
}

float spell_most_mark_nats(const message *suspect, const message *model)
{
    const float most_nats = most_telling_nats(model);
    float nats = 0;
    for (size_t at = 0; at < suspect->count; at++) {
        nats = fmaxf(nats, mark_nats(suspect, at, model, most_nats));
    }
    return nats;
}

static token_list symbols_of(const message *sent, scratch *pool)
{
    token_list spelt = {TAKE(pool, token, sent->count), 0};
    for (; spelt.tokens && spelt.count < sent->count; spelt.count++) {
        const symbol_odds *odds = &sent->odds[sent->first + spelt.count];
        const size_t value = odds_value(odds);
        float rival_nats = -INFINITY;
        for (size_t other = 0; other < sent->code.symbol_count; other++) {
            rival_nats = other == value ? rival_nats : GREATER(rival_nats, odds->nats[other]);
        }
        spelt.tokens[spelt.count] = (token){(float)value, odds->nats[value] - rival_nats, 0};
    }
    return spelt;
}

/* Runs of one level join, and silence before the first pulse is none. */
static void append_run(token_list *runs, token source, float width_us)
{
    if (runs->count > 0 && runs->tokens[runs->count - 1].value * width_us > 0) {
        token *last = &runs->tokens[runs->count - 1];
        *last = (token){last->value + width_us, fminf(last->firm_nats, source.firm_nats),
                        fmaxf(last->mark_nats, source.mark_nats)};
    } else if (runs->count > 0 ? width_us != 0 : width_us > 0) {
        runs->tokens[runs->count++] = (token){width_us, source.firm_nats, source.mark_nats};
    }
}

static token_list runs_of(token_list symbols, const line_code *code, scratch *pool)
{
    token_list runs = {TAKE(pool, token, 2 * symbols.count + 1), 0};
    if (!runs.tokens) {
        return runs;
    }
    symbol_shape shapes[MOST_SYMBOLS] = {{0}};
    for (size_t symbol = 0; symbol < code->symbol_count; symbol++) {
        shapes[symbol] = code_shape(code, symbol);
    }
    for (size_t at = 0; at < symbols.count; at++) {
        const token symbol = symbols.tokens[at];
        const symbol_shape shape = shapes[(size_t)symbol.value];
        const bool is_gap = code->coding == FOBRX_CODING_PIWM && at % 2 == 1;
        append_run(&runs, symbol, -shape.lead);
        append_run(&runs, symbol, is_gap ? -shape.pulse : shape.pulse);
        append_run(&runs, symbol, -shape.trail);
    }
    runs.count -= runs.count > 1 && runs.tokens[runs.count - 1].value < 0;
    return runs;
}

/* A width that drifts may be read as two. Each stands for the model's symbol that is nearest. */
static float nearest_symbol(const line_code *code, size_t symbol, const line_code *model)
{
    const symbol_shape own = code_shape(code, symbol);
    size_t nearest = 0;
    float least_us = INFINITY;
    for (size_t at = 0; at < model->symbol_count; at++) {
        const symbol_shape its = code_shape(model, at);
        const float apart_us = code->coding == FOBRX_CODING_PWM ? fabsf(own.pulse - its.pulse)
                                                                : fabsf(own.trail - its.trail);
        nearest = apart_us < least_us ? at : nearest;
        least_us = fminf(least_us, apart_us);
    }
    return (float)nearest;
}

token_list spell_suspect(const message *suspect, const message *model, spelling way, scratch *pool)
{
    token_list spelt = symbols_of(suspect, pool);
    const float most_nats = most_telling_nats(model);
    for (size_t at = 0; at < spelt.count; at++) {
        token *own = &spelt.tokens[at];
        if (!way.as_runs && suspect->code.symbol_count > model->code.symbol_count) {
            own->value = nearest_symbol(&suspect->code, (size_t)own->value, &model->code);
        }
        own->mark_nats = mark_nats(suspect, at, model, most_nats);
        if (may_be_dropout(suspect, at) && !may_be_dropout(model, at)) {
            own->mark_nats = fmaxf(own->mark_nats, UNMARKED_NATS);
        }
        if (may_be_cut_short(suspect, at)) {
            own->firm_nats = fminf(own->firm_nats, ACCIDENT_NATS);
        }
    }
    spelt = way.as_runs ? runs_of(spelt, &suspect->code, pool) : spelt;
    for (token *own = spelt.tokens; way.inverted && own < spelt.tokens + spelt.count; own++) {
        own->value = (way.as_runs ? 0 : 1.0F) - own->value;
    }
    return spelt;
}

token_list spell_model(const message *suspect, const message *model, spelling way, scratch *pool)
{
    token_list spelt = symbols_of(model, pool);
    if (way.looped && spelt.count > 0) {
        const size_t times = suspect->count / model->count + 1;
        token *loop = TAKE(pool, token, times * spelt.count);
        for (size_t time = 0; loop && time < times; time++) {
            memcpy(loop + time * spelt.count, spelt.tokens, spelt.count * sizeof *loop);
        }
        spelt = (token_list){loop, loop ? times * spelt.count : 0};
    }
    return way.as_runs ? runs_of(spelt, &model->code, pool) : spelt;
}
