/* Saves the files of a multipart/form-data body in a new temporary folder. */
#ifndef FOBRX_WEB_HTTP_UPLOAD_H
#define FOBRX_WEB_HTTP_UPLOAD_H

#include <microhttpd.h>

#include "web/api/api.h"

typedef struct upload upload;

/* Null if the body is of another type. */
upload *upload_begin(struct MHD_Connection *connection);
void upload_take(upload *self, const char *bytes, size_t size);

/* Null with the cause in `reply`. The files stay until upload_free, unless a handler takes over the
 * folder. */
dropped_files *upload_finish(upload *self, api_reply *reply);

/* Accepts null. */
void upload_free(upload *self);

#endif
