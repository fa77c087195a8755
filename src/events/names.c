#include "events/names.h"

#include <string.h>

bool names_have_key(const char *key)
{
    return strcmp(key, "remotes") == 0 || strcmp(key, "sensors") == 0;
}

bool names_read(device_names *names, const document_item *entry, const make_vocabulary *makes,
                document_error *error)
{
    if (strcmp(entry->key, "remotes") == 0) {
        return remotes_read(entry, makes, &names->remotes, error);
    }
    return sensors_read(entry, makes, &names->sensors, error);
}

void names_free(device_names *names)
{
    remotes_free(&names->remotes);
    sensors_free(&names->sensors);
}

bool names_mute(const device_names *names, const fobrx_record *record)
{
    return sensors_find(&names->sensors, record) != NULL;
}
