/* The line-code stage's constants. Nats are natural log odds; a unit is a code's shortest element,
 * and a blur is the length of the demodulator's filter. */
#ifndef FOBRX_LINECODE_TUNING_H
#define FOBRX_LINECODE_TUNING_H

#define BIT_NATS 0.693F

/* The levels. */

/* However strong the signal, a short run counts for no more, so that a glitch can be overruled. */
static const float MOST_RUN_NATS = 20;
/* Where a blur of the levels says less than this, a code may put an edge that no slicer would. */
static const float DOUBTFUL_NATS = 8;
/* The spacing of such edges, as a share of a short run. */
static const float EDGE_SPACING_RUNS = 0.17F;
/* In noise, a run of fewer blurs than this cannot be seen. */
static const float SHORTEST_BLURS = 0.7F;
/* Noise moves a width by this many blurs, over the root of the SNR. */
static const float NOISE_BLURS = 0.33F;
/* Under the null a width has this density for each e-fold: that of the closest smooth spread. */
static const float FREE_DENSITY = 0.45F;

/* The grammars. */

/* No transmitter and slicer hold a width closer than this many units, and this share of itself. */
static const float LEAST_JITTER_UNITS = 0.05F;
static const float JITTER_SHARE = 0.004F;
/* A first pulse or a late interrupt is off by far more than the jitter, up to about half a unit.
 * In a faint signal that cannot be told from noise, and is not allowed for. */
static const float OUTLIER_NATS = 2;
static const float OUTLIER_NATS_PER_UNIT = 10;
static const float OUTLIER_REACH_UNITS = 0.55F;
/* To say where a frame starts and how long it is. */
static const float FRAME_NATS = 5.5F;
/* A frame more often has a pause beside it than a pulse. */
static const float NO_PAUSE_NATS = 4;
/* A run that is known to within a quarter is this much likelier than one of any width. */
static const float FRAMING_RUN_NATS = 1.3F;
/* Whatever has become of a header, it costs no more. */
static const float LOST_FRAMING_NATS = 14;
/* A receiver's gain may have yet to settle, and add up to this many units to a first pulse. */
static const float FIRST_STRETCH_UNITS = 2;
static const float FIRST_STRETCH_NATS = 2.5F;
/* Where there is a code, few edges are outside it. */
static const float FOREIGN_NATS = 1;
/* A pause is this much longer than the code's longest gap. Encoders in software rest for less
 * between bytes. */
static const float PAUSE_UNITS = 1.5F;
/* Equal bits are cheaper the longer they go on, and no run of them costs more. */
static const float MOST_COUNT_NATS = 6;
enum {
    MOST_SILENT_STEPS = 40, /* in a frame; on the lower tone of FSK there may be more */
    MOST_EDGE_STEPS = 32,   /* at a frame's end; a longer run there is an idle carrier */
    MOST_TAIL_ZEROS = 64    /* of FSK, since a packet is often padded with them */
};

/* The score. */

/* Equal periods that go on for more runs are a preamble or a hum, which any code could claim. */
enum {
    TELLING_RUNS = 6
};
/* Periods are equal if their runs differ by less than this share of them. */
static const float UNIFORM_SHARE = 0.13F;
/* What frames that are uniform, or too short to report, still count for: enough to be found alone.
 */
static const float SCRAP_WEIGHT = 0.15F;
/* A frame may have a preamble, a sync and a start or stop pulse beside it. Each further pulse there
 * is lost data. */
static const float HEADER_PULSES = 3;
static const float LOST_PULSE_NATS = 6;
/* No slip joins pulses into one that lasts this many symbols: it is a sync. */
static const float SYNC_SYMBOLS = 3;
/* A symbol that lasts this many of the other may be a pause, and one of twice as many is. */
static const float PAUSE_SYMBOLS = 3;
/* A width that is rarer than this is taken for a sync, unless the frame would fall apart. */
static const float RARE_SHARE = 1.0F / 12;
/* Noise gives a burst this much for some code or other. */
static const float LEAST_EVIDENCE_NATS = 20;
/* Repeats differ in a smaller share of their symbols than this. */
static const float REPEAT_MISMATCH_SHARE = 0.125F;

/* A long faint burst is first decoded over this many edges, and in full only by the codes that
 * reach this share of the best score there. */
enum {
    SCREENED_EDGES = 1800
};
static const float SCREENED_SHARE = 0.6F;
/* Where its widths are right, fitting lifts no code from under this share of the best score. */
static const float CONTENDING_SHARE = 0.92F;

/* The frames. */

/* No one frame makes a symbol surer than this. */
static const float MOST_ODDS_NATS = 30;
/* A run's misfit is a mark of damage where it passes the first, and counts for up to the second. */
static const float USUAL_MISFIT_NATS = 2;
static const float MOST_MARK_NATS = 8;
/* A clear run is erased where its levels have less than this share of their usual weight. */
static const float ERASED_SHARE = 0.25F;
/* The chance that a frame is whole, if so many units beside it are erased. */
static const float UNSEEN_WHOLENESS = 0.6F;
static const int UNSEEN_UNITS = 3;
/* An FSK symbol is erased where the odds on silence pass this. */
static const float ERASED_NATS = 8;
/* With the half bit that it swallows, a Manchester trailer is shorter than this. */
static const float LONGEST_TRAILER_UNITS = 5.4F;
/* The share of the odds on a faint symbol's presence that has proved right. */
static const float LIMIT_WEIGHT = 0.7F;
/* How sure the end of the carrier makes us of the number of zeros beside an NRZ frame. */
static const float ZERO_OR_END_NATS = 1.5F;
enum {
    FEWEST_SYMBOLS = 4,
    FEWEST_PERIOD_SYMBOLS = 8,    /* a shorter period is a pattern in the data */
    FEWEST_REPEATED_SYMBOLS = 64, /* fewer may be one frame that says a thing over */
    SHORT_RUN_ZEROS = 4,          /* any RZ frame has a run of no more */
    FEWEST_PAUSE_ZEROS = 8        /* between counted frames that repeat */
};

/* The proposals. */

/* Two widths tell symbols apart only if one is this much longer. */
static const float DISTINCT_RATIO = 1.38F;
/* In a code of many, a width exceeds the one before by less than this many times. */
static const float MOST_STEP_RATIO = 2.5F;
/* Widths within this ratio are the same. */
static const float SAME_RATIO = 1.22F;
/* Slicing moves a width by up to this many blurs, and RC clocks by up to this share of it. */
static const float SLICING_BLURS = 0.3F;
static const float CLUSTER_SHARE = 0.15F;
/* A width fits a grid if it is within this many units of it. */
static const float GRID_FIT_UNITS = 0.3F;
/* From this SNR after the filter, noise makes no false pulses. */
static const float CLEAR_SNR = 25;

#endif
