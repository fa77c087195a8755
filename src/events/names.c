#include "events/names.h"

#include <string.h>

bool names_have_key(const char *key)
{
    return strcmp(key, "remotes") == 0 || strcmp(key, "sensors") == 0 || strcmp(key, "ignore") == 0;
}

static bool read_ignored(device_names *names, const document_item *all,
                         const make_vocabulary *makes, document_error *error)
{
    if (all->kind != ITEM_TEXT && all->count == 0) {
        return true;
    }
    for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
        if (match->kind != ITEM_MAP || match->count == 0 || match->first->kind == ITEM_MAP) {
            return document_fail(
                error, match->line,
                "ignore needs a list of matches with no names, as in '- {coding: ppm, nbits: 36}'");
        }
        if (!match_check(match, makes, error)) {
            return false;
        }
    }
    names->ignored = all;
    return true;
}

bool names_read(device_names *names, const document_item *entry, const make_vocabulary *makes,
                document_error *error)
{
    if (strcmp(entry->key, "remotes") == 0) {
        return remotes_read(entry, makes, &names->remotes, error);
    }
    if (strcmp(entry->key, "ignore") == 0) {
        return read_ignored(names, entry, makes, error);
    }
    return sensors_read(entry, makes, &names->sensors, error);
}

void names_free(device_names *names)
{
    remotes_free(&names->remotes);
    sensors_free(&names->sensors);
    names->ignored = names->ignored_on_page = NULL;
}

bool names_configure(const device_names *names, const fobrx_record *record)
{
    const naming_rule *rule = remotes_find(&names->remotes, record);
    const named_sensor *sensor = sensors_find(&names->sensors, record);
    return (rule && !rule->named->is_from_page) || (sensor && !sensor->is_from_page);
}

const naming_rule *names_find_button(const device_names *names, const fobrx_record *record)
{
    const naming_rule *rule = remotes_find(&names->remotes, record);
    return rule && rule->named->is_from_page && names_configure(names, record) ? NULL : rule;
}

bool names_know(const device_names *names, const fobrx_record *record)
{
    return remotes_find(&names->remotes, record) || sensors_find(&names->sensors, record);
}

static bool any_fits(const document_item *all, const fobrx_record *record)
{
    for (const document_item *match = match_first(all); match; match = match_next(all, match)) {
        if (match_fits(match, record) != MATCH_MISSES) {
            return true;
        }
    }
    return false;
}

bool names_mute(const device_names *names, const fobrx_record *record)
{
    return any_fits(names->ignored, record) || any_fits(names->ignored_on_page, record) ||
           sensors_find(&names->sensors, record);
}
