/* What has been heard, and naming it. A change takes effect only once it is safe on the disk, and
 * the connection's thread does the writing, so that a slow disk cannot hold up the station. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "events/review.h"
#include "inspect/values.h"
#include "output/json.h"
#include "web/api/api.h"
#include "web/state.h"

api_reply get_heard(const api_request *request)
{
    return reply_json(roster_to_json(&request->page->heard));
}

static json_t *configured_to_json(const device_names *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names->remotes.button_count; i++) {
        const named_button *named = &names->remotes.buttons[i];
        if (!named->is_from_page) {
            list = appended(list, json_pack("{ss ss ss}", "remote", named->remote, "button",
                                            named->button, "class",
                                            named->is_doorbell ? "doorbell" : "button"));
        }
    }
    for (size_t i = 0; i < names->sensors.count; i++) {
        const named_sensor *sensor = &names->sensors.items[i];
        if (!sensor->is_from_page) {
            list = appended(
                list, json_pack("{ss ss?}", "sensor", sensor->name, "class", sensor->device_class));
        }
    }
    return list;
}

static json_t *reasons_to_json(json_t *set_aside)
{
    json_t *reasons = json_object();
    const char *id;
    json_t *reason;
    json_object_foreach(set_aside, id, reason)
    {
        json_object_set_new(reasons, id, text_to_json(json_string_value(reason)));
    }
    return reasons;
}

api_reply get_names(const api_request *request)
{
    const name_set *in_force = request->page->settings.keeper->in_force;
    return reply_json(json_pack("{so so so}", "page", json_deep_copy(in_force->page), "set_aside",
                                reasons_to_json(in_force->set_aside), "configuration",
                                configured_to_json(&in_force->names)));
}

typedef struct {
    const json_t *request;
    json_t *names;        /* the page's, with the change made */
    const char *given_id; /* or null */
} change;

/* A match that would fit the neighbours' remotes too, or hardly ever fit, is no name. */
static bool are_sound(const document_item *matches, const fobrx_makes *makes, document_error *fault)
{
    const document_item *match = match_first(matches);
    while (match && review_match(match, makes, fault)) {
        match = match_next(matches, match);
    }
    return !match;
}

static bool is_sound(const device_names *names, const char *id, const fobrx_makes *makes,
                     document_error *fault)
{
    bool sound = true;
    for (size_t i = 0; sound && i < names->remotes.rule_count; i++) {
        const naming_rule *rule = &names->remotes.rules[i];
        sound = strcmp(rule->named->button_id, id) != 0 || are_sound(rule->match, makes, fault);
    }
    for (size_t i = 0; i < names->sensors.count; i++) {
        const named_sensor *sensor = &names->sensors.items[i];
        for (size_t role = 0; sound && role < ROLE_COUNT; role++) {
            sound = strcmp(sensor->id, id) != 0 || are_sound(sensor->roles[role], makes, fault);
        }
    }
    return sound;
}

static api_reply find_objection(web *page, const change *wanted, const name_set *tried)
{
    const json_t *set_aside_before = page->settings.keeper->in_force->set_aside;
    const char *id;
    json_t *reason;
    json_object_foreach(tried->set_aside, id, reason)
    {
        if (!json_object_get(set_aside_before, id) ||
            (wanted->given_id && strcmp(id, wanted->given_id) == 0)) {
            return reply_error(HTTP_BAD_REQUEST, "%s", json_string_value(reason));
        }
    }
    document_error fault = {.name = "not named"};
    if (wanted->given_id && !is_sound(&tried->names, wanted->given_id, web_makes(page), &fault)) {
        return reply_error(HTTP_BAD_REQUEST, "%s", fault.text);
    }
    if (roster_is_configured(&page->heard, json_object_get(wanted->request, "match"))) {
        return reply_error(HTTP_CONFLICT, "the configuration names this button, and it wins");
    }
    return (api_reply){0};
}

static api_reply try_change(web *page, void *argument)
{
    const change *wanted = argument;
    const name_keeper *keeper = page->settings.keeper;
    name_set *tried = name_set_create(keeper->configuration, wanted->names, &keeper->vocabulary);
    const api_reply objection = tried ? find_objection(page, wanted, tried) : reply_json(NULL);
    name_set_destroy(tried);
    return objection;
}

static api_reply adopt_change(web *page, void *argument)
{
    name_keeper *keeper = page->settings.keeper;
    if (!keeper_take(keeper, ((const change *)argument)->names, page->listening)) {
        return reply_json(NULL);
    }
    if (!page->listening) {
        roster_rename(&page->heard, &keeper->in_force->names);
    }
    return get_names(&(api_request){.page = page});
}

static api_reply refuse_storage(const web *page, int error)
{
    page->settings.say(NOTICE_ERROR, "cannot save the names in %s: %s",
                       page->settings.keeper->file.folder, strerror(error));
    return reply_error(
        HTTP_NO_ROOM, "cannot save the names in the folder of --state (%s), so nothing has changed",
        strerror(error));
}

/* The file is read anew under its lock, since another fobrx may share the folder. */
static api_reply change_names(const api_request *request, page_names_edit *edit)
{
    web *page = request->page;
    const names_file *file = &page->settings.keeper->file;
    const int lock = names_file_lock(file);
    if (lock < 0) {
        return refuse_storage(page, errno);
    }
    document_error error;
    change wanted = {request->values, names_file_read(file, &error), NULL};
    error.name = "not changed";
    api_reply reply;
    if (!wanted.names || !edit(wanted.names, request->values, &wanted.given_id, &error)) {
        reply = reply_error(wanted.names ? HTTP_BAD_REQUEST : HTTP_FAILURE, "%s", error.text);
    } else if (!(reply = ask_station(page, try_change, &wanted)).status) {
        const int failure = names_file_write(lock, wanted.names);
        reply = failure ? refuse_storage(page, failure) : ask_station(page, adopt_change, &wanted);
    }
    json_decref(wanted.names);
    close(lock);
    return reply;
}

api_reply post_names(const api_request *request)
{
    return change_names(request, page_names_give);
}

api_reply post_rename(const api_request *request)
{
    return change_names(request, page_names_rename);
}

api_reply post_forget(const api_request *request)
{
    return change_names(request, page_names_forget);
}
