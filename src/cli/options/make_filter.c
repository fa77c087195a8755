#include "cli/options/make_filter.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char EXPECTED[] = "names from \"fobrx protocols\" or unknown, with commas between";

static const make *make_at(const char *names)
{
    const fobrx_makes *makes = loaded_makes();
    return makes ? makes_find(makes, names, strcspn(names, ",")) : NULL;
}

static bool says_unknown(const char *names)
{
    return strncasecmp(names, "unknown,", strlen("unknown,")) == 0;
}

static const char *next_name(const char *names)
{
    return names + strcspn(names, ",") + 1;
}

/* The end of the list if all are known. */
static const char *first_stranger(const char *names)
{
    while (*names && (says_unknown(names) || make_at(names))) {
        names = next_name(names);
    }
    return names;
}

static bool make_is_known(const char *name)
{
    const make *kind = make_at(name);
    return kind && strcasecmp(kind->name, name) == 0;
}

static bool make_field_is_known(const char *name)
{
    const fobrx_makes *makes = loaded_makes();
    for (size_t i = 0; makes && i < makes->count; i++) {
        for (const field_rule *rule = makes->sorted[i]->fields; rule; rule = rule->next) {
            if (strcmp(name, rule->name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool make_has_flag(const char *make_name, const char *field_name)
{
    const make *kind = make_at(make_name);
    for (const field_rule *rule = kind ? kind->fields : NULL; rule; rule = rule->next) {
        if (rule->form == AS_FLAG && strcmp(field_name, rule->name) == 0) {
            return true;
        }
    }
    return false;
}

const make_vocabulary loaded_vocabulary = {make_is_known, make_field_is_known, make_has_flag};

static const char *set_makes(const char *text, void *target)
{
    make_filter *filter = target;
    const size_t used = strlen(filter->names);
    if (used + strlen(text) + 1 >= sizeof filter->names) {
        return "up to 4000 characters of names";
    }
    snprintf(filter->names + used, sizeof filter->names - used, "%s,", text);
    return filter->checks_at_once && *first_stranger(filter->names + used) ? EXPECTED : NULL;
}

const option filter_options[] = {
    {0, "protocol", "MAKE,...", set_makes, 0,
     "keep only these makes (see fobrx protocols);\nunknown keeps the records that have none"},
    {0}};

bool filter_check_names(const make_filter *filter, const char *command)
{
    const char *stranger = first_stranger(filter->names);
    if (*stranger) {
        usage_error(command, "--protocol takes %s, not '%.*s'", EXPECTED,
                    (int)strcspn(stranger, ","), stranger);
    }
    return !*stranger;
}

bool filter_keeps(const make_filter *filter, const fobrx_record *record)
{
    bool keeps = !filter->names[0];
    for (const char *name = filter->names; *name && !keeps; name = next_name(name)) {
        const make *kind = make_at(name);
        keeps = record->reading_count == 0 && says_unknown(name);
        for (size_t i = 0; kind && i < record->reading_count; i++) {
            keeps = keeps || strcmp(kind->name, record->readings[i]->protocol) == 0;
        }
    }
    return keeps;
}

static bool wants_make(const void *filter, const fobrx_record *record)
{
    return filter_keeps(filter, record);
}

record_filter filter_for_station(const make_filter *filter, double min_snr_db)
{
    return (record_filter){.wants_make = wants_make, .context = filter, .min_snr_db = min_snr_db};
}
