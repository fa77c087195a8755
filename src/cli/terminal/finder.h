/* Says what became of each burst, in one line: where, how strong, how long, why, and what to try.
 */
#ifndef FOBRX_CLI_TERMINAL_FINDER_H
#define FOBRX_CLI_TERMINAL_FINDER_H

#include "station/station.h"

enum {
    FINDER_MEMORY = 32 /* sources of lasting interference, over all bands */
};

typedef struct {
    subscriber base;
    size_t known_count;
    heard_burst known[FINDER_MEMORY]; /* each from its first burst to its latest */
} finder;

/* With -v it lists every burst, and the frames that were dropped. Without, and only for a radio on
 * a terminal, it lists the clear bursts that gave no record. */
subscriber *finder_subscriber(finder *self, bool is_live);

#endif
