/* What the receiver's tests share: a scene with one press in it, and the verdict on it. */
#ifndef FOBRX_TESTS_RECEIVER_PRESSES_H
#define FOBRX_TESTS_RECEIVER_PRESSES_H

#include "hearing/hearing.h"

#define RATE_HZ 250e3
#define NOISE_DBFS (-40.0)
#define START_S 0.2

enum {
    PRESETS = 6 /* the generator's kinds of fob */
};

typedef struct {
    gen_scene scene;
    char bits[HEARD_TEXT_SIZE];
    gen_press press;
    double end_s;
} trial;

/* Random bits at START_S, `snr_db` over the noise of the whole band. Repeats default to 4. */
trial trial_at_rate(double rate_hz, const gen_fob *fob, gen_press press, double snr_db,
                    uint64_t seed);
trial trial_of(const gen_fob *fob, gen_press press, double snr_db, uint64_t seed);

/* Both decode with nothing tuned, and free the scene. The first fails the test unless there is one
 * record, with the bits and every repeat. */
fobrx_record expect_heard(trial *sent);
bool is_heard(trial *sent);

#endif
