#include "learn/trial.h"

#include <stdlib.h>
#include <string.h>

#include "learn/draft.h"
#include "makes/match.h"
#include "support/numeric.h"

enum {
    MOST_FOLDS = 12,
    NO_FOLD = MOST_FOLDS
};

typedef struct {
    size_t press, button;
} press_label;

typedef struct {
    const frame_table *table;
    const layout *found;
    press_label presses[MOST_SAMPLES]; /* those that hold their button's own code */
    size_t press_count;
    size_t folds[MOST_SAMPLES]; /* by press */
    bool named[MOST_SAMPLES];   /* by press */
    layout rest;
} judge;

bool fields_name_action(const fobrx_field *const *fields, size_t count, const char *label)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(fields[i]->name, "action") == 0) {
            return fields[i]->text && strcmp(fields[i]->text, label) == 0;
        }
    }
    return false;
}

static bool names_sample(const make *draft, const sample *sent, const char *label)
{
    const sighting seen = sample_sighting(sent);
    match found;
    if (match_make(draft, &seen, &found) != MATCH_FOUND || found.check == FOBRX_CHECK_FAILED) {
        return false;
    }
    field_list fields;
    read_fields(&fields, draft->fields, &found.plain);
    return fields_name_action(fields.pointers, fields.count, label);
}

static bool try_fold(judge *self, size_t fold)
{
    const frame_table *table = self->table;
    self->rest = *self->found;
    for (size_t row = 0; row < table->count; row++) {
        if (self->folds[table->samples[row]->press] == fold) {
            self->rest.sorted.groups[row] = GROUP_UNUSED;
        }
    }
    const layout_outcome outcome = layout_refit(table, &self->rest);
    document_error error = {.name = "the draft"};
    make *draft =
        outcome == LAYOUT_FOUND ? draft_compile("draft", table, &self->rest, &error) : NULL;
    for (size_t row = 0; draft && row < table->count; row++) {
        const sample *sent = table->samples[row];
        if (self->folds[sent->press] == fold) {
            self->named[sent->press] |=
                names_sample(draft, sent, table->heard->labels[sent->button]);
        }
    }
    make_free(draft);
    return outcome != LAYOUT_OUT_OF_MEMORY;
}

static void list_presses(judge *self)
{
    for (size_t row = 0, latest = SIZE_MAX; row < self->table->count; row++) {
        const sample *sent = self->table->samples[row];
        if (group_is_button(self->found->sorted.groups[row]) && sent->press != latest) {
            latest = sent->press;
            self->presses[self->press_count++] = (press_label){sent->press, sent->button};
        }
    }
}

/* A button's presses go to the folds in turn, so no fold has them all. Returns the folds in use. */
static size_t deal_folds(judge *self, trial *result)
{
    const size_t button_count = self->table->heard->button_count;
    for (size_t press = 0; press < self->table->heard->press_count; press++) {
        self->folds[press] = NO_FOLD;
    }
    /* It takes two presses of a button to see what rolls, and a third to try it on. */
    if (layout_rolls(self->found) && result->presses < button_count + 2) {
        return 0;
    }
    for (size_t button = 0; button < button_count; button++) {
        for (size_t at = 0; result->buttons[button].presses > 1 && at < self->press_count; at++) {
            if (self->presses[at].button == button) {
                self->folds[self->presses[at].press] = result->held_out++ % MOST_FOLDS;
            }
        }
    }
    return LESSER(result->held_out, (size_t)MOST_FOLDS);
}

bool trial_run(const frame_table *table, const layout *found, trial *result)
{
    judge *self = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    self->table = table;
    self->found = found;
    list_presses(self);
    *result = (trial){.presses = self->press_count};
    for (size_t at = 0; at < self->press_count; at++) {
        result->buttons[self->presses[at].button].presses++;
    }
    const size_t fold_count = deal_folds(self, result);
    bool done = true;
    for (size_t fold = 0; done && fold < fold_count; fold++) {
        done = try_fold(self, fold);
    }
    for (size_t at = 0; at < self->press_count; at++) {
        button_trial *button = &result->buttons[self->presses[at].button];
        button->held_out += self->folds[self->presses[at].press] != NO_FOLD;
        button->latest_is_named = self->named[self->presses[at].press];
        button->named += button->latest_is_named;
        result->named += button->latest_is_named;
    }
    free(self);
    return done;
}

bool trial_is_passed(const layout *found, const button_trial *button)
{
    /* A list of codes is whole once it has come round, though most of them were heard just once. */
    return button->held_out == 0 ||
           (found->lists_codes ? button->latest_is_named : 2 * button->named >= button->held_out);
}
