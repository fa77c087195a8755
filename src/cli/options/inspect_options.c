#include "cli/options/inspect_options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/make_files.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "support/numeric.h"

static const double LAST_BURST = 1e15;

static const char *set_json(const char *text, void *target)
{
    *(bool *)target = strcasecmp(text, "json") == 0;
    return *(bool *)target || strcasecmp(text, "text") == 0 ? NULL : "text or json";
}

static const char *set_picture(const char *text, void *target)
{
    inspect_settings *settings = target;
    const char *dot = strrchr(text, '.');
    const bool svg = dot && strcasecmp(dot, ".svg") == 0;
    settings->picture_path = text;
    settings->format = svg ? PICTURE_SVG : PICTURE_PNG;
    settings->wanted.picture = true;
    return svg || (dot && strcasecmp(dot, ".png") == 0) ? NULL : "a name that ends in .png or .svg";
}

static const char *set_burst(const char *text, void *target)
{
    double number;
    if (!parse_number(text, 1, LAST_BURST, &number) || number != floor(number)) {
        return "a burst's number, from 1";
    }
    *(uint64_t *)target = (uint64_t)number;
    return NULL;
}

static const char *set_seconds(const char *text, void *target)
{
    return parse_number(text, 0, LATEST_TIME_S, target) ? NULL
                                                        : "seconds from the start, such as 0.25";
}

static const option choosing_options[] = {
    {0, "burst", "N", set_burst, offsetof(selection, burst),
     "only this burst (default: list all, draw the strongest)"},
    {0, "from", "SECONDS", set_seconds, offsetof(selection, range.from_s),
     "only what follows this time; zooms the picture"},
    {0, "to", "SECONDS", set_seconds, offsetof(selection, range.to_s),
     "only what precedes this time; zooms the picture"},
    {0}};

static const option showing_options[] = {
    {'F', "output", "STYLE", set_json, offsetof(inspect_settings, json),
     "text (default) or json (one object a line)"},
    {'o', "picture", "FILE", set_picture, 0, "also draw the signal, as .png or .svg"},
    {0, "compare", NULL, set_flag, offsetof(inspect_settings, compare_only),
     "print only the comparison of presses"},
    {0, "why", "MAKE", set_text, offsetof(inspect_settings, why_name),
     "say which of this make's tests each burst fails first"},
    {0, "one-remote", NULL, set_flag, offsetof(inspect_settings, one_remote),
     "compare all presses of one format, whatever their serials"},
    {0}};

static bool are_one_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static const char *objection_to(const inspect_settings *settings)
{
    if (settings->path_count == 0) {
        return "name a recording, or - for standard input";
    }
    if (settings->wanted.range.from_s >= settings->wanted.range.to_s) {
        return "--to must be later than --from";
    }
    if (settings->wanted.burst > 0 && settings->compare_only) {
        return "--compare needs more than one --burst; choose with --from and --to";
    }
    if ((settings->picture_path || settings->wanted.burst > 0) && settings->path_count > 1) {
        return "-o and --burst take one recording at a time";
    }
    if (settings->picture_path &&
        are_one_file(settings->picture_path, file_path_without_format(settings->paths[0]))) {
        return "-o names the recording itself";
    }
    return NULL;
}

/* Found out now, and not after gigabytes have been read. */
static bool can_write_picture(const char *path)
{
    if (!CAN_DRAW) {
        say_error("this fobrx was built without cairo, so it cannot draw %s; install cairo's "
                  "headers (libcairo2-dev) and build it again",
                  path);
        return false;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    if (access(path, W_OK) == 0 || (errno == ENOENT && access(dirname(folder), W_OK) == 0)) {
        return true;
    }
    say_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

bool read_inspect_options(int argc, char **argv, inspect_settings *settings, int *exit_status)
{
    *settings = (inspect_settings){
        .config = FOBRX_CONFIG_INIT, .wanted.range.to_s = INFINITY, .paths = argv + 1};
    const option_group groups[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options,
         &settings->input},
        {"Decoding (inferred unless given)", decoding_options, &settings->config},
        {NULL, make_options, settings},
        {"Choosing", choosing_options, &settings->wanted},
        {"Output", showing_options, settings}};
    const command_syntax syntax = {
        .name = "inspect",
        .operands = "FILE...",
        .description = "Explains recordings burst by burst, compares the presses in them, and "
                       "draws the signal.",
        .examples = "  fobrx inspect -o fob.png g001_433.92M_250k.cu8\n"
                    "  fobrx inspect --burst 2 --from 1.25 --to 1.3 -o close.svg fob.cu8\n"
                    "  fobrx inspect --compare lock.cu8 unlock.cu8",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    if (!parse_options(&syntax, argc, argv, &settings->path_count, exit_status)) {
        return false;
    }
    settings->config.makes = loaded_makes();
    if (!settings->config.makes) {
        *exit_status = EXIT_USAGE;
        return false;
    }
    const char *why = settings->why_name;
    settings->wanted.why = why ? makes_find(settings->config.makes, why, strlen(why)) : NULL;
    if (why && !settings->wanted.why) {
        *exit_status =
            usage_error(syntax.name, "--why takes a name from \"fobrx protocols\", not '%s'", why);
        return false;
    }
    settings->path_count = drop_sidecars(settings->paths, settings->path_count);
    const char *objection = objection_to(settings);
    if (objection) {
        *exit_status = usage_error(syntax.name, "%s", objection);
        return false;
    }
    *exit_status = EXIT_FAILURE;
    return !settings->picture_path || can_write_picture(settings->picture_path);
}
