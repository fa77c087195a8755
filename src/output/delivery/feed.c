#include "output/delivery/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/numeric.h"

/* How soon a reader's leaving is seen. Until then a new one would get what the last left unread. */
#define GLANCE_S 0.02
#define CLOSING_PATIENCE_S 1.0

typedef struct {
    feed_settings settings;
    bool is_fifo;
    int descriptor; /* -1 while a FIFO has no reader */
    bool has_greeted;
    bool told_of_absence;
    bool told_of_slowness;
    uint64_t undeliverable; /* of what was dropped; the rest overflowed the queue */
} feeder;

bool path_is_fifo(const char *path)
{
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
}

static const char *name_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

/* A FIFO with no reader fails with ENXIO, and does not block. */
static int open_path(const feeder *self)
{
    const int creating = self->is_fifo ? 0 : O_CREAT | O_TRUNC;
    return strcmp(self->settings.path, "-") == 0
               ? dup(STDOUT_FILENO)
               : open(self->settings.path, O_WRONLY | O_NONBLOCK | O_NOCTTY | creating, 0666);
}

/* Returns 0 or an errno value. A pipe that polls as ready takes PIPE_BUF bytes without blocking,
 * so the thread never sticks, even on a standard output whose flags are not ours to change. */
static int write_all(outbox *box, const feeder *self, const char *bytes, size_t length)
{
    while (length > 0) {
        struct pollfd ready = {.fd = self->descriptor, .events = POLLOUT};
        if (outbox_is_done(box)) {
            return ECANCELED;
        }
        if (poll(&ready, 1, (int)(GLANCE_S * 1e3)) <= 0) {
            continue;
        }
        const ssize_t count = write(self->descriptor, bytes,
                                    self->is_fifo ? length : LESSER(length, (size_t)PIPE_BUF));
        if (count < 0 && errno != EAGAIN) {
            return errno;
        }
        bytes += GREATER(count, 0);
        length -= (size_t)GREATER(count, 0);
    }
    return 0;
}

static void part_with_reader(feeder *self)
{
    close(self->descriptor);
    self->descriptor = -1;
    self->has_greeted = false;
}

/* Returns 0, EPIPE while a FIFO has no reader, or another errno value. */
static int keep_in_touch(outbox *box, feeder *self)
{
    struct pollfd state = {.fd = self->descriptor};
    if (self->is_fifo && self->descriptor >= 0 && poll(&state, 1, 0) > 0) {
        part_with_reader(self);
    }
    if (self->descriptor < 0 && (self->descriptor = open_path(self)) < 0) {
        return errno == ENXIO || errno == ENOENT ? EPIPE : errno; /* a reader may make it anew */
    }
    if (self->has_greeted) {
        return 0;
    }
    if (self->told_of_absence) {
        outbox_say(box, false, "%s has a reader now", self->settings.path);
    }
    self->has_greeted = true;
    self->told_of_absence = false;
    return write_all(box, self, self->settings.greeting, strlen(self->settings.greeting));
}

static void keep_feeding(outbox *box, void *worker)
{
    feeder *self = worker;
    while (!outbox_is_done(box)) {
        queued_message *next = outbox_take(box, GLANCE_S);
        int error = keep_in_touch(box, self);
        if (next) {
            error = error ? error : write_all(box, self, next->text, next->length);
            self->undeliverable += error ? next->weight : 0;
            outbox_settle(box, next, !error);
        }
        if (!self->told_of_slowness && outbox_dropped(box) > self->undeliverable) {
            outbox_say(box, true, "the reader of %s has fallen behind, so the oldest is dropped",
                       name_of(self->settings.path));
            self->told_of_slowness = true;
        }
        if (error && error != ECANCELED && !(error == EPIPE && self->is_fifo)) {
            outbox_set_error(box, error);
            return;
        }
        if (next && error == EPIPE && !self->told_of_absence) {
            outbox_say(box, true, "%s has no reader; what it misses is dropped until it has one",
                       self->settings.path);
            self->told_of_absence = true;
        }
    }
}

static void free_feeder(void *worker)
{
    feeder *self = worker;
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    free(self);
}

outbox *feed_start(const feed_settings *settings, const queue_policy *policy)
{
    feeder made = {.settings = *settings, .is_fifo = path_is_fifo(settings->path)};
    made.descriptor = open_path(&made);
    if (made.descriptor < 0 && !(made.is_fifo && errno == ENXIO)) {
        return NULL;
    }
    feeder *self = malloc(sizeof *self);
    outbox *box = NULL;
    if (self) {
        *self = made;
        box = outbox_start(&(outbox_job){keep_feeding, free_feeder, self, settings->queue_bytes},
                           policy);
    } else if (made.descriptor >= 0) {
        close(made.descriptor);
    }
    errno = box ? 0 : ENOMEM;
    return box;
}

uint64_t feed_finish(outbox *feed, int *error)
{
    return outbox_finish(feed, CLOSING_PATIENCE_S, error);
}

void feed_say_failure(notifier say, const char *path, int error)
{
    if (error == EPIPE) {
        say(NOTICE_NOTE, "stopping: the output pipe was closed");
    } else {
        say(NOTICE_ERROR, "cannot write %s: %s", name_of(path), strerror(error));
    }
}
