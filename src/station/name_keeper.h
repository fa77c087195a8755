/* Holds the names in force while a station runs, and replaces them when the configuration or the
 * page's names change. It belongs to the station's thread. */
#ifndef FOBRX_STATION_NAME_KEEPER_H
#define FOBRX_STATION_NAME_KEEPER_H

#include "events/name_set.h"
#include "station/names_file.h"
#include "station/station.h"

/* Set the first three members and zero the rest. */
typedef struct {
    names_file file;
    make_vocabulary vocabulary;
    notifier say;

    const document_item *configuration;
    name_set *in_force; /* null until the first keeper_load */
} name_keeper;

/* Reads the page's names, joins them with a configuration's, and gives them and `makes` to the
 * station, which may be null. False after saying what is wrong, and then nothing has changed. */
bool keeper_load(name_keeper *self, const document_item *configuration, station *listening,
                 const fobrx_makes *makes);

/* The same for names that the page has just stored. False if memory ran out. */
bool keeper_take(name_keeper *self, const json_t *page, station *listening);

void keeper_free(name_keeper *self);

#endif
