/* Judges a layout on presses that it was not found from: k-fold cross-validation. */
#ifndef FOBRX_LEARN_TRIAL_H
#define FOBRX_LEARN_TRIAL_H

#include "learn/layout.h"

typedef struct {
    size_t presses;  /* that hold the button's own code */
    size_t held_out; /* of those */
    size_t named;    /* of those, by a draft from the rest */
    bool latest_is_named;
} button_trial;

typedef struct {
    button_trial buttons[MOST_BUTTONS];
    size_t presses, held_out, named; /* the sums */
} trial;

/* Holds no press out where the rest could not show what rolls. False if memory ran out. */
bool trial_run(const frame_table *table, const layout *found, trial *result);

/* Whether a new press of the button is likely to be named, as far as the trial shows. */
bool trial_is_passed(const layout *found, const button_trial *button);

/* Whether a reading's fields give this label as the `action`. */
bool fields_name_action(const fobrx_field *const *fields, size_t count, const char *label);

#endif
