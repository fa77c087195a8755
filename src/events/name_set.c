#include "events/name_set.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/json_document.h"

typedef struct {
    name_set *set;
    const make_vocabulary *makes;
    bool is_complete; /* until memory runs out */
} builder;

static const char *id_of(const json_t *entry)
{
    return json_string_value(json_object_get(entry, "id"));
}

/* The set keeps it. Null if memory ran out. */
static document_item *keep_document(builder *self, const char *key, const json_t *value)
{
    document_item *item = document_from_json(key, value);
    self->is_complete &= item != NULL;
    if (item) {
        item->next = self->set->documents;
        self->set->documents = item;
    }
    return item;
}

/* A message may have been cut in the middle of a character, so its text is not checked. */
static void set_aside(builder *self, const char *id, const document_error *error)
{
    self->is_complete &=
        json_object_set_new(self->set->set_aside, id, json_string_nocheck(error->text)) == 0;
}

/* A remote that the configuration has too is one device, of the configuration's class. */
static named_button join_configured(const remote_list *list, named_button named)
{
    for (size_t at = 0; at < list->button_count; at++) {
        const named_button *other = &list->buttons[at];
        if (!other->is_from_page && strcmp(other->remote, named.remote) == 0) {
            named.remote_id = other->remote_id;
            named.is_doorbell = other->is_doorbell;
        }
    }
    return named;
}

static void add_remote(builder *self, const char *remote_name, json_t *remote)
{
    remote_list *list = &self->set->names.remotes;
    const char *kind = json_string_value(json_object_get(remote, "class"));
    const char *name;
    json_t *button;
    json_object_foreach(json_object_get(remote, "buttons"), name, button)
    {
        const named_button named = {.remote = remote_name,
                                    .button = name,
                                    .is_doorbell = strcmp(kind, "doorbell") == 0,
                                    .remote_id = id_of(remote),
                                    .button_id = id_of(button),
                                    .is_from_page = true};
        char title[LABEL_MAX_BYTES + sizeof ", " + LABEL_MAX_BYTES];
        snprintf(title, sizeof title, "%.100s, %.100s", remote_name, name);
        document_error error = {.name = title};
        const document_item *matches =
            keep_document(self, name, json_object_get(button, "matches"));
        if (matches &&
            !(label_check(&(document_item){.key = (char *)remote_name}, &error) &&
              label_check(matches, &error) &&
              remotes_add(list, join_configured(list, named), matches, self->makes, &error))) {
            set_aside(self, id_of(button), &error);
        }
    }
}

static void add_sensor(builder *self, const char *name, const json_t *sensor)
{
    document_error error = {.name = name};
    const document_item *item = keep_document(self, name, json_object_get(sensor, "definition"));
    if (item && !sensors_add(&self->set->names.sensors, item, id_of(sensor), self->makes, &error)) {
        set_aside(self, id_of(sensor), &error);
    }
}

static void add_ignored(builder *self, const json_t *matches)
{
    json_t *sound = json_array();
    for (size_t i = 0; i < json_array_size(matches); i++) {
        json_t *match = json_array_get(matches, i);
        document_error error = {.name = "ignore"};
        const document_item *item = keep_document(self, NULL, match);
        if (item && match_check(item, self->makes, &error)) {
            self->is_complete &= json_array_append(sound, match) == 0;
        } else {
            char *text = json_dumps(match, JSON_COMPACT);
            set_aside(self, text, &error);
            free(text);
        }
    }
    if (json_array_size(sound) > 0) {
        self->set->names.ignored_on_page = keep_document(self, NULL, sound);
    }
    json_decref(sound);
}

static void add_configured(builder *self, const document_item *configuration)
{
    document_error error = {.name = ""};
    for (const document_item *entry = configuration ? configuration->first : NULL; entry;
         entry = entry->next) {
        if (names_have_key(entry->key)) {
            self->is_complete &= names_read(&self->set->names, entry, self->makes, &error);
        }
    }
}

name_set *name_set_create(const document_item *configuration, const json_t *page,
                          const make_vocabulary *makes)
{
    name_set *set = malloc(sizeof *set);
    if (!set) {
        return NULL;
    }
    *set = (name_set){.page = json_deep_copy(page), .set_aside = json_object()};
    builder self = {set, makes, set->page && set->set_aside};
    add_configured(&self, configuration);
    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(set->page, "remotes"), name, entry)
    {
        add_remote(&self, name, entry);
    }
    json_object_foreach(json_object_get(set->page, "sensors"), name, entry)
    {
        add_sensor(&self, name, entry);
    }
    add_ignored(&self, json_object_get(set->page, "ignore"));
    if (!self.is_complete) {
        name_set_destroy(set);
        return NULL;
    }
    return set;
}

void name_set_destroy(name_set *self)
{
    if (self) {
        names_free(&self->names);
        document_free(self->documents);
        json_decref(self->page);
        json_decref(self->set_aside);
        free(self);
    }
}
