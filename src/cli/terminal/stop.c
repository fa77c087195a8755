#include "cli/terminal/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "support/numeric.h"

enum {
    PATIENCE_S = 2 /* a double tap on Ctrl-C must not leave the bias tee on */
};

static atomic_int stop_signal;
static atomic_int stop_time_s;

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!stop_signal) {
        stop_time_s = (int)now.tv_sec;
        stop_signal = number;
    } else if (now.tv_sec - stop_time_s > PATIENCE_S) {
        end_by(number);
    }
}

void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        bool under_nohup = numbers[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

bool stop_requested(void)
{
    return stop_signal != 0;
}

void obey_stop_signal(void)
{
    if (stop_signal) {
        end_by(stop_signal);
    }
}
