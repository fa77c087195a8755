/* A table-driven option parser. The same tables make each command's --help. */
#ifndef FOBRX_CLI_OPTIONS_OPTIONS_H
#define FOBRX_CLI_OPTIONS_OPTIONS_H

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

typedef struct option_parser option_parser;

typedef struct {
    const char *name;
    const char *operands; /* such as "FILE..."; null if the command takes none */
    const char *description;
    const char *examples; /* may be null */
    const option_group *groups;
    size_t group_count;
    /* Unless null, runs after the flags, to set what they left. False after saying what is wrong.
     */
    bool (*fill_in)(const option_parser *parser, void *user);
    void *user;
} command_syntax;

enum {
    MOST_OPTION_GROUPS = 20,
    REFUSAL_SIZE = 512
};

typedef struct {
    char text[REFUSAL_SIZE];
} refusal_text;

/* Parses the arguments after argv[0], and adds -v, -q, -h and -V to every command. If it returns
 * true, the operands are argv[1] to argv[*operand_count]. If false, it has printed the help, the
 * version or an error, and the command should return *exit_status. */
bool parse_options(const command_syntax *syntax, int argc, char **argv, int *operand_count,
                   int *exit_status);

/* For `fill_in`, by an option's long name. The first gives null if there is none. */
const option *option_named(const option_parser *parser, const char *name, void **target);
bool option_was_given(const option_parser *parser, const char *name);

bool syntax_has_option(const command_syntax *syntax, const char *name);

/* "takes EXPECTED, not 'VALUE'". A URL is not repeated, since it may hold a password. */
refusal_text describe_refusal(const option *row, const char *expected, const char *value);

/* Says what is wrong and where the help is. Returns EXIT_USAGE. */
int usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns the exit status. */
int print_version(void);

/* Setters of general use, with the type of their target. */
const char *set_flag(const char *text, void *target); /* bool */
const char *set_text(const char *text, void *target); /* const char *, not empty */

/* Far past any recording, and a double still counts microseconds there. */
static const double LATEST_TIME_S = 1e9;

/* For setters: a plain decimal number from `least` to `most`. */
bool parse_number(const char *text, double least, double most, double *value);

#endif
