/* The messages heard from a remote's buttons, and the presses that they belong to. */
#ifndef FOBRX_LEARN_SAMPLES_H
#define FOBRX_LEARN_SAMPLES_H

#include "inspect/segment.h"
#include "makes/sighting.h"

enum {
    TRUSTED_REPEATS = 3, /* so many frames that agree are no damage */
    MOST_BUTTONS = 100,
    MOST_BUTTON_SAMPLES = 64,
    MOST_RECORDING_SAMPLES = 512,
    MOST_SAMPLES = MOST_BUTTONS * MOST_BUTTON_SAMPLES + MOST_RECORDING_SAMPLES,
    MOST_LABEL_BYTES = 255,
    LABEL_SIZE = 3 * MOST_LABEL_BYTES + 1 /* a byte that is no UTF-8 becomes three */
};

typedef struct {
    size_t button;
    size_t recording;
    size_t press; /* counts through all recordings */
    time_range time;
    line_code code;
    size_t symbol_count;
    uint8_t symbols[MOST_MAKE_BITS];
    size_t printed_bits; /* in its record */
    unsigned repeats;
    bool is_doubtful;
    float spacing_us;
    const char *protocol; /* a make that names it already, or null */
    bool is_known_to_roll;
} sample;

/* Start from zeros. */
typedef struct {
    char labels[MOST_BUTTONS][LABEL_SIZE];
    size_t button_count;
    sample samples[MOST_SAMPLES]; /* by recording, and then by time */
    size_t count;
    size_t settled_count; /* those of the recordings that have ended */
    size_t press_count;
} sample_list;

/* The button with a label of up to MOST_LABEL_BYTES, added if it is new. MOST_BUTTONS if there is
 * no room. */
size_t samples_button_of(sample_list *list, const char *given);

/* `origin` has the button, the recording and the time. Passes over an overlong message,
 * and joins the parts of a held one. */
void samples_add(sample_list *list, const sample *origin, const sighting *seen,
                 const fobrx_record *record);

/* Sorts the recording's messages into presses, and keeps the first of each press and button.
 * Doubtful ones stay only if they are all that it has. */
void samples_end_recording(sample_list *list);

/* The message as a make sees it. It points into the sample. */
sighting sample_sighting(const sample *sent);

#endif
