#include "web/state.h"

#include <stdlib.h>

#include "sources/radio/stream_clock.h"
#include "web/http/server.h"

/* While recordings are decoded, requests are answered this often. The first wait is longer, so that
 * short recordings are never shown half done. */
#define FIRST_ATTENDANCE_S 1.0
#define ATTENDANCE_INTERVAL_S 0.1

web *web_start(const web_settings *settings)
{
    web *self = calloc(1, sizeof *self);
    if (!self) {
        settings->say(NOTICE_ERROR, "out of memory");
        return NULL;
    }
    self->settings = *settings;
    self->started_s = monotonic_s();
    errands_init(&self->errands);
    broadcast_init(&self->news);
    pthread_mutex_init(&self->workbench, NULL);
    roster_init(&self->heard, &self->news);
    air_init(&self->air, &self->news);
    self->http = server_start(self);
    if (!self->http) {
        web_stop(self);
        return NULL;
    }
    return self;
}

void web_subscribe(web *self, subscriber_list *list)
{
    subscribers_add(list, &self->air.base);
    subscribers_add(list, &self->heard.base);
}

void web_attend(web *self, station *listening, double wait_s)
{
    self->listening = listening;
    errands_serve(&self->errands, wait_s);
}

bool web_add_recording(web *self, const char *path, const file_options *options)
{
    if (self->recordings.count + MOST_DROPPED_RECORDINGS >= MOST_RECORDINGS) {
        self->settings.say(NOTICE_ERROR, "the page shows up to %d recordings",
                           MOST_RECORDINGS - MOST_DROPPED_RECORDINGS);
        return false;
    }
    recording *added = recording_create(path, file_path_without_format(path), options);
    if (!added) {
        self->settings.say(NOTICE_ERROR, "out of memory");
        return false;
    }
    shelf_add(&self->recordings, added);
    return true;
}

typedef struct {
    web *page;
    double next_attendance_s;
} attendant;

static bool attend_if_due(station *reading, void *user)
{
    attendant *self = user;
    if (monotonic_s() >= self->next_attendance_s) {
        web_attend(self->page, reading, 0);
        self->next_attendance_s = monotonic_s() + ATTENDANCE_INTERVAL_S;
    }
    return !self->page->settings.stop_requested();
}

void web_survey_recordings(web *self)
{
    attendant meanwhile = {self, monotonic_s() + FIRST_ATTENDANCE_S};
    /* Files that are dropped meanwhile come after these, and have been decoded already. */
    const size_t count = self->recordings.count;
    for (size_t i = 0; i < count && !self->settings.stop_requested(); i++) {
        recording *next = self->recordings.items[i];
        recording_survey(next, &(survey_settings){.config = self->settings.config,
                                                  .names = &self->settings.keeper->in_force->names,
                                                  .also_told = &self->heard.base,
                                                  .goes_on = attend_if_due,
                                                  .user = &meanwhile});
        self->listening = NULL;
        if (next->error[0]) {
            self->settings.say(NOTICE_ERROR, "%s: %s", next->title, next->error);
        }
        broadcast_json(&self->news, "recordings", json_object());
    }
}

void web_stop(web *self)
{
    if (!self) {
        return;
    }
    self->is_stopping = true;
    errands_close(&self->errands);
    broadcast_close(&self->news);
    server_stop(self->http);
    shelf_clear(&self->recordings);
    air_clear(&self->air);
    roster_clear(&self->heard);
    pthread_mutex_destroy(&self->workbench);
    broadcast_destroy(&self->news);
    errands_destroy(&self->errands);
    free(self);
}
