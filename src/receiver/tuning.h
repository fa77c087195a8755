/* The constants of the search over demodulators and filters. Nats are natural log odds. */
#ifndef FOBRX_RECEIVER_TUNING_H
#define FOBRX_RECEIVER_TUNING_H

/* Slicing says nothing below the first SNR. Above the second, a longer filter helps only against
 * glitches. */
static const float USABLE_SNR = 3.5F;
static const float AMPLE_SNR = 400;
/* Under its threshold a discriminator gives mostly clicks. */
static const float DISCRIMINATOR_SNR = 7;
/* A reading that scores this much, and explains this share of the pulses, ends the search. */
static const float SETTLED_NATS = 25;
static const float SETTLED_SHARE = 0.7F;
/* With this share, and this margin over the next code, more of the burst would change nothing. */
static const float CONCLUSIVE_SHARE = 0.85F;
static const float CONCLUSIVE_NATS = 10;
/* Each end of a window that lies within a burst cuts so many. */
static const size_t CUT_FRAMES = 1;
/* One that scores this much is a code, whatever else the burst holds. */
static const float SURE_NATS = 100;
/* Scores of one code differ by this share from filter to filter. Within it, the first reading
 * stays. */
static const float SCORE_DOUBT_SHARE = 0.05F;
/* What a reading gains in merit by explaining every pulse. */
static const float EXPLAINED_WEIGHT = 0.3F;
/* Frames that fill this share of a window are no mere spike. */
static const float FILLED_SHARE = 0.5F;
/* A matched filter is slightly under a unit long, since the clock is never known exactly. The
 * discriminator's lag blurs by half as much again. */
static const float MATCHED_UNITS = 0.9F;
/* The decision-directed AGC needs the flat top of the shortest pulse. */
static const float FOLLOWING_UNITS = 0.35F;
/* A carrier that chirps or jumps fades in a long filter. It must keep this share of its power. */
static const float COHERENT_SHARE = 0.7F;
/* A filter of this share of a long pulse is still shorter than the short ones. */
static const float HARMLESS_SHARE = 0.12F;
/* Tones closer than this many symbol rates are better told apart by a discriminator. */
static const double ORTHOGONAL_TONES = 1.5;
enum {
    FEWEST_PULSES = 4,
    AMPLE_TRIES = 3,
    LEVEL_STEPS = 5, /* to make and slice one soft level */
    /* A demodulator's budget, for each burst and for each sample of its band. A clear press takes
     * some 15 for each sample, and a faint one comes to its right filter within 150. */
    BURST_STEPS = 1000000,
    SAMPLE_STEPS = 150
};

#endif
