/* A timeout for a library call that blocks in the kernel and offers none of its own. */
#ifndef FOBRX_OUTPUT_DELIVERY_WATCHDOG_H
#define FOBRX_OUTPUT_DELIVERY_WATCHDOG_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Set the first three members. */
typedef struct {
    double timeout_s;
    void (*on_timeout)(void *user); /* called from the watchdog's own thread */
    void *user;

    pthread_t thread;
    pthread_t watched;
    sigset_t previous_mask;
    int stop_pipe[2];
} watchdog;

/* Every `timeout_s` until watchdog_stop, calls `on_timeout` and then fails the calling thread's
 * blocked system call with EINTR. False, with errno set, if it cannot start. */
bool watchdog_start(watchdog *self);

/* From the same thread. Returns once `on_timeout` can no longer run. */
void watchdog_stop(watchdog *self);

#endif
