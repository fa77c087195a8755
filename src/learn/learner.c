/* Hears the recordings, lines the messages up, finds their layout, and judges the draft twice: on
 * presses that were held out, and by decoding the recordings with it. */
#include "learn/learner.h"

#include <stdlib.h>
#include <string.h>

#include "learn/draft.h"
#include "learn/findings.h"
#include "learn/playback.h"
#include "learn/widths.h"

/* With more messages than this out of line, the make would miss too many presses. */
static const double MOST_UNREAD_SHARE = 0.25;

enum {
    CIPHER_BITS = 28 /* so many that were found to roll are the whole of a cipher, near enough */
};

typedef struct {
    playback given;
    frame_table table;
    layout found;
    trial judged;
    bool named[MOST_SAMPLES]; /* by row: the draft names its press when decoding */
    bool needs_options;       /* but only with the user's decoding options */
} learner;

/* A counter shows only if the presses come in the order in which they were sent. */
static void copy_in_order(labelled_recording *sorted, const labelled_recording *given, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        size_t place = 0;
        while (place < index && !(sorted[place].range.from_s > given[index].range.from_s &&
                                  strcmp(sorted[place].title, given[index].title) == 0)) {
            place++;
        }
        memmove(sorted + place + 1, sorted + place, (index - place) * sizeof *sorted);
        sorted[place] = given[index];
    }
}

static bool take_labels(learner *self)
{
    if (!is_make_name(self->given.name)) {
        return refuse(self->given.cause, "a make's name takes up to 40 of a-z, 0-9, - and _");
    }
    for (size_t index = 0; index < self->given.count; index++) {
        const labelled_recording *recording = &self->given.recordings[index];
        if (strlen(recording->label) > MOST_LABEL_BYTES) {
            return refuse(self->given.cause, "%s: a label takes up to %d bytes", recording->title,
                          MOST_LABEL_BYTES);
        }
        if (samples_button_of(&self->given.heard, recording->label) == MOST_BUTTONS) {
            return refuse(self->given.cause, "%s: more than %d buttons", recording->title,
                          MOST_BUTTONS);
        }
    }
    return self->given.count > 0 ||
           refuse(self->given.cause, "there is no recording to learn from");
}

/* The first button that no sample has; past the last if all have one. */
static size_t unheard_button(const learner *self, const sample *const *samples, size_t count)
{
    bool heard[MOST_BUTTONS + 1] = {false};
    for (size_t at = 0; at < count; at++) {
        heard[samples[at]->button] = true;
    }
    size_t button = 0;
    while (button < self->given.heard.button_count && heard[button]) {
        button++;
    }
    return button;
}

static bool hear_every_button(learner *self)
{
    const sample_list *heard = &self->given.heard;
    if (!playback_hear(&self->given)) {
        return false;
    }
    const sample *samples[MOST_SAMPLES];
    for (size_t at = 0; at < heard->count; at++) {
        samples[at] = &heard->samples[at];
    }
    const size_t unheard = unheard_button(self, samples, heard->count);
    return unheard == heard->button_count ||
           refuse(self->given.cause,
                  "'%s' has no clear frame; see what fobrx inspect says of it, and record it "
                  "again or leave it out",
                  heard->labels[unheard]);
}

static bool line_up_messages(learner *self, fobrx_coding coding)
{
    fobrx_config config = self->given.config;
    config.coding = coding;
    frame_table *table = &self->table;
    document_error error = {.name = "the draft"};
    if (!frame_table_fill(table, &self->given.heard, &config, &error)) {
        return refuse(self->given.cause, "no make can describe these recordings: %s", error.text);
    }
    const size_t unheard = unheard_button(self, table->samples, table->count);
    if (unheard < self->given.heard.button_count) {
        return refuse(self->given.cause,
                      "'%s' has no clear frame like the others', which are %zu symbols of %s at "
                      "%.0f us; record it again or leave it out",
                      self->given.heard.labels[unheard], table->format.model->symbol_count,
                      fobrx_coding_name(table->format.model->code.coding),
                      code_unit(&table->format.model->code));
    }
    return (double)table->unread_count <= MOST_UNREAD_SHARE * (double)self->given.heard.count ||
           refuse(self->given.cause,
                  "%zu of %zu messages start or end at other bits than the rest, and no fixed word "
                  "shows where their data lie; record them again, closer by",
                  table->unread_count, self->given.heard.count);
}

/* Where nothing that stands still follows the changing bits, the alignment cannot see that a code
 * is differential. A counter that shows only in that reading does. */
static bool may_hide_counter(const learner *self)
{
    const frame_format *format = &self->table.format;
    return self->given.config.coding == FOBRX_CODING_AUTO &&
           format_coding(format) == FOBRX_CODING_MANCHESTER && format->source == BITS_ARE_SYMBOLS &&
           !(format->view & VIEW_XOR_CHAIN) && !format->is_cyclic && self->found.varies &&
           !self->found.lists_codes && self->found.counter.count == 0;
}

static bool find_layout(learner *self)
{
    layout_outcome outcome = layout_find(&self->table, &self->found);
    if (may_hide_counter(self)) {
        if (!line_up_messages(self, FOBRX_CODING_DIFF_MANCHESTER)) {
            return false;
        }
        if (layout_find(&self->table, &self->found) == LAYOUT_FOUND &&
            layout_count(&self->found, ROLE_COUNTER) >= DIGIT_BITS) {
            return true;
        }
        if (!line_up_messages(self, FOBRX_CODING_AUTO)) {
            return false;
        }
        outcome = layout_find(&self->table, &self->found);
    }
    if (outcome == LAYOUT_OUT_OF_MEMORY) {
        return refuse(self->given.cause, "out of memory");
    }
    if (outcome != LAYOUT_FOUND) {
        findings_write_no_layout(self->given.cause, &self->table, &self->found, outcome);
    }
    return outcome == LAYOUT_FOUND;
}

/* A press may pass through another button's code, but a recording of nothing else is mislabelled.
 */
static bool labels_agree(const learner *self)
{
    const frame_table *table = &self->table;
    const size_t *groups = self->found.sorted.groups;
    for (size_t row = 0; row < table->count; row++) {
        const sample *sent = table->samples[row];
        const sample *owner = NULL;
        bool has_own_code = groups[row] != GROUP_UNUSED;
        for (size_t other = 0; !has_own_code && other < table->count; other++) {
            if (group_is_button(groups[other])) {
                has_own_code = table->samples[other]->recording == sent->recording;
                owner = memcmp(table->rows[other], table->rows[row], table->width) == 0
                            ? table->samples[other]
                            : owner;
            }
        }
        if (!has_own_code && owner) {
            return refuse(self->given.cause, "%s is labelled '%s', but holds the code of '%s'",
                          self->given.recordings[sent->recording].title,
                          self->given.heard.labels[sent->button],
                          self->given.heard.labels[owner->button]);
        }
    }
    return true;
}

static bool names_held_out_presses(learner *self)
{
    if (!trial_run(&self->table, &self->found, &self->judged)) {
        return refuse(self->given.cause, "out of memory");
    }
    for (size_t button = 0; button < self->given.heard.button_count; button++) {
        if (!trial_is_passed(&self->found, &self->judged.buttons[button])) {
            findings_write_failed_trial(self->given.cause, &self->table, &self->found,
                                        &self->judged, button);
            return false;
        }
    }
    /* With one press of each button, a make that names the remote knows better than the bits. */
    const bool is_misread = self->table.format.model->is_known_to_roll &&
                            self->judged.presses == self->given.heard.button_count &&
                            layout_count(&self->found, ROLE_ROLLING) < CIPHER_BITS;
    return !is_misread ||
           refuse(self->given.cause,
                  "this is a rolling code, and one press of each button does not show which "
                  "bits roll; record each three times");
}

/* The first row of a button whose presses the decoder named no more than half of; else the count.
 */
static size_t first_unnamed_row(const learner *self)
{
    const frame_table *table = &self->table;
    size_t named_presses[MOST_BUTTONS] = {0};
    for (size_t row = 0, latest = SIZE_MAX; row < table->count; row++) {
        if (self->named[row] && table->samples[row]->press != latest) {
            latest = table->samples[row]->press;
            named_presses[table->samples[row]->button]++;
        }
    }
    size_t row = 0;
    for (; row < table->count; row++) {
        const size_t button = self->found.sorted.groups[row];
        if (group_is_button(button) && !self->named[row] &&
            2 * named_presses[button] <= self->judged.buttons[button].presses) {
            break;
        }
    }
    return row;
}

/* The held-out presses tried its bits. This tries its timing and framing, and without the options
 * that the user may have needed, since a make should stand in for them. */
static bool names_recordings(learner *self)
{
    document_error error = {.name = "the draft"};
    make *draft = draft_compile(self->given.name, &self->table, &self->found, &error);
    if (!draft) {
        return refuse(self->given.cause, "no make can describe these recordings: %s", error.text);
    }
    bool read = playback_try(&self->given, draft, &(fobrx_config)FOBRX_CONFIG_INIT, &self->table,
                             self->named);
    self->needs_options = read && first_unnamed_row(self) < self->table.count;
    read = read && (!self->needs_options || playback_try(&self->given, draft, &self->given.config,
                                                         &self->table, self->named));
    make_free(draft);
    const size_t row = first_unnamed_row(self);
    if (!read || row == self->table.count) {
        return read;
    }
    const sample *sent = self->table.samples[row];
    return refuse(self->given.cause,
                  "%s: the draft fits the bits of '%s', but the decoder does not name its press at "
                  "%.3f s; the pulse widths differ from the others', or another make takes it",
                  self->given.recordings[sent->recording].title,
                  self->given.heard.labels[sent->button], sent->time.from_s);
}

static void write_unused_recordings(FILE *stream, const learner *self)
{
    size_t unused = self->given.count;
    for (size_t row = 0; row < self->table.count; row++) {
        unused -= row == 0 ||
                  self->table.samples[row]->recording != self->table.samples[row - 1]->recording;
    }
    if (unused > 0) {
        fprintf(stream, "%zu of the %zu recordings held no new, clear frame of the remote.\n",
                unused, self->given.count);
    }
}

static bool write_texts(const learner *self, learnt_make *learnt)
{
    size_t size;
    FILE *memory = open_memstream(&learnt->findings, &size);
    if (memory) {
        findings_write(memory, &self->table, &self->found, &self->judged);
        write_unused_recordings(memory, self);
        fputs(self->needs_options ? "It needs the decoding options that it was learnt with.\n" : "",
              memory);
    }
    if (memory && fclose(memory) == 0) {
        learnt->make_text =
            draft_text(self->given.name, learnt->findings, &self->table, &self->found);
    }
    return learnt->make_text || refuse(self->given.cause, "out of memory");
}

static bool learn(learner *self, learnt_make *learnt)
{
    if (!take_labels(self) || !hear_every_button(self) ||
        !line_up_messages(self, self->given.config.coding)) {
        return false;
    }
    if (find_layout(self) && names_held_out_presses(self)) {
        return labels_agree(self) && names_recordings(self) && write_texts(self, learnt);
    }
    const char *protocol = self->table.format.model->protocol;
    if (protocol) {
        fprintf(self->given.cause, ". fobrx decode already names it as %s", protocol);
    }
    return false;
}

bool learn_make(const char *name, const labelled_recording *recordings, size_t count,
                const fobrx_config *config, learnt_make *learnt)
{
    *learnt = (learnt_make){0};
    fobrx_makes *built_in = NULL;
    learner *self = calloc(1, sizeof *self);
    labelled_recording *sorted = calloc(count + 1, sizeof *sorted);
    FILE *cause = self && sorted ? fmemopen(learnt->error, sizeof learnt->error - 1, "w") : NULL;
    bool done = cause && (config->makes || fobrx_makes_create(&built_in) == FOBRX_OK);
    if (done) {
        self->given.name = name;
        copy_in_order(sorted, recordings, count);
        self->given.recordings = sorted;
        self->given.count = count;
        self->given.config = *config;
        self->given.config.makes = built_in ? built_in : config->makes;
        self->given.config.each_frame = false;
        self->given.cause = cause;
        done = learn(self, learnt);
    }
    if (cause) {
        fclose(cause);
    }
    if (!done) {
        learnt_make_clear(learnt);
    }
    if (!done && !learnt->error[0]) {
        snprintf(learnt->error, sizeof learnt->error, "out of memory");
    }
    fobrx_makes_destroy(built_in);
    free(sorted);
    free(self);
    return done;
}

void learnt_make_clear(learnt_make *learnt)
{
    free(learnt->make_text);
    free(learnt->findings);
    learnt->make_text = learnt->findings = NULL;
}
