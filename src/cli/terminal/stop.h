/* Turns Ctrl-C and its kin into a request, so that a command can close its radio and its files. */
#ifndef FOBRX_CLI_TERMINAL_STOP_H
#define FOBRX_CLI_TERMINAL_STOP_H

#include <stdbool.h>

/* Such a signal also interrupts a blocked read or write. If the program is still there two seconds
 * later, another one ends it at once. */
void catch_stop_signals(void);

/* Safe in any thread. */
bool stop_requested(void);

/* If a signal asked for the stop, ends the program as that signal would have. */
void obey_stop_signal(void);

#endif
