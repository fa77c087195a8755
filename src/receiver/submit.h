/* Hands a burst's frames to the assembler and shows the burst to the tap. A long burst is worked on
 * in windows, and this decides where the next one takes over. */
#ifndef FOBRX_RECEIVER_SUBMIT_H
#define FOBRX_RECEIVER_SUBMIT_H

#include "receiver/search.h"
#include "receiver/state.h"

/* A burst has ended after this much quiet: longer than the gaps between frames, and short enough
 * to report a press promptly. */
#define BURST_HANG_S 0.13
/* The next window starts this much early, so that its first frame has its sync in view. */
#define WINDOW_OVERLAP_S 0.012
/* A strong burst gets a peek before its window is full, so that a press is told at once. That
 * leaves 0.11 s of the promised 0.35 s to the radio. */
#define FIRST_PEEK_S 0.24
/* Two more of these reach past the second at which a press becomes a hold. */
#define NEXT_PEEK_S 0.44
enum {
    MOST_VAIN_PEEKS = 2 /* in a row; one that finds no frame at all counts twice */
};

typedef struct {
    uint64_t burst_id;
    uint64_t emitter_id;
    int64_t start_sample, end_sample;
    int64_t reported_sample; /* earlier windows have dealt with all before this */
    bool continued;
    bool continues;
    bool may_wait; /* for the rest of a frame that fills the whole window */
    bool is_peek;  /* it counts only if its reading is conclusive */
    bool faint;    /* the detector saw it for so short a time that it may be noise */
    double bandwidth_hz;
} burst_window;

/* Whether the reading is conclusive, and its longest frame is over: shorter ones before that may be
 * the false starts of a bouncing contact. */
bool submit_is_worth_a_peek(const receiver_state *state, const search_result *result,
                            const burst_window *window);

/* Returns the sample up to which the burst is now dealt with. */
int64_t submit_burst(receiver_state *state, const search_result *result,
                     const signal_measures *measures, const burst_window *window);

/* For a result that is the sum of several repeats, and lies at the time of the first. */
void submit_repeats(receiver_state *state, const search_result *result,
                    const signal_measures *measures, const burst_window *window,
                    repeat_times times);

/* How much of a burst that goes on is worked on at a time. */
double submit_window_s(const fobrx_config *config);

#endif
