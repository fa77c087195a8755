#include "cli/options/web_options.h"

#include <string.h>

#include "cli/options/make_filter.h"
#include "cli/options/watched_files.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/stop.h"

static const char *set_address(const char *text, void *target)
{
    web_choices *choices = target;
    choices->is_wanted = true;
    return address_parse(text, &choices->access.address)
               ? NULL
               : "a port such as 8434, or an IP address and a port such as 0.0.0.0:8434";
}

static const char *add_host_name(const char *text, void *target)
{
    access_rules *access = target;
    if (!text[0] || strpbrk(text, ":/") || access->host_name_count == MOST_HOST_NAMES) {
        return "up to 16 host names such as hub.lan, with no port";
    }
    access->host_names[access->host_name_count++] = text;
    return NULL;
}

const option web_options[] = {
    {0, "web", "[ADDRESS:]PORT", set_address, 0,
     "serve the page there, on 127.0.0.1 unless given; any other\n"
     "address needs a password in FOBRX_WEB_PASSWORD"},
    {0, "web-host", "HOST", add_host_name, offsetof(web_choices, access),
     "another name by which browsers reach it; may be repeated"},
    {0, "state", "DIR", set_text, offsetof(web_choices, state_folder),
     "where names given on the page are kept\n(default ~/.local/state/fobrx)"},
    {0}};

bool web_settle_password(web_choices *choices, const configuration *config, notice_level level)
{
    access_rules *access = &choices->access;
    access->password = choose_password("FOBRX_WEB_PASSWORD", config->web_password);
    /* A name of its own means a proxy, which opens even 127.0.0.1 to other computers. */
    const bool is_open = !address_is_localhost(&access->address) || access->host_name_count > 0;
    if (choices->is_wanted && is_open && !access->password) {
        say_at(level, "the page shows codes that open gates, so for other computers it needs a "
                      "password: set FOBRX_WEB_PASSWORD, or web-password in the configuration");
        return false;
    }
    return true;
}

bool web_load_names(const web_choices *choices, const configuration *config, name_keeper *names)
{
    *names = (name_keeper){.file = names_file_in(choices->state_folder),
                           .vocabulary = loaded_vocabulary,
                           .say = say_at};
    watch_path(names->file.path);
    return keeper_load(names, config->root, NULL, NULL);
}

web *web_open(const web_choices *choices, name_keeper *names, const fobrx_config *config,
              bool is_live)
{
    return web_start(&(web_settings){.access = choices->access,
                                     .keeper = names,
                                     .config = *config,
                                     .is_live = is_live,
                                     .stop_requested = stop_requested,
                                     .say = say_at});
}
