#include "cli/make_filter.h"

#include <string.h>
#include <strings.h>

#include "support/numeric.h"

enum {
    UNKNOWN_MAKE = MAKE_COUNT,
    NO_SUCH_MAKE
};

static size_t find_make(const char *name, size_t length)
{
    for (size_t i = 0; i <= UNKNOWN_MAKE; i++) {
        const char *known = i == UNKNOWN_MAKE ? "unknown" : registered_makes[i]->name;
        if (strlen(known) == length && strncasecmp(known, name, length) == 0) {
            return i;
        }
    }
    return NO_SUCH_MAKE;
}

bool make_is_known(const char *name)
{
    return find_make(name, strlen(name)) < UNKNOWN_MAKE;
}

bool make_field_is_known(const char *name)
{
    /* Some makes work their fields out in code, so the registry cannot list them all. */
    static const char *const fields[] = {
        "action", "alert",     "battery_low", "button",       "channel", "counter", "device",
        "dip",    "encrypted", "facility",    "frame",        "group",   "house",   "level",
        "queue",  "relayed",   "repeat",      "secret_knock", "serial",  "tristate"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (strcmp(name, fields[i]) == 0) {
            return true;
        }
    }
    return false;
}

static const char *set_makes(const char *text, void *target)
{
    make_filter *filter = target;
    filter->in_use = true;
    do {
        const size_t length = strcspn(text, ",");
        const size_t index = find_make(text, length);
        if (index == NO_SUCH_MAKE) {
            return "names from \"fobrx protocols\" or unknown, with commas between";
        }
        filter->wanted[index] = true;
        text += length;
    } while (*text++ == ',');
    return NULL;
}

const option filter_options[] = {
    {0, "protocol", "MAKE,...", set_makes, 0,
     "keep only these makes (see fobrx protocols);\nunknown keeps the records that have none"},
    {0}};

bool filter_keeps(const make_filter *filter, const fobrx_record *record)
{
    bool keeps = !filter->in_use || (record->reading_count == 0 && filter->wanted[UNKNOWN_MAKE]);
    for (size_t i = 0; !keeps && i < record->reading_count; i++) {
        const char *name = record->readings[i]->protocol;
        const size_t index = find_make(name, strlen(name));
        keeps = index < UNKNOWN_MAKE && filter->wanted[index];
    }
    return keeps;
}
