#include "learn/findings.h"

#include <stdarg.h>
#include <string.h>

#include "inspect/values.h"
#include "learn/widths.h"
#include "support/numeric.h"

enum {
    MOST_ODDS_DIGITS = 9
};

static void write_part(FILE *stream, const layout *found, unsigned roles, const char *words)
{
    if (layout_count(found, roles) > 0) {
        fputs("Bits ", stream);
        layout_write_places(stream, found, roles);
        fprintf(stream, " %s.\n", words);
    }
}

static void write_frame(FILE *stream, const frame_table *table, const trial *judged)
{
    const frame_format *format = &table->format;
    const size_t buttons = table->heard->button_count;
    fprintf(stream, "%zu bits of %s at %.0f us, from %zu press%s of %zu button%s.\n", table->width,
            fobrx_coding_name(format_coding(format)), code_unit(&format->model->code),
            judged->presses, judged->presses == 1 ? "" : "es", buttons, plural((double)buttons));
    for (view_flag flag = 1; flag < VIEW_END; flag *= 2) {
        if (format->view & flag) {
            fprintf(stream, "%s\n", view_explanation(flag));
        }
    }
    if (format->source != BITS_ARE_SYMBOLS) {
        fprintf(stream, "Read as %s, which gives every frame one length.\n",
                format->source == BITS_ARE_LEVELS ? "levels" : "periods of a square wave");
    }
    if (format->sync_word[0]) {
        fprintf(stream, "Bits count from the end of the sync word, %s.\n", format->sync_word);
    }
}

static void write_fields(FILE *stream, const frame_table *table, const layout *found)
{
    write_part(stream, found, ROLE_FIXED, "never change: the serial");
    write_part(stream, found, ROLE_BUTTON,
               table->heard->button_count > 1
                   ? "tell the buttons apart"
                   : "may be the button: record a second one to be sure");
    write_part(stream, found, ROLE_COUNTER, "count presses; the counter's width is a guess");
    write_part(stream, found, ROLE_ROLLING,
               found->varies ? "change though the button is the same"
                             : "differ as encrypted bits do, and are not relied on");
    write_part(stream, found, ROLE_UNSURE, "may change at a later press, and are not relied on");
    if (found->check.at_count > 0) {
        char words[CHECKSUM_TEXT_SIZE];
        snprintf(words, sizeof words, "are a check (%s); the odds against chance pass 10^%.0f to 1",
                 check_type_names[found->check.type],
                 fmin(floor(found->check.odds_bits * log10(2)), MOST_ODDS_DIGITS));
        write_part(stream, found, ROLE_CHECK, words);
    } else {
        fputs("No checksum stands out from chance; more buttons might show one.\n", stream);
    }
}

static void write_messages(FILE *stream, const frame_table *table, const layout *found)
{
    size_t nameless = 0;
    for (size_t row = 0; row < table->count; row++) {
        nameless += found->sorted.groups[row] >= GROUP_CLOSING;
    }
    if (nameless > 0) {
        fputs("A code that ends a press, or that several buttons send, gets no action.\n", stream);
    }
    if (found->lists_codes) {
        fputs("A button sends several codes. Each is taken as fixed, and gets its label.\n",
              stream);
    }
    if (table->heard->button_count == 1 && found->varies && found->counter.count == 0 &&
        layout_count(found, ROLE_ROLLING) <= WIDEST_COMMAND_BITS) {
        fputs("If the recording holds several buttons, give each its own label and time.\n",
              stream);
    }
    const size_t left_out = found->sorted.stranger_count + table->unread_count;
    if (left_out > 0) {
        fprintf(stream, "Left out as damaged, or as another remote's: %zu message%s.\n", left_out,
                plural((double)left_out));
    }
}

static void write_trial(FILE *stream, const frame_table *table, const layout *found,
                        const trial *judged)
{
    if (judged->held_out == 0) {
        fputs(
            layout_rolls(found)
                ? "Not tried on a new press, since none was to spare. Record each button three "
                  "times to be sure.\n"
                : "Not tried on a new press, since each button was pressed once. It is taken as a "
                  "fixed code; if it rolls, no new press will be named.\n",
            stream);
        return;
    }
    fprintf(stream, "Tried on new presses: %zu of %zu were named by a draft from the others.\n",
            judged->named, judged->held_out);
    const char *separator = "Pressed only once, and so not tried: ";
    for (size_t button = 0; button < table->heard->button_count; button++) {
        if (judged->buttons[button].held_out == 0) {
            fprintf(stream, "%s'%s'", separator, table->heard->labels[button]);
            separator = ", ";
        }
    }
    fputs(*separator == ',' ? ".\n" : "", stream);
}

void findings_write(FILE *stream, const frame_table *table, const layout *found,
                    const trial *judged)
{
    write_frame(stream, table, judged);
    write_fields(stream, table, found);
    write_messages(stream, table, found);
    write_trial(stream, table, found, judged);
}

bool refuse(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    return false;
}

static void write_rolling_places(FILE *stream, const layout *found)
{
    fputs("bits ", stream);
    layout_write_places(stream, found, ROLE_ROLLING | ROLE_COUNTER | ROLE_UNSURE);
}

void findings_write_no_layout(FILE *stream, const frame_table *table, const layout *found,
                              layout_outcome outcome)
{
    if (outcome == LAYOUT_NO_SERIAL) {
        fputs("too few bits stand still to keep other remotes out, since ", stream);
        write_rolling_places(stream, found);
        fputs(" change: the serial is encrypted or scrambled, or several remotes were recorded",
              stream);
        return;
    }
    const sample *one = table->samples[found->confused[0]];
    const sample *other = table->samples[found->confused[1]];
    fprintf(stream, "no bits tell '%s' from ", table->heard->labels[one->button]);
    fprintf(stream, one->button == other->button ? "a code that other buttons send too" : "'%s'",
            table->heard->labels[other->button]);
    if (!layout_rolls(found)) {
        const bool is_same = one->symbol_count == other->symbol_count &&
                             memcmp(one->symbols, other->symbols, one->symbol_count) == 0;
        fputs(is_same ? ": both recordings hold the same code"
                      : ": they differ only in a toggle, or outside the bits that line up in every "
                        "message",
              stream);
        return;
    }
    fputs(outcome == LAYOUT_SAME_BITS ? ": they differ only in "
                                      : " for sure: they differ only in ",
          stream);
    write_rolling_places(stream, found);
    if (!found->varies) {
        fputs(", which look like a rolling code; record each button three times, to show whether "
              "they are",
              stream);
        return;
    }
    fputs(", which change from press to press or lie beside bits that do. They are one button, or "
          "the button is encrypted, or it takes more presses to find it",
          stream);
}

void findings_write_failed_trial(FILE *stream, const frame_table *table, const layout *found,
                                 const trial *judged, size_t button)
{
    fprintf(stream,
            "the make would not name a new press of '%s': a draft from the other presses named %zu "
            "of %zu. ",
            table->heard->labels[button], judged->buttons[button].named,
            judged->buttons[button].held_out);
    if (!layout_rolls(found)) {
        fputs("Its presses send codes that were not heard before; press it until they come round, "
              "and see that its recording holds no other button",
              stream);
        return;
    }
    fputs("These presses do not show where the changing part (", stream);
    write_rolling_places(stream, found);
    fputs(") ends; record more of each button, and only one button under each label", stream);
}
