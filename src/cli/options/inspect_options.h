/* The options of fobrx inspect. */
#ifndef FOBRX_CLI_OPTIONS_INSPECT_OPTIONS_H
#define FOBRX_CLI_OPTIONS_INSPECT_OPTIONS_H

#include "inspect/picture.h"
#include "sources/file.h"

typedef struct {
    file_options input;
    fobrx_config config;
    selection wanted;
    bool json;
    bool compare_only;
    bool one_remote;
    const char *why_name;
    const char *picture_path;
    picture_format format;
    char **paths; /* each recording once, without the sidecars that a wildcard also named */
    int path_count;
} inspect_settings;

/* If it returns false it has said why, and the command should return *exit_status. */
bool read_inspect_options(int argc, char **argv, inspect_settings *settings, int *exit_status);

#endif
