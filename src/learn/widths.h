/* The widths in which remotes' designers lay out their fields. */
#ifndef FOBRX_LEARN_WIDTHS_H
#define FOBRX_LEARN_WIDTHS_H

enum {
    DIGIT_BITS = 4, /* a hex digit */
    BYTE_BITS = 8,
    WIDEST_COMMAND_BITS = 16
};

#endif
