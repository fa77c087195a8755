#include "detect/emitter.h"

#include "detect/burst_gain.h"
#include "detect/profile.h"
#include "detect/relation.h"
#include "support/numeric.h"
#include "support/vector.h"

/* An FSK signal's rarer tone has at least this share of the other's mean power. */
static const float RARE_TONE_SHARE = 0.03F;
/* Of a peak's power, the least that another lobe has. */
static const float LOBE_SHARE = 0.1F;
/* A track lies on the skirt of a signal that is this much stronger. */
static const float SKIRT_POWER_RATIO = 10;
/* A track that is this much louder than a profile in its bin holds something of its own. */
static const float OWN_POWER_RATIO = 10;
/* A simulation has no noise. Its bursts are read as if a bin's noise were this share of their peak,
 * which is about what a 16-bit converter leaves. */
static const float LEAST_NOISE_SHARE = 1e-8F;
enum {
    MOST_PEAKS = 32,
    MOST_PARENTS = 4,
    PROBE_BINS = 8, /* width of the bands that are compared */
    PROBE_TILES = 12,
    FAINT_PROBE_TILES = 32,
    TONE_REACH_BINS = 2,
    NOISE_REACH_BINS = 3
};

static float noise_per_hz(const detector *detection, long bin, float gain)
{
    float shapes[2 * NOISE_REACH_BINS + 1];
    for (size_t at = 0; at < COUNT_OF(shapes); at++) {
        const size_t near = fft_bin(bin + (long)at - NOISE_REACH_BINS, detection->tile.bins);
        shapes[at] = detection->noise.shape[near];
    }
    return vector_quantile(shapes, COUNT_OF(shapes), 0.5) * gain /
           (float)(SPECTRUM_NOISE_BINS * detection->tile.bin_hz);
}

static float gain_during(const emitter_context *context, const track *subject, excerpt window)
{
    const int64_t now = context->extraction->stored->end;
    const size_t tile_samples = context->detection->tile.tile_samples;
    const float gain = burst_gain(
        context->detection, subject->loudest, (size_t)(now - window.start) / tile_samples + 1,
        (size_t)GREATER(now - subject->last_sample, (int64_t)0) / tile_samples);
    return fmaxf(gain, subject->loudest * LEAST_NOISE_SHARE);
}

static bool was_on_with(const track *other, const track *subject, excerpt window)
{
    return other != subject && other->loudest > 0 &&
           other->last_sample > GREATER(window.start, subject->born_sample) &&
           other->born_sample < LESSER(window.end, subject->last_sample);
}

static bool are_coextensive(const track *a, const track *b, const detector *detection)
{
    const int64_t tile_samples = (int64_t)detection->tile.tile_samples;
    return llabs(a->born_sample - b->born_sample) <= tile_samples &&
           llabs(a->last_sample - b->last_sample) <= tile_samples;
}

/* The loudest track that was on with the subject, in `bin` if that is given. */
static const track *loudest_beside(const emitter_context *context, const track *subject,
                                   excerpt window, const long *bin)
{
    const track *tracks = context->tracking->tracks;
    const track *loudest = NULL;
    for (const track *other = tracks; other < tracks + MOST_TRACKS; other++) {
        if (was_on_with(other, subject, window) &&
            (!loudest || other->loudest > loudest->loudest) &&
            (!bin ||
             labs(track_distance(other, *bin, context->detection->tile.bins)) <= TONE_REACH_BINS)) {
            loudest = other;
        }
    }
    return loudest;
}

/* The far stronger track on whose skirt the subject lies, if any. No filter could part the two. */
static const track *track_above(const emitter_context *context, profile seen, long own,
                                excerpt window)
{
    const track *tracks = context->tracking->tracks;
    for (const track *other = tracks; other < tracks + MOST_TRACKS; other++) {
        if (other->loudest > SKIRT_POWER_RATIO * seen.subject->loudest &&
            was_on_with(other, seen.subject, window)) {
            const long distance = track_distance(other, own, seen.detection->tile.bins);
            if (labs(distance) <= TONE_REACH_BINS || profile_joins(seen, own, own - distance)) {
                return other;
            }
        }
    }
    return NULL;
}

/* The strongest peaks may be parents. Of the rest, the nearest are the likeliest tones. A faint
 * tone may have no track, so all come from the profile. */
static size_t list_rivals(const emitter_context *context, profile seen, long own, excerpt window,
                          rival *rivals)
{
    long bins[MOST_PEAKS];
    const size_t peaks = profile_other_peaks(seen, own, RARE_TONE_SHARE * profile_power(seen, own),
                                             bins, MOST_PEAKS);
    const size_t count = LESSER(peaks, (size_t)MOST_RIVALS);
    const spurs *carriers = &seen.detection->carriers;
    for (size_t at = 0; at < count; at++) {
        size_t next = at;
        for (size_t later = at + 1; at >= MOST_PARENTS && later < peaks; later++) {
            next = labs(bins[later] - own) < labs(bins[next] - own) ? later : next;
        }
        const long bin = bins[next];
        bins[next] = bins[at];
        const track *other = loudest_beside(context, seen.subject, window, &bin);
        rivals[at] = (rival){
            .bin = bin,
            .steady = spurs_level_at(carriers, own) > 0 || spurs_level_at(carriers, bin) > 0,
            .coextensive = other && are_coextensive(other, seen.subject, seen.detection)};
    }
    return count;
}

/* Where the subject is loudest while the loudest other signal is on. */
static excerpt choose_probe(const emitter_context *context, const track *subject, excerpt window)
{
    const int64_t tile_samples = (int64_t)context->detection->tile.tile_samples;
    const bool is_sure = track_is_sure(subject, context->detection);
    const int64_t length = (is_sure ? PROBE_TILES : FAINT_PROBE_TILES) * tile_samples;
    const track *other = loudest_beside(context, subject, window, NULL);
    int64_t start = subject->loudest_sample - length / 2;
    if (other && other->loudest > subject->loudest) {
        start = GREATER(LESSER(start, other->last_sample - length), other->born_sample);
    }
    sample_range life = {subject->born_sample, subject->last_sample};
    /* A faint product shows in only a few of the tiles that it shares with its parent. */
    if (!is_sure && other && other->loudest > SKIRT_POWER_RATIO * subject->loudest) {
        life = (sample_range){LESSER(life.start, other->born_sample),
                              GREATER(life.end, other->last_sample)};
    }
    const int64_t first = GREATER(window.start, life.start - tile_samples);
    const int64_t last = LESSER(window.end, life.end + tile_samples);
    window.start = GREATER(LESSER(start, last - length), first);
    window.end = CLAMPED(last, window.start, window.start + length);
    return window;
}

/* Fast keying, or more than two tones, gives peaks of like power that start and end together, with
 * no deep valley between them. */
static bool is_lobe(const emitter_context *context, profile seen, excerpt window, long own,
                    const rival *other)
{
    return profile_power(seen, other->bin) > LOBE_SHARE * profile_power(seen, own) &&
           (other->coextensive || !loudest_beside(context, seen.subject, window, &other->bin)) &&
           profile_is_filled(seen, own, other->bin);
}

static bool compare_with_rivals(const emitter_context *context, profile seen, excerpt window,
                                float gain, emitter *found)
{
    const detector *detection = context->detection;
    const long own = found->tone_bins[0];
    rival rivals[MOST_RIVALS];
    const size_t count = list_rivals(context, seen, own, window, rivals);
    if (count == 0) {
        return true;
    }
    baseband bands[1 + MOST_RIVALS];
    for (size_t at = 0; at <= count; at++) {
        bands[at].center_hz = (double)(at ? rivals[at - 1].bin : own) * detection->tile.bin_hz;
    }
    if (!extract_bands(context->extraction, choose_probe(context, seen.subject, window),
                       detection->tile.bins / PROBE_BINS, bands, 1 + count, context->pool)) {
        return false;
    }
    for (size_t at = 0; at <= count; at++) {
        bands[at].noise_power =
            noise_per_hz(detection, at ? rivals[at - 1].bin : own, gain) * (float)bands[at].rate_hz;
    }
    const float own_power = profile_power(seen, own);
    if (!relate_rivals(bands, own_power * gain, rivals, count, context->pool)) {
        return false;
    }
    double clearest = 0;
    for (const rival *other = rivals; other < rivals + count; other++) {
        if (other->found == RELATION_PARENT) {
            found->is_product = true;
            found->parent = loudest_beside(context, seen.subject, window, &other->bin);
        } else if (other->found == RELATION_TONE && other->opposition > clearest) {
            clearest = other->opposition;
            found->tone_bins[1] = other->bin;
            found->plainly_fsk = other->beyond_doubt;
        }
        if (is_lobe(context, seen, window, own, other)) {
            found->low_lobe_bin = LESSER(found->low_lobe_bin, other->bin);
            found->high_lobe_bin = GREATER(found->high_lobe_bin, other->bin);
        } else if (other->found == RELATION_STRANGER &&
                   profile_power(seen, other->bin) > own_power) {
            found->room_hz =
                fmin(found->room_hz, (double)labs(other->bin - own) * detection->tile.bin_hz);
        }
    }
    return true;
}

bool emitter_find(const emitter_context *context, const track *subject, excerpt window,
                  emitter *found)
{
    const profile seen = {subject, context->detection};
    const long own = profile_own_peak(seen);
    const float gain = gain_during(context, subject, window);
    *found = (emitter){.lead = subject,
                       .tone_bins = {own, own},
                       .low_lobe_bin = own,
                       .high_lobe_bin = own,
                       .room_hz = INFINITY};
    if (!context->tracking->single) {
        found->parent = track_above(context, seen, own, window);
        found->is_product = found->parent != NULL;
        const scratch_mark mark = context->pool->top;
        const bool ok =
            found->is_product || compare_with_rivals(context, seen, window, gain, found);
        context->pool->top = mark;
        if (!ok || found->is_product) {
            return ok;
        }
    }
    /* The other tone drifts as far as the track does. */
    const long apart = found->tone_bins[1] - own;
    const long lowest = LESSER(subject->low_bin + LESSER(apart, 0), found->low_lobe_bin);
    const long highest = GREATER(subject->high_bin + GREATER(apart, 0), found->high_lobe_bin);
    const float peak_power = profile_power(seen, own);
    found->low_bin = profile_skirt_end(seen, lowest, -1, peak_power);
    found->high_bin = profile_skirt_end(seen, highest, 1, peak_power);
    found->spread_bins = profile_spread_bins(seen, found->low_bin, found->high_bin);
    found->excess = profile_excess(seen, own);
    found->noise_per_hz = noise_per_hz(context->detection, own, gain);
    return true;
}

static bool is_of_its_time(const track *lead, const track *other)
{
    return other != lead && other->open && !track_is_over_by(lead, other->born_sample) &&
           !track_is_over_by(other, lead->born_sample);
}

bool emitter_has_tone(const emitter *source, const track *other, const detector *detection)
{
    return source->tone_bins[0] != source->tone_bins[1] && is_of_its_time(source->lead, other) &&
           labs(track_distance(other, source->tone_bins[1], detection->tile.bins)) <= 1;
}

bool emitter_covers(const emitter *source, const track *other, const detector *detection)
{
    if (!is_of_its_time(source->lead, other)) {
        return false;
    }
    const profile seen = {source->lead, detection};
    const long bin = other->loudest_bin;
    const bool accounted_for = profile_power((profile){other, detection}, bin) <
                               OWN_POWER_RATIO * profile_power(seen, bin);
    const size_t from_low_lobe = fft_bin(bin - source->low_lobe_bin, detection->tile.bins);
    const bool among_lobes = (long)from_low_lobe <= source->high_lobe_bin - source->low_lobe_bin;
    return emitter_has_tone(source, other, detection) ||
           (accounted_for && (among_lobes || profile_joins(seen, bin, source->tone_bins[0]) ||
                              profile_joins(seen, bin, source->tone_bins[1])));
}
