#include "cli/commands/reload.h"

#include <stdlib.h>
#include <string.h>

#include "cli/options/make_files.h"
#include "cli/options/watched_files.h"
#include "cli/terminal/messages.h"
#include "sources/radio/stream_clock.h"

/* A change must stand for two looks, so that a file is not read while an editor is writing it. */
#define LOOK_INTERVAL_S 0.3

static bool is_same_value(const document_item *one, const document_item *other)
{
    if (!one || !other || one->kind != other->kind || one->count != other->count) {
        return false;
    }
    bool same = one->kind != ITEM_TEXT || strcmp(one->text, other->text) == 0;
    for (one = one->first, other = other->first; same && one;
         one = one->next, other = other->next) {
        same = is_same_value(one, other);
    }
    return same;
}

static void warn_if_changed(const char *key, const configuration *before, const configuration *now)
{
    if (!names_have_key(key) && strcmp(key, "makes") != 0 &&
        !is_same_value(document_find(before->root, key), document_find(now->root, key))) {
        say_warning("%s: %s has changed, which needs a restart", now->path, key);
    }
}

static void warn_of_other_changes(const configuration *before, const configuration *now)
{
    for (const document_item *item = now->root ? now->root->first : NULL; item; item = item->next) {
        warn_if_changed(item->key, before, now);
    }
    for (const document_item *item = before->root ? before->root->first : NULL; item;
         item = item->next) {
        if (!document_find(now->root, item->key)) {
            warn_if_changed(item->key, before, now);
        }
    }
}

static void discard(configuration *config)
{
    if (config) {
        configuration_free(config);
        free(config);
    }
}

/* Null after saying what is wrong. */
static configuration *read_configuration(const reloader *self)
{
    configuration *fresh = calloc(1, sizeof *fresh);
    if (!fresh) {
        say_error("out of memory");
        return NULL;
    }
    forget_watched_paths();
    watch_path(self->names->file.path);
    const verbosity level = current_verbosity();
    bool is_good = self->read_again(self->user, fresh);
    set_verbosity(level);
    /* A full disk leaves such a file, and Home Assistant would forget every entity. */
    const configuration *in_force = self->latest ? self->latest : self->at_start;
    if (is_good && configuration_is_in_use(in_force) && !configuration_is_in_use(fresh)) {
        say_error("%s is gone or empty; to drop every name, leave 'remotes:' in it",
                  in_force->path);
        is_good = false;
    }
    if (!is_good) {
        discard(fresh);
    }
    return is_good ? fresh : NULL;
}

static void reload(reloader *self, station *listening)
{
    fobrx_makes *old_makes = set_makes_aside();
    configuration *fresh = read_configuration(self);
    if (!fresh || !keeper_load(self->names, fresh->root, listening, loaded_makes())) {
        discard(fresh);
        put_makes_back(old_makes);
        say_warning("the names and makes stay as they were until that is mended");
        return;
    }
    if (self->outgoing_makes) {
        fobrx_makes_destroy(old_makes); /* they never reached the receiver */
    } else {
        self->outgoing_makes = old_makes;
    }
    discard(self->latest);
    self->latest = fresh;
    warn_of_other_changes(self->at_start, fresh);
    say_note("reloaded the names and makes, with %s",
             describe_names(&self->names->in_force->names).text);
}

void reload_if_due(reloader *self, station *listening)
{
    if (self->outgoing_makes && !listening->run.next_makes) {
        fobrx_makes_destroy(self->outgoing_makes);
        self->outgoing_makes = NULL;
    }
    if (monotonic_s() < self->next_look_s || watched_paths_include_pipe()) {
        return;
    }
    self->next_look_s = monotonic_s() + LOOK_INTERVAL_S;
    const uint64_t change = watched_paths_change();
    if (change && change == self->change_seen) {
        reload(self, listening);
    }
    self->change_seen = change;
}

void reloader_free(reloader *self)
{
    fobrx_makes_destroy(self->outgoing_makes);
    discard(self->latest);
}
