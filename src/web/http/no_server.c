/* Takes the place of server.c where there is no libmicrohttpd. */
#include "web/http/server.h"
#include "web/state.h"

server *server_start(web *page)
{
    page->settings.say(NOTICE_ERROR,
                       "this fobrx was built without the web page; install "
                       "libmicrohttpd's headers (libmicrohttpd-dev) and build it again");
    return NULL;
}

void server_stop(server *self)
{
    (void)self;
}
