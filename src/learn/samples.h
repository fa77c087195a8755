/* The messages heard from a remote's buttons, and the frame that they have in common. */
#ifndef FOBRX_LEARN_SAMPLES_H
#define FOBRX_LEARN_SAMPLES_H

#include "makes/sighting.h"

enum {
    MOST_BUTTONS = 100,
    MOST_BUTTON_SAMPLES = 40,
    MOST_SAMPLES = MOST_BUTTONS * MOST_BUTTON_SAMPLES,
    NO_TOGGLE = MOST_MAKE_BITS,
    LABEL_SIZE = 201
};

typedef struct {
    size_t button;
    line_code code;
    size_t symbol_count;
    uint8_t symbols[MOST_MAKE_BITS];
    size_t level_count;  /* for PIWM, how many units the frame lasts */
    size_t printed_bits; /* in its record */
    unsigned repeats;
    float spacing_us;
} sample;

/* Start from zeros. */
typedef struct {
    char labels[MOST_BUTTONS][LABEL_SIZE];
    size_t button_count;
    sample samples[MOST_SAMPLES];
    size_t count;

    /* What samples_keep_common_frame finds. */
    bool as_levels;   /* the symbols have become the levels of PIWM runs */
    size_t toggle_at; /* a symbol that flips alone, whatever the button; or NO_TOGGLE */
    bool code_recurs; /* two messages are the same */
} sample_list;

/* The button that has this label, added if it is new. MOST_BUTTONS if there is no room. */
size_t samples_button_of(sample_list *list, const char *given);

/* Passes over a doubtful or overlong message, and those after a button's first 40. */
void samples_add(sample_list *list, size_t button, const sighting *seen,
                 const fobrx_record *record);

/* Keeps only the messages of the frame that most buttons send, without codes that they share. */
void samples_keep_common_frame(sample_list *list);

size_t samples_of_button(const sample_list *list, size_t button);

#endif
