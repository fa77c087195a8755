/* The web page of `fobrx listen --web` and `fobrx view`.
 *
 *     http/   the server, with a thread for each connection, and who may use it
 *     api/    what each request does
 *     model/  what the page shows
 *     page/   the files that the browser gets
 *
 * The model belongs to the station's thread, and has no locks. A request that needs it sends an
 * errand, which that thread runs between two reads of the radio; news goes the other way through a
 * bounded queue for each viewer. So no browser can make the station wait. */
#ifndef FOBRX_WEB_WEB_H
#define FOBRX_WEB_WEB_H

#include "station/name_keeper.h"
#include "web/http/guard.h"

typedef struct web web;

/* All that it points to must outlive the page. */
typedef struct {
    access_rules access;
    name_keeper *keeper;
    fobrx_config config; /* how bursts and dropped files are decoded */
    bool is_live;
    bool (*stop_requested)(void);
    notifier say;
} web_settings;

/* Says where the page is. Null after saying why there is none. */
web *web_start(const web_settings *settings);

/* For a radio. */
void web_subscribe(web *self, subscriber_list *list);

/* Runs the errands that wait, or that come within `wait_s`. Call it between the station's steps;
 * `listening` is null once there is none. */
void web_attend(web *self, station *listening, double wait_s);

/* Puts a recording on the page, under its path. False after saying why not. */
bool web_add_recording(web *self, const char *path, const file_options *options);

/* Decodes those recordings, and attends meanwhile. */
void web_survey_recordings(web *self);

/* After the subscribers are closed. Accepts null. */
void web_stop(web *self);

#endif
