/* The constants by which makes compete with the blind reading. Nats are natural log odds. */
#ifndef FOBRX_MAKES_TUNING_H
#define FOBRX_MAKES_TUNING_H

/* Under this SNR noise roughens the widths, and may hide a short pulse. */
static const float WEAK_SNR_DB = 20;

/* A stranger with a make's widths has its length about once in fifty. */
static const float KNOWN_LENGTH_NATS = 4;
/* Of frames with a make's framing, most have the length that it lists first. */
static const float USUAL_LENGTH_NATS = 1;
/* With less of a margin over other lengths, the sum of faint blind repeats is the better judge. */
static const float LEAST_MARGIN_NATS = 3;
/* The blind reading chooses each faint frame's ends to suit its noise, and so gains this much. */
static const float FREE_ENDS_NATS = 1.5F;
/* Repeats that keep the make's pause, to within a quarter; and as much against those that do not.
 */
static const float KEPT_PAUSE_NATS = 2;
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
/* No more counts for a frame being whole. */
static const float MOST_CREDIT_NATS = 24;
/* A shorter piece of a faint frame does not say where the rest is. */
static const float LEAST_PIECE_SHARE = 0.25F;
enum {
    NEAR_SYMBOLS = 3, /* by which a blind frame may miss a make's length, and be read again */
    MOST_PREAMBLE_PULSES = 32, /* that a frame in another line code may have taken in */
    FEWEST_DECIDING_BITS = 4,  /* of a check that may supply a missing symbol */
    PROVING_CHECK_BITS = 16    /* a check of this many is better proof than any header */
};

#endif
