/* The receiver tells of a burst well after it began, so samples pass through a backlog. Behind the
 * horizon no new burst can reach; there each sample is either written or forgotten. */
#include "output/subscribers/save.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "output/subscribers/origin.h"
#include "output/subscribers/save_backlog.h"
#include "output/subscribers/save_notes.h"
#include "station/folders.h"
#include "support/numeric.h"

#define LATEST_REPORT_S 3.0 /* a burst is reported within this time of its start */
#define MOST_BACKLOG_BYTES (512.0 * 1024 * 1024)

enum {
    MAX_SPANS = 64,   /* spans lie two margins apart, so the backlog holds far fewer */
    MAX_STEM = 160,   /* of a file name's 255 bytes */
    MAX_COPIES = 9999 /* of one name */
};

typedef struct {
    uint64_t start;
    uint64_t end;
} span;

typedef struct {
    subscriber base;
    notifier say;
    const char *folder;
    const pipeline *run;
    const char *path;
    bool started;        /* the members down to `spans` describe the samples since the last gap */
    sigmf_header header; /* what all of their recordings share */
    double start_s;
    sample_backlog backlog;
    save_notes notes;
    span spans[MAX_SPANS]; /* what is to be saved: in order and apart */
    size_t span_count;
    sigmf_writer *writer; /* of spans[0], once that has begun */
    size_t saved_count;
    int error;
    bool met_pulses;
} saver;

static void note_error(saver *self, int error)
{
    self->error = self->error ? self->error : error;
}

static uint64_t samples_in(const saver *self, double seconds)
{
    return (uint64_t)(seconds * self->header.sample_rate_hz);
}

static uint64_t earlier_by(uint64_t sample, uint64_t count)
{
    return sample > count ? sample - count : 0;
}

/* The recording's name without its ending, and the time in it: "garage_00012.345s". */
static void name_by_offset(const saver *self, char name[NAME_MAX])
{
    const char *slash = strrchr(self->path, '/');
    const char *stem = slash ? slash + 1 : strcmp(self->path, "-") == 0 ? "stdin" : self->path;
    stem += strspn(stem, ".");
    const char *dot = strrchr(stem, '.');
    size_t length = dot ? (size_t)(dot - stem) : strlen(stem);
    snprintf(name, NAME_MAX, "%.*s_%09.3fs", (int)LESSER(length, MAX_STEM), stem,
             self->start_s + (double)self->backlog.start / self->header.sample_rate_hz);
}

/* ISO 8601's basic form to the millisecond, which every file system takes. */
static void name_by_utc(const char *utc, char name[NAME_MAX])
{
    size_t length = 0;
    for (; utc[sizeof "000Z" - 1] != '\0'; utc++) {
        if (*utc != '-' && *utc != ':') {
            name[length++] = *utc;
        }
    }
    snprintf(name + length, NAME_MAX - length, "Z");
}

static int create_under_free_name(saver *self, const char *name, const sigmf_header *header)
{
    int error = EEXIST;
    for (int copy = 1; copy <= MAX_COPIES && error == EEXIST; copy++) {
        char base[PATH_MAX + NAME_MAX];
        int length = snprintf(base, sizeof base, "%s/%s", self->folder, name);
        if (copy > 1) {
            snprintf(base + length, sizeof base - (size_t)length, "-%d", copy);
        }
        error = sigmf_create(base, header, &self->writer);
        if (!error) {
            self->say(NOTICE_DETAIL, "saving %s.sigmf-meta", base);
        }
    }
    return error;
}

static int begin_recording(saver *self)
{
    sigmf_header header = self->header;
    header.first_sample = self->notes.stream_offset + self->backlog.start;
    char name[NAME_MAX];
    char description[PATH_MAX];
    utc_text utc;
    if (self->path) {
        name_by_offset(self, name);
        snprintf(description, sizeof description, "cut from %s",
                 strcmp(self->path, "-") == 0 ? "standard input" : self->path);
        header.description = description;
    } else {
        utc = format_utc(radio_utc_of(self->run->source, header.first_sample));
        name_by_utc(utc.text, name);
        header.utc = utc.text;
        header.hardware = radio_get_tuning(self->run->source)->name;
    }
    return create_under_free_name(self, name, &header);
}

static void write_until(saver *self, uint64_t until)
{
    source_block block;
    while (!self->error && (block = backlog_peek(&self->backlog, until)).count > 0) {
        note_error(self, self->writer ? 0 : begin_recording(self));
        if (self->writer) {
            note_error(self, sigmf_write(self->writer, block.elements, block.count));
        }
        backlog_drop(&self->backlog, self->backlog.start + block.count);
    }
}

static void end_first_span(saver *self)
{
    note_error(self, notes_release(&self->notes, self->writer, self->spans[0].end, UINT64_MAX));
    note_error(self, sigmf_close(self->writer));
    self->saved_count += self->writer && !self->error;
    self->writer = NULL;
    memmove(self->spans, self->spans + 1, --self->span_count * sizeof self->spans[0]);
}

static void advance_to(saver *self, uint64_t horizon)
{
    while (self->span_count > 0 && self->spans[0].start < horizon) {
        backlog_drop(&self->backlog, self->spans[0].start);
        write_until(self, LESSER(self->spans[0].end, horizon));
        if (self->spans[0].end > horizon) {
            break;
        }
        end_first_span(self);
    }
    backlog_drop(&self->backlog, horizon);
}

static void start_segment(saver *self, uint64_t first_sample)
{
    const fobrx_config *config = &self->run->active;
    self->started = true;
    self->start_s = self->run->start_s;
    self->header = (sigmf_header){.input = config->input,
                                  .sample_rate_hz = config->sample_rate_hz,
                                  .center_freq_hz = config->center_freq_hz,
                                  .annotated = true};
    self->backlog = (sample_backlog){
        .sample_size = fobrx_input_size(config->input), .start = first_sample, .end = first_sample};
    self->notes =
        (save_notes){NULL, self->run->start_sample, config->sample_rate_hz, config->center_freq_hz};
}

static void on_start(subscriber *base)
{
    saver *self = (saver *)base;
    self->run = &base->station->run;
    self->path = base->station->settings.file;
}

static void on_samples(subscriber *base, const source_block *block)
{
    saver *self = (saver *)base;
    if (self->error) {
        return;
    }
    if (self->run->active.input == FOBRX_INPUT_PULSES) {
        self->met_pulses = true;
        return;
    }
    const fobrx_stats *stats = fobrx_receiver_stats(self->run->receiver);
    if (!self->started) {
        start_segment(self, stats->samples);
    }
    uint64_t most_held = LESSER(samples_in(self, LATEST_REPORT_S),
                                (uint64_t)MOST_BACKLOG_BYTES / self->backlog.sample_size);
    uint64_t reported = GREATER(stats->settled_sample, earlier_by(self->backlog.end, most_held));
    advance_to(self, earlier_by(reported, samples_in(self, BURST_MARGIN_S)));
    note_error(self, notes_release(&self->notes, self->writer, stats->settled_sample,
                                   self->backlog.start));
    note_error(self, backlog_append(&self->backlog, block) ? 0 : ENOMEM);
}

static void add_span(saver *self, span added)
{
    size_t first = 0;
    while (first < self->span_count && first + 1 < MAX_SPANS &&
           self->spans[first].end < added.start) {
        first++;
    }
    size_t last = first;
    while (last < self->span_count && (self->spans[last].start <= added.end ||
                                       (last == first && self->span_count == MAX_SPANS))) {
        added.start = LESSER(added.start, self->spans[last].start);
        added.end = GREATER(added.end, self->spans[last].end);
        last++;
    }
    memmove(self->spans + first + 1, self->spans + last,
            (self->span_count - last) * sizeof self->spans[0]);
    self->spans[first] = added;
    self->span_count = self->span_count - (last - first) + 1;
}

static void on_burst_part(subscriber *base, const tap_burst *burst)
{
    saver *self = (saver *)base;
    if (!self->started || self->error) {
        return;
    }
    uint64_t margin = samples_in(self, BURST_MARGIN_S);
    span wanted = {GREATER(earlier_by(burst->start_sample, margin), self->backlog.start),
                   burst->end_sample + margin};
    if (wanted.start < wanted.end) {
        add_span(self, wanted);
    }
    if (burst->verdict != VERDICT_DECODED && !notes_add_undecoded(&self->notes, burst)) {
        note_error(self, ENOMEM);
    }
}

static void on_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    saver *self = (saver *)base;
    utc_text utc;
    const record_origin origin = origin_of(when, &utc);
    if (self->started && !self->error && !notes_add_record(&self->notes, record, &origin)) {
        note_error(self, ENOMEM);
    }
}

static void flush(subscriber *base)
{
    saver *self = (saver *)base;
    if (self->started) {
        advance_to(self, UINT64_MAX);
        notes_release(&self->notes, NULL, UINT64_MAX, UINT64_MAX);
        self->started = false;
    }
}

static void on_gap(subscriber *base, uint64_t lost_samples)
{
    (void)lost_samples;
    flush(base);
}

static bool has_failed(const subscriber *base)
{
    return ((const saver *)base)->error;
}

static bool close_saver(subscriber *base)
{
    saver *self = (saver *)base;
    self->say(NOTICE_NOTE, "saved %zu burst%s in %s", self->saved_count,
              self->saved_count == 1 ? "" : "s", self->folder);
    if (self->met_pulses) {
        self->say(NOTICE_ERROR, "--save needs samples, and a pulse file holds only timings");
    }
    if (self->error) {
        self->say(NOTICE_ERROR, "cannot save bursts in %s: %s", self->folder,
                  strerror(self->error));
    }
    bool succeeded = !self->error && !self->met_pulses;
    free(self);
    return succeeded;
}

subscriber *saver_subscriber(const char *folder, notifier say)
{
    int error = make_folders(folder, 0777);
    saver *self = error ? NULL : calloc(1, sizeof *self);
    if (!self) {
        error = error ? error : ENOMEM;
        say(NOTICE_ERROR, "cannot save bursts in %s: %s", folder, strerror(error));
        errno = error;
        return NULL;
    }
    self->base = (subscriber){.on_start = on_start,
                              .on_finish = flush,
                              .on_samples = on_samples,
                              .on_gap = on_gap,
                              .on_burst_part = on_burst_part,
                              .on_record = on_record,
                              .on_record_left_out = on_record,
                              .has_failed = has_failed,
                              .close = close_saver};
    self->say = say;
    self->folder = folder;
    return &self->base;
}
