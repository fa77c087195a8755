/* Works out what each bit of a remote's frame is for, from messages whose buttons are known. */
#ifndef FOBRX_LEARN_LAYOUT_H
#define FOBRX_LEARN_LAYOUT_H

#include "learn/checksum.h"
#include "learn/samples.h"

/* Flags, so that a set of roles chooses bits. */
typedef enum {
    ROLE_FIXED = 1,  /* never changes, and is far enough from all that does to be required */
    ROLE_SPARE = 2,  /* never changes, but a button that was not recorded might change it */
    ROLE_CARRY = 4,  /* never changes, but the counter might reach it */
    ROLE_BUTTON = 8, /* with the rest of its hex digit */
    ROLE_COUNTER = 16,
    ROLE_ROLLING = 32,
    ROLE_CHECK = 64
} bit_role;

enum {
    SUSPECT_BUTTON_BITS = 24 /* so many that change are more likely a rolling code */
};

typedef struct {
    const sample *model; /* the one with most repeats */
    bool has_start, has_stop;
    size_t length;                           /* in data symbols */
    size_t width;                            /* in bits */
    char bits[MOST_SAMPLES][MOST_MAKE_BITS]; /* '0' and '1', for each sample */
    uint8_t roles[MOST_MAKE_BITS];
    unsigned char counter_way; /* as in learn/fields.h */
    bool has_check;
    checksum check;
    bool several_codes;      /* a button has a list of fixed codes, and only a toggle rolls */
    size_t repeated_buttons; /* those heard in two messages or more */
} layout;

/* `list` holds one frame's messages, and at least one. `found` starts from zeros. */
void layout_find(const sample_list *list, layout *found);

/* Whether two buttons send the same button bits, and then which two. */
bool layout_confuses(const sample_list *list, const layout *found, size_t buttons[2]);

size_t layout_count(const layout *found, unsigned roles);

/* The last 64 at most of one sample's bits that have these roles. */
uint64_t layout_value(const layout *found, size_t sample_index, unsigned roles);

#endif
