/* The set of makes that can be named. */
#ifndef FOBRX_MAKES_REGISTRY_H
#define FOBRX_MAKES_REGISTRY_H

#include <fobrx/makes.h>

#include "makes/sighting.h"
#include "support/embedded_file.h"

struct fobrx_makes {
    make *sorted[FOBRX_MAX_MAKES]; /* by name */
    size_t count;
    document_error error;

    /* If set, is shown each record's message as the makes see it. Learning a make needs that. */
    void (*on_sighting)(const sighting *seen, const fobrx_record *record, void *user);
    void *user;
};

/* The folder makes/. */
extern const embedded_file built_in_make_files[];

/* By its name, or else by an alias or another spelling: "Nice FLO" is nice-flo. Null if none. */
const make *makes_find(const fobrx_makes *makes, const char *name, size_t length);

/* Fills `borrowed` with the makes of `owner`, but with `replacement` (or, if that is null, nothing)
 * under `name`. It owns none of them, so it is never destroyed or added to. */
void makes_borrow(fobrx_makes *borrowed, const fobrx_makes *owner, const char *name,
                  make *replacement);

#endif
