#include "output/subscribers/tee.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/delivery/feed.h"
#include "station/station.h"

enum {
    QUEUE_BYTES = 8 << 20 /* 4 s of a dongle at the default rate */
};

typedef struct {
    subscriber base;
    notifier say;
    const char *path;
    double sample_rate_hz;
} sample_tee;

const char *tee_objection(const char *path)
{
    if (strcmp(path, "-") == 0) {
        return isatty(STDOUT_FILENO) ? "standard output is a terminal" : NULL;
    }
    return access(path, F_OK) != 0 || path_is_fifo(path)
               ? NULL
               : "it is no FIFO; --record keeps samples in a file";
}

/* The reader cannot tell either from the stream. */
static void on_start(subscriber *base)
{
    static const char *const formats[] = {[FOBRX_INPUT_CF32] = "cf32",
                                          [FOBRX_INPUT_CU8] = "cu8",
                                          [FOBRX_INPUT_CS8] = "cs8",
                                          [FOBRX_INPUT_CS16] = "cs16",
                                          [FOBRX_INPUT_ENVELOPE] = "f32"};
    sample_tee *self = (sample_tee *)base;
    const source *radio = base->station->run.source;
    self->sample_rate_hz = radio->sample_rate_hz;
    self->say(NOTICE_NOTE, "--tee gives %s at %.0f S/s", formats[radio->input],
              radio->sample_rate_hz);
}

static void on_samples(subscriber *base, const source_block *block)
{
    const size_t sample_size = fobrx_input_size(base->station->run.source->input);
    outbox_put_bytes(base->queue, block->elements, block->count * sample_size, block->count);
}

static bool has_failed(const subscriber *base)
{
    return outbox_error(base->queue);
}

static bool close_tee(subscriber *base)
{
    sample_tee *self = (sample_tee *)base;
    int error = 0;
    const uint64_t missed = feed_finish(base->queue, &error);
    if (error) {
        feed_say_failure(self->say, self->path, error);
    } else if (missed > 0) {
        self->say(NOTICE_WARNING, "the reader of --tee missed %" PRIu64 " samples (%.3f s)", missed,
                  (double)missed / self->sample_rate_hz);
    }
    free(self);
    return !error;
}

subscriber *tee_subscriber(const char *path, const queue_policy *policy)
{
    if (strcmp(path, "-") != 0 && mkfifo(path, 0666) != 0 && errno != EEXIST) {
        return NULL;
    }
    outbox *queue = feed_start(&(feed_settings){path, "", QUEUE_BYTES}, policy);
    sample_tee *self = queue ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = (sample_tee){.base = {.on_start = on_start,
                                      .on_samples = on_samples,
                                      .has_failed = has_failed,
                                      .close = close_tee,
                                      .name = "tee",
                                      .queue = queue},
                             .say = policy->say,
                             .path = path};
    } else if (queue) {
        feed_finish(queue, NULL);
        errno = ENOMEM;
    }
    return self ? &self->base : NULL;
}
