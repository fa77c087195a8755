#include "press/kinship.h"

#include "linecode/tuning.h"
#include "press/pattern.h"
#include "press/spelling.h"
#include "press/tuning.h"
#include "support/numeric.h"

/* A pattern is what a preamble, a hum or a beat would give. */
static float news_share(const message *sent)
{
    const float surprises = (float)(pattern_surprises(sent) * SYMBOLS_PER_SURPRISE);
    return CLAMPED(surprises / (float)sent->count, SCRAP_WEIGHT, 1);
}

/* To call one whole frame garbage. Garbage seldom keeps time, so this grows with the evidence. */
static float garbage_nats(const message *sent)
{
    return GARBAGE_SHARE * sent->evidence / (float)sent->frames * news_share(sent);
}

static align_prices prices_of(const message *suspect, const message *model, spelling way,
                              size_t token_count)
{
    const float garble_nats = fminf(garbage_nats(suspect), MOST_GARBLE_NATS) / (float)token_count;
    const float unit_us = fminf(code_unit(&suspect->code), code_unit(&model->code));
    return way.as_runs ? (align_prices){SAME_RUN_UNITS * unit_us, BIT_NATS / 2, garble_nats}
                       : (align_prices){0, logf((float)suspect->code.symbol_count), garble_nats};
}

/* The same accident befalls each further frame by chance, or one cause is behind them all. */
static float again_nats(const message *suspect, float frame_nats, float cause_nats)
{
    const float more = (float)(suspect->frames - 1);
    return fminf(more * fmaxf(frame_nats, ACCIDENT_NATS), cause_nats + more * BIT_NATS / 2);
}

/* Damage seldom passes checks that the message itself fails, and a further message seldom fails
 * those that the first passes. */
static float vouched_lead_nats(const message *one, const message *other)
{
    return CLAMPED(one->vouched_nats - other->vouched_nats, 0, OTHER_SHAPE_NATS);
}

/* Counters and closing codes keep the frame's shape, and the rules of its make. */
static float further_nats(const message *suspect, const message *model)
{
    if (!message_has_shape_of(suspect, model)) {
        return FURTHER_NATS + OTHER_SHAPE_NATS;
    }
    return FURTHER_NATS + (suspect->count < model->count ? ACCIDENT_NATS : 0) +
           vouched_lead_nats(model, suspect);
}

static float repeat_nats(const message *suspect, const message *model, spelling way,
                         const alignment *found, float garbled_nats)
{
    if (!message_shares_emitter(suspect, model) &&
        (way.inverted || way.as_runs || message_is_louder(model, suspect))) {
        return found->damage_nats; /* an image is distorted alike in every frame */
    }
    const bool same_code = code_resembles(&suspect->code, &model->code);
    const bool is_rotation = way.looped && found->changes == 0 && suspect->count == model->count;
    const float nats =
        is_rotation ? ACCIDENT_NATS : found->damage_nats + (same_code ? 0 : ACCIDENT_NATS);
    /* Of two codes for the same runs, the one with fewer symbols was sent. The other may have taken
     * in a sync at each end. */
    if (way.as_runs && !same_code && found->garbled + found->skipped <= (size_t)2 * MOST_SHIFT &&
        !within_ratio((float)suspect->count, (float)model->count, LOOSER_RATIO)) {
        return suspect->count > model->count ? 0 : INFINITY;
    }
    /* A lone frame that is longer than a repeated one is likelier to be two that ran together. */
    const bool may_be_systematic =
        model->frames > 1 && !(same_code && suspect->count == model->count && !way.looped);
    return nats +
           again_nats(suspect, nats + garbled_nats, may_be_systematic ? SYSTEMATIC_NATS : INFINITY);
}

/* Messages of one length keep their fields in place, and only damage moves them. */
static bool is_shifted(const alignment *found, token_list own, token_list its)
{
    size_t moved = 0;
    for (size_t at = 0; own.count == its.count && at < own.count; at++) {
        moved += found->partners[at] >= 0 && found->partners[at] != (long)at;
    }
    return 2 * moved > found->matched;
}

static void weigh_alignment(const message *suspect, const message *model, spelling way,
                            kinship *best, scratch *pool)
{
    const scratch_mark mark = pool->top;
    const token_list own = spell_suspect(suspect, model, way, pool);
    const token_list its = spell_model(suspect, model, way, pool);
    const align_prices prices = prices_of(suspect, model, way, GREATER(own.count, 1));
    alignment found;
    if (own.count > 0 && its.count > 0 && align_tokens(own, its, prices, &found, pool)) {
        const bool same_code = code_resembles(&suspect->code, &model->code);
        const bool as_sent = !way.inverted && !way.looped;
        /* Kin are kin, however long: otherwise two messages would be cheapest as halves of one. */
        const float saved_nats = fminf(prices.match_nats * (float)found.matched, MOST_SAVED_NATS);
        const float nats =
            repeat_nats(suspect, model, way, &found, prices.match_nats * (float)found.garbled) -
            saved_nats;
        if (same_code && as_sent && !way.as_runs && found.changes + found.cuts == 0) {
            best->own_nats = ONCE_MORE_NATS - saved_nats;
            best->is_same = true;
        }
        if (nats < best->repeat_nats) {
            best->repeat_nats = nats;
            best->damage = !same_code          ? DAMAGE_MISREAD
                           : found.changes > 0 ? DAMAGE_GARBLED
                                               : DAMAGE_CUT;
        }
        /* A further message may share fields with the first, but has something of its own. */
        const float fields_nats =
            (float)(found.changes + found.cuts) * (1 + logf((float)its.count));
        if (as_sent && found.changes > 0 && found.matched < own.count) {
            best->own_nats =
                fminf(best->own_nats,
                      further_nats(suspect, model) + fields_nats - saved_nats +
                          (same_code && !is_shifted(&found, own, its) ? 0 : OTHER_SHAPE_NATS));
        }
    }
    pool->top = mark;
}

/* No accident or misreading makes the model's runs many times finer. */
static bool is_far_finer(const message *suspect, const message *model)
{
    return FINER_RATIO * code_unit(&suspect->code) < code_unit(&model->code);
}

static kinship weigh_as_scrap(const message *suspect, const message *model)
{
    /* A preamble needs no accident, and comes with every frame. */
    const bool may_be_preamble = news_share(suspect) < 1 && !message_has_shape_of(suspect, model);
    float nats = ACCIDENT_NATS + garbage_nats(suspect);
    if (!may_be_preamble) {
        nats += fmaxf(UNMARKED_NATS -
                          (is_far_finer(suspect, model) ? 0 : spell_most_mark_nats(suspect, model)),
                      0);
        nats += again_nats(suspect, nats + BIT_NATS * (float)suspect->count, SYSTEMATIC_NATS);
    }
    return (kinship){nats, DAMAGE_SCRAP, further_nats(suspect, model), false};
}

/* Frames of a stranger with another code start and end where the model's do only by chance. */
static float coincidence_nats(const message *suspect, const message *model)
{
    if (code_resembles(&suspect->code, &model->code)) {
        return 0;
    }
    const size_t shared = message_shared_limits(suspect, model, SAME_LIMIT_SYMBOLS);
    const float nats = (float)shared * logf((float)model->count / (2 * SAME_LIMIT_SYMBOLS)) -
                       (float)(2 * suspect->repeat_count - shared) * BIT_NATS;
    return fmaxf(nats, 0);
}

/* What a louder signal on the air at the same time may leave elsewhere in the band. */
static kinship weigh_as_spur(const message *suspect, const message *model)
{
    const float frames = (float)suspect->frames;
    const float nats =
        fminf(fminf(garbage_nats(suspect), SPUR_FRAME_NATS) * frames, MOST_SPUR_NATS) -
        coincidence_nats(suspect, model);
    const double peak_dbfs = model->measures.level_dbfs + fmax(model->measures.spike_db, 0);
    return (kinship){peak_dbfs > suspect->measures.level_dbfs + LOUDER_DB ? nats : INFINITY,
                     DAMAGE_IMAGE, 0, false};
}

/* How many of the suspect's frames lie before or after all of the model's. */
static float frames_apart(const message *suspect, const message *model)
{
    const sample_span own = suspect->whole;
    const double lead_samples = PREAMBLE_SHARE *
                                (model->whole.end_sample - model->whole.start_sample) /
                                (double)model->frames;
    const double shared_samples = fmin(own.end_sample, model->whole.end_sample) -
                                  fmax(own.start_sample, model->whole.start_sample - lead_samples);
    return (float)suspect->frames *
           (float)(1 - fmax(shared_samples, 0) / fmax(own.end_sample - own.start_sample, 1));
}

kinship kinship_of(const message *suspect, const message *model, scratch *pool)
{
    const bool one_emitter = message_shares_emitter(suspect, model);
    const float apart_frames = one_emitter ? 0 : frames_apart(suspect, model);
    const bool at_once =
        one_emitter ? message_overlaps(suspect, model) : apart_frames < (float)suspect->frames;
    if (one_emitter && at_once) {
        /* One carrier holds one signal at a time. One tone of FSK reads as OOK just as well, but
         * leaves the other unexplained. */
        const float tones = suspect->measures.modulation == FOBRX_MODULATION_FSK ? 2 : 1;
        return (kinship){tones * garbage_nats(suspect) * (float)suspect->frames, DAMAGE_SCRAP,
                         INFINITY, false};
    }
    kinship best = one_emitter ? weigh_as_scrap(suspect, model)
                   : at_once   ? weigh_as_spur(suspect, model)
                               : (kinship){.repeat_nats = INFINITY};
    /* Detection may take a frame or two for another emitter's, as while the carrier chirps. */
    if ((!one_emitter && !at_once && suspect->frames > MOST_STRAY_FRAMES) ||
        is_far_finer(suspect, model)) {
        return best;
    }
    const bool same_code = code_resembles(&suspect->code, &model->code);
    if (suspect->code.symbol_count == model->code.symbol_count ||
        (suspect->code.coding == model->code.coding &&
         suspect->code.symbol_count > model->code.symbol_count)) {
        weigh_alignment(suspect, model, (spelling){.as_runs = false}, &best, pool);
    }
    if (same_code && (suspect->count > model->count + MOST_SHIFT ||
                      (suspect->count == model->count && suspect->is_periodic))) {
        weigh_alignment(suspect, model, (spelling){.looped = true}, &best, pool);
    }
    /* A slip of half a Manchester bit inverts all later symbols, and leaves their runs alone. */
    if (!same_code || suspect->code.coding == FOBRX_CODING_MANCHESTER) {
        weigh_alignment(suspect, model, (spelling){.as_runs = true}, &best, pool);
    }
    if (one_emitter ? suspect->measures.modulation != model->measures.modulation
                    : !message_is_louder(suspect, model)) {
        const bool as_runs = suspect->code.coding != model->code.coding;
        weigh_alignment(suspect, model, (spelling){.as_runs = as_runs, .inverted = true}, &best,
                        pool);
    }
    /* One transmitter may say a thing again, but two do not say it at once. */
    best.own_nats = at_once ? 0 : best.own_nats;
    best.repeat_nats += STRAY_NATS * apart_frames + vouched_lead_nats(suspect, model);
    best.damage = one_emitter ? best.damage : DAMAGE_IMAGE;
    return best;
}

/* How many times the model stands whole in a longer frame. */
static size_t count_within(const message *model, const message *run)
{
    size_t count = 0;
    for (size_t start = 0; start + model->count <= run->count;) {
        size_t same = 0;
        while (same < model->count &&
               message_symbol(run, start + same) == message_symbol(model, same)) {
            same++;
        }
        count += same == model->count;
        start += same == model->count ? same : 1;
    }
    return count;
}

bool kinship_add_repeat(message *model, const message *repeat, scratch *pool)
{
    const size_t whole =
        code_resembles(&repeat->code, &model->code) ? count_within(model, repeat) : 0;
    for (size_t at = 0; whole > 1 && at < repeat->repeat_count; at++) {
        message_add_run(model, repeat->repeats[at], whole);
    }
    const scratch_mark mark = pool->top;
    const spelling way = {.as_runs = false};
    const token_list own = spell_suspect(repeat, model, way, pool);
    const token_list its = spell_model(repeat, model, way, pool);
    alignment found;
    if (own.count > 0 && its.count > 0 && code_resembles(&repeat->code, &model->code) &&
        align_tokens(own, its, prices_of(repeat, model, way, own.count), &found, pool)) {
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
    return whole > 1;
}
