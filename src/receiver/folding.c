#include "receiver/folding.h"

#include <float.h>

#include "channel/tone.h"
#include "demod/fold.h"
#include "detect/profile.h"
#include "support/numeric.h"

/* The detector sees a faint blip for less, and a press that is worth folding for longer. */
static const double SHORTEST_PRESS_S = 0.15;
/* A button that is held for longer is reported in parts. No more than the second is ever folded. */
static const double LONGEST_WAIT_S = 2;
static const double LONGEST_FOLD_S = 4;
/* A burst needs no folding if frames that are this sure fill this share of it. */
static const double SURE_CONFIDENCE = 0.9;
static const double SURE_SHARE = 0.4;
/* A fold that is less sure leaves the burst to its single frames, if they last half as long as its
 * repeats. Less is only scraps of the press. */
static const double LEAST_CONFIDENCE = 0.5;
/* An FSK signal's rarer tone has this share of the other's power, and is no further from it. */
static const float OTHER_TONE_SHARE = 0.15F;
static const double FURTHEST_TONE_HZ = 200e3;
static const double FILTERS_S[] = {130e-6, 190e-6, 260e-6, 320e-6, 450e-6, 640e-6};
/* A longer filter gives the null more to fit, and still the surer symbols of the same code, for as
 * long as it keeps this share of the score. */
static const float LONGER_SCORE_SHARE = 0.85F;
enum {
    BAND_BINS = 8, /* of the detector, around each tone */
    MOST_PEAKS = 8,
    ENDED_REPEATS = 3 /* a press has ended once there was time for this many more */
};

typedef struct {
    folded_levels folded;
    search_result result;
} fold_reading;

static double confidence_of(const frame *heard)
{
    message alone;
    message_of_frame(&alone, heard, &(frame_origin){.uncut = 1});
    return message_confidence(&alone);
}

/* A lone frame may be a whole press, with each repeat taken for one pulse. */
static double sure_samples(const frame_list *found)
{
    double samples = 0;
    for (const frame *next = found->frames; next < found->frames + found->count; next++) {
        samples +=
            confidence_of(next) >= SURE_CONFIDENCE ? next->end_sample - next->start_sample : 0;
    }
    return found->count > 1 ? samples : 0;
}

static double repeat_sample(const fold *press, long repeat)
{
    const baseband *band = &press->tones[0];
    return band->first_sample + rhythm_cell(&press->beat, repeat, 0) * band->step_samples;
}

static double framed_samples(const frame_list *found)
{
    double samples = 0;
    for (const frame *next = found->frames; next < found->frames + found->count; next++) {
        samples += next->end_sample - next->start_sample;
    }
    return samples;
}

/* A sure frame well outside the repeats would be lost with the fold. */
static bool has_other_press(const frame_list *found, const fold *press)
{
    bool other = false;
    for (const frame *next = found->frames; next < found->frames + found->count; next++) {
        other |= (next->end_sample < repeat_sample(press, press->beat.first - 1) ||
                  next->start_sample > repeat_sample(press, press->beat.end + 1)) &&
                 confidence_of(next) >= SURE_CONFIDENCE;
    }
    return other;
}

/* Faint tones are seldom paired yet. With no other peak, the other tone may share the first's. */
static long other_tone_bin(const iq_input *input, const emitter *source)
{
    const profile seen = {source->lead, &input->detection};
    const long own = source->tone_bins[0];
    long bins[MOST_PEAKS];
    const size_t count = profile_other_peaks(seen, own, OTHER_TONE_SHARE * profile_power(seen, own),
                                             bins, MOST_PEAKS);
    for (size_t at = 0; source->tone_bins[1] == own && at < count; at++) {
        if ((double)labs(bins[at] - own) * input->detection.tile.bin_hz < FURTHEST_TONE_HZ) {
            return bins[at];
        }
    }
    return source->tone_bins[1];
}

/* The strongest place but for the first tone's, however little it stands out. */
static long likeliest_other_bin(const iq_input *input, const emitter *source)
{
    const profile seen = {source->lead, &input->detection};
    const long own = source->tone_bins[0];
    const long reach = LESSER(lround(FURTHEST_TONE_HZ / input->detection.tile.bin_hz),
                              (long)input->detection.tile.bins / 2);
    long best = own;
    float most = OTHER_TONE_SHARE * profile_power(seen, own);
    for (long bin = own - reach; bin < own + reach; bin++) {
        /* A tone may lie between two bins. */
        const float power = profile_power(seen, bin) + profile_power(seen, bin + 1);
        if (labs(bin - own) > BAND_BINS / 4 && power > most) {
            most = power;
            best = bin;
        }
    }
    return best;
}

static bool fold_tones(iq_input *input, const emitter *source, long other_bin, excerpt part,
                       fold *press)
{
    receiver_state *state = input->state;
    const spectrum *tile = &input->detection.tile;
    baseband bands[2] = {{.center_hz = (double)source->tone_bins[0] * tile->bin_hz},
                         {.center_hz = (double)other_bin * tile->bin_hz}};
    if (!extract_bands(&input->extraction, part, GREATER(tile->bins / BAND_BINS, 1), bands, 2,
                       &state->pool)) {
        return false;
    }
    for (size_t tone = 0; tone < 2; tone++) {
        bands[tone].noise_power = source->noise_per_hz * (float)bands[tone].rate_hz + FLT_MIN;
        if (!tone_isolate(&bands[tone], tone ? press->tones[0].center_hz : NAN, &state->plans,
                          &press->tones[tone], &state->pool)) {
            return false;
        }
    }
    return fold_find(press, &state->plans, &state->pool);
}

static bool find_press(iq_input *input, const emitter *source, excerpt part, fold *press)
{
    const receiver_state *state = input->state;
    const long plain_bin = other_tone_bin(input, source);
    if (!fold_tones(input, source, plain_bin, part, press)) {
        return false;
    }
    /* One tone of FSK alone would read as OOK, the lower with every bit inverted. */
    const long faint_bin = likeliest_other_bin(input, source);
    fold paired;
    if (press->tone_count == 1 && labs(faint_bin - plain_bin) > 1 &&
        faint_bin != source->tone_bins[0] && fold_tones(input, source, faint_bin, part, &paired) &&
        paired.tone_count == 2) {
        *press = paired;
    }
    const fobrx_modulation ruled_out =
        press->tone_count == 2 ? FOBRX_MODULATION_OOK : FOBRX_MODULATION_FSK;
    return state->config.modulation != ruled_out &&
           (press->tone_count == 2 || !source->plainly_fsk);
}

/* Null if there is no frame. */
static fold_reading *read_through(receiver_state *state, const fold *press, size_t length)
{
    const scratch_mark mark = state->pool.top;
    fold_reading *read = TAKE(&state->pool, fold_reading, 1);
    if (read && fold_levels(press, length, &read->folded, &state->pool)) {
        search_levels(
            &(search_context){&state->config, &state->plans, &state->pool, .is_folded = true},
            &read->folded.levels, &read->folded.levels.pulses, &read->result);
        if (read->result.frames.count > 0) {
            return read;
        }
    }
    state->pool.top = mark;
    return NULL;
}

static fold_reading *read_best(receiver_state *state, const fold *press)
{
    fold_reading *best = NULL;
    float most = 0;
    for (size_t at = 0; at < COUNT_OF(FILTERS_S); at++) {
        const size_t length = (size_t)lround(FILTERS_S[at] * press->tones[0].rate_hz);
        fold_reading *tried = read_through(state, press, GREATER(length, 1));
        if (!tried) {
            continue;
        }
        const code_choice *choice = &tried->result.choice;
        const line_code *code = &choice->codes[0].code;
        if (!best || choice->score > most ||
            (choice->score > LONGER_SCORE_SHARE * most && (float)length < code_unit(code) &&
             code_resembles(code, &best->result.choice.codes[0].code))) {
            best = tried;
        }
        most = fmaxf(most, choice->score);
    }
    return best;
}

/* Of the pulses as the code has them. */
static float sameness_of(const fold *press, const fold_reading *read, scratch *pool)
{
    const decoding *decoded = &read->result.choice.codes[0];
    span_list pulses = {TAKE(pool, span, decoded->path.count / 2 + 1), 0};
    for (size_t at = 0; pulses.spans && at < decoded->frame_count; at++) {
        const path_frame *found = &decoded->frames[at];
        for (size_t rise = found->first + found->first % 2; rise < found->last; rise += 2) {
            pulses.spans[pulses.count++] =
                (span){decoded->path.edges[rise].cell, decoded->path.edges[rise + 1].cell};
        }
    }
    return fold_sameness(press, &read->folded, &pulses, code_unit(&decoded->code), pool);
}

static signal_measures measure(const fobrx_config *config, const fold *press,
                               const fold_reading *read)
{
    const baseband *tones = press->tones;
    const bool fsk = press->tone_count == 2;
    const float cell_snr = read->folded.snr / read->folded.levels.blur_cells;
    return (signal_measures){
        .modulation = fsk ? FOBRX_MODULATION_FSK : FOBRX_MODULATION_OOK,
        .offset_hz =
            remainder((tones[0].center_hz + tones[fsk].center_hz) / 2, config->sample_rate_hz),
        .deviation_hz = fsk ? (tones[0].center_hz - tones[1].center_hz) / 2 : NAN,
        .snr_db = power_db(cell_snr * search_unit_cells(&read->result)),
        /* A cell is the sum of two samples. */
        .level_dbfs = power_db(cell_snr * tones[0].noise_power / 4)};
}

/* Returns the confidence of the surest frame. */
static double finish_reading(receiver_state *state, const fold *press, fold_reading *read)
{
    const float sameness = sameness_of(press, read, &state->pool);
    double surest = 0;
    for (size_t at = 0; at < read->result.frames.count; at++) {
        read->result.frames.frames[at].wholeness *= sameness;
        surest = fmax(surest, confidence_of(&read->result.frames.frames[at]));
    }
    return surest;
}

folding_outcome folding_read(iq_input *input, const emitter *source, excerpt part,
                             const burst_window *window, const search_result *unfolded,
                             int64_t *handover)
{
    receiver_state *state = input->state;
    const double rate_hz = state->config.sample_rate_hz;
    part.start = GREATER(part.start, part.end - (int64_t)(LONGEST_FOLD_S * rate_hz));
    part.start = GREATER(part.start, window->reported_sample);
    const int64_t seen_samples =
        source->lead->last_sample - GREATER(source->lead->born_sample, part.start);
    fold press;
    if ((double)seen_samples < SHORTEST_PRESS_S * rate_hz ||
        sure_samples(&unfolded->frames) > SURE_SHARE * (double)seen_samples ||
        !find_press(input, source, part, &press)) {
        return FOLDING_FAILED;
    }
    const rhythm *beat = &press.beat;
    const bool goes_on =
        window->continues && repeat_sample(&press, beat->end + ENDED_REPEATS) > (double)part.end;
    const bool fits_history = input->stored.end - source->lead->from_sample < input->most_samples;
    if (goes_on && fits_history && (double)(part.end - part.start) < LONGEST_WAIT_S * rate_hz) {
        return FOLDING_WAITS;
    }
    if (has_other_press(&unfolded->frames, &press)) {
        return FOLDING_FAILED;
    }
    fold_reading *read = read_best(state, &press);
    repeat_times times = {TAKE(&state->pool, double, rhythm_repeats(beat)),
                          LESSER(rhythm_repeats(beat), (size_t)MOST_REPEATS)};
    if (!read || !times.delays_samples ||
        (finish_reading(state, &press, read) < LEAST_CONFIDENCE &&
         2 * framed_samples(&unfolded->frames) >=
             (double)times.count * framed_samples(&read->result.frames))) {
        return FOLDING_FAILED;
    }
    for (size_t at = 0; at < times.count; at++) {
        times.delays_samples[at] =
            repeat_sample(&press, beat->first + (long)at) - repeat_sample(&press, beat->first);
    }
    const signal_measures measures = measure(&state->config, &press, read);
    search_result *result = &read->result;
    result->band = unfolded->band;
    result->agc = unfolded->agc;
    result->modulation = measures.modulation;
    result->settled_power = result->demod.on_power = (float)pow(10, measures.level_dbfs / 10);
    result->demod.snr = levels_snr(&result->demod.levels);
    result->demod.center_hz = measures.offset_hz;
    result->demod.deviation_hz = measures.deviation_hz;
    submit_repeats(state, result, &measures, window, times);
    *handover = LESSER((int64_t)repeat_sample(&press, beat->end), window->end_sample);
    return FOLDING_SUBMITTED;
}
