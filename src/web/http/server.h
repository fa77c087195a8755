/* The HTTP server: libmicrohttpd, with a thread for each connection. */
#ifndef FOBRX_WEB_HTTP_SERVER_H
#define FOBRX_WEB_HTTP_SERVER_H

#include "web/web.h"

typedef struct server server;

/* Says where the page is. Null after saying why there is none. */
server *server_start(web *page);

/* Waits for the connections' threads, so first end what they may be waiting for. Accepts null. */
void server_stop(server *self);

#endif
