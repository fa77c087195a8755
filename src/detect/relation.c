#include "detect/relation.h"

#include "channel/keying.h"
#include "support/numeric.h"

/* Correlations are given as they would be without noise. Two fobs of one kind share a clock, and
 * reach 0.4 against each other or 0.7 with each other. Other strangers stay under 0.2. */
static const double TONES_CORRELATION = 0.5;
static const double PLAIN_TONES_CORRELATION = 0.75; /* two of four reach 0.6, with a header */
static const double RELATED_CORRELATION = 0.3;
/* To miss a faint signal's second tone costs more than to look at a band for nothing. */
static const double TONES_DEVIATIONS = 2.8;
static const double RELATED_DEVIATIONS = 5;
/* Nor are tones ever fully on together, but by the noise. */
static const double TONES_OVERLAP = 0.04;
/* Tones are equally strong but for the tuner's passband; a third harmonic has a ninth. */
static const float TONES_POWER_RATIO = 6;
/* A strong burst turns the gain down, which keys every steady carrier against it. */
static const float STEADY_TONES_POWER_RATIO = 2.5F;
/* Clipping and IQ imbalance leave copies at least this much weaker. */
static const float PRODUCT_SHARE = 0.6F;
/* The further under another signal, the commoner are products, and the less proof they need. */
static const float HARMONIC_SHARE = 0.2F;
static const float SPLATTER_SHARE = 0.01F;
/* Left alone by its parent, a product keeps less than this of its power or variance. A second fob
 * keeps 0.3 even where it is in step with the first. */
static const double ALONE_SHARE = 0.12;
/* Of the noise's power: the variance of an envelope under a steady carrier, with a margin. */
static const double STEADY_VARIANCE = 0.7;
static const double CHANCE_DEVIATIONS = 3;
/* The filter is as short as gives this ratio of signal to noise, since keying may be fast. */
static const float WANTED_SNR = 8;
enum {
    LONGEST_FILTER = 4,
    FEWEST_ALONE = 16 /* independent values */
};

typedef struct {
    const baseband *bands;
    size_t band_count;
    keying keyings[LONGEST_FILTER][1 + MOST_RIVALS];
    scratch *pool;
} keying_store;

/* Null when memory runs out. */
static const keying *keying_at(keying_store *store, size_t band, size_t length)
{
    keying *kept = &store->keyings[length - 1][band];
    if (!kept->values) {
        *kept = keying_of(&store->bands[band], length, store->pool);
    }
    return kept->values ? kept : NULL;
}

static size_t filter_length(const baseband *own, const baseband *other, float own_power)
{
    /* A shorter filter would let each of two close signals into the other's band. */
    const double apart = fabs(other->center_hz - own->center_hz) / own->rate_hz;
    const double for_neighbour = apart > 0.6 ? 1 : round(1 / fmax(apart, 1.0 / LONGEST_FILTER));
    const double for_noise = WANTED_SNR * own->noise_power / own_power;
    return (size_t)fmin(fmax(for_neighbour, ceil(for_noise)), LONGEST_FILTER);
}

/* The least correlation to believe: `clean` as diluted by the noise, and no work of chance. */
static double believable(const keying *a, const keying *b, double clean, double deviations)
{
    return fmax(clean * sqrt((double)a->clarity * b->clarity),
                deviations * sqrt((double)a->taps / (double)(a->count + 1)));
}

/* Over 1 if they take turns. */
static double opposition(const keying *a, const keying *b, float power_ratio)
{
    if (!within_ratio(a->swing, b->swing, power_ratio)) {
        return 0;
    }
    const double opposed =
        -keying_correlation(a, b) / believable(a, b, TONES_CORRELATION, TONES_DEVIATIONS);
    return opposed > 1 && keying_overlap(a, b) > TONES_OVERLAP ? 0 : opposed;
}

/* An FSK parent is off only where both its tones are. */
static const keying *other_tone(keying_store *store, size_t band, size_t length)
{
    const keying *tone = keying_at(store, band, length);
    for (size_t at = 1; at < store->band_count; at++) {
        const keying *other = at == band ? NULL : keying_at(store, at, length);
        if (other && opposition(tone, other, TONES_POWER_RATIO) > 1) {
            return other;
        }
    }
    return tone;
}

/* A product is weaker than its parent, moves with it, and does nothing while the parent is off. */
static bool is_product(keying_store *store, size_t band, size_t length, bool coextensive)
{
    const keying *own = keying_at(store, 0, length);
    const keying *parent = keying_at(store, band, length);
    const float level_ratio = own->on_level / parent->on_level;
    const float share = level_ratio * level_ratio;
    if (!(share < PRODUCT_SHARE)) {
        return false;
    }
    const double least = believable(own, parent, RELATED_CORRELATION, RELATED_DEVIATIONS);
    const bool moves_with = (coextensive && share < HARMONIC_SHARE) ||
                            fabs(keying_correlation(own, parent)) > least ||
                            keying_edge_correlation(own, parent) > least;
    if (!moves_with && share > SPLATTER_SHARE) {
        return false;
    }
    envelope_tally whole;
    envelope_tally alone;
    keying_tally(own, (const keying *[]){parent, other_tone(store, band, length)}, &whole, &alone);
    const double noise = own->noise_power;
    if (alone.count < FEWEST_ALONE * own->taps) {
        return moves_with;
    }
    const double doubt = CHANCE_DEVIATIONS * sqrt((double)own->taps / (double)alone.count);
    return moves_with ? alone.variance <
                            STEADY_VARIANCE * noise * (1 + doubt) + ALONE_SHARE * whole.variance
                      : alone.power * (1 + doubt) < noise + ALONE_SHARE * (whole.power - noise);
}

bool relate_rivals(const baseband *bands, float subject_power, rival *rivals, size_t count,
                   scratch *pool)
{
    keying_store store = {.bands = bands, .band_count = 1 + count, .pool = pool};
    for (size_t band = 1; band <= count; band++) {
        rival *other = &rivals[band - 1];
        const size_t length = filter_length(&bands[0], &bands[band], subject_power);
        const keying *own = keying_at(&store, 0, length);
        const keying *theirs = keying_at(&store, band, length);
        if (!own || !theirs) {
            return false;
        }
        const double opposed =
            opposition(own, theirs, other->steady ? STEADY_TONES_POWER_RATIO : TONES_POWER_RATIO);
        if (opposed > 1) {
            other->found = RELATION_TONE;
            other->opposition = -keying_correlation(own, theirs);
            other->beyond_doubt =
                other->opposition >
                believable(own, theirs, PLAIN_TONES_CORRELATION, RELATED_DEVIATIONS);
        } else if (is_product(&store, band, length, other->coextensive)) {
            other->found = RELATION_PARENT;
            break;
        }
    }
    return !pool->failed;
}
