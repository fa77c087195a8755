#include "output/delivery/watchdog.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* Ignored by default, and never sent to a program that asks for no out-of-band data. */
#define INTERRUPT_SIGNAL SIGURG

/* Only a signal that has a handler, and no SA_RESTART, interrupts a system call. */
static void on_interrupt(int number)
{
    (void)number;
}

static void *watch(void *user)
{
    const watchdog *self = user;
    struct pollfd stop = {.fd = self->stop_pipe[0], .events = POLLIN};
    while (poll(&stop, 1, (int)(self->timeout_s * 1e3)) == 0) {
        self->on_timeout(self->user);
        pthread_kill(self->watched, INTERRUPT_SIGNAL);
    }
    return NULL;
}

bool watchdog_start(watchdog *self)
{
    const struct sigaction action = {.sa_handler = on_interrupt};
    if (sigaction(INTERRUPT_SIGNAL, &action, NULL) != 0 || pipe(self->stop_pipe) != 0) {
        return false;
    }
    self->watched = pthread_self();
    const int failure = pthread_create(&self->thread, NULL, watch, self);
    if (failure) {
        close(self->stop_pipe[0]);
        close(self->stop_pipe[1]);
        errno = failure;
        return false;
    }
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, INTERRUPT_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, &self->previous_mask);
    return true;
}

void watchdog_stop(watchdog *self)
{
    close(self->stop_pipe[1]);
    pthread_join(self->thread, NULL);
    close(self->stop_pipe[0]);
    pthread_sigmask(SIG_SETMASK, &self->previous_mask, NULL);
}
