#include "receiver/masked.h"

#include "channel/notch.h"
#include "linecode/mixture.h"
#include "linecode/tuning.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Any OOK signal is off for more than this share of a window. */
static const double QUIET_SHARE = 0.15;
enum {
    FEWEST_APART_BINS = 2, /* the ends of a narrower track are one signal */
    AMPLE_APART_BINS = 4   /* between closer ones, each band leans away from the other */
};

static bool is_never_quiet(const search_result *whole)
{
    const float low = vector_quantile(whole->agc.envelope, whole->band.count, QUIET_SHARE);
    return low * low > CLEAR_SNR * whole->band.noise_power;
}

static bool has_sure_repeats(const search_result *result)
{
    return result->conclusive && decoding_count_twins(&result->choice.codes[0]) > 0;
}

/* A slice of a sweep reads as OOK too, but gives no repeats. So does one tone of FSK, but the whole
 * band's power does not follow it. */
static bool is_better(const search_result *part, const search_result *whole)
{
    return has_sure_repeats(part) && part->modulation == FOBRX_MODULATION_OOK &&
           demod_is_genuine(&(demodulator){.kind = DEMOD_AMPLITUDE, .heard = whole->band},
                            &part->demod);
}

static bool try_band(const search_context *context, const baseband *band, double low_hz,
                     double high_hz, search_result *whole)
{
    search_result part;
    search_band(context, band, low_hz, high_hz, &(search_recipe){0}, &part);
    const bool wins = is_better(&part, whole);
    if (wins) {
        *whole = part;
        whole->recipe.known = false; /* it does not fit the next window's whole band */
    }
    return wins;
}

void masked_search(iq_input *input, const search_context *context, const emitter *source,
                   const burst_window *window, search_result *result)
{
    if (has_sure_repeats(result) || !result->agc.envelope || input->tracking.single ||
        source->tone_bins[0] != source->tone_bins[1] || !is_never_quiet(result)) {
        return;
    }
    /* What masks a fob leaves it clear. */
    search_context clear = *context;
    clear.clear_only = true;
    const scratch_mark mark = context->pool->top;
    const double bin_hz = input->detection.tile.bin_hz;
    const long ends[2] = {LESSER(source->lead->low_bin, source->low_lobe_bin),
                          GREATER(source->lead->high_bin, source->high_lobe_bin)};
    const long apart_bins = ends[1] - ends[0];
    baseband band;
    /* A hum that is part of the floor has no place in the track, which is then the fob's alone. */
    const size_t sides = apart_bins < FEWEST_APART_BINS ? 1 : 2;
    const long lean_bins = sides == 2 && apart_bins < AMPLE_APART_BINS;
    for (size_t side = 0; side < sides; side++) {
        emitter end = *source;
        end.low_bin = end.high_bin = ends[side] + (side ? lean_bins : -lean_bins);
        end.room_hz = 0;
        if (band_cut(input, &end, window, &band) &&
            try_band(&clear, &band, (double)(ends[side] - 1) * bin_hz,
                     (double)(ends[side] + 1) * bin_hz, result)) {
            return;
        }
        context->pool->top = mark;
    }
    /* What is closer still can only be notched out, if it is steady. */
    if (band_cut(input, source, window, &band)) {
        notch_carrier(&band, result->demod.center_hz - band.center_hz, bin_hz / 2, context->pool);
        try_band(&clear, &band, (double)(ends[0] - 1) * bin_hz, (double)(ends[1] + 1) * bin_hz,
                 result);
    }
}
