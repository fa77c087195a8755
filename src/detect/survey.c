#include "detect/survey.h"

#include "detect/keying.h"
#include "level/burst_gain.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    MOST_PEAK_RIVALS = 3,
    MOST_RIVALS = 5,
    RIVAL_APART_BINS = 3, /* from the track, and from each other */
    PROBE_BINS = 16       /* width of the bands that are compared */
};
/* A band holds the spectrum down to this share of its peak, or to the noise. */
static const float BAND_EDGE_SHARE = 2.5e-3F;
static const float BAND_EDGE_EXCESS = 2;
/* An FSK signal's rarer tone has at least this share of the other's power. */
static const float PARTNER_SHARE = 0.05F;
/* A strong burst turns down the tuner's gain, which keys every spur against it. A steady carrier is
 * a partner only if it is about as strong: a tone that was sent for long before the data. */
static const float SPUR_PARTNER_SHARE = 0.4F;
static const double PROBE_S = 0.15;
/* Strangers correlate by up to 0.2 over a probe. */
static const double KIN_CORRELATION = 0.3;
static const double SURE_KINSHIP = 2;
/* Clipping and IQ imbalance leave copies at least this much weaker. */
static const float GHOST_SHARE = 0.6F;
static const float HARMONIC_SHARE = 0.2F;
/* This far under another signal, ghosts are far commoner than fobs, and less proof will do. */
static const float SUSPECT_SHARE = 0.005F;
/* A simulation has no noise. Its bursts are read as if a bin's noise were this share of their peak,
 * which is about what a 16-bit converter leaves. */
static const float LEAST_NOISE_SHARE = 1e-8F;

typedef struct {
    const track *subject;
    const detector *detection;
} view;

/* Signals that were on in the track's time. The first is the track's own. */
typedef struct {
    long bins[1 + MOST_RIVALS];
    float shares[1 + MOST_RIVALS]; /* the track's power over theirs */
    size_t count;
} rival_list;

static float excess_at(view seen, long bin)
{
    return seen.subject->excess_sum[fft_bin(bin, seen.detection->tile.bins)] /
           (float)seen.subject->tiles;
}

static float power_at(view seen, long bin)
{
    return excess_at(seen, bin) * seen.detection->floor[fft_bin(bin, seen.detection->tile.bins)];
}

static long own_peak(view seen)
{
    long best = seen.subject->low_bin;
    for (long bin = best; bin <= seen.subject->high_bin; bin++) {
        best = power_at(seen, bin) > power_at(seen, best) ? bin : best;
    }
    return best;
}

static bool stands_apart(view seen, const rival_list *rivals, long bin)
{
    const size_t bins = seen.detection->tile.bins;
    bool apart = labs(track_distance(seen.subject, bin, bins)) >= RIVAL_APART_BINS;
    for (size_t at = 1; at < rivals->count; at++) {
        apart &= labs(fft_signed(bin - rivals->bins[at], bins)) >= RIVAL_APART_BINS;
    }
    return apart;
}

/* The strongest other peaks in the track's own tiles: a partner may be too faint for a track. */
static void add_peak_rivals(view seen, rival_list *rivals)
{
    const long own = rivals->bins[0];
    const long half = (long)seen.detection->tile.bins / 2;
    /* Five deviations of the noise's mean over the track's tiles, and the floor's own error. */
    const float significant = 0.9F / sqrtf((float)seen.subject->tiles) + 0.06F;
    for (size_t found = 0; found < MOST_PEAK_RIVALS; found++) {
        float best_power = power_at(seen, own) * PARTNER_SHARE;
        long best = own;
        for (long bin = own - half; bin < own + half; bin++) {
            const float power = power_at(seen, bin);
            if (power > best_power && excess_at(seen, bin) >= significant &&
                power >= power_at(seen, bin - 1) && power >= power_at(seen, bin + 1) &&
                stands_apart(seen, rivals, bin)) {
                best = bin;
                best_power = power;
            }
        }
        if (best == own) {
            return;
        }
        rivals->bins[rivals->count] = best;
        rivals->shares[rivals->count++] = power_at(seen, own) / best_power;
    }
}

/* Adds far stronger tracks. Returns whether one of them lies right on top of this one. */
static bool add_track_rivals(view seen, const tracker *tracking, int64_t start, int64_t end,
                             rival_list *rivals)
{
    const long own = rivals->bins[0];
    for (const track *other = tracking->tracks; other < tracking->tracks + MOST_TRACKS; other++) {
        if (other->loudest * PARTNER_SHARE <= seen.subject->loudest ||
            other->last_sample <= start || other->born_sample >= end) {
            continue;
        }
        const size_t bins = seen.detection->tile.bins;
        if (labs(track_distance(other, own, bins)) < RIVAL_APART_BINS &&
            other->born_sample <= seen.subject->last_sample &&
            other->last_sample + (int64_t)seen.detection->tile.tile_samples >=
                seen.subject->born_sample) {
            return true;
        }
        if (rivals->count <= MOST_RIVALS && stands_apart(seen, rivals, other->loudest_bin)) {
            rivals->bins[rivals->count] = own + fft_signed(other->loudest_bin - own, bins);
            rivals->shares[rivals->count++] = seen.subject->loudest / other->loudest;
        }
    }
    return false;
}

/* How two envelopes are related, each measure in units of what it takes to be believed. */
typedef struct {
    double alike, opposed, at_edges;
} relation;

/* Fast keying shows only in a short filter, and faint keying only in a long one. */
static bool relate(const baseband *own, const baseband *other, long apart_bins, float excess,
                   relation *found, scratch *pool)
{
    static const size_t LENGTHS[] = {1, 2, 6};
    *found = (relation){0};
    /* The shortest filter would let each of two close signals into the other's band. */
    for (size_t at = apart_bins < PROBE_BINS * 2 / 3; at < COUNT_OF(LENGTHS); at++) {
        const scratch_mark mark = pool->top;
        const keying a = keying_of(own, LENGTHS[at], pool);
        const keying b = keying_of(other, LENGTHS[at], pool);
        if (!a.values || !b.values) {
            return false;
        }
        /* Noise dilutes every correlation by the root of the keying's share in the envelope. */
        const double snr = fmax(excess, 0) * SPECTRUM_NOISE_BINS / PROBE_BINS * (double)LENGTHS[at];
        const double dilution = snr / (snr + 2);
        const double chance = 4 * sqrt((double)LENGTHS[at] / (double)(a.count + 1));
        const double kin = fmax(KIN_CORRELATION * sqrt(dilution), 1.5 * chance);
        const double correlation = keying_correlation(a.values, b.values, a.count);
        found->alike = fmax(found->alike, correlation / kin);
        found->opposed =
            fmax(found->opposed, -correlation / fmax(KIN_CORRELATION * dilution, 0.7 * chance));
        found->at_edges =
            fmax(found->at_edges, keying_edge_correlation(a.values, b.values, a.count) / kin);
        pool->top = mark;
        if (fmax(found->alike, found->opposed) > SURE_KINSHIP) {
            break;
        }
    }
    return true;
}

static bool compare_rivals(const surveyor *context, view seen, int64_t start, int64_t end,
                           const rival_list *rivals, survey *found)
{
    const spectrum *tile = &seen.detection->tile;
    const long own = rivals->bins[0];
    baseband bands[1 + MOST_RIVALS];
    for (size_t at = 0; at < rivals->count; at++) {
        bands[at].center_hz = (double)rivals->bins[at] * tile->bin_hz;
    }
    if (!extract_bands(context->extraction, start, end, tile->bins / PROBE_BINS, bands,
                       rivals->count, context->pool)) {
        return false;
    }
    double most_opposed = 1;
    size_t louder_partners = 0;
    for (size_t at = 1; at < rivals->count && !found->ghost; at++) {
        const long apart_bins = labs(rivals->bins[at] - own);
        relation kin;
        if (!relate(&bands[0], &bands[at], apart_bins, excess_at(seen, own), &kin, context->pool)) {
            return false;
        }
        const float share = rivals->shares[at];
        const bool spur = spurs_level_at(&seen.detection->carriers, own) > 0 ||
                          spurs_level_at(&seen.detection->carriers, rivals->bins[at]) > 0;
        const float least_share = spur ? SPUR_PARTNER_SHARE : PARTNER_SHARE;
        const double any_kinship = fmax(kin.alike, fmax(kin.opposed, kin.at_edges));
        /* A tone takes turns with one other. A harmonic beside one tone seems to with both. */
        louder_partners += share < HARMONIC_SHARE && kin.opposed > SURE_KINSHIP;
        found->ghost = louder_partners > 1 ||
                       (share < GHOST_SHARE && kin.alike > fmax(kin.opposed, 1)) ||
                       (share < least_share && any_kinship > (share < SUSPECT_SHARE ? 0.6 : 1));
        if (share >= least_share && share * least_share <= 1 && kin.opposed > most_opposed) {
            most_opposed = kin.opposed;
            found->paired = true;
            found->partner_bin = rivals->bins[at];
        } else if (share < 1 && kin.opposed < 1) {
            found->room_hz = fmin(found->room_hz, (double)apart_bins * tile->bin_hz);
        }
    }
    return true;
}

static long band_edge(view seen, long from, long direction, float peak_power)
{
    long edge = from;
    for (; labs(edge - from) < (long)seen.detection->tile.bins / 2; edge += direction) {
        const float next = power_at(seen, edge + direction);
        /* A skirt falls; where the spectrum rises again, a neighbour begins. */
        const bool rises =
            next > (labs(edge - from) < 2 ? 2 * peak_power : 3 * power_at(seen, edge));
        if (rises || excess_at(seen, edge + direction) < BAND_EDGE_EXCESS ||
            next < peak_power * BAND_EDGE_SHARE) {
            break;
        }
    }
    return edge;
}

static float noise_per_hz(const detector *detection, long bin, float gain)
{
    float floors[7];
    for (size_t at = 0; at < COUNT_OF(floors); at++) {
        floors[at] = detection->floor[fft_bin(bin + (long)at - 3, detection->tile.bins)];
    }
    return vector_quantile(floors, COUNT_OF(floors), 0.5) * gain /
           (float)(SPECTRUM_NOISE_BINS * detection->tile.bin_hz);
}

bool survey_track(const surveyor *context, const track *subject, int64_t start, int64_t end,
                  survey *found)
{
    const view seen = {subject, context->detection};
    const spectrum *tile = &context->detection->tile;
    const long own = own_peak(seen);
    rival_list rivals = {.bins = {own}, .count = 1};
    *found = (survey){.room_hz = INFINITY};
    if (!context->tracking->single) {
        add_peak_rivals(seen, &rivals);
        found->ghost = add_track_rivals(seen, context->tracking, start, end, &rivals);
    }
    if (rivals.count > 1 && !found->ghost) {
        const scratch_mark mark = context->pool->top;
        const int64_t probe_samples = (int64_t)(PROBE_S * context->extraction->sample_rate_hz);
        const int64_t probe_end = LESSER(
            end, GREATER(start, subject->loudest_sample - probe_samples / 2) + probe_samples);
        const bool ok = compare_rivals(context, seen, GREATER(start, probe_end - probe_samples),
                                       probe_end, &rivals, found);
        context->pool->top = mark;
        if (!ok) {
            return false;
        }
    }
    /* A partner as far as the track drifts, since both tones move together. */
    const long apart = found->paired ? found->partner_bin - own : 0;
    const float peak_power = power_at(seen, own);
    found->low_hz =
        (double)band_edge(seen, subject->low_bin + LESSER(apart, 0), -1, peak_power) * tile->bin_hz;
    found->high_hz = (double)band_edge(seen, subject->high_bin + GREATER(apart, 0), 1, peak_power) *
                     tile->bin_hz;
    found->own_low_hz = ((double)subject->low_bin - 1) * tile->bin_hz;
    found->own_high_hz = ((double)subject->high_bin + 1) * tile->bin_hz;
    const int64_t now = context->extraction->stored->end;
    const float gain = burst_gain(
        context->detection, subject->loudest, (size_t)(now - start) / tile->tile_samples + 1,
        (size_t)GREATER(now - subject->last_sample, (int64_t)0) / tile->tile_samples);
    found->noise_per_hz =
        noise_per_hz(context->detection, own, fmaxf(gain, subject->loudest * LEAST_NOISE_SHARE));
    return true;
}
