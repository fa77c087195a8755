/* Compiles a make to the grammar of its frames, at the clock that a transmitter has. */
#ifndef FOBRX_MAKES_GRAMMAR_H
#define FOBRX_MAKES_GRAMMAR_H

#include "linecode/parse.h"
#include "makes/sighting.h"

/* Whether its frames have a set number of symbols. Others have a preamble of any length, or runs
 * that depend on the data, and are framed where the blind reading ends. */
bool make_has_set_length(const make *kind);

/* The symbols of a frame with `length` of data: a start and a stop count, unless they are syncs. */
size_t make_frame_length(const make *kind, size_t length);

/* A stranger with the make's timing and framing, another length, and any bits. */
make make_without_rules(const make *kind, size_t length);

/* Whether a frame's header fills all the time since the one before. */
bool make_has_no_pause(const make *kind);

bool make_states_only_pause(const make *kind);

/* That pause as one side's framing, with `more_units` added. */
framing make_pause(const make *kind, float unit_cells, float more_units);

bool make_is_gap_first(const make *kind);

/* The most pulses that its framing may have. Four runs before a frame are the end of a preamble. */
size_t make_framing_pulses(const make *kind);

/* The pause between the repeats, beyond the outermost symbols' own gaps. NaN without repeats. */
float make_pause_units(const make *kind, const sighting *seen, float unit_us);

/* The part of the gap beside a frame that is its outermost symbol's own, in units. */
float make_own_gap(const make *kind, frame_side side, size_t symbol);

/* `code` has the transmitter's own widths in cells, and `unit_cells` is the make's unit in them.
 * With a `length` of 0 it holds only the framing. */
frame_grammar make_grammar(const make *kind, size_t length, const line_code *code,
                           float unit_cells);

/* The make's own widths, for a transmitter whose pulses are `bias` too long. */
line_code make_line_code(const make *kind, float unit, float bias);

#endif
