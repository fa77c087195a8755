/* listen --check: prints what the configuration and the make files hold. */
#ifndef FOBRX_CLI_TERMINAL_INVENTORY_H
#define FOBRX_CLI_TERMINAL_INVENTORY_H

#include <fobrx/makes.h>

#include "cli/options/configuration.h"
#include "station/name_keeper.h"

/* Returns the exit status. */
int print_inventory(const configuration *config, const name_keeper *keeper,
                    const fobrx_makes *makes);

#endif
