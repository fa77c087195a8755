#include "receiver/iq_input.h"

#include "receiver/bursts.h"
#include "receiver/examine.h"
#include "support/numeric.h"

/* One frame may be this long, if the history fits the bytes below; it always holds a window. */
static const double LONGEST_FRAME_S = 30;
static const double HISTORY_BYTES = 32 << 20;
static const double METER_HOLD_S = 0.1;
/* A message may go on in a track this far from its carrier, such as one of its FSK tones. */
static const double SAME_FOB_HZ = 80e3;
static const double SAME_CARRIER_HZ = 15e3;
static const double SAME_LEVEL_DB = 10;
static const double IMAGE_DB = 6;
/* Of the lag that the program allows. The first is more than a radio's longest block makes; the
 * second leaves time to catch up before samples are skipped. */
static const double SHED_FAINT_LAG_SHARE = 0.4;
static const double SHED_MODEST_LAG_SHARE = 0.7;
/* Over the power at which a track is sure. A fob in the same house is louder still. */
static const float MODEST_POWER_RATIO = 10;
/* A peek is conclusive only from about this much over a sure track. */
static const float PEEK_POWER_RATIO = 2;
static const double ENDING_S = 0.09;
/* A window and any fob's frame. What has finished none in this time costs more with each look. */
static const double SHED_UNFINISHED_S = 2;
enum {
    LEAD_IN_TILES = 4,    /* the most that a new track reaches back, beyond the detector's lag */
    BLOCK_FRAMES = 16,    /* of the detector, in one block of the extractor */
    FAST_FFT_SIZE = 2048, /* beyond this a transform leaves the cache, so blocks are half as long */
    CLIP_PROBES = 32
};

static int64_t lead_samples(const iq_input *input)
{
    return (int64_t)((detector_most_lag_tiles(&input->detection) + LEAD_IN_TILES) *
                     input->detection.tile.tile_samples);
}

bool iq_input_init(iq_input *input, receiver_state *state)
{
    const fobrx_config *config = &state->config;
    *input = (iq_input){.state = state};
    if (!detector_init(&input->detection, config->sample_rate_hz, config->input, &state->pool) ||
        !tracker_init(&input->tracking, input->detection.tile.bins,
                      config->input == FOBRX_INPUT_ENVELOPE, &state->pool)) {
        return false;
    }
    const size_t tile_samples = input->detection.tile.tile_samples;
    const size_t block_samples = input->detection.tile.bins * BLOCK_FRAMES;
    input->extraction =
        (extractor){.stored = &input->stored,
                    .plans = &state->plans,
                    .sample_rate_hz = config->sample_rate_hz,
                    .fft_size = block_samples > FAST_FFT_SIZE ? block_samples / 2 : block_samples};
    const double affordable = fmin(LONGEST_FRAME_S * config->sample_rate_hz,
                                   HISTORY_BYTES / (double)fobrx_input_size(config->input));
    input->most_samples =
        (int64_t)fmax(affordable, submit_window_s(config) * config->sample_rate_hz / 2) -
        2 * (int64_t)tile_samples;
    input->most_samples = GREATER(input->most_samples, 2 * lead_samples(input));
    return history_init(&input->stored, config->input,
                        (size_t)lead_samples(input) + 2 * tile_samples);
}

static int64_t samples_in(const iq_input *input, double seconds)
{
    return (int64_t)(seconds * input->state->config.sample_rate_hz);
}

static bool has_ended(const iq_input *input, const track *subject)
{
    return input->stored.end - subject->last_sample >= samples_in(input, BURST_HANG_S);
}

static bool is_due(const iq_input *input, const track *subject)
{
    const int64_t window = samples_in(input, submit_window_s(&input->state->config));
    const int64_t due_sample =
        subject->due_sample > 0 ? subject->due_sample : subject->born_sample + window;
    return input->stored.end >= due_sample ||
           input->stored.end - subject->from_sample >= input->most_samples ||
           has_ended(input, subject);
}

/* A burst that is about to end gets no peek, but the whole look. */
static bool is_due_a_peek(const iq_input *input, const track *subject)
{
    const bool is_told = subject->due_sample > 0 && subject->vain_peeks == 0;
    const int64_t last_sample = GREATER(subject->born_sample, subject->peeked_sample);
    return input->stored.end >=
               last_sample + samples_in(input, is_told ? NEXT_PEEK_S : FIRST_PEEK_S) &&
           subject->vain_peeks < MOST_VAIN_PEEKS &&
           input->stored.end - subject->last_sample < samples_in(input, ENDING_S) &&
           subject->loudest > PEEK_POWER_RATIO * track_sure_power(subject, &input->detection);
}

/* The strongest first: it may account for the others. */
static track *next_due(iq_input *input, bool all)
{
    track *strongest = NULL;
    for (track *subject = input->tracking.tracks; subject < input->tracking.tracks + MOST_TRACKS;
         subject++) {
        if (subject->open && (all || is_due(input, subject) || is_due_a_peek(input, subject)) &&
            (!strongest || subject->loudest > strongest->loudest)) {
            strongest = subject;
        }
    }
    return strongest;
}

static bool must_shed(const iq_input *input, const track *subject)
{
    const tap_load *load = input->state->load;
    if (!load || load->lag_share < SHED_FAINT_LAG_SHARE) {
        return false;
    }
    if (subject->due_sample > 0) {
        /* A button that is being heard is heard out. */
        return subject->barren_windows > 0 ||
               input->stored.end - subject->from_sample > samples_in(input, SHED_UNFINISHED_S);
    }
    const float ratio = load->lag_share < SHED_MODEST_LAG_SHARE ? 1 : MODEST_POWER_RATIO;
    return subject->loudest <= ratio * track_sure_power(subject, &input->detection);
}

/* A barren track that lasts stays open, or it would come back as a new and promising one. */
static void shed(iq_input *input, track *subject, bool all)
{
    input->state->load->shed_bursts++;
    subject->open = subject->due_sample > 0 && !all && !has_ended(input, subject);
    subject->barren_windows = GREATER(subject->barren_windows, 1U);
    subject->from_sample = subject->reported_sample = input->stored.end;
    subject->due_sample =
        input->stored.end + samples_in(input, submit_window_s(&input->state->config));
    track_age(subject, input->detection.tile.bins);
}

static void examine_due(iq_input *input, bool all)
{
    for (track *subject = next_due(input, all); subject; subject = next_due(input, all)) {
        const bool is_peek = !all && !is_due(input, subject);
        subject->peeked_sample = input->stored.end;
        subject->vain_peeks += is_peek;
        if (must_shed(input, subject)) {
            shed(input, subject, all);
            continue;
        }
        const scratch_mark mark = input->state->pool.top;
        examine_track(input, subject,
                      all ? INT64_MAX : input->stored.end - samples_in(input, BURST_HANG_S),
                      is_peek);
        receiver_release(input->state, mark);
    }
}

static outlook message_horizon(const void *context, const message *sent)
{
    const iq_input *input = context;
    const spectrum *tile = &input->detection.tile;
    const long bin =
        isnan(sent->measures.offset_hz) ? 0 : lround(sent->measures.offset_hz / tile->bin_hz);
    outlook ahead = {(double)input->stored.end, false};
    for (const track *subject = input->tracking.tracks;
         subject < input->tracking.tracks + MOST_TRACKS; subject++) {
        if (!subject->open) {
            continue;
        }
        /* An LC oscillator may send its next frame anywhere, but at about the same level. */
        const double distance_hz =
            (double)labs(track_distance(subject, bin, tile->bins)) * tile->bin_hz;
        const bool beside = distance_hz < SAME_FOB_HZ;
        const bool after =
            (double)subject->born_sample > sent->whole.start_sample &&
            fabs(power_db(subject->loudest) - sent->measures.level_dbfs) < SAME_LEVEL_DB;
        /* A signal of the same time may turn out to be what this is an image of. */
        const bool over =
            (double)subject->born_sample <= sent->whole.start_sample + (double)tile->tile_samples &&
            (double)subject->from_sample < sent->whole.end_sample &&
            power_db(subject->loudest) > sent->measures.level_dbfs - SAME_LEVEL_DB;
        if (beside || after || over) {
            ahead.horizon_sample = fmin(ahead.horizon_sample, (double)subject->from_sample);
        }
        const bool is_own = subject->due_sample > 0 && distance_hz < SAME_CARRIER_HZ;
        ahead.may_be_image |= !is_own && (double)subject->from_sample < sent->whole.end_sample &&
                              power_db(subject->loudest) > sent->measures.level_dbfs + IMAGE_DB;
    }
    return ahead;
}

static void update_stats(iq_input *input, int64_t needed_sample)
{
    fobrx_stats *stats = &input->state->stats;
    const detector *detection = &input->detection;
    const spectrum *tile = &detection->tile;
    const int64_t now = input->stored.end;
    if (input->stored.input != FOBRX_INPUT_ENVELOPE) {
        const double share = history_clipped_share(
            &input->stored, now - (int64_t)tile->tile_samples, now, CLIP_PROBES);
        stats->clipped_samples += (uint64_t)(share * (double)tile->tile_samples);
    }
    if (detection->peak_count == 0 || isnan(stats->noise_dbfs)) {
        stats->noise_dbfs = power_db(detector_band_noise(detection));
    }
    const double signal_dbfs =
        detection->peak_count > 0 ? power_db(detection->peaks[0].power) : NAN;
    if (signal_dbfs > stats->signal_dbfs || isnan(stats->signal_dbfs) ||
        now - input->signal_sample > samples_in(input, METER_HOLD_S)) {
        stats->signal_dbfs = signal_dbfs;
        input->signal_sample = now;
    }
    const double settled = assembler_earliest(&input->state->messages, (double)needed_sample);
    stats->settled_sample = (uint64_t)fmax(settled, (double)stats->settled_sample);
}

static void show_tile(const iq_input *input, int64_t start)
{
    const detector *detection = &input->detection;
    if (input->state->on_tile) {
        input->state->on_tile(&(tap_tile){.start_sample = start,
                                          .sample_count = detection->tile.tile_samples,
                                          .bins = detection->tile.bins,
                                          .power = detection->tile.power,
                                          .dc = detection->tile.mean,
                                          .noise_power = detector_band_noise(detection),
                                          .quiet = detection->peak_count == 0},
                              input->state->tile_user);
    }
}

static void watch_tile(iq_input *input, int64_t start)
{
    if (detector_step(&input->detection, &input->stored, start, &input->state->plans)) {
        show_tile(input, start);
        tracker_step(&input->tracking, &input->detection, input->stored.end);
    } else {
        input->state->out_of_memory = true;
    }
    input->tile_start = input->stored.end;
}

static void finish_tile(iq_input *input)
{
    const int64_t tile_samples = (int64_t)input->detection.tile.tile_samples;
    watch_tile(input, input->tile_start);
    examine_due(input, false);
    detector_learn(&input->detection, &input->tracking.lesson);
    assembler_settle(&input->state->messages, (double)input->stored.end, message_horizon, input);
    int64_t needed = input->stored.end - lead_samples(input);
    for (const track *subject = input->tracking.tracks;
         subject < input->tracking.tracks + MOST_TRACKS; subject++) {
        needed = subject->open ? LESSER(needed, subject->from_sample) : needed;
    }
    if (!history_reserve(
            &input->stored,
            (size_t)(input->stored.end - GREATER(needed, input->stored.first) + tile_samples))) {
        input->state->out_of_memory = true;
    }
    update_stats(input, needed);
    bursts_settle(input->state, (double)input->state->stats.settled_sample);
}

void iq_input_push(iq_input *input, const void *elements, size_t count)
{
    const unsigned char *bytes = elements;
    while (count > 0) {
        const size_t room =
            input->detection.tile.tile_samples - (size_t)(input->stored.end - input->tile_start);
        const size_t piece = LESSER(count, room);
        input->state->stats.invalid_samples += history_append(&input->stored, bytes, piece);
        input->state->stats.samples += piece;
        bytes += piece * input->stored.element_bytes;
        count -= piece;
        if (piece == room) {
            finish_tile(input);
        }
    }
}

void iq_input_break(iq_input *input, int64_t next_sample)
{
    if (input->stored.end > input->tile_start) {
        watch_tile(input, input->stored.end - (int64_t)input->detection.tile.tile_samples);
    }
    examine_due(input, true);
    history_restart(&input->stored, next_sample);
    input->tile_start = next_sample;
}

void iq_input_free(iq_input *input)
{
    history_free(&input->stored);
    extractor_free(&input->extraction);
}
