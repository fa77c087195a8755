/* Work that a connection's thread hands to the station's thread, and waits for. */
#ifndef FOBRX_WEB_HTTP_ERRANDS_H
#define FOBRX_WEB_HTTP_ERRANDS_H

#include <pthread.h>
#include <stdbool.h>

typedef void errand_work(void *argument);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct errand *first; /* each lies on the stack of the thread that waits for it */
    bool is_closed;
} errand_queue;

void errands_init(errand_queue *self);
void errands_destroy(errand_queue *self);

/* False, with nothing done, if the station does not take it up within some seconds: it is still
 * waiting for its radio, or it has stopped. */
bool errands_run(errand_queue *self, errand_work *work, void *argument);

/* For the station's thread. Errands that come while it works wait for the next call. */
void errands_serve(errand_queue *self, double wait_s);

/* Every errand fails from now on. */
void errands_close(errand_queue *self);

#endif
