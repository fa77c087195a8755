#include "receiver/search.h"

#include "level/follow.h"
#include "level/relevel.h"
#include "linecode/mixture.h"
#include "linecode/tuning.h"
#include "makes/contest.h"
#include "receiver/reading.h"
#include "receiver/tuning.h"
#include "support/numeric.h"

typedef struct {
    reading_work work;
    const search_result *burst; /* its band and its AGC */
    carrier followed;
    reading best;
} search;

typedef enum {
    AGC_OFF,
    AGC_CLOSING, /* on the whole band, and again after the filter if the burst is faint */
    AGC_FOLLOWING
} agc_kind;

static bool prepare(search *self, demod_kind kind, agc_kind levelling, demodulator *demod)
{
    const flattening *agc = &self->burst->agc;
    const baseband *band =
        levelling == AGC_CLOSING && agc->uneven ? &agc->flat : &self->burst->band;
    if (!demod_prepare(demod, kind, band, &self->followed, self->work.pool)) {
        return false;
    }
    demod->relevels = levelling == AGC_CLOSING && agc->faint;
    demod->follows = levelling == AGC_FOLLOWING;
    return true;
}

static reading read_with(search *self, demod_kind kind, agc_kind levelling, size_t shortest_length)
{
    demodulator demod;
    if (self->work.steps >= self->work.budget_steps || !prepare(self, kind, levelling, &demod)) {
        return (reading){0};
    }
    demod.shortest = GREATER(demod.shortest, LESSER(shortest_length, demod.longest));
    reading tried = reading_find(&self->work, &demod);
    tried.flattened = levelling == AGC_CLOSING && self->burst->agc.uneven;
    return tried;
}

/* A level that wavers shows between on and off, or breaks frames into pieces of any length. The
 * window itself cuts `cut_frames`: one at its end, and one at its start if it follows another. */
static bool may_waver(const search *self, const reading *tried, size_t cut_frames)
{
    if (!tried->demod || self->work.config->no_agc) {
        return false;
    }
    const decoding *main = &tried->choice.codes[0];
    return follow_is_needed(&tried->demod->levels, tried->demod->snr) ||
           (levels_snr(&tried->demod->levels) >= CLEAR_SNR &&
            main->frame_count > decoding_count_twins(main) + cut_frames);
}

static bool is_conclusive(const code_choice *choice)
{
    return choice->score > SETTLED_NATS && choice->explained > CONCLUSIVE_SHARE &&
           choice->margin > CONCLUSIVE_NATS;
}

/* Returns whether that leaves nothing to search for. */
static bool follow_recipe(search *self, const search_recipe *recipe)
{
    const scratch_mark mark = self->work.pool->top;
    const agc_kind levelling = self->work.config->no_agc ? AGC_OFF : AGC_CLOSING;
    demodulator demod;
    if ((recipe->kind != DEMOD_TWO_TONES || self->followed.second_tone_cycles != 0) &&
        prepare(self, recipe->kind, levelling, &demod)) {
        const size_t length = (size_t)lround(recipe->filter_samples / demod.tones[0].step_samples);
        reading tried = reading_repeat(
            &self->work, &demod, CLAMPED(length, demod.shortest, demod.longest), &recipe->code);
        tried.flattened = levelling == AGC_CLOSING && self->burst->agc.uneven;
        if ((is_conclusive(&tried.choice) || reading_explains_from(&tried, recipe->news_sample)) &&
            !may_waver(self, &tried, 2 * CUT_FRAMES)) {
            self->best = tried;
            return true;
        }
    }
    self->work.pool->top = mark;
    return false;
}

/* Of two readings of the same frames, the one that makes no pulses of noise is the better. */
static float merit(const code_choice *choice)
{
    return choice->score * (1 + EXPLAINED_WEIGHT * choice->explained);
}

/* What lies beyond `mark` is the reading's, and is given back unless that is the best. */
static void keep_if_best(search *self, const reading *tried, scratch_mark mark)
{
    if (!self->best.demod ||
        merit(&tried->choice) > (1 + SCORE_DOUBT_SHARE) * merit(&self->best.choice)) {
        self->best = *tried;
    } else {
        self->work.pool->top = mark;
    }
}

/* Noise that the floor has yet to learn passes for a faint carrier, and a fob on it for a spike. */
static bool is_levelled_away(const demodulation *demod)
{
    return demod->raw_snr >= CLEAR_SNR && demod->snr < CLEAR_SNR;
}

/* A carrier that chirps fades in the following AGC's long filter, and the slices of its pulses that
 * are left would be lifted into a code of their own. */
static demod_kind kind_to_follow(const search *self, demod_kind kind)
{
    return kind == DEMOD_AMPLITUDE && self->work.config->input != FOBRX_INPUT_ENVELOPE &&
                   demod_meets_chirp(&self->burst->agc.flat, &self->followed, self->work.pool)
               ? DEMOD_DIFFERENTIAL
               : kind;
}

/* The AGC cannot tell a carrier that leaks between frames from one that has just dropped, nor two
 * clicks from a spike. So it only proposes: where it has had a part and pulses are left to explain,
 * the burst as it came is a rival, from the same filter on, and the score decides. */
static void consider(search *self, demod_kind kind)
{
    const scratch *pool = self->work.pool;
    self->work.budget_steps =
        self->work.steps + BURST_STEPS + SAMPLE_STEPS * self->burst->band.count;
    scratch_mark mark = pool->top;
    reading tried = read_with(self, kind, self->work.config->no_agc ? AGC_OFF : AGC_CLOSING, 0);
    const bool has_code = tried.demod && tried.choice.score > 0;
    const bool levelled = tried.flattened || (tried.demod && tried.demod->relevelled &&
                                              (has_code || is_levelled_away(tried.demod)));
    const bool wavers = may_waver(self, &tried, CUT_FRAMES);
    const double unit_samples =
        tried.demod ? reading_unit_input_samples(&tried) / self->burst->band.step_samples : 0;
    const size_t length = has_code ? tried.length : 0;
    keep_if_best(self, &tried, mark);
    if (wavers) {
        mark = pool->top;
        tried = read_with(self, has_code ? kind_to_follow(self, kind) : kind, AGC_FOLLOWING,
                          (size_t)(FOLLOWING_UNITS * unit_samples));
        if (tried.choice.score > self->best.choice.score) {
            self->best = tried;
        } else {
            self->work.pool->top = mark;
        }
    }
    const code_choice *best = &self->best.choice;
    if (levelled && !(best->score > SURE_NATS && best->explained > 1 - SCORE_DOUBT_SHARE)) {
        mark = pool->top;
        tried = read_with(self, kind, AGC_OFF, length);
        keep_if_best(self, &tried, mark);
    }
}

/* The likeliest comes first, and may leave nothing for the others to explain. */
static void consider_demodulators(search *self)
{
    const fobrx_config *config = self->work.config;
    const bool has_tones = config->input != FOBRX_INPUT_ENVELOPE;
    const bool may_be_fsk = has_tones && config->modulation != FOBRX_MODULATION_OOK;
    const bool may_be_ook = !has_tones || config->modulation != FOBRX_MODULATION_FSK;
    const reading *best = &self->best;
    bool tones_apart = false;
    if (may_be_fsk && self->followed.second_tone_cycles != 0) {
        consider(self, DEMOD_TWO_TONES);
        const double unit_s = reading_unit_input_samples(best) / config->sample_rate_hz;
        tones_apart = best->demod && 2 * best->demod->deviation_hz * unit_s >= ORTHOGONAL_TONES;
    }
    if (may_be_ook && (!self->followed.tones_alternate || !reading_is_settled(best))) {
        consider(self, DEMOD_AMPLITUDE);
    }
    if (may_be_fsk && (best->kind == DEMOD_TWO_TONES
                           ? !reading_is_settled(best) || !tones_apart
                           : best->choice.score < SURE_NATS || reading_leaves_carrier(best))) {
        consider(self, DEMOD_DISCRIMINATOR);
    }
}

/* Until the frames are known, noise under a changing gain may have passed for carrier. */
static void measure_level(const search_context *context, const reading *best, search_result *result)
{
    const frame_list *found = &result->frames;
    const soft_levels *levels = &best->demod->levels;
    result->settled_power = best->demod->on_power;
    if (best->flattened && found->count > 0) {
        const settled_level settled =
            flatten_measure(&result->agc, levels, found->frames[0].start_sample,
                            found->frames[found->count - 1].end_sample, context->pool);
        result->settled_power *= settled.gain * settled.gain;
        result->spike_db = settled.spike_db;
    }
    if (best->demod->relevelled && found->count > 0) {
        const double rest_db = relevel_spike_db(
            best->demod->gains, levels,
            found->frames[0].start_sample + SPIKE_WITHIN_S * context->config->sample_rate_hz);
        result->spike_db = rest_db + (best->flattened ? result->spike_db : 0);
    }
}

static void read_frames(const search_context *context, search_result *result)
{
    const fobrx_config *config = context->config;
    frames_read(&result->choice, config->sample_rate_hz, &result->frames, context->pool);
    makes_contest(config->makes,
                  &(blind_reading){&result->demod.levels, &result->choice, &result->frames,
                                   config->sample_rate_hz, config->coding != FOBRX_CODING_AUTO,
                                   context->is_folded},
                  context->pool);
}

void search_band(const search_context *context, const baseband *band, double low_hz, double high_hz,
                 const search_recipe *recipe, search_result *result)
{
    *result = (search_result){.band = *band, .modulation = FOBRX_MODULATION_OOK};
    float no_offset = 0;
    carrier followed = {.alone.path = {&no_offset, 1, band->count},
                        .coherent_samples = (size_t)(band->rate_hz * 1e-3)};
    const bool has_tones = context->config->input != FOBRX_INPUT_ENVELOPE;
    if (!flatten_burst(band, &result->agc, context->pool) ||
        (has_tones && !carrier_follow(context->config->no_agc ? band : &result->agc.flat,
                                      low_hz - band->center_hz, high_hz - band->center_hz,
                                      context->plans, &followed, context->pool))) {
        return;
    }
    result->spike_db = result->agc.spike_db;
    search self = {.work = {context->config, context->pool, 0, 0, context->clear_only},
                   .burst = result,
                   .followed = followed};
    const bool repeated = recipe->known && follow_recipe(&self, recipe);
    if (!repeated) {
        consider_demodulators(&self);
    }
    result->steps = self.work.steps;
    const reading best = self.best;
    if (!best.demod) {
        return;
    }
    result->flattened = best.flattened || best.demod->relevelled;
    result->modulation = demod_is_ook(best.kind) ? FOBRX_MODULATION_OOK : FOBRX_MODULATION_FSK;
    result->demod = *best.demod;
    result->choice = best.choice;
    read_frames(context, result);
    measure_level(context, &best, result);
    result->conclusive =
        is_conclusive(&best.choice) && levels_snr(&best.demod->levels) >= CLEAR_SNR;
    if (result->conclusive) {
        result->recipe = (search_recipe){
            .known = repeated || decoding_count_twins(&best.choice.codes[0]) > 0 ||
                     (result->frames.count > 1 && result->frames.frames[0].periodic),
            .kind = best.kind,
            .filter_samples = (double)best.length * band->step_samples,
            .code = code_scaled(best.choice.codes[0].code, (float)best.demod->levels.cell_samples)};
    }
}

void search_levels(const search_context *context, const soft_levels *levels,
                   const span_list *pulses, search_result *result)
{
    *result = (search_result){.modulation = FOBRX_MODULATION_OOK,
                              .demod = {.levels = *levels, .snr = INFINITY}};
    result->choice = choose_codes(levels, pulses, reading_constraints(context->config, levels),
                                  &result->steps, context->pool);
    read_frames(context, result);
    result->conclusive = is_conclusive(&result->choice);
}
