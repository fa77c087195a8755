/* fobrx protocols: lists the makes, or prints the file of one. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/options/make_files.h"
#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "output/json.h"
#include "support/numeric.h"

#define ROW_FORMAT "%-19s %-8s %-11s %-6s %-10s %s\n"

static void print_row(const make *kind)
{
    char lengths[8 * MOST_LENGTHS] = "";
    char unit_us[32];
    for (size_t i = 0, used = 0; i < MOST_LENGTHS && kind->lengths[i]; i++) {
        used += (size_t)snprintf(lengths + used, sizeof lengths - used, "%s%zu", i ? "," : "",
                                 kind->lengths[i]);
    }
    snprintf(unit_us, sizeof unit_us, "%.0f-%.0f", kind->unit_us.least, kind->unit_us.most);
    printf(ROW_FORMAT, kind->name, kind->rolling ? "rolling" : "fixed",
           fobrx_coding_name(make_coding(kind)), lengths, unit_us, kind->summary);
}

static bool print_json(const make *kind)
{
    json_t *json = json_pack("{ss ss sb sb ss}", "protocol", kind->name, "description",
                             kind->summary, "rolling", kind->rolling, "has_check",
                             kind->checks != NULL, "coding", fobrx_coding_name(make_coding(kind)));
    if (json) {
        json_dumpf(json, stdout, RECORD_JSON_FLAGS);
        putchar('\n');
        json_decref(json);
    }
    return json != NULL;
}

static int show_file(const fobrx_makes *makes, const char *name)
{
    const make *kind = makes_find(makes, name, strlen(name));
    if (!kind) {
        return usage_error("protocols", "no make is called '%.200s'", name);
    }
    fwrite(kind->text, 1, kind->text_size, stdout);
    return finish_output();
}

static int list_makes(const fobrx_makes *makes, bool json)
{
    if (!json) {
        printf(ROW_FORMAT, "PROTOCOL", "CODE", "CODING", "BITS", "UNIT (us)", "FOUND IN");
    }
    for (size_t i = 0; i < makes->count; i++) {
        if (!json) {
            print_row(makes->sorted[i]);
        } else if (!print_json(makes->sorted[i])) {
            say_error("out of memory");
            return EXIT_FAILURE;
        }
    }
    return finish_output();
}

static const option showing_options[] = {
    {0, "show", "NAME", set_text, 0, "print a make's file, to read or to start from"}, {0}};

int protocols_command(int argc, char **argv)
{
    bool json = false;
    const char *shown = NULL;
    const option_group groups[] = {{"Options", listing_options, &json},
                                   {NULL, showing_options, &shown},
                                   {NULL, make_options, &json}};
    const command_syntax syntax = {
        .name = "protocols",
        .description = "Lists the makes that fobrx can name. Any other fob still gives its bits.",
        .examples = "  fobrx protocols\n  fobrx protocols -F json\n  fobrx protocols --show ev1527",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int operand_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &operand_count, &status)) {
        return status;
    }
    const fobrx_makes *makes = loaded_makes();
    if (!makes) {
        return EXIT_USAGE;
    }
    return shown ? show_file(makes, shown) : list_makes(makes, json);
}
