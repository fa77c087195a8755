/* The program's commands. Each takes its own name as argv[0] and returns the exit status. */
#ifndef FOBRX_CLI_COMMANDS_COMMANDS_H
#define FOBRX_CLI_COMMANDS_COMMANDS_H

#include <stdbool.h>

enum {
    EXIT_USAGE = 2 /* beside EXIT_SUCCESS, and EXIT_FAILURE for input, device or output */
};

int decode_command(int argc, char **argv);
int listen_command(int argc, char **argv);
int inspect_command(int argc, char **argv);
int view_command(int argc, char **argv);
int flatten_command(int argc, char **argv);
int learn_command(int argc, char **argv);
int devices_command(int argc, char **argv);
int protocols_command(int argc, char **argv);

/* By its long name. These two commands share a configuration, which view reads too. */
bool decode_has_option(const char *name);
bool listen_has_option(const char *name);

#endif
