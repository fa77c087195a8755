/* What the program's threads have in common. The decoding library has none. */
#ifndef FOBRX_SUPPORT_THREADS_H
#define FOBRX_SUPPORT_THREADS_H

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

/* Signals belong to the main thread, where they interrupt a blocked read or write. A new thread
 * inherits its creator's mask, so start it between these two calls. */
static inline sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    return previous;
}

static inline void restore_signals(sigset_t previous)
{
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* Its timeouts run on the monotonic clock, which nobody sets. */
static inline void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static inline void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock,
                                        double monotonic_s)
{
    const struct timespec until = {(time_t)monotonic_s, (long)(fmod(monotonic_s, 1) * 1e9)};
    pthread_cond_timedwait(condition, lock, &until);
}

#endif
