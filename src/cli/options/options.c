/* Not getopt_long: that accepts abbreviations, which a later option would break. */
#include "cli/options/options.h"

#include <fobrx/common.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/terminal/messages.h"
#include "support/numeric.h"

enum {
    HELP_COLUMN = 28,
    MOST_OPTIONS = 128, /* more than any command has */
    USAGE_ERROR_SIZE = 1024
};

typedef struct {
    bool verbose, quiet, help, version;
} general_settings;

static const option general_options[] = {
    {'v', "verbose", NULL, set_flag, offsetof(general_settings, verbose), "say more"},
    {'q', "quiet", NULL, set_flag, offsetof(general_settings, quiet),
     "say nothing but warnings and errors"},
    {'h', "help", NULL, set_flag, offsetof(general_settings, help), "print this help"},
    {'V', "version", NULL, set_flag, offsetof(general_settings, version), "print the version"},
    {0}};

/* rtl_433 hops between several -f and writes to several -F, and its users bring the habit. */
static const struct {
    char letter;
    const char *advice;
} single_options[] = {{'f', "to visit several frequencies, use listen --hop F1,F2"},
                      {'F', "for more outputs, add --log or --mqtt"}};

typedef struct {
    size_t count;
    const char *last_value;
} option_uses;

struct option_parser {
    const command_syntax *syntax;
    option_group general;
    char **next; /* the arguments not yet read, up to a null */
    option_uses single_uses[COUNT_OF(single_options)];
    const option *given[MOST_OPTIONS];
    size_t given_count;
};

const char *set_flag(const char *text, void *target)
{
    (void)text;
    *(bool *)target = true;
    return NULL;
}

const char *set_text(const char *text, void *target)
{
    *(const char **)target = text;
    return *text ? NULL : "a value that is not empty";
}

bool parse_number(const char *text, double least, double most, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !strpbrk(text, "xX") && *value >= least && *value <= most;
}

int usage_error(const char *command, const char *format, ...)
{
    char text[USAGE_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say_error("%s (see fobrx %s --help)", text, command);
    return EXIT_USAGE;
}

int print_version(void)
{
    printf("fobrx %s\n", fobrx_version());
    return finish_output();
}

/* The command's groups, then the general one, then null. */
static const option_group *group_at(const option_parser *state, size_t index)
{
    size_t count = state->syntax->group_count;
    return index < count ? &state->syntax->groups[index] : index == count ? &state->general : NULL;
}

static void print_option(const option *row)
{
    int width = row->letter ? printf("  -%c, --%s", row->letter, row->name)
                            : printf("      --%s", row->name);
    if (row->value_name) {
        width += printf(" %s", row->value_name);
    }
    for (const char *line = row->help; *line; width = 0) {
        int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static int print_help(const option_parser *state)
{
    const command_syntax *syntax = state->syntax;
    printf("Usage: fobrx %s [options]%s%s\n\n%s\n", syntax->name, syntax->operands ? " " : "",
           syntax->operands ? syntax->operands : "", syntax->description);
    const option_group *group;
    for (size_t i = 0; (group = group_at(state, i)); i++) {
        if (group->title) {
            printf("\n%s:\n", group->title);
        }
        for (const option *row = group->options; row->name; row++) {
            print_option(row);
        }
    }
    if (syntax->examples) {
        printf("\nExamples:\n%s\n", syntax->examples);
    }
    return finish_output();
}

/* By its letter if `letter` is not 0, else by the first `length` characters of `name`. */
static const option *find_option(const option_parser *state, char letter, const char *name,
                                 size_t length, void **target)
{
    const option_group *group;
    for (size_t i = 0; (group = group_at(state, i)); i++) {
        for (const option *row = group->options; row->name; row++) {
            if (letter ? row->letter == letter
                       : strlen(row->name) == length && strncmp(row->name, name, length) == 0) {
                *target = (char *)group->settings + row->offset;
                return row;
            }
        }
    }
    return NULL;
}

const option *option_named(const option_parser *parser, const char *name, void **target)
{
    return find_option(parser, 0, name, strlen(name), target);
}

bool option_was_given(const option_parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->given_count; i++) {
        if (strcmp(parser->given[i]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool syntax_has_option(const command_syntax *syntax, const char *name)
{
    general_settings general;
    const option_parser parser = {.syntax = syntax, .general = {NULL, general_options, &general}};
    void *target;
    return option_named(&parser, name, &target) != NULL;
}

refusal_text describe_refusal(const option *row, const char *expected, const char *value)
{
    refusal_text refusal;
    if (row->value_name && strcmp(row->value_name, "URL") == 0) {
        snprintf(refusal.text, sizeof refusal.text, "takes %s", expected);
    } else {
        snprintf(refusal.text, sizeof refusal.text, "takes %s, not '%.200s'", expected,
                 value ? value : "");
    }
    return refusal;
}

static void count_use(option_parser *state, const option *row, const char *value)
{
    if (!option_was_given(state, row->name) && state->given_count < MOST_OPTIONS) {
        state->given[state->given_count++] = row;
    }
    for (size_t i = 0; i < COUNT_OF(single_options); i++) {
        if (row->letter == single_options[i].letter) {
            state->single_uses[i].count++;
            state->single_uses[i].last_value = value;
        }
    }
}

static void warn_of_repeats(const option_parser *state)
{
    for (size_t i = 0; i < COUNT_OF(single_options); i++) {
        const option_uses *uses = &state->single_uses[i];
        if (uses->count > 1) {
            say_warning("-%c was given %zu times, and only the last one, '%.200s', is used; %s",
                        single_options[i].letter, uses->count, uses->last_value,
                        single_options[i].advice);
        }
    }
}

/* `value` is what was attached to the option, or null. */
static bool apply(option_parser *state, const option *row, void *target, const char *value)
{
    const char *command = state->syntax->name;
    if (value && !row->value_name) {
        usage_error(command, "--%s takes no value", row->name);
        return false;
    }
    if (!value && row->value_name) {
        if (!*state->next) {
            usage_error(command, "--%s needs a value", row->name);
            return false;
        }
        value = *state->next++;
    }
    count_use(state, row, value);
    const char *expected = row->set(value, target);
    if (expected) {
        usage_error(command, "--%s %s", row->name, describe_refusal(row, expected, value).text);
    }
    return !expected;
}

static bool parse_long_option(option_parser *state, const char *name)
{
    size_t length = strcspn(name, "=");
    void *target;
    const option *row = find_option(state, 0, name, length, &target);
    if (!row) {
        usage_error(state->syntax->name, "unknown option '--%.200s'", name);
        return false;
    }
    return apply(state, row, target, name[length] ? name + length + 1 : NULL);
}

static bool parse_letters(option_parser *state, const char *letters)
{
    for (; *letters; letters++) {
        void *target;
        const option *row = find_option(state, *letters, "", 0, &target);
        if (!row) {
            usage_error(state->syntax->name, "unknown option '-%c'", *letters);
            return false;
        }
        if (row->value_name) {
            return apply(state, row, target, letters[1] ? letters + 1 : NULL);
        }
        if (!apply(state, row, target, NULL)) {
            return false;
        }
    }
    return true;
}

bool parse_options(const command_syntax *syntax, int argc, char **argv, int *operand_count,
                   int *exit_status)
{
    general_settings general = {0};
    option_parser state = {
        .syntax = syntax, .general = {"General", general_options, &general}, .next = argv + 1};
    bool options_ended = false;
    *operand_count = 0;
    *exit_status = EXIT_USAGE;
    while (state.next < argv + argc) {
        char *word = *state.next++;
        if (options_ended || word[0] != '-' || !word[1]) {
            argv[++*operand_count] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!(word[1] == '-' ? parse_long_option(&state, word + 2)
                                    : parse_letters(&state, word + 1))) {
            return false;
        }
        if (general.help || general.version) {
            *exit_status = general.help ? print_help(&state) : print_version();
            return false;
        }
    }
    if (*operand_count > 0 && !syntax->operands) {
        usage_error(syntax->name, "unexpected argument '%.200s'", argv[1]);
        return false;
    }
    if (syntax->fill_in && !syntax->fill_in(&state, syntax->user)) {
        return false;
    }
    set_verbosity(general.quiet     ? VERBOSITY_QUIET
                  : general.verbose ? VERBOSITY_DETAILED
                                    : VERBOSITY_NORMAL);
    warn_of_repeats(&state);
    *exit_status = EXIT_SUCCESS;
    return true;
}
