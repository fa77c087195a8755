/* The named buttons under a configuration's `remotes`. */
#ifndef FOBRX_EVENTS_REMOTES_H
#define FOBRX_EVENTS_REMOTES_H

#include "events/label.h"
#include "events/match.h"

enum {
    REMOTES_MAX_MATCHES = 1000
};

typedef struct {
    const char *remote;
    const char *button;
    char *topic; /* "REMOTE/BUTTON", safe for MQTT, and no other button's */
    size_t line;
    bool is_doorbell;
    /* What Home Assistant knows the device and the entity by. In the configuration these are the
     * names; the page gives its own, which outlast a rename. */
    const char *remote_id, *button_id;
    bool is_from_page;
} named_button;

typedef struct {
    const document_item *match;
    const named_button *named;
} naming_rule;

/* Zero is an empty list. It points into the document, which must outlive it. */
typedef struct {
    named_button *buttons;
    size_t button_count;
    naming_rule *rules;
    size_t rule_count;
} remote_list;

/* `list` starts empty, and `remotes` may be null. Free the list even after a failure. */
bool remotes_read(const document_item *remotes, const make_vocabulary *makes, remote_list *list,
                  document_error *error);

/* Adds one button, or leaves the list as it was. `named` lacks its topic and its line, which are
 * those of `matches`. */
bool remotes_add(remote_list *list, named_button named, const document_item *matches,
                 const make_vocabulary *makes, document_error *error);
void remotes_free(remote_list *list);

/* Of the rules that fit a record, the configuration's before the page's; then the one with the most
 * keys; then one whose leading zeros agree too; then the first. Null if none fits. */
const naming_rule *remotes_find(const remote_list *list, const fobrx_record *record);

/* The button that is the same as one of another list, or null. */
const named_button *remotes_find_button(const remote_list *list, const named_button *other);

#endif
