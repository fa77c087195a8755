/* --protocol: keeps only the records of some makes. */
#ifndef FOBRX_CLI_OPTIONS_MAKE_FILTER_H
#define FOBRX_CLI_OPTIONS_MAKE_FILTER_H

#include <fobrx/record.h>

#include "cli/options/make_files.h"
#include "events/match.h"
#include "station/record_filter.h"

enum {
    FILTER_NAMES_SIZE = 4096
};

/* Zero keeps every record. */
typedef struct {
    char names[FILTER_NAMES_SIZE]; /* as given, each followed by a comma */
    bool checks_at_once;           /* set it when no more --makes can follow */
} make_filter;

extern const option filter_options[]; /* make_filter */

/* Once all makes are loaded. False after saying which name is no make's. */
bool filter_check_names(const make_filter *filter, const char *command);

/* Whether a wanted make is the record's, or among those that fit it as well. */
bool filter_keeps(const make_filter *filter, const fobrx_record *record);

/* The same for a station, which `filter` must outlive. */
record_filter filter_for_station(const make_filter *filter, double min_snr_db);

/* That of loaded_makes, whichever set that is at the time of asking. */
extern const make_vocabulary loaded_vocabulary;

#endif
