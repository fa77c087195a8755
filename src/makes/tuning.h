/* The constants by which makes compete with the blind reading. Nats are natural log odds. */
#ifndef FOBRX_MAKES_TUNING_H
#define FOBRX_MAKES_TUNING_H

/* Under this SNR noise roughens the widths, and may hide a short pulse. */
static const float WEAK_SNR_DB = 20;

/* A stranger with a make's widths has its length about once in fifty. */
static const float KNOWN_LENGTH_NATS = 4;
/* The blind reading chooses each faint frame's ends to suit its noise, and so gains this much. */
static const float FREE_ENDS_NATS = 1.5F;
/* A stop pulse that opens the next frame is missing from the last. */
static const float NO_STOP_NATS = 4;
/* That a frame's first or last symbol is missing. */
static const float CUT_SYMBOL_NATS = 3;
/* Bits that break a make's rules, where noise may have flipped one. */
static const float NOISY_BITS_NATS = 2;
/* A frame that the make cannot read may be damaged, so it counts no more than this against it. */
static const float DAMAGED_FRAME_NATS = 6;
/* How firmly a make that has won sets each frame's ends. */
static const float SET_END_NATS = 6;
enum {
    NEAR_SYMBOLS = 3, /* by which a blind frame may miss a make's length, and be read again */
    MOST_PREAMBLE_PULSES = 32, /* that a frame in another line code may have taken in */
    FEWEST_DECIDING_BITS = 4,  /* of a check that may supply a missing symbol */
    PROVING_CHECK_BITS = 16    /* a check of this many is better proof than any header */
};

#endif
