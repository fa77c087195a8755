/* fobrx view: serves the web page on recordings. */
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/make_files.h"
#include "cli/options/shared_options.h"
#include "cli/options/web_options.h"
#include "cli/terminal/stop.h"
#include "support/numeric.h"

#define USUAL_ADDRESS "8434"
#define STOP_CHECK_S 0.1

typedef struct {
    file_options input;
    fobrx_config config;
    configuration settings_file;
    web_choices web;
    name_keeper names;
} viewing;

static bool is_setting_of_another(const char *name)
{
    return decode_has_option(name) || listen_has_option(name);
}

static bool fill_in(const option_parser *parser, void *user)
{
    viewing *self = user;
    const file_options flagged = self->input;
    self->config.makes = loaded_makes();
    const bool loaded = self->config.makes &&
                        configuration_load(&self->settings_file, parser, is_setting_of_another);
    input_note_configured(&self->input, &flagged);
    return loaded;
}

static int serve(viewing *self, char **paths, int count)
{
    web *page = web_open(&self->web, &self->names, &self->config, false);
    bool is_ready = page != NULL;
    for (int i = 0; is_ready && i < count; i++) {
        is_ready = web_add_recording(page, paths[i], &self->input);
    }
    if (is_ready) {
        web_survey_recordings(page);
    }
    while (is_ready && !stop_requested()) {
        web_attend(page, NULL, STOP_CHECK_S);
    }
    web_stop(page);
    return is_ready ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* One file that cannot be read does not keep the others from being shown. */
static int view(viewing *self, char **paths, int count)
{
    if (!web_settle_password(&self->web, &self->settings_file, NOTICE_ERROR) ||
        !web_load_names(&self->web, &self->settings_file, &self->names)) {
        return EXIT_USAGE;
    }
    int shown = 0;
    for (int i = 0; i < count; i++) {
        if (recording_can_be_reread(paths[i], &self->input)) {
            paths[shown++] = paths[i];
        }
    }
    if (shown == 0 && count > 0) {
        return EXIT_FAILURE;
    }
    catch_stop_signals();
    const int status = serve(self, paths, shown);
    return shown < count ? EXIT_FAILURE : status;
}

int view_command(int argc, char **argv)
{
    viewing self = {.config = FOBRX_CONFIG_INIT, .web.is_wanted = true};
    address_parse(USUAL_ADDRESS, &self.web.access.address);
    const option_group groups[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options, &self.input},
        {"Decoding (inferred unless given)", decoding_options, &self.config},
        {NULL, make_options, &self},
        {"The web page", web_options, &self.web},
        {NULL, configuration_options, &self.settings_file}};
    const command_syntax syntax = {.name = "view",
                                   .operands = "[FILE...]",
                                   .description =
                                       "Shows recordings at http://127.0.0.1:" USUAL_ADDRESS
                                       "/, until Ctrl-C. More can be dropped on the page.",
                                   .examples = "  fobrx view g001_433.92M_250k.cu8\n"
                                               "  fobrx view --web 8000 -s 2M recording.cfile",
                                   .groups = groups,
                                   .group_count = COUNT_OF(groups),
                                   .fill_in = fill_in,
                                   .user = &self};
    int count;
    int status;
    if (parse_options(&syntax, argc, argv, &count, &status)) {
        status = view(&self, argv + 1, drop_sidecars(argv + 1, count));
    }
    keeper_free(&self.names);
    configuration_free(&self.settings_file);
    return status;
}
