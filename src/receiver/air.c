#include "receiver/air.h"

#include "receiver/examine.h"
#include "support/numeric.h"

/* One frame may be this long, if the history fits the bytes below; it always holds a window. */
static const double LONGEST_FRAME_S = 30;
static const double HISTORY_BYTES = 32 << 20;
static const double METER_HOLD_S = 0.1;
/* A message may go on in a track this far from its carrier, such as one of its FSK tones. */
static const double SAME_FOB_HZ = 80e3;
static const double SAME_LEVEL_DB = 10;
static const double GHOST_DB = 12;
enum {
    LEAD_TILES = DETECT_LAG_TILES + 4, /* the most that a new track reaches back */
    BLOCK_FRAMES = 16,                 /* of the detector, in one block of the extractor */
    CLIP_PROBES = 32
};

bool air_init(air *sky, workshop *shop)
{
    const fobrx_config *config = &shop->config;
    *sky = (air){.shop = shop};
    if (!detector_init(&sky->watch, config->sample_rate_hz, config->input, &shop->pool) ||
        !tracker_init(&sky->following, sky->watch.tile.bins, config->input == FOBRX_INPUT_ENVELOPE,
                      &shop->pool)) {
        return false;
    }
    const size_t tile_samples = sky->watch.tile.tile_samples;
    sky->cutter = (extractor){.past = &sky->past,
                              .plans = &shop->plans,
                              .sample_rate_hz = config->sample_rate_hz,
                              .fft_size = sky->watch.tile.bins * BLOCK_FRAMES};
    const double affordable = fmin(LONGEST_FRAME_S * config->sample_rate_hz,
                                   HISTORY_BYTES / (double)fobrx_input_size(config->input));
    sky->most_samples =
        (int64_t)fmax(affordable, submit_window_s(config) * config->sample_rate_hz / 2) -
        2 * (int64_t)tile_samples;
    sky->most_samples = GREATER(sky->most_samples, 2 * (int64_t)(LEAD_TILES * tile_samples));
    return history_init(&sky->past, config->input, (LEAD_TILES + 2) * tile_samples);
}

static int64_t samples_in(const air *sky, double seconds)
{
    return (int64_t)(seconds * sky->shop->config.sample_rate_hz);
}

static bool has_ended(const air *sky, const track *patch)
{
    return sky->past.end - patch->last_sample >= samples_in(sky, BURST_HANG_S);
}

/* The strongest first: it may account for the others. */
static track *next_due(air *sky, bool all)
{
    track *strongest = NULL;
    const int64_t window = samples_in(sky, submit_window_s(&sky->shop->config));
    for (track *patch = sky->following.tracks; patch < sky->following.tracks + MOST_TRACKS;
         patch++) {
        if (!patch->open) {
            continue;
        }
        const int64_t due_sample =
            patch->due_sample > 0 ? patch->due_sample : patch->born_sample + window;
        const bool full =
            sky->past.end >= due_sample || sky->past.end - patch->from_sample >= sky->most_samples;
        if ((all || full || has_ended(sky, patch)) &&
            (!strongest || patch->loudest > strongest->loudest)) {
            strongest = patch;
        }
    }
    return strongest;
}

static void examine_due(air *sky, bool all)
{
    for (track *patch = next_due(sky, all); patch; patch = next_due(sky, all)) {
        const scratch_mark mark = sky->shop->pool.top;
        examine_track(sky, patch, all ? INT64_MAX : sky->past.end - samples_in(sky, BURST_HANG_S));
        sky->shop->pool.top = mark;
    }
}

static double message_horizon(const void *context, const message *sent)
{
    const air *sky = context;
    const spectrum *tile = &sky->watch.tile;
    const long bin =
        isnan(sent->measures.offset_hz) ? 0 : lround(sent->measures.offset_hz / tile->bin_hz);
    double horizon = (double)sky->past.end;
    for (const track *patch = sky->following.tracks; patch < sky->following.tracks + MOST_TRACKS;
         patch++) {
        if (!patch->open) {
            continue;
        }
        /* An LC oscillator may send its next frame anywhere, but at about the same level. */
        const bool beside =
            (double)labs(track_distance(patch, bin, tile->bins)) * tile->bin_hz < SAME_FOB_HZ;
        const bool after =
            (double)patch->born_sample > sent->whole.start_sample &&
            fabs(power_db(patch->loudest) - sent->measures.level_dbfs) < SAME_LEVEL_DB;
        /* A far stronger signal of the same time may turn out to be what this is a ghost of. */
        const bool over =
            (double)patch->born_sample <= sent->whole.start_sample + (double)tile->tile_samples &&
            (double)patch->from_sample < sent->whole.end_sample &&
            power_db(patch->loudest) > sent->measures.level_dbfs + GHOST_DB;
        if (beside || after || over) {
            horizon = fmin(horizon, (double)patch->from_sample);
        }
    }
    return horizon;
}

static void update_stats(air *sky, int64_t needed_sample)
{
    fobrx_stats *stats = &sky->shop->stats;
    const detector *watch = &sky->watch;
    const spectrum *tile = &watch->tile;
    const int64_t now = sky->past.end;
    if (sky->past.input != FOBRX_INPUT_ENVELOPE) {
        const double share =
            history_clipped_share(&sky->past, now - (int64_t)tile->tile_samples, now, CLIP_PROBES);
        stats->clipped_samples += (uint64_t)(share * (double)tile->tile_samples);
    }
    if (watch->peak_count == 0 || isnan(stats->noise_dbfs)) {
        stats->noise_dbfs = power_db(detector_band_noise(watch));
    }
    const double signal_dbfs = watch->peak_count > 0 ? power_db(watch->peaks[0].power) : NAN;
    if (signal_dbfs > stats->signal_dbfs || isnan(stats->signal_dbfs) ||
        now - sky->signal_sample > samples_in(sky, METER_HOLD_S)) {
        stats->signal_dbfs = signal_dbfs;
        sky->signal_sample = now;
    }
    const double settled = ledger_earliest(&sky->shop->book, (double)needed_sample);
    stats->settled_sample = (uint64_t)fmax(settled, (double)stats->settled_sample);
}

static void show_tile(const air *sky, int64_t start)
{
    const detector *watch = &sky->watch;
    if (sky->shop->on_tile) {
        sky->shop->on_tile(&(tap_tile){.start_sample = start,
                                       .sample_count = watch->tile.tile_samples,
                                       .bins = watch->tile.bins,
                                       .power = watch->tile.power,
                                       .dc = watch->tile.mean,
                                       .noise_power = detector_band_noise(watch),
                                       .quiet = watch->peak_count == 0},
                           sky->shop->tile_user);
    }
}

static void watch_tile(air *sky, int64_t start)
{
    if (detector_step(&sky->watch, &sky->past, start, &sky->shop->plans)) {
        show_tile(sky, start);
        tracker_step(&sky->following, &sky->watch, sky->past.end);
    } else {
        sky->shop->pool.failed = true;
    }
    sky->tile_start = sky->past.end;
}

static void finish_tile(air *sky)
{
    const int64_t tile_samples = (int64_t)sky->watch.tile.tile_samples;
    watch_tile(sky, sky->tile_start);
    examine_due(sky, false);
    ledger_settle(&sky->shop->book, (double)sky->past.end, message_horizon, sky);
    int64_t needed = sky->past.end - LEAD_TILES * tile_samples;
    for (const track *patch = sky->following.tracks; patch < sky->following.tracks + MOST_TRACKS;
         patch++) {
        needed = patch->open ? LESSER(needed, patch->from_sample) : needed;
    }
    if (!history_reserve(&sky->past, (size_t)(sky->past.end - GREATER(needed, sky->past.first) +
                                              tile_samples))) {
        sky->shop->pool.failed = true;
    }
    update_stats(sky, needed);
}

void air_push(air *sky, const void *elements, size_t count)
{
    const unsigned char *bytes = elements;
    while (count > 0) {
        const size_t room =
            sky->watch.tile.tile_samples - (size_t)(sky->past.end - sky->tile_start);
        const size_t piece = LESSER(count, room);
        sky->shop->stats.invalid_samples += history_append(&sky->past, bytes, piece);
        sky->shop->stats.samples += piece;
        bytes += piece * sky->past.element_bytes;
        count -= piece;
        if (piece == room) {
            finish_tile(sky);
        }
    }
}

void air_break(air *sky, int64_t next_sample)
{
    if (sky->past.end > sky->tile_start) {
        watch_tile(sky, sky->past.end - (int64_t)sky->watch.tile.tile_samples);
    }
    examine_due(sky, true);
    history_restart(&sky->past, next_sample);
    sky->tile_start = next_sample;
}

void air_free(air *sky)
{
    history_free(&sky->past);
    extractor_free(&sky->cutter);
}
