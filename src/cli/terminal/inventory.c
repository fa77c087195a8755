#include "cli/terminal/inventory.h"

#include <math.h>
#include <unistd.h>

#include "cli/terminal/messages.h"
#include "makes/registry.h"
#include "output/safe_text.h"

static void print_button(const named_button *named)
{
    printf("  %-8s  ", named->is_doorbell ? "doorbell" : "button");
    write_printable(stdout, named->remote);
    fputs(": ", stdout);
    write_printable(stdout, named->button);
    putchar('\n');
}

static void print_sensor(const named_sensor *sensor)
{
    fputs("  sensor    ", stdout);
    write_printable(stdout, sensor->name);
    printf(": %s%s%s", sensor->device_class ? sensor->device_class : "state",
           sensor->sends_tamper ? ", tamper" : "", sensor->sends_battery_low ? ", battery" : "");
    if (isfinite(sensor->off_after_s)) {
        printf(", off after %g s", sensor->off_after_s);
    }
    if (isfinite(sensor->unavailable_after_s)) {
        printf(", unavailable after %g s", sensor->unavailable_after_s);
    }
    putchar('\n');
}

static void print_names(const device_names *names, bool from_page)
{
    for (size_t i = 0; i < names->remotes.button_count; i++) {
        if (names->remotes.buttons[i].is_from_page == from_page) {
            print_button(&names->remotes.buttons[i]);
        }
    }
    for (size_t i = 0; i < names->sensors.count; i++) {
        if (names->sensors.items[i].is_from_page == from_page) {
            print_sensor(&names->sensors.items[i]);
        }
    }
    const document_item *ignored = from_page ? names->ignored_on_page : names->ignored;
    if (ignored) {
        const size_t count = ignored->kind == ITEM_LIST ? ignored->count : 1;
        printf("  ignore    %zu match%s\n", count, count == 1 ? "" : "es");
    }
}

int print_inventory(const configuration *config, const name_keeper *keeper,
                    const fobrx_makes *makes)
{
    if (config->path[0]) {
        write_printable(stdout, config->path);
        printf(": %s\n", describe_names(&config->names).text);
        print_names(&config->names, false);
    } else {
        puts("no configuration");
    }
    if (access(keeper->file.path, F_OK) == 0) {
        write_printable(stdout, keeper->file.path);
        puts(": named on the page");
        print_names(&keeper->in_force->names, true);
    }
    printf("%zu makes\n", makes->count);
    for (size_t i = 0; i < makes->count; i++) {
        if (!makes->sorted[i]->built_in) {
            printf("  added     %s\n", makes->sorted[i]->name);
        }
    }
    return finish_output();
}
