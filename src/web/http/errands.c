#include "web/http/errands.h"

#include "sources/radio/stream_clock.h"
#include "support/threads.h"

#define PATIENCE_S 10.0 /* longer than a radio takes to open */

typedef struct errand {
    struct errand *next;
    errand_work *work;
    void *argument;
    enum {
        ERRAND_WAITING,
        ERRAND_TAKEN,
        ERRAND_DONE
    } stage;
} errand;

void errands_init(errand_queue *self)
{
    *self = (errand_queue){.first = NULL};
    pthread_mutex_init(&self->lock, NULL);
    condition_init(&self->changed);
}

void errands_destroy(errand_queue *self)
{
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
}

/* The pointer to that errand; for null, the end of the queue. */
static errand **link_to(errand_queue *self, const errand *wanted)
{
    errand **link = &self->first;
    while (*link != wanted) {
        link = &(*link)->next;
    }
    return link;
}

bool errands_run(errand_queue *self, errand_work *work, void *argument)
{
    errand sent = {NULL, work, argument, ERRAND_WAITING};
    const double give_up_s = monotonic_s() + PATIENCE_S;
    pthread_mutex_lock(&self->lock);
    *link_to(self, NULL) = &sent;
    pthread_cond_broadcast(&self->changed);
    while (sent.stage == ERRAND_WAITING && !self->is_closed && monotonic_s() < give_up_s) {
        condition_wait_until(&self->changed, &self->lock, give_up_s);
    }
    if (sent.stage == ERRAND_WAITING) {
        *link_to(self, &sent) = sent.next;
    }
    while (sent.stage == ERRAND_TAKEN) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return sent.stage == ERRAND_DONE;
}

void errands_serve(errand_queue *self, double wait_s)
{
    pthread_mutex_lock(&self->lock);
    if (!self->first && wait_s > 0) {
        condition_wait_until(&self->changed, &self->lock, monotonic_s() + wait_s);
    }
    errand *taken = self->first;
    self->first = NULL;
    for (errand *each = taken; each; each = each->next) {
        each->stage = ERRAND_TAKEN;
    }
    while (taken) {
        pthread_mutex_unlock(&self->lock);
        taken->work(taken->argument);
        pthread_mutex_lock(&self->lock);
        taken->stage = ERRAND_DONE;
        taken = taken->next;
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
}

void errands_close(errand_queue *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_closed = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}
