/* A table-driven option parser. The same tables make each command's --help. */
#ifndef FOBRX_CLI_OPTIONS_H
#define FOBRX_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Stores `text` (null for a flag) in `target`. Returns null, or a phrase for what it expected. */
typedef const char *(*option_setter)(const char *text, void *target);

/* A table ends with a row of zeros. */
typedef struct {
    char letter; /* 0: none */
    const char *name;
    const char *value_name; /* null for a flag */
    option_setter set;
    size_t offset;    /* of the target in the group's settings */
    const char *help; /* may hold line breaks */
} option;

typedef struct {
    const char *title; /* null: goes on under the title before */
    const option *options;
    void *settings;
} option_group;

typedef struct {
    const char *name;
    const char *operands; /* such as "FILE..."; null if the command takes none */
    const char *description;
    const char *examples; /* may be null */
    const option_group *groups;
    size_t group_count;
} command_syntax;

/* Parses the arguments after argv[0], and adds -v, -q, -h and -V to every command. If it returns
 * true, the operands are argv[1] to argv[*operand_count]. If false, it has printed the help, the
 * version or an error, and the command should return *exit_status. */
bool parse_options(const command_syntax *syntax, int argc, char **argv, int *operand_count,
                   int *exit_status);

/* Says what is wrong and where the help is. Returns EXIT_USAGE. */
int usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns the exit status. */
int print_version(void);

/* Setters of general use, with the type of their target. */
const char *set_flag(const char *text, void *target); /* bool */
const char *set_text(const char *text, void *target); /* const char *, not empty */

/* For setters: a plain decimal number from `least` to `most`. */
bool parse_number(const char *text, double least, double most, double *value);

#endif
