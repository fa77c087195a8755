/* The press stage's constants. Nats are natural log odds. */
#ifndef FOBRX_PRESS_TUNING_H
#define FOBRX_PRESS_TUNING_H

/* Pooling repeats. */

/* A frame that contradicts a symbol this firmly is another code. */
static const float FIRM_NATS = 8;
/* Under this SNR noise does so once in 3,000 symbols, so a longer frame must be firmer. */
static const double NOISY_SNR_DB = 14;
/* A repeat must be this much likelier than an unrelated frame. */
static const float LEAST_LIKENESS_NATS = 2;
/* Sums stop here, so that a long message can still tell a new code from noise on the old one. */
static const float MOST_SUM_NATS = 60;
/* It is easier to lose a first or last pulse than to gain one. */
static const float ABSENCE_WEIGHT = 0.3F;
/* Any frame may have lost its first or last symbol, so it says no more than this against one. */
static const float MOST_ABSENCE_NATS = 6;
/* The search tries many filters and codes, so noise reaches this evidence for one of them. */
static const float CHANCE_NATS = 28;
/* A lone FSK frame has no more for each break in its pattern. A glitch in a hum makes two. */
static const float SURPRISE_NATS = 6.5F;

enum {
    MOST_SHIFT = 3,           /* symbols by which a repeat may begin or end elsewhere */
    SHARED_PREAMBLE = 8,      /* symbols of a preamble that all repeats have, however long it is */
    LONGEST_HUM_SYMBOLS = 16, /* in one period of it */
    SYMBOLS_PER_SURPRISE = 8  /* with fewer, a frame has no pattern */
};

/* The priors of damage. */

/* About one frame in twelve is cut, slips or is misread. */
static const float ACCIDENT_NATS = 2.5F;
/* An accident within a frame seldom leaves every width as it should be. */
static const float UNMARKED_NATS = 6;
/* For each token that it takes out. */
static const float SKIP_NATS = 0.1F;
/* Garbage that keeps the code's time costs this share of its evidence. */
static const float GARBAGE_SHARE = 0.05F;
/* Beside a stretch that aligns, it may be another transmitter's, and costs no more than this. */
static const float MOST_GARBLE_NATS = 6;
/* What a shared stretch saves at most, since kin share fields too. */
static const float MOST_SAVED_NATS = 18;
/* A model with more such misfits than one accident leaves has them by habit. */
static const float HABIT_NATS = 2;
/* However well it keeps time, it takes no more to call a frame a spur, or all of them. */
static const float SPUR_FRAME_NATS = 2;
static const float MOST_SPUR_NATS = 12;
/* An image starts and ends this near to its source. */
static const float SAME_LIMIT_SYMBOLS = 1.5F;
/* And is weaker by more than this, unless it is the other tone. */
static const double LOUDER_DB = 3;
/* A transmitter may be on for this share of a frame before its first one. */
static const double PREAMBLE_SHARE = 0.25;
/* That detection has given a frame to the wrong emitter. */
static const float STRAY_NATS = 4;
/* That one cause, such as a misjudged sync, does the same damage to frame after frame. */
static const float SYSTEMATIC_NATS = 8;
/* Two codes' runs are the same within this many units. */
static const float SAME_RUN_UNITS = 0.45F;
/* A code that takes this many times the symbols for the same runs is the looser. */
static const float LOOSER_RATIO = 1.4F;
/* A clock that is this many times faster is no misreading of the other. */
static const float FINER_RATIO = 10;
/* A common start or end that saves this much is no chance, and needs no search. */
static const float ANCHOR_NATS = 11;
enum {
    TELLING_SYMBOLS = 24,   /* pieces are seldom this long and the same length by chance */
    LONGEST_ECHO_LAG = 256, /* symbols; it bounds the work on a long frame */
    MOST_STRAY_FRAMES = 2,
    MARKS_PER_ACCIDENT = 4,
    SHORTEST_DROPOUT = 3 /* zeros; fewer may be a button or a counter */
};

/* The priors of a further message. */

/* About one press in eight has a counter or a closing code. */
static const float FURTHER_NATS = 2;
/* The same message again is likelier than any damage. */
static const float ONCE_MORE_NATS = -6;
/* Far fewer have a message of another length or line code. */
static const float OTHER_SHAPE_NATS = 8;
/* Or one lone frame between two repeats of another. */
static const float INTERRUPTION_NATS = 4;

/* The odds that a frame which nothing confirms is only a piece: in a clean press, and for each
 * damaged frame beside it but the one that letting go of the button cuts. */
static const double LONE_PIECE_ODDS = 0.005;
static const double PIECE_ODDS_PER_DAMAGE = 0.05;
static const double OVERHANG_WEIGHT = 2.5;
/* That NRZ with a run which is no whole number of bits is another code, damaged. */
static const double MISFIT_NRZ_ODDS = 0.15;
/* That a frame which echoes itself is a stretch of several. */
static const double ECHO_ODDS = 0.3;
/* That a further frame is cut to the very same piece: in a clean press, and in one that
 * bounces or drops out. */
static const double SAME_PIECE_CHANCE = 0.05;
static const double SAME_DAMAGE_CHANCE = 0.3;

/* These keep sums of nats finite. */
static const float IMPOSSIBLE_NATS = 1e4F;
static const double LEAST_CHANCE = 1e-6;

#endif
