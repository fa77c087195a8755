/* What a make's file states about its frames. docs/protocols.md shows how to write one.
 *
 * Widths are in units, the make's shortest element. A frame on the air is
 *
 *     before...  [start]  data symbols  [stop]  after...  pause
 *
 * and members left at zero are not there, or not judged. */
#ifndef FOBRX_MAKES_MAKE_H
#define FOBRX_MAKES_MAKE_H

#include <math.h>

#include "linecode/code.h"
#include "makes/fields.h"

enum {
    MOST_FRAMING_RUNS = 4,
    MOST_LENGTHS = 2,
    MOST_FIXED_PARTS = 2
};

typedef struct {
    float least, most;
} range;

static inline bool within(range allowed, float value)
{
    return value >= allowed.least && value <= allowed.most;
}

/* A sync or header: real units differ by a quarter, and the on/off bias comes on top. */
#define ABOUT(units)                                                                               \
    {                                                                                              \
        0.75F * (units)-0.4F, 1.25F * (units) + 0.4F                                               \
    }
/* The outermost symbol's own gap leads straight to the next pulse. */
#define NO_GAP                                                                                     \
    {                                                                                              \
        -0.7F, 0.7F                                                                                \
    }
/* The unit of a make that has one nominal clock. Cheap RC oscillators are off by up to a fifth. */
#define NEAR_US(us)                                                                                \
    {                                                                                              \
        0.77F * (us), 1.25F * (us)                                                                 \
    }

/* A pulse next to the data that the blind decoder takes for a symbol. */
typedef enum {
    EDGE_NONE,
    EDGE_ZERO,
    EDGE_ONE,
    EDGE_EITHER,
    EDGE_SYNC /* too long for a symbol, yet near enough to pass for a 1 at times */
} edge_symbol;

typedef struct {
    bit_span span;
    uint32_t value;
} fixed_part;

typedef struct {
    const char *name;
    const char *summary;
    bool rolling;

    /* Timing. The coding and the shapes are as in linecode/code.h. */
    fobrx_coding coding;
    range unit_us;
    symbol_shape shapes[2];

    /* Framing. The runs go outwards from the outermost symbol: gap, pulse, gap, pulse. */
    uint8_t lengths[MOST_LENGTHS]; /* in data symbols */
    edge_symbol start, stop;
    bool stop_may_lack; /* it opens the next frame, so the last frame has none */
    range before[MOST_FRAMING_RUNS];
    range after[MOST_FRAMING_RUNS];
    /* From one repeat's last symbol to the next one's first. Where there are runs, it is only the
     * fallback for a signal too weak to show them. */
    range pause;

    /* From symbols to bits, in this order. */
    bool square_periods;              /* see bits_of_square_periods; `lengths` then counts bits */
    bool inverted;                    /* its 1 is the blind decoder's 0 */
    bool (*unpack)(bit_string *bits); /* in place; false if the frame is not this make's */
    fixed_part fixed[MOST_FIXED_PARTS];

    /* What the bits mean. */
    uint8_t code_bits; /* how many of the first bits are `code`; 0: all */
    bool (*verify)(const bit_string *bits);
    field_rule fields[MOST_FIELDS];
    void (*add_fields)(const bit_string *bits, field_list *list); /* those that no rule can state */
} make;

#endif
