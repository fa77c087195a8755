#include "receiver/band.h"

#include <float.h>

#include "channel/notch.h"
#include "detect/profile.h"
#include "level/audio.h"
#include "support/numeric.h"

/* No band is narrower, unless that keeps a stronger neighbour out: this passes 40 us symbols, weak
 * as they may look to the detector. */
static const double NARROWEST_BAND_BINS = 16;
/* A band of more samples than this is cut narrower, which bounds the working memory. */
static const double MOST_BAND_SAMPLES = 4e5;
/* Audio's noise is measured in the window's gaps, and reads four times the floor. It reads far more
 * where a signal fills the window. */
static const float AUDIO_MOST_OVER_FLOOR = 8;
enum {
    NOTCH_CLEARANCE_BINS = 2
};

excerpt band_excerpt(const iq_input *input, const burst_window *window)
{
    excerpt part = {.start = window->start_sample, .end = window->end_sample};
    if (input->stored.input != FOBRX_INPUT_ENVELOPE) {
        detector_dc(&input->detection, part.dc);
    }
    return part;
}

static void notch_carriers(const iq_input *input, const emitter *source, baseband *band)
{
    const spectrum *tile = &input->detection.tile;
    const double rate_hz = input->state->config.sample_rate_hz;
    for (long bin = 0; bin < (long)tile->bins; bin++) {
        if (!spurs_peak_at(&input->detection.carriers, bin)) {
            continue;
        }
        const double offset_hz = remainder((double)bin * tile->bin_hz - band->center_hz, rate_hz);
        /* The notch would settle on whatever is stronger there. */
        bool on_signal = profile_excess((profile){source->lead, &input->detection}, bin) >
                         spurs_level_at(&input->detection.carriers, bin);
        for (size_t tone = 0; tone < COUNT_OF(source->tone_bins); tone++) {
            on_signal |=
                labs(fft_signed(bin - source->tone_bins[tone], tile->bins)) < NOTCH_CLEARANCE_BINS;
        }
        if (!on_signal && fabs(offset_hz) < band->rate_hz / 2) {
            notch_carrier(band, offset_hz, tile->bin_hz / 2, &input->state->pool);
        }
    }
}

bool band_cut(iq_input *input, const emitter *source, const burst_window *window, baseband *band)
{
    const spectrum *tile = &input->detection.tile;
    const double rate_hz = input->state->config.sample_rate_hz;
    const bool audio = input->stored.input == FOBRX_INPUT_ENVELOPE;
    const double low_hz = (double)source->low_bin * tile->bin_hz;
    const double high_hz = (double)source->high_bin * tile->bin_hz;
    const double filled_hz = audio ? 2 * fmax(-low_hz, high_hz) : high_hz - low_hz;
    const double least_hz = CLAMPED(source->room_hz, NARROWEST_BAND_BINS / 4 * tile->bin_hz,
                                    NARROWEST_BAND_BINS * tile->bin_hz);
    const double needed_hz = fmax((filled_hz + 2 * tile->bin_hz) / EXTRACT_USABLE_SHARE, least_hz);
    const double samples = (double)(window->end_sample - window->start_sample);
    size_t decimation = 1;
    while (rate_hz / (double)(2 * decimation) >= needed_hz ||
           (samples / (double)decimation > MOST_BAND_SAMPLES &&
            (double)decimation * NARROWEST_BAND_BINS < (double)tile->bins)) {
        decimation *= 2;
    }
    band->center_hz = audio ? 0 : (low_hz + high_hz) / 2;
    if (!extract_bands(&input->extraction, band_excerpt(input, window), decimation, band, 1,
                       &input->state->pool)) {
        return false;
    }
    const float floor_power = source->noise_per_hz * (float)band->rate_hz + FLT_MIN;
    if (audio) {
        const bool ok = audio_level(band, &input->state->pool);
        band->noise_power = fminf(band->noise_power, AUDIO_MOST_OVER_FLOOR * floor_power);
        return ok;
    }
    band->noise_power = floor_power;
    notch_carriers(input, source, band);
    return true;
}
