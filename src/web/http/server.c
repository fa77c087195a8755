#include "web/http/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/json.h"
#include "sources/radio/stream_clock.h"
#include "support/embedded_file.h"
#include "support/numeric.h"
#include "support/threads.h"
#include "web/http/upload.h"
#include "web/state.h"

enum {
    MOST_CONNECTIONS = 96,
    MOST_CONNECTIONS_OF_ONE_CLIENT = 48,
    IDLE_TIMEOUT_S = 15, /* also ends the stream of a browser that has stopped reading */
    MOST_JSON_BYTES = 64 * 1024,
    STREAM_BLOCK_BYTES = 16 * 1024
};

extern const embedded_file page_files[]; /* the folder page/ */

static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

static const char *const media_types[][2] = {{".html", "text/html; charset=utf-8"},
                                             {".css", "text/css; charset=utf-8"},
                                             {".js", "text/javascript; charset=utf-8"},
                                             {".svg", "image/svg+xml"}};

struct server {
    web *page;
    struct MHD_Daemon *daemon;
    guard door;
    atomic_flag is_uploading; /* one at a time, which bounds the room that uploads take on disk */
};

/* A request that has been admitted, while its body arrives. */
typedef struct {
    const api_route *route; /* null for a file of the page's, and for the stream */
    upload *files;
    size_t size;
    char json[];
} exchange;

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Takes over the response, which is null if memory ran out. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               struct MHD_Response *response, const char *media_type)
{
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, "Content-Type", media_type);
    for (size_t i = 0; i < COUNT_OF(common_headers); i++) {
        MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    }
    if (status == HTTP_NEEDS_PASSWORD) {
        MHD_add_response_header(response, "WWW-Authenticate",
                                "Basic realm=\"fobrx\", charset=\"UTF-8\"");
    }
    const enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_download(struct MHD_Connection *connection, const api_reply *reply)
{
    struct stat facts = {0};
    fstat(reply->file, &facts);
    struct MHD_Response *response =
        MHD_create_response_from_fd64((uint64_t)facts.st_size, reply->file);
    char disposition[sizeof reply->file_name + sizeof "attachment; filename=\"\""];
    snprintf(disposition, sizeof disposition, "attachment; filename=\"%s\"", reply->file_name);
    if (response) {
        MHD_add_response_header(response, "Content-Disposition", disposition);
    } else {
        close(reply->file);
    }
    return respond(connection, reply->status, response, "application/octet-stream");
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, api_reply reply)
{
    if (reply.file_name[0]) {
        return send_download(connection, &reply);
    }
    char *text = json_dumps(reply.json, RECORD_JSON_FLAGS | JSON_COMPACT);
    json_decref(reply.json);
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY) : NULL;
    free(text);
    return respond(connection, reply.status, response, "application/json");
}

static ssize_t read_stream(void *user, uint64_t position, char *bytes, size_t most)
{
    (void)position;
    const size_t count = viewer_read(user, bytes, most);
    return count > 0 ? (ssize_t)count : MHD_CONTENT_READER_END_OF_STREAM;
}

static void end_stream(void *user)
{
    viewer_leave(user);
}

static enum MHD_Result send_stream(server *self, struct MHD_Connection *connection)
{
    viewer *joined = viewer_join(&self->page->news);
    if (!joined) {
        return send_reply(connection,
                          reply_error(HTTP_UNAVAILABLE, "%d pages are open already", MOST_VIEWERS));
    }
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream, joined, end_stream);
    if (!response) {
        viewer_leave(joined);
    }
    return respond(connection, HTTP_OK, response, "text/event-stream");
}

/* Null if the page has no such file. Nothing is ever looked up on the disk. */
static const embedded_file *page_file(const char *path)
{
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    const embedded_file *file = page_files;
    while (file->name && strcmp(file->name, name) != 0) {
        file++;
    }
    return file->name ? file : NULL;
}

static enum MHD_Result send_page_file(struct MHD_Connection *connection, const embedded_file *file)
{
    size_t kind = 0;
    while (kind + 1 < COUNT_OF(media_types) && !strstr(file->name, media_types[kind][0])) {
        kind++;
    }
    return respond(
        connection, HTTP_OK,
        MHD_create_response_from_buffer(file->size, (void *)file->text, MHD_RESPMEM_PERSISTENT),
        media_types[kind][1]);
}

/* Here and below, a reply of status 0 means that there is no objection. */
static api_reply judge_visitor(server *self, struct MHD_Connection *connection, const char *path)
{
    char *password = NULL;
    char *user = MHD_basic_auth_get_username_password(connection, &password);
    const union MHD_ConnectionInfo *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    const visitor who = {
        .client = (const socket_address *)(const void *)peer->client_addr,
        .host = header_of(connection, "Host"),
        .origin = header_of(connection, "Origin"),
        .fetch_site = strcmp(path, "/") == 0 ? NULL : header_of(connection, "Sec-Fetch-Site"),
        .password = password};
    const guard_verdict verdict = guard_judge(&self->door, &who, monotonic_s());
    MHD_free(user);
    MHD_free(password);
    switch (verdict) {
    case GUARD_FOREIGN_HOST:
        return reply_error(HTTP_FORBIDDEN, "fobrx does not go by this host name; use its address, "
                                           "or allow the name with --web-host");
    case GUARD_FOREIGN_ORIGIN:
        return reply_error(HTTP_FORBIDDEN, "another site may not use this page");
    case GUARD_NEEDS_PASSWORD:
        return reply_error(HTTP_NEEDS_PASSWORD, "this page needs its password, with any user name");
    case GUARD_THROTTLES:
        return reply_error(HTTP_TOO_MANY, "too many wrong passwords; wait a few seconds");
    case GUARD_ADMITS:
        break;
    }
    return (api_reply){0};
}

/* Before any of it is read. */
static api_reply judge_body(struct MHD_Connection *connection, body_kind wanted, size_t *size)
{
    const char *length = header_of(connection, "Content-Length");
    const char *type = header_of(connection, "Content-Type");
    const char *wanted_type = wanted == BODY_FILES ? "multipart/form-data" : "application/json";
    const uint64_t most = wanted == BODY_FILES  ? MOST_DROPPED_BYTES
                          : wanted == BODY_JSON ? MOST_JSON_BYTES
                                                : 0;
    const uint64_t stated = length ? strtoull(length, NULL, 10) : 0;
    if (header_of(connection, "Transfer-Encoding")) {
        return reply_error(HTTP_NEEDS_LENGTH, "a body needs a Content-Length");
    }
    if (stated > most) {
        return reply_error(HTTP_TOO_LARGE, "this request takes up to %llu bytes",
                           (unsigned long long)most);
    }
    /* No form on another site can send JSON's type. */
    if (wanted != BODY_NONE &&
        (!type || strncasecmp(type, wanted_type, strlen(wanted_type)) != 0)) {
        return reply_error(HTTP_WRONG_TYPE, "the Content-Type must be %s", wanted_type);
    }
    *size = wanted == BODY_JSON ? (size_t)stated : 0;
    return (api_reply){0};
}

static api_reply judge_target(const char *path, const char *method, const api_route *route)
{
    const bool is_static = page_file(path) || strcmp(path, "/api/stream") == 0;
    if (route || (is_static && strcmp(method, "GET") == 0)) {
        return (api_reply){0};
    }
    return is_static || api_find(path, NULL)
               ? reply_error(HTTP_WRONG_METHOD, "this path takes another method")
               : reply_error(HTTP_NOT_FOUND, "there is nothing at this path");
}

static enum MHD_Result begin(server *self, struct MHD_Connection *connection, const char *path,
                             const char *method, void **state)
{
    const api_route *route = api_find(path, method);
    const body_kind body = route ? route->body : BODY_NONE;
    size_t json_size = 0;
    api_reply refusal = judge_visitor(self, connection, path);
    refusal = refusal.status ? refusal : judge_target(path, method, route);
    refusal = refusal.status ? refusal : judge_body(connection, body, &json_size);
    if (refusal.status) {
        return send_reply(connection, refusal);
    }
    exchange *opened = *state = calloc(1, sizeof *opened + json_size);
    if (!opened) {
        return MHD_NO;
    }
    opened->route = route;
    if (body != BODY_FILES) {
        return MHD_YES;
    }
    if (atomic_flag_test_and_set(&self->is_uploading)) {
        return send_reply(connection, reply_error(HTTP_UNAVAILABLE, "another file is on its way"));
    }
    opened->files = upload_begin(connection);
    if (!opened->files) {
        atomic_flag_clear(&self->is_uploading);
        return send_reply(connection, reply_error(HTTP_BAD_REQUEST, "the form has no boundary"));
    }
    return MHD_YES;
}

static void end_upload(server *self, exchange *opened)
{
    if (opened->files) {
        upload_free(opened->files);
        opened->files = NULL;
        atomic_flag_clear(&self->is_uploading);
    }
}

static enum MHD_Result add_argument(void *query, enum MHD_ValueKind kind, const char *key,
                                    const char *value)
{
    (void)kind;
    json_object_set_new(query, key, json_string(value));
    return MHD_YES;
}

static api_reply call_handler(server *self, struct MHD_Connection *connection, exchange *opened)
{
    api_request request = {.page = self->page};
    api_reply reply = {0};
    if (opened->route->body == BODY_JSON) {
        json_error_t fault;
        request.values = json_loadb(opened->json, opened->size, JSON_REJECT_DUPLICATES, &fault);
        if (!json_is_object(request.values)) {
            reply = reply_error(HTTP_BAD_REQUEST, "the body must be a JSON object%s%s",
                                request.values ? "" : ": ", request.values ? "" : fault.text);
        }
    } else {
        request.values = json_object();
        MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, request.values);
        request.files = opened->files ? upload_finish(opened->files, &reply) : NULL;
    }
    reply = reply.status ? reply : api_call(opened->route, &request);
    json_decref(request.values);
    end_upload(self, opened);
    return reply;
}

/* libmicrohttpd calls this after the headers, for each piece of the body, and at its end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *size, void **state)
{
    (void)version;
    server *self = user;
    exchange *opened = *state;
    if (!opened) {
        return begin(self, connection, path, method, state);
    }
    if (*size > 0) {
        if (opened->files) {
            upload_take(opened->files, bytes, *size);
        } else { /* no more comes than the Content-Length, for which there is room */
            memcpy(opened->json + opened->size, bytes, *size);
            opened->size += *size;
        }
        *size = 0;
        return MHD_YES;
    }
    if (opened->route) {
        return send_reply(connection, call_handler(self, connection, opened));
    }
    const embedded_file *file = page_file(path);
    return file ? send_page_file(connection, file) : send_stream(self, connection);
}

static void on_request_end(void *user, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode how)
{
    (void)connection, (void)how;
    if (*state) {
        end_upload(user, *state);
        free(*state);
        *state = NULL;
    }
}

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} address_text;

static address_text format_address(const socket_address *address)
{
    const bool is_v4 = address->any.sa_family == AF_INET;
    char host[INET6_ADDRSTRLEN] = "";
    inet_ntop(address->any.sa_family,
              is_v4 ? (const void *)&address->v4.sin_addr : &address->v6.sin6_addr, host,
              sizeof host);
    address_text made;
    snprintf(made.text, sizeof made.text, is_v4 ? "%s:%u" : "[%s]:%u", host,
             ntohs(is_v4 ? address->v4.sin_port : address->v6.sin6_port));
    return made;
}

/* Bound here and not by the library, which would not tell why it failed. Fills in a port of 0. */
static int listen_on(socket_address *address)
{
    socklen_t size = address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
    const int listener = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
         bind(listener, &address->any, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
         getsockname(listener, &address->any, &size) != 0)) {
        close(listener);
        return -1;
    }
    return listener;
}

server *server_start(web *page)
{
    const web_settings *settings = &page->settings;
    socket_address address = settings->access.address;
    server *self = malloc(sizeof *self);
    const int listener = self ? listen_on(&address) : -1;
    if (listener < 0) {
        settings->say(NOTICE_ERROR, "cannot serve the page on %s: %s%s",
                      format_address(&address).text, strerror(errno),
                      errno == EADDRINUSE ? "; choose another port with --web" : "");
        free(self);
        return NULL;
    }
    *self = (server){.page = page, .is_uploading = ATOMIC_FLAG_INIT};
    guard_init(&self->door, &settings->access);
    json_object_seed(0); /* before there are threads to race for it */
    const sigset_t previous = block_signals();
    self->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        on_request, self,                                                             //
        MHD_OPTION_LISTEN_SOCKET, listener,                                           //
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,                      //
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS_OF_ONE_CLIENT, //
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_S,                      //
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, self,                            //
        MHD_OPTION_END);
    restore_signals(previous);
    if (!self->daemon) {
        settings->say(NOTICE_ERROR, "cannot start the web server");
        server_stop(self);
        return NULL;
    }
    settings->say(NOTICE_NOTE, "the page is at http://%s/", format_address(&address).text);
    return self;
}

void server_stop(server *self)
{
    if (self) {
        MHD_stop_daemon(self->daemon);
        guard_destroy(&self->door);
        free(self);
    }
}
