#include "output/delivery/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IDLE_S 1.0

/* Returns 0 or an errno value. */
static int write_all(int descriptor, const char *text, size_t *written)
{
    const size_t length = strlen(text);
    for (*written = 0; *written < length;) {
        const ssize_t count = write(descriptor, text + *written, length - *written);
        if (count < 0) {
            return errno;
        }
        *written += (size_t)count;
    }
    return 0;
}

static int open_log(const char *path)
{
    /* A named pipe with no reader must fail, and not block. */
    const int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY, 0666);
    if (log >= 0) {
        fcntl(log, F_SETFL, O_APPEND);
    }
    return log;
}

/* Opening it for each line follows every kind of rotation, with no signal. */
static int append(const char *path, const char *line)
{
    const int log = open_log(path);
    if (log < 0) {
        return errno;
    }
    size_t written;
    int error = write_all(log, line, &written);
    const off_t end = lseek(log, 0, SEEK_CUR);
    if (error && written > 0 && end >= 0 && ftruncate(log, end - (off_t)written) != 0) {
        error = errno;
    }
    return close(log) == 0 || error ? error : errno;
}

static void keep_log(outbox *box, void *path)
{
    int last_error = 0;
    while (!outbox_is_done(box)) {
        queued_message *line = outbox_take(box, IDLE_S);
        if (!line) {
            continue;
        }
        const int error = append(path, line->text);
        outbox_settle(box, line, !error);
        if (error && error != last_error) {
            outbox_say(box, true, "cannot write to %s: %s; lines are dropped until it works again",
                       (const char *)path, strerror(error));
        } else if (!error && last_error) {
            outbox_say(box, false, "writing to %s again", (const char *)path);
        }
        last_error = error;
    }
}

static outbox *start(const outbox_job *job, const queue_policy *policy)
{
    outbox *box = outbox_start(job, policy);
    errno = box ? 0 : ENOMEM;
    return box;
}

outbox *log_file_start(const char *path, const queue_policy *policy)
{
    const int log = open_log(path);
    if (log < 0) {
        return NULL;
    }
    close(log);
    char *own_path = strdup(path);
    return own_path ? start(&(outbox_job){keep_log, free, own_path, OUTBOX_BYTES}, policy) : NULL;
}

static void feed_standard_output(outbox *box, void *unused)
{
    (void)unused;
    int error = 0;
    while (!error && !outbox_is_done(box)) {
        queued_message *line = outbox_take(box, IDLE_S);
        if (line) {
            size_t written;
            error = write_all(STDOUT_FILENO, line->text, &written);
            outbox_settle(box, line, !error);
        }
    }
    outbox_set_error(box, error);
}

outbox *standard_output_start(const queue_policy *policy)
{
    return start(&(outbox_job){.work = feed_standard_output, .capacity_bytes = OUTBOX_BYTES},
                 policy);
}
