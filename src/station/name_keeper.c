#include "station/name_keeper.h"

static bool replace(name_keeper *self, const document_item *configuration, const json_t *page,
                    station *listening, const fobrx_makes *makes)
{
    name_set *fresh = name_set_create(configuration, page, &self->vocabulary);
    if (!fresh) {
        return false;
    }
    const char *id;
    json_t *reason;
    json_object_foreach(fresh->set_aside, id, reason)
    {
        if (!self->in_force || !json_object_get(self->in_force->set_aside, id)) {
            self->say(NOTICE_WARNING, "a name from the page is set aside: %s",
                      json_string_value(reason));
        }
    }
    if (listening) {
        station_rename(listening, &fresh->names, makes);
    }
    name_set_destroy(self->in_force);
    self->in_force = fresh;
    self->configuration = configuration;
    return true;
}

bool keeper_load(name_keeper *self, const document_item *configuration, station *listening,
                 const fobrx_makes *makes)
{
    document_error error;
    json_t *page = names_file_read(&self->file, &error);
    const bool is_loaded = page && replace(self, configuration, page, listening, makes);
    if (!is_loaded) {
        self->say(NOTICE_ERROR, "cannot read the names given on the page: %s",
                  page ? "out of memory" : error.text);
    }
    json_decref(page);
    return is_loaded;
}

bool keeper_take(name_keeper *self, const json_t *page, station *listening)
{
    return replace(self, self->configuration, page, listening,
                   listening ? listening->settings.config.makes : NULL);
}

void keeper_free(name_keeper *self)
{
    name_set_destroy(self->in_force);
    self->in_force = NULL;
}
