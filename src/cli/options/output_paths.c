#include "cli/options/output_paths.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/commands/commands.h"

int output_path_status(int error, bool is_configured)
{
    switch (error) {
    case EACCES:
    case EEXIST:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOENT:
    case ENOTDIR:
    case EPERM:
    case EROFS:
        return is_configured ? EXIT_USAGE : EXIT_FAILURE;
    default:
        return EXIT_FAILURE;
    }
}
