#include "receiver/examine.h"

#include <float.h>

#include "channel/notch.h"
#include "detect/survey.h"
#include "level/audio.h"
#include "support/numeric.h"

/* No band is narrower, unless that keeps a stronger neighbour out: this passes 40 us symbols, weak
 * as they may look to the detector. */
static const double NARROWEST_BAND_BINS = 16;
/* A band of more samples than this is cut narrower, which bounds the working memory. */
static const double MOST_BAND_SAMPLES = 4e5;
static const double CLIPPED_SHARE = 0.02;
/* A track that is on for this share of a window, with no code, is part of the noise. */
static const double LASTING_SHARE = 0.6;
/* Keying and a short frame make a track read this much under its carrier at most. A louder signal
 * in the band is a neighbour, which has a track of its own. */
static const float MOST_POWER_RATIO = 60;
enum {
    TAIL_TILES = 2,
    LONE_TONE_TILES = 5,
    FAINT_TILES = 4,
    CLIP_PROBES = 512,
    NOTCH_CLEARANCE_BINS = 2
};

static track *partner_of(iq_input *input, const track *subject, const survey *seen)
{
    for (track *other = input->tracking.tracks;
         seen->paired && other < input->tracking.tracks + MOST_TRACKS; other++) {
        if (other != subject && other->open && !track_is_over_by(subject, other->born_sample) &&
            !track_is_over_by(other, subject->born_sample) &&
            labs(track_distance(other, seen->partner_bin, input->detection.tile.bins)) <= 1) {
            return other;
        }
    }
    return NULL;
}

/* Either tone may be the first or the last to be on. But a clear one is never off for long, and
 * beyond that its partner's track follows another transmitter. */
static void cover_partner(const iq_input *input, track *subject, const track *partner,
                          bool continued)
{
    const int64_t reach = track_is_sure(subject, &input->detection)
                              ? LONE_TONE_TILES * (int64_t)input->detection.tile.tile_samples
                              : input->most_samples;
    if (!continued) {
        subject->from_sample =
            CLAMPED(partner->from_sample, subject->from_sample - reach, subject->from_sample);
    }
    if (partner->last_sample <= subject->last_sample + reach) {
        subject->last_sample = GREATER(subject->last_sample, partner->last_sample);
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
                          .continued = subject->due_sample > 0,
                          .continues = continues,
                          .may_wait = true,
                          .faint = !sure && subject->tiles < FAINT_TILES};
}

static void notch_carriers(const iq_input *input, const track *subject, const survey *seen,
                           baseband *band)
{
    const spectrum *tile = &input->detection.tile;
    const double rate_hz = input->state->config.sample_rate_hz;
    for (long bin = 0; bin < (long)tile->bins; bin++) {
        if (!spurs_peak_at(&input->detection.carriers, bin)) {
            continue;
        }
        const double offset_hz = remainder((double)bin * tile->bin_hz - band->center_hz, rate_hz);
        const bool on_signal =
            labs(fft_signed(bin - subject->loudest_bin, tile->bins)) < NOTCH_CLEARANCE_BINS ||
            (seen->paired &&
             labs(fft_signed(bin - seen->partner_bin, tile->bins)) < NOTCH_CLEARANCE_BINS);
        if (!on_signal && fabs(offset_hz) < band->rate_hz / 2 + tile->bin_hz) {
            notch_carrier(band, offset_hz, tile->bin_hz / 2, &input->state->pool);
        }
    }
}

static bool cut_band(iq_input *input, const track *subject, const survey *seen,
                     const burst_window *window, baseband *band)
{
    const spectrum *tile = &input->detection.tile;
    const double rate_hz = input->state->config.sample_rate_hz;
    const bool audio = input->stored.input == FOBRX_INPUT_ENVELOPE;
    const double filled_hz =
        audio ? 2 * fmax(-seen->low_hz, seen->high_hz) : seen->high_hz - seen->low_hz;
    const double least_hz = CLAMPED(seen->room_hz, NARROWEST_BAND_BINS / 4 * tile->bin_hz,
                                    NARROWEST_BAND_BINS * tile->bin_hz);
    const double needed_hz = fmax((filled_hz + 2 * tile->bin_hz) / EXTRACT_USABLE_SHARE, least_hz);
    const double samples = (double)(window->end_sample - window->start_sample);
    size_t decimation = 1;
    while (rate_hz / (double)(2 * decimation) >= needed_hz ||
           (samples / (double)decimation > MOST_BAND_SAMPLES &&
            (double)decimation * NARROWEST_BAND_BINS < (double)tile->bins)) {
        decimation *= 2;
    }
    band->center_hz = audio ? 0 : (seen->low_hz + seen->high_hz) / 2;
    if (!extract_bands(&input->extraction, window->start_sample, window->end_sample, decimation,
                       band, 1, &input->state->pool)) {
        return false;
    }
    if (audio) {
        return audio_level(band, &input->state->pool);
    }
    band->noise_power = seen->noise_per_hz * (float)band->rate_hz + FLT_MIN;
    notch_carriers(input, subject, seen, band);
    return true;
}

static signal_measures measure(const iq_input *input, const search_result *result,
                               const burst_window *window)
{
    const fobrx_config *config = &input->state->config;
    const demodulation *demod = &result->demod;
    const bool audio = config->input == FOBRX_INPUT_ENVELOPE;
    const double unit_cells =
        result->choice.evidence > 0 ? result->choice.code.unit : demod->levels.blur_cells;
    const double unit_s = unit_cells * demod->levels.cell_samples / config->sample_rate_hz;
    const double on_power = result->settled_power;
    return (signal_measures){
        .modulation = audio && config->modulation != FOBRX_MODULATION_AUTO ? config->modulation
                                                                           : result->modulation,
        .offset_hz = audio ? NAN : remainder(demod->center_hz, config->sample_rate_hz),
        .deviation_hz = demod->deviation_hz,
        .snr_db = power_db(on_power * unit_s * result->band.rate_hz / result->band.noise_power),
        .level_dbfs = power_db(on_power),
        .spike_db = result->agc.spike_db,
        .clipped =
            !audio && history_clipped_share(&input->stored, window->start_sample,
                                            window->end_sample, CLIP_PROBES) > CLIPPED_SHARE};
}

static void move_on(iq_input *input, track *subject, const burst_window *window, int64_t handover)
{
    const fobrx_config *config = &input->state->config;
    const int64_t now = input->stored.end;
    subject->open = window->continues;
    subject->reported_sample = GREATER(subject->reported_sample, handover);
    subject->from_sample = GREATER(subject->from_sample,
                                   handover - (int64_t)(WINDOW_OVERLAP_S * config->sample_rate_hz));
    subject->from_sample = GREATER(subject->from_sample, now - input->most_samples * 3 / 4);
    /* Waiting longer each time keeps the work on one long frame linear in its length. */
    subject->due_sample = now + GREATER((int64_t)(submit_window_s(config) * config->sample_rate_hz),
                                        (now - subject->from_sample) / 2);
    track_age(subject, input->detection.tile.bins);
}

/* The other tone of a decoded FSK burst needs no work of its own. */
static void move_tones_on(iq_input *input, const track *done, const demodulation *demod,
                          const burst_window *window, int64_t handover)
{
    const spectrum *tile = &input->detection.tile;
    const double rate_hz = input->state->config.sample_rate_hz;
    for (track *other = input->tracking.tracks; other < input->tracking.tracks + MOST_TRACKS;
         other++) {
        const bool within = other != done && other->open &&
                            (other->due_sample > 0 || other->born_sample >= window->start_sample) &&
                            other->last_sample <= window->end_sample;
        const double apart_hz =
            fabs(remainder((double)other->loudest_bin * tile->bin_hz - demod->center_hz, rate_hz));
        /* Between close tones lie only their sidebands; between far ones there is room for a
         * stranger. */
        const bool between = apart_hz < demod->deviation_hz &&
                             demod->deviation_hz < NARROWEST_BAND_BINS * tile->bin_hz;
        if (within && (between || fabs(apart_hz - demod->deviation_hz) < 3 * tile->bin_hz)) {
            move_on(input, other, window, handover);
        }
    }
}

void examine_track(iq_input *input, track *subject, int64_t quiet_sample)
{
    receiver_state *state = input->state;
    const spectrum *tile = &input->detection.tile;
    subject->burst_id = subject->burst_id ? subject->burst_id : ++state->last_burst_id;
    burst_window window = frame_window(input, subject, quiet_sample);
    survey seen = {0};
    if (input->stored.input != FOBRX_INPUT_ENVELOPE) {
        detector_dc(&input->detection, input->extraction.dc);
    }
    if (window.end_sample - window.start_sample < (int64_t)tile->bins ||
        !survey_track(
            &(surveyor){&input->detection, &input->tracking, &input->extraction, &state->pool},
            subject, window.start_sample, window.end_sample, &seen) ||
        seen.ghost) {
        move_on(input, subject, &window, window.end_sample);
        return;
    }
    track *partner = partner_of(input, subject, &seen);
    if (partner) {
        cover_partner(input, subject, partner, window.continued);
        if (!window.continues && subject->last_sample > quiet_sample) {
            return;
        }
        window = frame_window(input, subject, quiet_sample);
    }
    window.may_wait = window.end_sample - window.start_sample < input->most_samples;
    window.bandwidth_hz = input->tracking.single ? NAN : seen.high_hz - seen.low_hz + tile->bin_hz;
    baseband band;
    if (!cut_band(input, subject, &seen, &window, &band)) {
        move_on(input, subject, &window, window.end_sample);
        return;
    }
    search_result result;
    search_band(&(search_context){&state->config, &state->plans, &state->pool}, &band,
                seen.own_low_hz, seen.own_high_hz, &result);
    if (!input->tracking.single && result.demod.on_power > MOST_POWER_RATIO * subject->loudest) {
        move_on(input, subject, &window, window.end_sample);
        return;
    }
    const signal_measures measures = measure(input, &result, &window);
    const double window_tiles =
        submit_window_s(&state->config) * state->config.sample_rate_hz / (double)tile->tile_samples;
    const bool lasting = window.continues && result.frames[0].count == 0 &&
                         (double)subject->tiles > LASTING_SHARE * window_tiles;
    if (lasting) {
        track_absorb(subject, &input->detection);
        window.continues = false;
    }
    const int64_t handover = submit_burst(state, &result, &measures, &window);
    if (result.modulation == FOBRX_MODULATION_FSK && result.frames[0].count > 0) {
        move_tones_on(input, subject, &result.demod, &window, handover);
    }
    move_on(input, subject, &window, handover);
}
