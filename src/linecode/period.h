/* Finds the frames in a string of symbols from the period at which it repeats. */
#ifndef FOBRX_LINECODE_PERIOD_H
#define FOBRX_LINECODE_PERIOD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t first, count;
} symbol_range;

/* For a code in which a pause reads as zeros: cuts at the longest runs of symbols that are not
 * `on`, if what lies between them repeats. Both calls return the number of frames, or 0 where there
 * are no repeats, and need room for one range for every FEWEST_PERIOD_SYMBOLS symbols and one more.
 */
size_t period_cut_at_pauses(const uint8_t *symbols, const uint8_t *on, size_t count,
                            symbol_range *frames);

/* Cuts into whole periods. They start at the rotation that sorts last, so that the same frame gives
 * the same symbols wherever its repeats begin. */
size_t period_cut(const uint8_t *symbols, size_t count, symbol_range *frames);

#endif
