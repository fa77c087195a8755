/* fobrx protocols: lists the makes in the registry. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/shared_options.h"
#include "makes/registry.h"
#include "output/json.h"
#include "support/numeric.h"

#define ROW_FORMAT "%-20s%-9s%-12s%-7s%-11s%s\n"

static int compare_names(const void *one, const void *other)
{
    const size_t *indices[] = {one, other};
    return strcmp(registered_makes[*indices[0]]->name, registered_makes[*indices[1]]->name);
}

static void print_row(const make *kind)
{
    char lengths[16];
    char unit_us[16];
    if (kind->lengths[1]) {
        snprintf(lengths, sizeof lengths, "%u,%u", kind->lengths[0], kind->lengths[1]);
    } else {
        snprintf(lengths, sizeof lengths, "%u", kind->lengths[0]);
    }
    snprintf(unit_us, sizeof unit_us, "%.0f-%.0f", kind->unit_us.least, kind->unit_us.most);
    printf(ROW_FORMAT, kind->name, kind->rolling ? "rolling" : "fixed",
           fobrx_coding_name(kind->coding), lengths, unit_us, kind->summary);
}

static bool print_json(const make *kind)
{
    json_t *json = json_pack("{ss ss sb sb ss}", "protocol", kind->name, "description",
                             kind->summary, "rolling", kind->rolling, "has_check",
                             kind->verify != NULL, "coding", fobrx_coding_name(kind->coding));
    if (json) {
        json_dumpf(json, stdout, RECORD_JSON_FLAGS);
        putchar('\n');
        json_decref(json);
    }
    return json != NULL;
}

int protocols_command(int argc, char **argv)
{
    bool json = false;
    const option_group groups[] = {{"Options", listing_options, &json}};
    const command_syntax syntax = {
        .name = "protocols",
        .description = "Lists the makes that fobrx can name. Any other fob still gives its bits.",
        .examples = "  fobrx protocols\n  fobrx protocols -F json",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int operand_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &operand_count, &status)) {
        return status;
    }
    size_t order[MAKE_COUNT];
    for (size_t i = 0; i < MAKE_COUNT; i++) {
        order[i] = i;
    }
    qsort(order, MAKE_COUNT, sizeof *order, compare_names);
    if (!json) {
        printf(ROW_FORMAT, "PROTOCOL", "CODE", "CODING", "BITS", "UNIT (us)", "FOUND IN");
    }
    for (size_t i = 0; i < MAKE_COUNT; i++) {
        if (!json) {
            print_row(registered_makes[order[i]]);
        } else if (!print_json(registered_makes[order[i]])) {
            say_error("out of memory");
            return EXIT_FAILURE;
        }
    }
    return finish_output();
}
