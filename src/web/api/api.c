#include "web/api/api.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "output/json.h"
#include "support/numeric.h"
#include "web/state.h"

enum {
    WORKBENCH_NICENESS = 10,
    MESSAGE_SIZE = 4096
};

static const api_route routes[] = {{"/api/status", BODY_NONE, ON_STATION, get_status},
                                   {"/api/radio", BODY_JSON, ON_STATION, post_radio},
                                   {"/api/heard", BODY_NONE, ON_STATION, get_heard},
                                   {"/api/names", BODY_NONE, ON_STATION, get_names},
                                   {"/api/names", BODY_JSON, ON_CONNECTION, post_names},
                                   {"/api/names/rename", BODY_JSON, ON_CONNECTION, post_rename},
                                   {"/api/names/forget", BODY_JSON, ON_CONNECTION, post_forget},
                                   {"/api/recordings", BODY_NONE, ON_STATION, get_recordings},
                                   {"/api/recordings", BODY_FILES, ON_WORKBENCH, post_recordings},
                                   {"/api/bursts", BODY_NONE, ON_STATION, get_bursts},
                                   {"/api/overview", BODY_NONE, ON_WORKBENCH, get_overview},
                                   {"/api/burst", BODY_NONE, ON_WORKBENCH, get_burst},
                                   {"/api/plot", BODY_NONE, ON_WORKBENCH, get_plot},
                                   {"/api/download", BODY_NONE, ON_WORKBENCH, get_download},
                                   {"/api/compare", BODY_JSON, ON_CONNECTION, post_compare},
                                   {"/api/learn", BODY_JSON, ON_WORKBENCH, post_learn}};

const api_route *api_find(const char *path, const char *method)
{
    for (const api_route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (strcmp(path, route->path) == 0 &&
            (!method || strcmp(method, route->body == BODY_NONE ? "GET" : "POST") == 0)) {
            return route;
        }
    }
    return NULL;
}

api_reply reply_json(json_t *json)
{
    return json ? (api_reply){.status = HTTP_OK, .json = json}
                : reply_error(HTTP_FAILURE, "out of memory");
}

api_reply reply_error(unsigned status, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return (api_reply){.status = status, .json = json_pack("{so}", "error", text_to_json(message))};
}

typedef struct {
    web *page;
    api_reply (*work)(web *page, void *argument);
    void *argument;
    api_reply reply;
} question;

static void answer(void *argument)
{
    question *asked = argument;
    asked->reply = asked->work(asked->page, asked->argument);
}

api_reply ask_station(web *page, api_reply (*work)(web *page, void *argument), void *argument)
{
    question asked = {.page = page, .work = work, .argument = argument};
    return errands_run(&page->errands, answer, &asked)
               ? asked.reply
               : reply_error(HTTP_UNAVAILABLE, "fobrx is waiting for its radio, or is stopping");
}

typedef struct {
    const api_route *route;
    const api_request *request;
} call;

static api_reply make_call(web *page, void *argument)
{
    (void)page;
    const call *wanted = argument;
    return wanted->route->handle(wanted->request);
}

api_reply api_call(const api_route *route, const api_request *request)
{
    if (route->place == ON_STATION) {
        return ask_station(request->page, make_call, &(call){route, request});
    }
    if (route->place == ON_CONNECTION) {
        return route->handle(request);
    }
    setpriority(PRIO_PROCESS, 0, WORKBENCH_NICENESS); /* on Linux, of this thread alone */
    pthread_mutex_lock(&request->page->workbench);
    const api_reply reply = route->handle(request);
    pthread_mutex_unlock(&request->page->workbench);
    return reply;
}

double value_number(const json_t *values, const char *key, double otherwise)
{
    const json_t *value = json_object_get(values, key);
    const char *text = json_string_value(value);
    if (!text) {
        return json_is_number(value) ? json_number_value(value) : otherwise;
    }
    char *end;
    const double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) ? number : otherwise;
}

uint64_t value_count(const json_t *values, const char *key)
{
    const double number = value_number(values, key, 0);
    return number >= 1 && number < 0x1p53 ? (uint64_t)number : 0;
}

time_range value_range(const json_t *values, time_range otherwise)
{
    return (time_range){value_number(values, "from", otherwise.from_s),
                        value_number(values, "to", otherwise.to_s)};
}
