/* The options of the web page, and of the names that it keeps. */
#ifndef FOBRX_CLI_OPTIONS_WEB_OPTIONS_H
#define FOBRX_CLI_OPTIONS_WEB_OPTIONS_H

#include "cli/options/configuration.h"
#include "web/web.h"

/* Start from {0}. */
typedef struct {
    bool is_wanted;
    access_rules access;
    const char *state_folder;
} web_choices;

extern const option web_options[]; /* web_choices */

/* Once the configuration is read. False after saying, at this level, that the page needs one. */
bool web_settle_password(web_choices *choices, const configuration *config, notice_level level);

/* They hold with or without --web. False after saying what is wrong. */
bool web_load_names(const web_choices *choices, const configuration *config, name_keeper *names);

/* Null after saying why there is no page. */
web *web_open(const web_choices *choices, name_keeper *names, const fobrx_config *config,
              bool is_live);

#endif
