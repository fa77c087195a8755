#include "receiver/examine.h"

#include "detect/profile.h"
#include "detect/triage.h"
#include "receiver/band.h"
#include "receiver/folding.h"
#include "receiver/masked.h"
#include "support/numeric.h"

static const double CLIPPED_SHARE = 0.02;
/* A track that is on for this share of a window, with no code, is part of the noise. */
static const double LASTING_SHARE = 0.6;
static const double LASTING_JUNK_SHARE = 0.3; /* where triage has shown it to be no fob */
static const float CLUTTER_EXCESS = 3;
/* In place of a handover: the same window is to be looked at again, once it is longer. */
static const int64_t NOT_YET = -1;
enum {
    TAIL_TILES = 2,
    LONE_TONE_TILES = 5,
    FAINT_TILES = 4,
    SWEEP_BINS = 10,
    PREAMBLE_WINDOWS = 2,   /* that a clear signal may fill before its first frame */
    FEWEST_TILES_ALONE = 4, /* of a track, before or after the signal that it is a product of */
    CLIP_PROBES = 512
};

/* Either tone may be the first or the last to be on. But a clear one is never off for long, and
 * beyond that the other's track follows another transmitter. */
static void cover_other_tone(const iq_input *input, track *subject, const emitter *source)
{
    const int64_t reach = track_is_sure(subject, &input->detection)
                              ? LONE_TONE_TILES * (int64_t)input->detection.tile.tile_samples
                              : input->most_samples;
    const track *tracks = input->tracking.tracks;
    for (const track *other = tracks; other < tracks + MOST_TRACKS; other++) {
        if (!emitter_has_tone(source, other, &input->detection)) {
            continue;
        }
        if (subject->due_sample == 0) {
            subject->from_sample =
                CLAMPED(other->from_sample, subject->from_sample - reach, subject->from_sample);
        }
        if (other->last_sample <= subject->last_sample + reach) {
            subject->last_sample = GREATER(subject->last_sample, other->last_sample);
        }
        return;
    }
}

static burst_window frame_window(const iq_input *input, const track *subject, int64_t quiet_sample)
{
    const int64_t tile_samples = (int64_t)input->detection.tile.tile_samples;
    const bool continues = subject->last_sample > quiet_sample;
    const int64_t end =
        subject->until_sample > 0 ? subject->until_sample - tile_samples : input->stored.end;
    const int64_t start = GREATER(subject->from_sample, input->stored.first);
    /* A faint burst may go on after the detector has lost it. */
    const bool sure = track_is_sure(subject, &input->detection);
    const int64_t tail_end =
        subject->last_sample + (sure ? TAIL_TILES : DETECT_LAG_TILES) * tile_samples;
    return (burst_window){.burst_id = subject->burst_id,
                          .start_sample = start,
                          .end_sample = continues ? end : LESSER(end, tail_end),
                          .reported_sample = subject->reported_sample,
                          .continued = subject->reported_sample > 0,
                          .continues = continues,
                          .may_wait = true,
                          .faint = !sure && subject->tiles < FAINT_TILES};
}

static signal_measures measure(const iq_input *input, const search_result *result,
                               const burst_window *window)
{
    const fobrx_config *config = &input->state->config;
    const demodulation *demod = &result->demod;
    const bool audio = config->input == FOBRX_INPUT_ENVELOPE;
    const double unit_s =
        search_unit_cells(result) * demod->levels.cell_samples / config->sample_rate_hz;
    const double on_power = result->settled_power;
    return (signal_measures){
        .modulation = audio && config->modulation != FOBRX_MODULATION_AUTO ? config->modulation
                                                                           : result->modulation,
        .offset_hz = audio ? NAN : remainder(demod->center_hz, config->sample_rate_hz),
        .deviation_hz = demod->deviation_hz,
        .snr_db = power_db(on_power * unit_s * result->band.rate_hz / result->band.noise_power),
        .level_dbfs = power_db(on_power),
        .spike_db = result->spike_db,
        .clipped =
            !audio && history_clipped_share(&input->stored, window->start_sample,
                                            window->end_sample, CLIP_PROBES) > CLIPPED_SHARE};
}

static void move_on(iq_input *input, track *subject, const burst_window *window, int64_t handover)
{
    const fobrx_config *config = &input->state->config;
    const int64_t now = input->stored.end;
    subject->open = window->continues;
    subject->peeked_sample = now;
    subject->reported_sample = GREATER(subject->reported_sample, handover);
    subject->from_sample = GREATER(subject->from_sample,
                                   handover - (int64_t)(WINDOW_OVERLAP_S * config->sample_rate_hz));
    subject->from_sample = GREATER(subject->from_sample, now - input->most_samples * 3 / 4);
    /* Waiting longer each time keeps the work on one long frame linear in its length. */
    subject->due_sample = now + GREATER((int64_t)(submit_window_s(config) * config->sample_rate_hz),
                                        (now - subject->from_sample) / 2);
    track_age(subject, input->detection.tile.bins);
}

/* The emitter's other tracks need no work of their own. */
static void move_members_on(iq_input *input, const emitter *source, const burst_window *window,
                            int64_t handover)
{
    for (track *other = input->tracking.tracks; other < input->tracking.tracks + MOST_TRACKS;
         other++) {
        const bool loudest_within = other->loudest_sample > window->start_sample &&
                                    other->loudest_sample <= window->end_sample;
        if ((!loudest_within && other->due_sample == 0) ||
            !emitter_covers(source, other, &input->detection)) {
            continue;
        }
        if (other->last_sample <= window->end_sample) {
            move_on(input, other, window, handover);
        } else if (emitter_has_tone(source, other, &input->detection)) {
            other->from_sample = GREATER(other->from_sample, handover);
        }
    }
}

/* Nor do they need a peek of their own. */
static void share_peek(iq_input *input, const emitter *source, const track *subject)
{
    for (track *other = input->tracking.tracks; other < input->tracking.tracks + MOST_TRACKS;
         other++) {
        if (emitter_covers(source, other, &input->detection)) {
            other->peeked_sample = subject->peeked_sample;
            other->vain_peeks = subject->vain_peeks;
        }
    }
}

/* A track may hold a signal of its own before or after it holds a product. Cuts it down to that,
 * where it was loudest there. */
static bool leave_out_parent(const iq_input *input, track *subject, const track *parent)
{
    const int64_t tile_samples = (int64_t)input->detection.tile.tile_samples;
    const int64_t least_samples = FEWEST_TILES_ALONE * tile_samples;
    if (subject->loudest_sample < parent->born_sample &&
        GREATER(subject->born_sample, subject->from_sample) + least_samples < parent->born_sample) {
        subject->last_sample = parent->born_sample - tile_samples;
        subject->until_sample = parent->born_sample;
        return true;
    }
    if (subject->loudest_sample > parent->last_sample + tile_samples &&
        subject->last_sample > parent->last_sample + least_samples) {
        subject->from_sample = parent->last_sample + tile_samples;
        return true;
    }
    return false;
}

static double seconds_on(const iq_input *input, const track *subject)
{
    return (double)(subject->tiles * input->detection.tile.tile_samples) /
           input->state->config.sample_rate_hz;
}

/* What lasts and is no fob belongs to the floor, which ends the burst. */
static void leave_to_floor(iq_input *input, const emitter *source, bool is_noise,
                           burst_window *window)
{
    const profile seen = {source->lead, &input->detection};
    tracker_name_background(
        &input->tracking, source->lead,
        is_noise ? profile_flank_end(seen, source->low_bin, -1) : source->low_bin,
        is_noise ? profile_flank_end(seen, source->high_bin, 1) : source->high_bin,
        is_noise ? BIN_NOISE : BIN_CLUTTER, input->detection.tile.bins);
    window->continues = false;
}

static void show_interference(iq_input *input, const emitter *source, const burst_window *window)
{
    receiver_state *state = input->state;
    const int64_t start = window->continued ? window->reported_sample : source->lead->born_sample;
    const int64_t end = window->continues ? window->end_sample : source->lead->last_sample;
    const double center_hz =
        (double)(source->low_bin + source->high_bin) / 2 * input->detection.tile.bin_hz;
    state->stats.bursts += !window->continued;
    if (state->on_burst) {
        const int64_t first = GREATER(start, window->start_sample);
        state->on_burst(
            &(tap_burst){.id = window->burst_id,
                         .start_sample = (uint64_t)first,
                         .end_sample = (uint64_t)GREATER(end, first),
                         .continued = window->continued,
                         .continues = window->continues,
                         .verdict = VERDICT_INTERFERENCE,
                         .offset_hz = remainder(center_hz, state->config.sample_rate_hz),
                         .bandwidth_hz = window->bandwidth_hz,
                         .deviation_hz = NAN,
                         .snr_db = power_db(source->excess),
                         .stages = &(search_result){.settled_power = source->lead->loudest}},
            state->burst_user);
    }
}

static search_recipe *recipe_of(iq_input *input, const track *subject)
{
    const ptrdiff_t slot = subject - input->tracking.tracks;
    input->recipes[slot].recipe.known &= input->recipes[slot].burst_id == subject->burst_id;
    input->recipes[slot].burst_id = subject->burst_id;
    return &input->recipes[slot].recipe;
}

/* Returns the sample up to which the emitter is now dealt with. */
static int64_t search_emitter(iq_input *input, track *subject, const emitter *source,
                              bool amid_junk, burst_window *window)
{
    receiver_state *state = input->state;
    const double bin_hz = input->detection.tile.bin_hz;
    baseband band;
    if (!band_cut(input, source, window, &band)) {
        return window->end_sample;
    }
    /* Either tone alone would read as OOK, one of them with every bit inverted. */
    fobrx_config config = state->config;
    if (source->plainly_fsk && config.modulation == FOBRX_MODULATION_AUTO) {
        config.modulation = FOBRX_MODULATION_FSK;
    }
    search_result result;
    search_recipe *recipe = recipe_of(input, subject);
    recipe->news_sample = (double)window->reported_sample;
    const search_context context = {&config, &state->plans, &state->pool,
                                    .clear_only = window->is_peek};
    search_band(&context, &band, ((double)source->lead->low_bin - 1) * bin_hz,
                ((double)source->lead->high_bin + 1) * bin_hz, recipe, &result);
    if (!window->is_peek) {
        masked_search(input, &context, source, window, &result);
    }
    if (window->is_peek && !submit_is_worth_a_peek(state, &result, window)) {
        subject->vain_peeks += result.frames.count == 0;
        return NOT_YET;
    }
    subject->vain_peeks = result.conclusive ? 0 : subject->vain_peeks;
    *recipe = result.recipe;
    const signal_measures measures = measure(input, &result, window);
    /* What is faint shows in only some of its tiles, and is no worse than noise. */
    const bool faint = source->excess < CLUTTER_EXCESS;
    int64_t handover = NOT_YET;
    if (faint && !window->is_peek && !input->tracking.single &&
        folding_read(input, source, band_excerpt(input, window), window, &result, &handover) !=
            FOLDING_FAILED) {
        return handover;
    }
    const bool barren =
        result.frames.count == 0 && window->continues &&
        (faint || seconds_on(input, subject) > LASTING_SHARE * submit_window_s(&state->config));
    subject->barren_windows = barren ? subject->barren_windows + 1 : 0;
    if (subject->barren_windows > (faint || amid_junk ? 0 : PREAMBLE_WINDOWS)) {
        leave_to_floor(input, source, faint, window);
    }
    return submit_burst(state, &result, &measures, window);
}

static int64_t read_emitter(iq_input *input, const emitter_context *context, track *subject,
                            const emitter *source, burst_window *window)
{
    const bool audio = input->tracking.single;
    window->may_wait = window->end_sample - window->start_sample < input->most_samples;
    window->bandwidth_hz =
        audio ? NAN
              : (double)(source->high_bin - source->low_bin + 1) * input->detection.tile.bin_hz;
    int64_t junk_end_sample = 0;
    const triage_verdict verdict =
        audio || recipe_of(input, subject)->known
            ? TRIAGE_PASSED
            : triage_emitter(context, source, band_excerpt(input, window), &junk_end_sample);
    if (window->is_peek && verdict != TRIAGE_PASSED) {
        return NOT_YET;
    }
    if (verdict == TRIAGE_AMID_JUNK) {
        window->start_sample = GREATER(window->start_sample, junk_end_sample);
    }
    if (verdict == TRIAGE_PASSED || verdict == TRIAGE_AMID_JUNK) {
        return search_emitter(input, subject, source, verdict == TRIAGE_AMID_JUNK, window);
    }
    if (verdict == TRIAGE_NOISE || verdict == TRIAGE_MANY_TONES) {
        /* What sweeps a wide band is in no bin for long. */
        const bool stays =
            verdict == TRIAGE_NOISE || subject->high_bin - subject->low_bin < SWEEP_BINS;
        if (stays && seconds_on(input, source->lead) >
                         LASTING_JUNK_SHARE * submit_window_s(&input->state->config)) {
            leave_to_floor(input, source, verdict == TRIAGE_NOISE, window);
        }
        show_interference(input, source, window);
    }
    return window->end_sample;
}

void examine_track(iq_input *input, track *subject, int64_t quiet_sample, bool is_peek)
{
    receiver_state *state = input->state;
    const emitter_context context = {&input->detection, &input->tracking, &input->extraction,
                                     &state->pool};
    if (tracker_join_hop(&input->tracking, subject, &input->detection)) {
        return;
    }
    subject->burst_id = subject->burst_id ? subject->burst_id : ++state->last_burst_id;
    burst_window window = frame_window(input, subject, quiet_sample);
    emitter source;
    const bool found =
        window.end_sample - window.start_sample >= (int64_t)input->detection.tile.bins &&
        emitter_find(&context, subject, band_excerpt(input, &window), &source);
    if (is_peek && (!found || source.is_product)) {
        subject->vain_peeks = MOST_VAIN_PEEKS;
        return;
    }
    if (!found) {
        move_on(input, subject, &window, window.end_sample);
        return;
    }
    if (source.is_product) {
        if (!source.parent || !leave_out_parent(input, subject, source.parent)) {
            move_on(input, subject, &window, window.end_sample);
        }
        return;
    }
    if (source.tone_bins[0] != source.tone_bins[1]) {
        cover_other_tone(input, subject, &source);
        if (!window.continues && subject->last_sample > quiet_sample) {
            return;
        }
        window = frame_window(input, subject, quiet_sample);
    }
    const double bin_hz = input->detection.tile.bin_hz;
    const double tones_hz[2] = {(double)source.tone_bins[0] * bin_hz,
                                (double)source.tone_bins[1] * bin_hz};
    window.emitter_id = roster_identify(&input->roster, tones_hz,
                                        (sample_range){window.start_sample, window.end_sample},
                                        state->config.sample_rate_hz);
    window.is_peek = is_peek;
    const int64_t handover = read_emitter(input, &context, subject, &source, &window);
    if (handover == NOT_YET && is_peek) {
        share_peek(input, &source, subject);
        return;
    }
    if (handover == NOT_YET) {
        subject->due_sample = input->stored.end + (int64_t)(submit_window_s(&state->config) *
                                                            state->config.sample_rate_hz);
        return;
    }
    /* A fold takes one press, and the window may hold another after it. */
    window.continues |= handover > GREATER(window.reported_sample, window.start_sample) &&
                        (double)(LESSER(subject->last_sample, window.end_sample) - handover) >
                            BURST_HANG_S * state->config.sample_rate_hz;
    move_members_on(input, &source, &window, handover);
    move_on(input, subject, &window, handover);
}
