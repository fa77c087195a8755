/* The options that choose a radio and set it up. */
#ifndef FOBRX_CLI_OPTIONS_LISTEN_OPTIONS_H
#define FOBRX_CLI_OPTIONS_LISTEN_OPTIONS_H

#include "cli/options/options.h"
#include "sources/radio/radio.h"

extern const option radio_options[]; /* radio_settings */
extern const option soapy_options[]; /* radio_settings */

radio_settings default_radio_settings(void);

/* Once the configuration is read. `flagged` is how the flags alone left the settings. */
void complete_radio_settings(radio_settings *settings, const radio_settings *flagged);

/* Keeps what the radio libraries print off standard error, unless -v asks for it. */
void hush_radio_libraries(void);
void unhush_radio_libraries(void);

#endif
