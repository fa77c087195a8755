#include "web/http/upload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARSER_BYTES = 64 * 1024
};

struct upload {
    struct MHD_PostProcessor *parser;
    dropped_files files;
    FILE *stream;        /* of the last file */
    const char *refusal; /* a phrase, or null */
    int error;
};

/* The name tells the rate and the format, so it is kept; but it must lead nowhere. */
static bool is_plain_name(const char *name)
{
    return name[0] && !strchr(name, '/') && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           strlen(name) < sizeof((dropped_files *)NULL)->names[0];
}

static void end_file(upload *self)
{
    if (self->stream && fclose(self->stream) != 0 && !self->error) {
        self->error = errno;
    }
    self->stream = NULL;
}

static void begin_file(upload *self, const char *name)
{
    dropped_files *files = &self->files;
    end_file(self);
    if (!is_plain_name(name) || files->count == MOST_DROPPED_FILES) {
        self->refusal = files->count == MOST_DROPPED_FILES
                            ? "send one recording at a time, with its sidecar if it has one"
                            : "a file needs a name of up to 200 bytes, with no folder in it";
        return;
    }
    snprintf(files->names[files->count++], sizeof files->names[0], "%s", name);
    if (files->folder.path[0] || temporary_folder_create(&files->folder)) {
        self->stream = fopen(temporary_path(&files->folder, name).text, "wbx");
    }
    self->error = self->stream ? self->error : errno;
}

static enum MHD_Result take_piece(void *user, enum MHD_ValueKind kind, const char *key,
                                  const char *name, const char *type, const char *encoding,
                                  const char *bytes, uint64_t offset, size_t size)
{
    (void)kind, (void)key, (void)type, (void)encoding, (void)offset;
    upload *self = user;
    dropped_files *files = &self->files;
    if (!name) {
        return MHD_YES;
    }
    if (files->count == 0 || strcmp(name, files->names[files->count - 1]) != 0) {
        begin_file(self, name);
    }
    if (self->stream && fwrite(bytes, 1, size, self->stream) != size) {
        self->error = errno;
    }
    files->size_bytes += size;
    return self->refusal || self->error ? MHD_NO : MHD_YES;
}

upload *upload_begin(struct MHD_Connection *connection)
{
    upload *self = calloc(1, sizeof *self);
    if (self &&
        !(self->parser = MHD_create_post_processor(connection, PARSER_BYTES, take_piece, self))) {
        free(self);
        return NULL;
    }
    return self;
}

void upload_take(upload *self, const char *bytes, size_t size)
{
    if (!self->refusal && !self->error && MHD_post_process(self->parser, bytes, size) != MHD_YES &&
        !self->refusal && !self->error) {
        self->refusal = "the form is malformed";
    }
}

dropped_files *upload_finish(upload *self, api_reply *reply)
{
    const bool is_whole = MHD_destroy_post_processor(self->parser) == MHD_YES;
    self->parser = NULL;
    end_file(self);
    if (self->error) {
        *reply = reply_error(HTTP_NO_ROOM, "cannot keep the file: %s", strerror(self->error));
    } else if (self->refusal || !is_whole || self->files.count == 0) {
        *reply = reply_error(HTTP_BAD_REQUEST, "%s",
                             self->refusal ? self->refusal
                             : is_whole    ? "the file is empty, or there is none"
                                           : "the form is cut off");
    } else {
        return &self->files;
    }
    return NULL;
}

void upload_free(upload *self)
{
    if (self) {
        MHD_destroy_post_processor(self->parser);
        end_file(self);
        temporary_folder_remove(&self->files.folder);
        free(self);
    }
}
