/* Picks the command. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/options/options.h"
#include "cli/terminal/messages.h"
#include "support/numeric.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"decode", decode_command, "print the frames in recordings"},
    {"listen", listen_command, "print each press that a radio hears"},
    {"inspect", inspect_command, "explain a recording, in words and as a picture"},
    {"view", view_command, "show recordings on a web page, to zoom into their bursts"},
    {"learn", learn_command, "draft a make, from a recording of each button"},
    {"flatten", flatten_command, "write a recording with each burst's spike removed"},
    {"devices", devices_command, "list the radios that are attached"},
    {"protocols", protocols_command, "list the makes that it can name"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: fobrx COMMAND [options]\n\n"
          "Finds keyfob bursts in radio samples and decodes them to bits.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-11s%s\n", commands[i].name, commands[i].summary);
    }
    fputs(
        "\nStart with \"fobrx decode FILE\". \"fobrx COMMAND --help\" lists a command's options,\n"
        "and \"fobrx --version\" prints the version.\n",
        stream);
}

static bool is_either(const char *word, const char *one, const char *other)
{
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            return commands[i].run(argc, argv);
        }
    }
    if (is_either(argv[0], "-h", "--help") || strcmp(argv[0], "help") == 0) {
        print_usage(stdout);
        return finish_output();
    }
    if (is_either(argv[0], "-V", "--version")) {
        return print_version();
    }
    if (access(argv[0], F_OK) == 0) {
        say_error("'%s' is not a command; to decode it, run: fobrx decode %s", argv[0], argv[0]);
    } else {
        say_error("'%s' is not a command; see fobrx --help", argv[0]);
    }
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then fails the write, and the command can tidy up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (argc > 2 && strcmp(argv[1], "help") == 0) {
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    }
    return run_command(argc - 1, argv + 1);
}
