/* fobrx inspect: explains recordings, through taps on the pipeline that decode runs. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/commands/recording.h"
#include "cli/options/inspect_options.h"
#include "cli/terminal/advice.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/stop.h"
#include "inspect/pass.h"
#include "inspect/text.h"
#include "inspect/values.h"
#include "learn/presses.h"
#include "learn/text_comparison.h"
#include "output/json.h"

typedef void (*text_writer)(const text_page *page, const json_t *object);

typedef struct {
    inspect_settings settings;
    press_list presses;
    bool printed;

    /* The recording at hand. */
    size_t file_index;
    inspection_pass pass;
    inspection *seen;
    FILE *spool; /* its bursts wait here, since its summary comes first and is known last */
} inspector;

static void print_object(const inspector *self, FILE *stream, const json_t *object,
                         text_writer write_text)
{
    if (self->settings.json) {
        json_dumpf(object, stream, RECORD_JSON_FLAGS);
        fputc('\n', stream);
    } else {
        write_text(&(text_page){stream, wants_colour(stdout)}, object);
    }
}

static void on_record(json_t *object, const fobrx_record *record, void *user)
{
    inspector *self = user;
    const selection *wanted = &self->settings.wanted;
    const time_range lasting = {record->time_s, record->time_s + record->duration_s};
    if (wanted->burst == 0 && ranges_overlap(lasting, wanted->range)) {
        presses_add(&self->presses, object, self->file_index);
    }
}

static void on_burst(const json_t *burst, void *user)
{
    inspector *self = user;
    if (!self->settings.compare_only) {
        print_object(self, self->spool, burst, write_burst_text);
    }
}

static const char *advice_for(const inspector *self)
{
    if (pipeline_stats(&self->pass.run).records == 0 &&
        file_source_facts(self->pass.run.source).rate_assumed) {
        return "the true sample rate, with -s";
    }
    return self->seen->queue.given_out > 0
               ? NULL
               : "recording again: press the button close by, with the fob's frequency in the band";
}

static json_t *describe_recording(const inspector *self)
{
    const file_facts facts = file_source_facts(self->pass.run.source);
    const fobrx_config *config = &self->pass.run.active;
    const fobrx_stats stats = pipeline_stats(&self->pass.run);
    const background *air = &self->seen->air;
    const bool sampled = config->input != FOBRX_INPUT_PULSES;
    const bool iq = sampled && config->input != FOBRX_INPUT_ENVELOPE && stats.samples > 0;
    const double clipped = iq ? (double)stats.clipped_samples / (double)stats.samples : NAN;
    json_t *dc = iq ? json_pack("[oo]", json_rounded(background_dc(air, 0), 4),
                                json_rounded(background_dc(air, 1), 4))
                    : json_null();
    /* clang-format off */
    return json_pack("{ss so so sb so so so sI so so so sI sI ss? so}",
                     "type", "recording",
                     "format", text_to_json(facts.format),
                     "rate_hz", json_rounded(sampled ? config->sample_rate_hz : NAN, 0),
                     "rate_assumed", facts.rate_assumed,
                     "center_hz", json_rounded(config->center_freq_hz > 0 ? config->center_freq_hz : NAN, 0),
                     "duration", json_rounded(pipeline_elapsed_s(&self->pass.run), 6),
                     "samples", json_rounded(sampled ? (double)stats.samples : NAN, 0),
                     "invalid_samples", (json_int_t)stats.invalid_samples,
                     "noise_dbfs", json_rounded(background_noise_dbfs(air), 1),
                     "dc", dc,
                     "clipped", json_rounded(clipped, 6),
                     "bursts", (json_int_t)self->seen->queue.given_out,
                     "records", (json_int_t)stats.records,
                     "advice", advice_for(self),
                     "file", text_to_json(self->seen->file));
    /* clang-format on */
}

static bool print_report(inspector *self, const json_t *recording)
{
    if (self->settings.compare_only) {
        return true;
    }
    if (self->printed && !self->settings.json) {
        putchar('\n');
    }
    self->printed = true;
    print_object(self, stdout, recording, write_recording_text);
    if (ferror(self->spool) || fseek(self->spool, 0, SEEK_SET) != 0) {
        say_error("cannot keep the list of bursts in a temporary file: %s", strerror(errno));
        return false;
    }
    char block[BUFSIZ];
    size_t count;
    do {
        count = fread(block, 1, sizeof block, self->spool);
    } while (fwrite(block, 1, count, stdout) == sizeof block);
    fflush(stdout);
    return true;
}

/* Drawn in memory first, so that a failure to draw leaves an older picture as it was. */
static bool save_picture(const inspector *self, const json_t *recording)
{
    const char *path = self->settings.picture_path;
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    const char *failure =
        memory ? picture_write(memory, self->settings.format, self->seen, recording) : NULL;
    if (!memory || fclose(memory) != 0) {
        failure = strerror(errno);
    }
    if (!failure) {
        FILE *file = fopen(path, "wb");
        const bool written = file && fwrite(bytes, 1, size, file) == size;
        failure = file && fclose(file) == 0 && written ? NULL : strerror(errno);
    }
    free(bytes);
    if (failure) {
        say_error("cannot write %s: %s", path, failure);
    }
    return !failure;
}

static bool choice_exists(const inspector *self, const char *name)
{
    const selection *wanted = &self->settings.wanted;
    const uint64_t bursts = self->seen->queue.given_out;
    const double length_s = pipeline_elapsed_s(&self->pass.run);
    if (wanted->range.from_s > 0 && wanted->range.from_s >= length_s) {
        say_error("%s: --from lies past its end, at %.3f s", name, length_s);
    } else if (wanted->burst > bursts) {
        say_error("%s: there is no burst %" PRIu64 ": it has %" PRIu64, name, wanted->burst,
                  bursts);
    } else if (wanted->burst > 0 && self->seen->listed == 0) {
        say_error("%s: burst %" PRIu64 " does not lie between --from and --to", name,
                  wanted->burst);
    } else {
        return true;
    }
    return false;
}

static void read_recording(inspector *self, source *file)
{
    self->pass = (inspection_pass){.seen = self->seen,
                                   .redraws_overview = self->seen->wanted.picture,
                                   .on_record = on_record,
                                   .user = self};
    pass_start(&self->pass, file, &self->settings.config);
    progress_bar bar = progress_start();
    while (!stop_requested() && pass_step(&self->pass)) {
        progress_update(&bar, &self->pass.run);
    }
    pass_finish(&self->pass);
    clear_transient_line();
}

/* What was read before a failure or Ctrl-C is still reported. */
static bool explain(inspector *self, source *file, const char *name)
{
    read_recording(self, file);
    warn_of_overlong_frames(name, &self->pass.run);
    json_t *recording = describe_recording(self);
    bool done = recording && print_report(self, recording) && choice_exists(self, name) &&
                (!self->settings.picture_path || save_picture(self, recording));
    const char *failure =
        !recording || self->seen->out_of_memory ? strerror(ENOMEM) : self->pass.run.error;
    if (failure && !stop_requested()) {
        say_error("%s: %s", name, failure);
        done = false;
    }
    json_decref(recording);
    return done;
}

static bool inspect_file(inspector *self, const char *path)
{
    source *file = open_recording(path, &self->settings.input);
    if (!file) {
        return false;
    }
    bool done = false;
    self->seen = calloc(1, sizeof *self->seen);
    self->spool = self->seen ? tmpfile() : NULL;
    if (self->spool) {
        self->seen->wanted = self->settings.wanted;
        self->seen->file = file_path_without_format(path);
        self->seen->on_burst = on_burst;
        self->seen->user = self;
        done = explain(self, file, recording_name(path));
        fclose(self->spool);
        inspection_free(self->seen);
    } else {
        say_error("cannot make a temporary file for the list of bursts: %s", strerror(errno));
        free(self->seen);
    }
    file->close(file);
    return done;
}

static void note_lone_messages(const press_list *list)
{
    enum {
        MOST_LISTED = 8
    };
    size_t count = 0;
    for (size_t at = 0; at < list->count; at++) {
        const json_t *record = list->presses[at].record;
        if (presses_is_alone(list, at) && count++ < MOST_LISTED) {
            say_note("not compared, as no other message is like it: %s at %.3f s, %ld bits of %s",
                     file_title(text_at(record, "file")), number_at(record, "time"),
                     list->presses[at].bit_count, text_at(record, "coding"));
        }
    }
    if (count > 0) {
        say_note("%zu of %zu messages %s left out; --one-remote compares all of one format", count,
                 list->count, count == 1 ? "was" : "were");
    }
}

static bool print_comparisons(inspector *self)
{
    press_list *list = &self->presses;
    bool any = false;
    (self->settings.one_remote ? presses_sort_as_one : presses_sort)(list);
    for (size_t leader = 0; leader < list->count; leader++) {
        json_t *comparison = presses_compare(list, leader);
        if (!comparison) {
            say_error("cannot compare the presses: %s", strerror(ENOMEM));
            return false;
        }
        if (json_is_object(comparison)) {
            if (self->printed && !self->settings.json) {
                putchar('\n');
            }
            print_object(self, stdout, comparison, write_comparison_text);
            any = self->printed = true;
        }
        json_decref(comparison);
    }
    if (any) {
        fflush(stdout);
        note_lone_messages(list);
    }
    if (list->left_out > 0) {
        say_warning("only the first %d messages were compared; choose others with --from",
                    MOST_PRESSES);
    }
    if (!any && self->settings.compare_only) {
        say_note("nothing to compare: no transmitter sent two messages (there %s %zu in all)",
                 list->count == 1 ? "is" : "are", list->count);
    }
    return true;
}

int inspect_command(int argc, char **argv)
{
    inspector self = {0};
    int status;
    if (!read_inspect_options(argc, argv, &self.settings, &status)) {
        return status;
    }
    catch_stop_signals();
    bool done = true;
    for (;
         self.file_index < (size_t)self.settings.path_count && !stop_requested() && !ferror(stdout);
         self.file_index++) {
        done &= inspect_file(&self, self.settings.paths[self.file_index]);
    }
    done &= print_comparisons(&self);
    presses_clear(&self.presses);
    status = finish_output();
    obey_stop_signal();
    return done ? status : EXIT_FAILURE;
}
