/* Takes up changes to the configuration's names, the page's and the make files, while a station
 * runs. */
#ifndef FOBRX_CLI_COMMANDS_RELOAD_H
#define FOBRX_CLI_COMMANDS_RELOAD_H

#include "cli/options/configuration.h"
#include "station/name_keeper.h"

/* Set the first four members and zero the rest. */
typedef struct {
    /* Parses the command line and the files once more. False after saying what is wrong. */
    bool (*read_again)(void *user, configuration *fresh);
    void *user;
    const configuration *at_start; /* its other settings stay in force */
    name_keeper *names;

    configuration *latest;       /* null until a reload has succeeded */
    fobrx_makes *outgoing_makes; /* replaced, but the receiver has yet to let go of them */
    uint64_t change_seen;
    double next_look_s;
} reloader;

/* Between the station's steps. */
void reload_if_due(reloader *self, station *listening);

/* After the station has finished, and its subscribers are closed. */
void reloader_free(reloader *self);

#endif
