/* Several presses at once: lined up as by `inspect --compare`, or drafted into a make by `learn`.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "learn/learner.h"
#include "learn/presses.h"
#include "learn/text_comparison.h"
#include "makes/make.h"
#include "output/json.h"
#include "web/api/listing.h"
#include "web/api/workbench.h"
#include "web/model/report.h"

enum {
    MOST_CHOSEN_BURSTS = 64
};

static api_reply check_choice(const json_t *bursts)
{
    return json_array_size(bursts) >= 1 && json_array_size(bursts) <= MOST_CHOSEN_BURSTS
               ? (api_reply){0}
               : reply_error(HTTP_BAD_REQUEST, "choose from 1 to %d bursts", MOST_CHOSEN_BURSTS);
}

typedef struct {
    const json_t *bursts;
    press_list *presses;
} gathering;

/* A record's "file" is its burst's place in the request, from 1, which the comparison passes on. */
static api_reply gather_records(web *page, void *argument)
{
    const gathering *self = argument;
    for (size_t i = 0; i < json_array_size(self->bursts); i++) {
        const logged_burst *logged = find_burst(page, json_array_get(self->bursts, i));
        json_t *record = logged && logged->record ? json_loads(logged->record, 0, NULL) : NULL;
        if (record) {
            json_object_set_new(record, "file", json_sprintf("press %zu", i + 1));
            json_object_set_new(record, "continued", json_false());
            presses_add(self->presses, record, i);
            json_decref(record);
        }
    }
    return (api_reply){0};
}

/* One comparison for each kind of frame that two bursts or more share. */
api_reply post_compare(const api_request *request)
{
    gathering self = {json_object_get(request->values, "bursts"), NULL};
    api_reply reply = check_choice(self.bursts);
    if (reply.status || !(self.presses = calloc(1, sizeof *self.presses))) {
        return reply.status ? reply : reply_json(NULL);
    }
    reply = ask_station(request->page, gather_records, &self);
    if (!reply.status) {
        presses_sort_as_one(self.presses);
        json_t *comparisons = json_array();
        for (size_t leader = 0; leader < self.presses->count; leader++) {
            json_t *comparison = presses_compare(self.presses, leader);
            if (!json_is_null(comparison)) {
                json_object_set_new(comparison, "text",
                                    report_to_json(comparison, write_comparison_text));
                comparisons = appended(comparisons, comparison);
            }
        }
        reply = reply_json(comparisons);
    }
    presses_clear(self.presses);
    free(self.presses);
    return reply;
}

typedef struct {
    web *page;
    const json_t *which;
    char title[sizeof "press 18446744073709551615"];
} chosen_press;

/* Borrowed anew for each of the learner's passes, so that one excerpt is in memory at a time. */
static source *open_press(void *user, char *error, size_t error_size)
{
    const chosen_press *chosen = user;
    borrowed_burst burst;
    const api_reply objection = borrow_burst(chosen->page, chosen->which, &burst);
    snprintf(error, error_size, "%s", text_at(objection.json, "error"));
    json_decref(objection.json);
    json_decref(burst.listed);
    return burst.samples ? excerpt_rewind(burst.samples) : NULL;
}

static api_reply label_press(chosen_press *chosen, labelled_recording *labelled)
{
    const char *label = text_at(chosen->which, "label");
    if (!*label) {
        return reply_error(HTTP_BAD_REQUEST, "%s needs the name of its button", chosen->title);
    }
    borrowed_burst burst;
    const api_reply objection = borrow_burst(chosen->page, chosen->which, &burst);
    if (!objection.status) {
        const double start_s = burst.samples->lasting.from_s;
        *labelled = (labelled_recording){
            .label = label,
            .title = chosen->title,
            .range = {fmax(burst.heard.start_s - start_s, 0), burst.heard.end_s - start_s},
            .open = open_press,
            .user = chosen};
    }
    borrowed_burst_free(&burst);
    return objection;
}

static api_reply draft(const api_request *request, const char *name, const fobrx_config *config)
{
    const json_t *bursts = json_object_get(request->values, "bursts");
    chosen_press chosen[MOST_CHOSEN_BURSTS];
    labelled_recording recordings[MOST_CHOSEN_BURSTS];
    api_reply reply = check_choice(bursts);
    for (size_t i = 0; !reply.status && i < json_array_size(bursts); i++) {
        chosen[i] = (chosen_press){.page = request->page, .which = json_array_get(bursts, i)};
        snprintf(chosen[i].title, sizeof chosen[i].title, "press %zu", i + 1);
        reply = label_press(&chosen[i], &recordings[i]);
    }
    if (reply.status) {
        return reply;
    }
    learnt_make learnt;
    if (!learn_make(name, recordings, json_array_size(bursts), config, &learnt)) {
        return reply_error(HTTP_UNUSABLE, "%s", learnt.error);
    }
    reply = reply_json(json_pack("{so so}", "make", text_to_json(learnt.make_text), "findings",
                                 text_to_json(learnt.findings)));
    learnt_make_clear(&learnt);
    return reply;
}

api_reply post_learn(const api_request *request)
{
    const char *name = text_at(request->values, "name");
    if (!is_make_name(name)) {
        return reply_error(HTTP_BAD_REQUEST, "a make's name takes up to %d of a-z, 0-9, - and _",
                           MOST_NAME_LENGTH);
    }
    decoding_kit kit;
    api_reply reply = borrow_kit(request, &kit);
    reply = reply.status ? reply : draft(request, name, &kit.config);
    fobrx_makes_destroy(kit.makes);
    return reply;
}
