/* The requests under /api, apart from HTTP. docs/web.md lists them. */
#ifndef FOBRX_WEB_API_API_H
#define FOBRX_WEB_API_API_H

#include <jansson.h>

#include "inspect/segment.h"
#include "web/model/temporary_folder.h"
#include "web/web.h"

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_NEEDS_PASSWORD = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_NEEDS_LENGTH = 411,
    HTTP_TOO_LARGE = 413,
    HTTP_WRONG_TYPE = 415,
    HTTP_UNUSABLE = 422,
    HTTP_TOO_MANY = 429,
    HTTP_FAILURE = 500,
    HTTP_UNAVAILABLE = 503,
    HTTP_NO_ROOM = 507
};

enum {
    MOST_DROPPED_FILES = 2 /* samples and their sidecar */
};

typedef struct {
    temporary_folder folder;
    size_t count;
    char names[MOST_DROPPED_FILES][201];
    uint64_t size_bytes;
} dropped_files;

typedef struct {
    web *page;
    json_t *values;       /* a JSON body, or else the query's arguments as text */
    dropped_files *files; /* or null */
} api_request;

/* JSON, unless it has a `file_name`. The server frees the one and closes the other. A step that has
 * no objection gives the status 0. */
typedef struct {
    unsigned status;
    json_t *json;
    int file;
    char file_name[96]; /* of letters, digits and - _ . */
} api_reply;

typedef api_reply api_handler(const api_request *request);

typedef enum {
    BODY_NONE,
    BODY_JSON,
    BODY_FILES
} body_kind;

typedef struct {
    const char *path;
    body_kind body; /* a request without one is a GET, and changes nothing; any other is a POST */
    enum {
        ON_STATION,    /* all of it is an errand, so it must be quick */
        ON_CONNECTION, /* it sends errands of its own */
        ON_WORKBENCH   /* likewise, and it decodes: one at a time, and at a low priority */
    } place;
    api_handler *handle;
} api_route;

/* Null if there is none. A null method stands for any. */
const api_route *api_find(const char *path, const char *method);
api_reply api_call(const api_route *route, const api_request *request);

/* Takes over `json`, which is null if memory ran out. */
api_reply reply_json(json_t *json);
api_reply reply_error(unsigned status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Runs `work` on the station's thread and gives its reply, or says that the station is away. */
api_reply ask_station(web *page, api_reply (*work)(web *page, void *argument), void *argument);

/* From a JSON number or from text. `otherwise` if it is missing or no finite number. */
double value_number(const json_t *values, const char *key, double otherwise);

/* The same for a whole number from 1, such as an id; otherwise 0. */
uint64_t value_count(const json_t *values, const char *key);

/* "from" and "to", in seconds; where one is missing, that of `otherwise`. */
time_range value_range(const json_t *values, time_range otherwise);

/* The handlers, by file. */
api_handler get_status, post_radio;                                     /* radio.c */
api_handler get_heard, get_names, post_names, post_rename, post_forget; /* names.c */
api_handler get_recordings, post_recordings, get_bursts, get_overview;  /* recordings.c */
api_handler get_burst, get_plot;                                        /* burst.c */
api_handler get_download;                                               /* download.c */
api_handler post_compare, post_learn;                                   /* presses.c */

#endif
