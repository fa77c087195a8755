/* What a make's file states about its frames. docs/writing-a-make.md explains the file.
 *
 * Widths are in units, the make's shortest element. A frame on the air is
 *
 *     before...  [start]  data symbols  [stop]  after...  pause
 *
 * and members left at zero are not there, or not judged. */
#ifndef FOBRX_MAKES_MAKE_H
#define FOBRX_MAKES_MAKE_H

#include <math.h>

#include "linecode/framing.h"
#include "makes/checks.h"
#include "makes/fields.h"
#include "makes/transforms.h"
#include "support/yaml_document.h"

enum {
    MAKE_SCHEMA_VERSION = 1,
    MOST_LENGTHS = 8,
    MOST_NAME_LENGTH = 40
};

/* A pulse next to the data that the blind decoder takes for a symbol. */
typedef enum {
    EDGE_NONE,
    EDGE_ZERO,
    EDGE_ONE,
    EDGE_EITHER,
    EDGE_SYNC /* too long for a symbol, yet near enough to pass for a 1 at times */
} edge_symbol;

typedef struct make {
    const char *name;
    const char *summary;
    const document_item *aliases; /* the first of a list */
    size_t priority;
    bool rolling;
    bool alternates; /* successive presses send two unrelated codes in turn */
    bool built_in;
    bool keep_failed; /* a check that fails does not withdraw the claim */

    /* Timing. The coding and the shapes are as in linecode/code.h. */
    fobrx_coding coding;
    range unit_us;
    symbol_shape shapes[MOST_SYMBOLS];
    size_t symbol_count;

    /* Framing. The runs go outwards from the outermost symbol: gap, pulse, gap, pulse. */
    size_t lengths[MOST_LENGTHS]; /* in data symbols */
    edge_symbol start, stop;
    bool cyclic; /* nothing but the fixed bits shows where a frame begins */
    /* The lengths at which the record's bits leave out the start and the stop. */
    size_t trimmed_lengths[MOST_LENGTHS];
    word_list sync_word; /* in symbols, even where the code is differential */
    range before[MOST_FRAMING_RUNS];
    range after[MOST_FRAMING_RUNS];
    /* From one repeat's last symbol to the next one's first. Where there are runs, it is only the
     * fallback for a signal too weak to show them. */
    range pause;

    /* From symbols to bits, in this order. */
    bool differential;   /* the coding is Manchester; see undo_manchester_differences */
    bool square_periods; /* see bits_of_square_periods; `lengths` then counts bits */
    bool runs_as_levels; /* see bits_of_levels; likewise */
    transform_list transforms;
    word_list words;
    size_t code_bits; /* how many of the first bits are `code`; 0: all */
    size_t longest_code_bits;
    transform_list unscramble;

    /* What the bits mean. */
    const bit_test *fixed;
    const check_rule *checks;
    const field_rule *fields;
    /* Where a message is two frames in turn, what marks the first and the second; else null. Only
     * the fields count in both, with the second frame's bits from `second_half_at`. */
    const bit_test *halves[2];
    size_t second_half_at;
    /* The first of a list of fields that tell a button, led by the remote's own; or null. */
    const document_item *identity;

    /* What the pointers above point into. */
    document_item *document;
    struct make_block *blocks;
    const char *text; /* the file as it was given */
    size_t text_size;
} make;

/* The coding as the file states it. */
static inline fobrx_coding make_coding(const make *kind)
{
    return kind->differential ? FOBRX_CODING_DIFF_MANCHESTER : kind->coding;
}

static inline bool make_trims_bits(const make *kind, size_t length)
{
    bool trims = false;
    for (size_t i = 0; i < MOST_LENGTHS; i++) {
        trims |= length > 0 && kind->trimmed_lengths[i] == length;
    }
    return trims;
}

/* Null on failure. */
make *make_compile(const char *text, size_t size, document_error *error);

/* Accepts null. */
void make_free(make *kind);

/* Whether it has the form of a make's name. */
bool is_make_name(const char *text);

#endif
