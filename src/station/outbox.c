#include "station/outbox.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sources/radio/stream_clock.h"
#include "support/threads.h"

#define GLANCE_S 0.05       /* between looks for a request to stop */
#define STOP_PATIENCE_S 2.0 /* to deliver the rest after such a request */
#define LEAVING_S 0.3       /* for a thread that is not stuck to see that it is given up */
#define PATIENT_LEAD_S 2.0  /* a patient input gets no further ahead, or its messages would age */
#define LONGEST_WAIT_S 10.0 /* then the output counts as stalled */

enum {
    NOTICE_SIZE = 2048
};

struct outbox {
    outbox_job job;
    queue_policy policy;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    queued_message *first;
    queued_message **last_link;
    size_t bytes;
    uint64_t undelivered; /* waiting, or in the thread's hands */
    uint64_t dropped;
    int error;
    bool source_online;
    bool source_was_online; /* at some time since the queue was last found empty */
    bool stalled;
    bool closing;
    bool given_up;
    bool thread_ended;
};

double outbox_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void wait_for_change(outbox *box, double wait_s)
{
    condition_wait_until(&box->changed, &box->lock, monotonic_s() + wait_s);
}

static void set_flag(outbox *box, bool *flag, bool value)
{
    pthread_mutex_lock(&box->lock);
    *flag = value;
    pthread_cond_broadcast(&box->changed);
    pthread_mutex_unlock(&box->lock);
}

static bool get_flag(outbox *box, const bool *flag)
{
    pthread_mutex_lock(&box->lock);
    const bool value = *flag;
    pthread_mutex_unlock(&box->lock);
    return value;
}

static queued_message *pop(outbox *box)
{
    queued_message *oldest = box->first;
    box->first = oldest->next;
    box->last_link = box->first ? box->last_link : &box->first;
    box->bytes -= oldest->size;
    return oldest;
}

static void drop_oldest(outbox *box)
{
    queued_message *oldest = pop(box);
    box->undelivered -= oldest->weight;
    box->dropped += oldest->weight;
    free(oldest);
}

static void *run(void *user)
{
    outbox *box = user;
    box->job.work(box, box->job.worker);
    set_flag(box, &box->thread_ended, true);
    return NULL;
}

static void free_worker(const outbox_job *job)
{
    if (job->free_worker) {
        job->free_worker(job->worker);
    }
}

static void destroy(outbox *box)
{
    while (box->first) {
        drop_oldest(box);
    }
    free_worker(&box->job);
    pthread_cond_destroy(&box->changed);
    pthread_mutex_destroy(&box->lock);
    free(box);
}

outbox *outbox_start(const outbox_job *job, const queue_policy *policy)
{
    outbox *box = malloc(sizeof *box);
    if (!box) {
        free_worker(job);
        return NULL;
    }
    *box = (outbox){.job = *job, .policy = *policy, .last_link = &box->first};
    condition_init(&box->changed);
    pthread_mutex_init(&box->lock, NULL);

    const sigset_t previous = block_signals();
    const int failure = pthread_create(&box->thread, NULL, run, box);
    restore_signals(previous);
    if (failure) {
        destroy(box);
        return NULL;
    }
    return box;
}

static void wait_for_room(outbox *box, size_t size)
{
    const double began_s = outbox_clock_s();
    while (box->first && !box->stalled && !box->policy.stop_requested() &&
           (box->bytes + size > box->job.capacity_bytes ||
            outbox_clock_s() - box->first->born_s > PATIENT_LEAD_S)) {
        wait_for_change(box, GLANCE_S);
        box->stalled |= outbox_clock_s() - began_s > LONGEST_WAIT_S;
    }
}

/* `heading` brings the length, the weight and the topic. */
static void put(outbox *box, const queued_message *heading, const void *text, double age_s)
{
    const size_t text_size = heading->length + 1;
    const size_t topic_size = strlen(heading->topic) + 1;
    const size_t size = sizeof(queued_message) + text_size + topic_size;
    queued_message *added = malloc(size);
    pthread_mutex_lock(&box->lock);
    if (box->policy.patient) {
        wait_for_room(box, size);
    }
    while (box->first && box->bytes + size > box->job.capacity_bytes) {
        drop_oldest(box);
    }
    if (added) {
        *added = *heading;
        added->size = size;
        added->born_s = outbox_clock_s() - age_s;
        memcpy(added->text, text, heading->length);
        added->text[heading->length] = '\0';
        added->topic = memcpy(added->text + text_size, heading->topic, topic_size);
        *box->last_link = added;
        box->last_link = &added->next;
        box->bytes += size;
        box->undelivered += heading->weight;
    } else {
        box->dropped += heading->weight;
    }
    pthread_cond_broadcast(&box->changed);
    pthread_mutex_unlock(&box->lock);
}

void outbox_put(outbox *box, const char *topic, const char *text, double age_s)
{
    put(box, &(queued_message){.length = strlen(text), .weight = 1, .topic = topic}, text, age_s);
}

void outbox_put_bytes(outbox *box, const void *bytes, size_t length, uint64_t weight)
{
    if (length > 0) {
        put(box, &(queued_message){.length = length, .weight = weight, .topic = ""}, bytes, 0);
    }
}

void outbox_set_source_online(outbox *box, bool online)
{
    if (box) {
        pthread_mutex_lock(&box->lock);
        box->source_online = online;
        box->source_was_online |= online;
        pthread_mutex_unlock(&box->lock);
    }
}

uint64_t outbox_dropped(outbox *box)
{
    if (!box) {
        return 0;
    }
    pthread_mutex_lock(&box->lock);
    const uint64_t dropped = box->dropped;
    pthread_mutex_unlock(&box->lock);
    return dropped;
}

int outbox_error(outbox *box)
{
    if (!box) {
        return 0;
    }
    pthread_mutex_lock(&box->lock);
    const int error = box->error;
    pthread_mutex_unlock(&box->lock);
    return error;
}

static void wait_for_thread(outbox *box, double patience_s)
{
    double until_s = outbox_clock_s() + patience_s;
    while (!box->thread_ended && outbox_clock_s() < until_s) {
        if (box->policy.stop_requested()) {
            until_s = fmin(until_s, outbox_clock_s() + STOP_PATIENCE_S);
        }
        wait_for_change(box, GLANCE_S);
    }
}

uint64_t outbox_finish(outbox *box, double patience_s, int *error)
{
    set_flag(box, &box->closing, true);
    pthread_mutex_lock(&box->lock);
    wait_for_thread(box, patience_s);
    box->given_up = true;
    wait_for_thread(box, LEAVING_S);
    const bool ended = box->thread_ended;
    const uint64_t dropped = box->dropped + box->undelivered;
    if (error) {
        *error = box->error;
    }
    pthread_mutex_unlock(&box->lock);
    if (ended) {
        pthread_join(box->thread, NULL);
        destroy(box);
    } else {
        pthread_detach(box->thread);
    }
    return dropped;
}

bool outbox_close(outbox *box, double patience_s, const char *destination, int *error)
{
    const notifier say = box->policy.say;
    const uint64_t dropped = outbox_finish(box, patience_s, error);
    if (dropped > 0 && *error != EPIPE) {
        say(NOTICE_WARNING, "%" PRIu64 " message%s did not reach %s", dropped,
            dropped == 1 ? "" : "s", destination);
    }
    return dropped == 0;
}

queued_message *outbox_take(outbox *box, double wait_s)
{
    pthread_mutex_lock(&box->lock);
    if (!box->first && !box->closing && wait_s > 0) {
        wait_for_change(box, wait_s);
    }
    queued_message *taken = box->first ? pop(box) : NULL;
    pthread_cond_broadcast(&box->changed);
    pthread_mutex_unlock(&box->lock);
    return taken;
}

void outbox_settle(outbox *box, queued_message *taken, bool delivered)
{
    const uint64_t weight = taken ? taken->weight : 1;
    free(taken);
    pthread_mutex_lock(&box->lock);
    box->undelivered -= weight;
    box->dropped += delivered ? 0 : weight;
    box->stalled &= !delivered;
    pthread_mutex_unlock(&box->lock);
}

void outbox_drop_older_than(outbox *box, double age_s)
{
    pthread_mutex_lock(&box->lock);
    while (box->first && outbox_clock_s() - box->first->born_s > age_s) {
        drop_oldest(box);
    }
    pthread_mutex_unlock(&box->lock);
}

void outbox_count_drop(outbox *box)
{
    pthread_mutex_lock(&box->lock);
    box->dropped++;
    pthread_mutex_unlock(&box->lock);
}

bool outbox_source_is_online(outbox *box)
{
    pthread_mutex_lock(&box->lock);
    box->source_was_online &= box->source_online || box->undelivered > 0;
    const bool online = box->source_was_online;
    pthread_mutex_unlock(&box->lock);
    return online;
}

void outbox_set_stalled(outbox *box, bool stalled)
{
    set_flag(box, &box->stalled, stalled);
}

void outbox_set_error(outbox *box, int error)
{
    pthread_mutex_lock(&box->lock);
    box->error = error;
    pthread_mutex_unlock(&box->lock);
}

bool outbox_is_closing(outbox *box)
{
    return get_flag(box, &box->closing);
}

bool outbox_is_done(outbox *box)
{
    pthread_mutex_lock(&box->lock);
    const bool done = box->given_up || (box->closing && box->undelivered == 0);
    pthread_mutex_unlock(&box->lock);
    return done;
}

void outbox_say(outbox *box, bool is_warning, const char *format, ...)
{
    char text[NOTICE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A thread that was left behind may wake when there is nobody to tell. */
    if (!get_flag(box, &box->given_up)) {
        box->policy.say(is_warning ? NOTICE_WARNING : NOTICE_NOTE, "%s", text);
    }
}
