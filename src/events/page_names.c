#include "events/page_names.h"

#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

#include "events/json_document.h"
#include "events/match.h"

json_t *page_names_empty(void)
{
    return json_pack("{si s{} s{} s[]}", "version", PAGE_NAMES_VERSION, "remotes", "sensors",
                     "ignore");
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Keys with one plain value each. */
static bool is_match(json_t *match)
{
    const char *key;
    json_t *value;
    json_object_foreach(match, key, value)
    {
        if (!json_is_string(value) && !json_is_integer(value) && !json_is_boolean(value)) {
            return false;
        }
    }
    return json_object_size(match) > 0;
}

static bool are_matches(const json_t *list)
{
    bool are = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        are &= is_match(json_array_get(list, i));
    }
    return are;
}

static bool is_class(const char *text)
{
    return text && (strcmp(text, "button") == 0 || strcmp(text, "doorbell") == 0);
}

static bool all_are(json_t *entries, bool (*is_entry)(json_t *entry))
{
    bool are = json_is_object(entries);
    const char *name;
    json_t *entry;
    json_object_foreach(entries, name, entry)
    {
        are &= text_of(entry, "id") && is_entry(entry);
    }
    return are;
}

static bool is_button(json_t *button)
{
    return are_matches(json_object_get(button, "matches"));
}

static bool is_remote(json_t *remote)
{
    return is_class(text_of(remote, "class")) &&
           all_are(json_object_get(remote, "buttons"), is_button);
}

static bool is_sensor(json_t *sensor)
{
    return json_is_object(json_object_get(sensor, "definition"));
}

bool page_names_check(json_t *names, document_error *error)
{
    const json_int_t version = json_integer_value(json_object_get(names, "version"));
    if (version > PAGE_NAMES_VERSION) {
        return document_fail(error, 0, "a newer fobrx wrote it, in version %lld of its format",
                             (long long)version);
    }
    const char *misfit = version < 1                                              ? "version"
                         : !all_are(json_object_get(names, "remotes"), is_remote) ? "remotes"
                         : !all_are(json_object_get(names, "sensors"), is_sensor) ? "sensors"
                         : !are_matches(json_object_get(names, "ignore"))         ? "ignore"
                                                                                  : NULL;
    return !misfit || document_fail(error, 0, "its \"%s\" is not as fobrx writes it", misfit);
}

static json_t *new_id(void)
{
    uint64_t bits;
    return getentropy(&bits, sizeof bits) == 0 ? json_sprintf("%016" PRIx64, bits) : NULL;
}

static bool stored(int jansson_result, document_error *error)
{
    return jansson_result == 0 || document_fail(error, 0, "out of memory");
}

static bool has_room(size_t count, document_error *error)
{
    return count < PAGE_NAMES_MOST_ENTRIES ||
           document_fail(error, 0, "there are %d already", PAGE_NAMES_MOST_ENTRIES);
}

/* The list's size if it is not there. Letter case and spaces do not count. */
static size_t find_match(const json_t *list, const json_t *match)
{
    document_item *wanted = document_from_json(NULL, match);
    size_t at = 0;
    for (bool found = false; !found && at < json_array_size(list); at += !found) {
        document_item *listed = document_from_json(NULL, json_array_get(list, at));
        found = wanted && listed && match_equals(wanted, listed);
        document_free(listed);
    }
    document_free(wanted);
    return at;
}

/* What a match leaves behind where it was a button's only one. Both are references, or null. */
typedef struct {
    json_t *button;
    json_t *remote; /* if that was its only button */
} vacated;

static vacated take_match(json_t *remotes, const json_t *match)
{
    const char *remote_name;
    json_t *remote;
    json_object_foreach(remotes, remote_name, remote)
    {
        json_t *buttons = json_object_get(remote, "buttons");
        const char *button_name;
        json_t *button;
        json_object_foreach(buttons, button_name, button)
        {
            json_t *matches = json_object_get(button, "matches");
            if (json_array_remove(matches, find_match(matches, match)) != 0) {
                continue;
            }
            vacated left = {0};
            if (json_array_size(matches) == 0) {
                left.button = json_incref(button);
                json_object_del(buttons, button_name);
            }
            if (json_object_size(buttons) == 0) {
                left.remote = json_incref(remote);
                json_object_del(remotes, remote_name);
            }
            return left;
        }
    }
    return (vacated){0};
}

/* The entry of that name, which becomes `otherwise` if there is none. Takes over `otherwise`. */
static json_t *entry_or(json_t *entries, const char *name, json_t *otherwise)
{
    if (json_object_get(entries, name)) {
        json_decref(otherwise);
    } else {
        json_object_set_new(entries, name, otherwise);
    }
    return json_object_get(entries, name);
}

/* Naming a match again moves it, and with it the ids that it leaves unused: that is a rename. */
static bool give_button(json_t *names, json_t *request, const char **given_id,
                        document_error *error)
{
    const char *remote_name = text_of(request, "remote");
    const char *button_name = text_of(request, "button");
    json_t *match = json_object_get(request, "match");
    json_t *kind = json_object_get(request, "class");
    if (!remote_name || !button_name || !is_match(match)) {
        return document_fail(error, 0,
                             "give \"remote\" and \"button\" as text, and a \"match\" from "
                             "/api/heard");
    }
    if (kind && !is_class(json_string_value(kind))) {
        return document_fail(error, 0, "a remote's class is button or doorbell");
    }
    json_t *remotes = json_object_get(names, "remotes");
    if (!has_room(json_object_size(remotes), error)) {
        return false;
    }
    const vacated left = take_match(remotes, match);
    json_t *remote = entry_or(
        remotes, remote_name,
        left.remote ? left.remote
                    : json_pack("{so ss s{}}", "id", new_id(), "class", "button", "buttons"));
    json_t *button =
        entry_or(json_object_get(remote, "buttons"), button_name,
                 left.button ? left.button : json_pack("{so s[]}", "id", new_id(), "matches"));
    *given_id = text_of(button, "id");
    return stored(json_array_append(json_object_get(button, "matches"), match), error) &&
           (!kind || stored(json_object_set(remote, "class", kind), error));
}

static bool give_sensor(json_t *names, json_t *request, const char **given_id,
                        document_error *error)
{
    const char *name = text_of(request, "sensor");
    if (!name || !is_sensor(request)) {
        return document_fail(error, 0, "give \"sensor\" as text, and its \"definition\"");
    }
    json_t *sensors = json_object_get(names, "sensors");
    if (json_object_get(sensors, name) && !json_is_true(json_object_get(request, "replace"))) {
        return document_fail(error, 0, "another sensor has this name");
    }
    if (!has_room(json_object_size(sensors), error)) {
        return false;
    }
    json_t *sensor = entry_or(sensors, name, json_pack("{so}", "id", new_id()));
    *given_id = text_of(sensor, "id");
    return stored(json_object_set(sensor, "definition", json_object_get(request, "definition")),
                  error);
}

static bool give_ignored(json_t *names, json_t *match, document_error *error)
{
    json_t *ignored = json_object_get(names, "ignore");
    if (!is_match(match)) {
        return document_fail(error, 0, "\"ignore\" takes a match");
    }
    return find_match(ignored, match) < json_array_size(ignored) ||
           (has_room(json_array_size(ignored), error) &&
            stored(json_array_append(ignored, match), error));
}

bool page_names_give(json_t *names, json_t *request, const char **given_id, document_error *error)
{
    json_t *ignored = json_object_get(request, "ignore");
    if (ignored) {
        return give_ignored(names, ignored, error);
    }
    return (json_object_get(request, "sensor") ? give_sensor : give_button)(names, request,
                                                                            given_id, error);
}

/* The sensor, the remote or the button that a request means. */
typedef struct {
    json_t *entries; /* of its kind; null if the page has not named it */
    const char *name;
} place;

static place find_place(json_t *names, const json_t *request, document_error *error)
{
    place found = {json_object_get(names, "sensors"), text_of(request, "sensor")};
    if (!found.name) {
        found = (place){json_object_get(names, "remotes"), text_of(request, "remote")};
    }
    if (json_object_get(request, "button")) {
        found = (place){json_object_get(json_object_get(found.entries, found.name), "buttons"),
                        text_of(request, "button")};
    }
    if (!json_object_get(found.entries, found.name)) {
        document_fail(error, 0,
                      "the page has given no such name; one from the configuration is changed "
                      "there");
        found.entries = NULL;
    }
    return found;
}

bool page_names_rename(json_t *names, json_t *request, const char **given_id, document_error *error)
{
    const place old = find_place(names, request, error);
    const char *name = text_of(request, "to");
    if (!old.entries || !name) {
        return old.entries && document_fail(error, 0, "give the new name as \"to\"");
    }
    json_t *entry = json_object_get(old.entries, old.name);
    *given_id = text_of(entry, "id");
    if (strcmp(name, old.name) == 0) {
        return true;
    }
    if (json_object_get(old.entries, name)) {
        return document_fail(error, 0, "that name is taken");
    }
    return stored(json_object_set(old.entries, name, entry), error) &&
           json_object_del(old.entries, old.name) == 0;
}

bool page_names_forget(json_t *names, json_t *request, const char **given_id, document_error *error)
{
    *given_id = NULL;
    json_t *match = json_object_get(request, "ignore");
    if (match) {
        json_t *ignored = json_object_get(names, "ignore");
        return (is_match(match) && json_array_remove(ignored, find_match(ignored, match)) == 0) ||
               document_fail(error, 0, "the page ignores no such match");
    }
    const place old = find_place(names, request, error);
    json_object_del(old.entries, old.name);
    if (old.entries && json_object_get(request, "button") && json_object_size(old.entries) == 0) {
        json_object_del(json_object_get(names, "remotes"), text_of(request, "remote"));
    }
    return old.entries != NULL;
}
