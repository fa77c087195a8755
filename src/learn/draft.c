#include "learn/draft.h"

#include <inttypes.h>
#include <string.h>

#include "support/numeric.h"

static const unsigned SERIAL_ROLES = ROLE_FIXED | ROLE_SPARE;
/* A pause varies more than the clock does, and with the symbols beside it. */
static const range PAUSE_SPREAD = {0.7F, 1.4F};
enum {
    PROVING_BITS = 16, /* fixed and checked; with fewer, the pause has to help */
    ENCRYPTED_BITS = 8,
    MOST_ODDS_DIGITS = 9,
    LINE_BITS = 32
};

/* Moves `first` to the next run of bits with these roles, and gives its length; 0 at the end. */
static size_t next_run(const layout *found, unsigned roles, size_t *first)
{
    while (*first < found->width && !(found->roles[*first] & roles)) {
        (*first)++;
    }
    size_t count = 0;
    while (*first + count < found->width && (found->roles[*first + count] & roles)) {
        count++;
    }
    return count;
}

static void write_span(FILE *stream, size_t from, size_t to)
{
    fprintf(stream, from == to ? "%zu" : "%zu-%zu", from, to);
}

static void write_places(FILE *stream, const layout *found, unsigned roles)
{
    const bool turned = roles == ROLE_COUNTER && (found->counter_way & COUNTS_LOW_BIT_FIRST);
    const char *space = "";
    for (size_t first = 0, count; (count = next_run(found, roles, &first)); first += count) {
        fputs(space, stream);
        write_span(stream, turned ? first + count - 1 : first, turned ? first : first + count - 1);
        space = " ";
    }
}

static void write_part(FILE *stream, const char *prefix, const layout *found, unsigned roles,
                       const char *words)
{
    if (layout_count(found, roles) > 0) {
        fprintf(stream, "%sBits ", prefix);
        write_places(stream, found, roles);
        fprintf(stream, " %s.\n", words);
    }
}

static bool rolls(const layout *found)
{
    return !found->several_codes && layout_count(found, ROLE_COUNTER | ROLE_ROLLING) > 0;
}

void draft_write_findings(FILE *stream, const char *prefix, const sample_list *list,
                          const layout *found)
{
    const line_code *code = &found->model->code;
    fprintf(stream, "%s%zu bits of %s at %.0f us, from %zu message%s of %zu button%s.\n", prefix,
            found->width, fobrx_coding_name(code->coding), code_unit(code), list->count,
            list->count == 1 ? "" : "s", list->button_count, list->button_count == 1 ? "" : "s");
    write_part(stream, prefix, found, SERIAL_ROLES, "never change: the serial");
    write_part(stream, prefix, found, ROLE_BUTTON,
               list->button_count > 1 ? "tell the buttons apart"
                                      : "may be the button: record a second one to be sure");
    write_part(stream, prefix, found, ROLE_COUNTER,
               "count presses; the counter's width is a guess");
    write_part(stream, prefix, found, ROLE_ROLLING, "change though the button is the same");
    if (found->has_check) {
        char words[CHECKSUM_TEXT_SIZE];
        snprintf(words, sizeof words, "are a check (%s); the odds against chance pass 10^%.0f to 1",
                 check_type_names[found->check.type],
                 fmin(floor(found->check.odds_bits * log10(2)), MOST_ODDS_DIGITS));
        write_part(stream, prefix, found, ROLE_CHECK, words);
    } else {
        fprintf(stream, "%sNo checksum stands out from chance; more buttons might show one.\n",
                prefix);
    }
    if (found->several_codes) {
        fprintf(stream,
                "%sA recording holds several codes. Each is taken as fixed, and gets its label.\n",
                prefix);
    } else if (!rolls(found)) {
        fprintf(stream, "%s%s\n", prefix,
                found->repeated_buttons > 0 ? "A fixed code: a button sent the same bits again."
                : layout_count(found, ROLE_BUTTON) >= SUSPECT_BUTTON_BITS
                    ? "So many bits change that it may be a rolling code: record several presses "
                      "of each button."
                    : "Taken as a fixed code; two presses in one recording would prove it.");
    }
}

static void write_timing(FILE *stream, const layout *found)
{
    const line_code *code = &found->model->code;
    const float unit_us = code_unit(code);
    fprintf(stream, "coding: %s\nunit_us: %.0f\n", fobrx_coding_name(code->coding), unit_us);
    if (code->coding == FOBRX_CODING_PWM || code->coding == FOBRX_CODING_PPM ||
        code->coding == FOBRX_CODING_SLOT) {
        for (size_t symbol = 0; symbol < code->symbol_count; symbol++) {
            const symbol_shape shape = code_shape(code, symbol);
            fputs(symbol ? ", [" : "symbols: [[", stream);
            if (shape.lead > 0) {
                fprintf(stream, "gap %.2f, ", shape.lead / unit_us);
            }
            fprintf(stream, "pulse %.2f", shape.pulse / unit_us);
            if (shape.trail > 0) {
                fprintf(stream, ", gap %.2f", shape.trail / unit_us);
            }
            fputc(']', stream);
        }
        fputs("]\n", stream);
    }
    fprintf(stream, "length: %zu\n", found->length);
}

/* NaN for a message of one frame. */
static float pause_units(const sample *sent)
{
    const line_code *code = &sent->code;
    const float trail_us = code->coding == FOBRX_CODING_PPM
                               ? 0
                               : code_shape(code, sent->symbols[sent->symbol_count - 1]).trail;
    return (sent->spacing_us - code_shape(code, sent->symbols[0]).lead - trail_us) /
           code_unit(code);
}

/* Buttons may repeat at different rates. Of each the shortest pause counts, as frames get lost. */
static range pauses_of(const sample_list *list)
{
    range pauses = {NAN, NAN};
    for (size_t button = 0; button < list->button_count; button++) {
        float shortest = NAN;
        for (const sample *sent = list->samples; sent < list->samples + list->count; sent++) {
            shortest = sent->button == button ? fminf(shortest, pause_units(sent)) : shortest;
        }
        pauses = (range){fminf(pauses.least, shortest), fmaxf(pauses.most, shortest)};
    }
    return pauses;
}

static void write_framing(FILE *stream, const sample_list *list, const layout *found)
{
    const sample *model = found->model;
    if (found->has_start || found->has_stop) {
        fputs(found->has_start ? "start: zero\n" : "stop: zero\n", stream);
        fputs(model->printed_bits == found->width ? "trim_bits: true\n" : "", stream);
    }
    const range pauses = pauses_of(list);
    /* Strangers often share fixed bits, but pass a check only by chance. */
    const size_t proof = layout_count(found, ROLE_FIXED) + 2 * layout_count(found, ROLE_CHECK);
    if (proof < PROVING_BITS && pauses.least > 2) {
        fprintf(stream, "pause: %.0f..%.0f\n", floorf(PAUSE_SPREAD.least * pauses.least),
                ceilf(PAUSE_SPREAD.most * pauses.most));
    }
}

static void write_fixed(FILE *stream, const layout *found)
{
    if (layout_count(found, ROLE_FIXED) > 0) {
        fputs("\n# These keep other remotes out. Remove them to name every remote of this model.\n"
              "fixed:\n",
              stream);
    }
    for (size_t first = 0, count; (count = next_run(found, ROLE_FIXED, &first)); first += count) {
        count = LESSER(count, (size_t)LINE_BITS);
        fputs("  ", stream);
        write_span(stream, first, first + count - 1);
        fprintf(stream, ": %.*s\n", (int)count, found->bits[0] + first);
    }
    if (found->has_check) {
        char text[CHECKSUM_TEXT_SIZE];
        checksum_describe(&found->check, text);
        fprintf(stream, "\n# Its constant may hold for this remote only.\nchecks:\n  - %s\n", text);
    }
}

static void write_field(FILE *stream, const layout *found, unsigned roles, const char *head,
                        const char *tail)
{
    if (layout_count(found, roles) > 0) {
        fputs(head, stream);
        write_places(stream, found, roles);
        fputs(tail, stream);
    }
}

static void write_actions(FILE *stream, const sample_list *list, const layout *found)
{
    /* With the spare bits, a button that differs only there does not get another's name. */
    const unsigned roles = layout_count(found, ROLE_BUTTON | ROLE_SPARE) <= MOST_VALUE_BITS
                               ? ROLE_BUTTON | ROLE_SPARE
                               : ROLE_BUTTON;
    const int digits = (int)(layout_count(found, roles) + 3) / 4;
    write_field(stream, found, roles, "  action:\n    bits: ", "\n    names:\n");
    uint64_t values[MOST_SAMPLES];
    for (size_t at = 0; digits > 0 && at < list->count; at++) {
        values[at] = layout_value(found, at, roles);
        size_t same = 0;
        while (values[same] != values[at]) {
            same++;
        }
        if (same < at) {
            continue;
        }
        fprintf(stream, "      0x%0*" PRIx64 ": '", digits, values[at]);
        for (const char *letter = list->labels[list->samples[at].button]; *letter; letter++) {
            fprintf(stream, *letter == '\'' ? "'%c" : "%c", *letter);
        }
        fputs("'\n", stream);
    }
}

void draft_write_make(FILE *stream, const char *name, const sample_list *list, const layout *found)
{
    fputs("# Drafted by fobrx learn.\n#\n", stream);
    draft_write_findings(stream, "# ", list, found);
    fprintf(stream, "version: %d\nname: %s\nsummary: Learnt from recordings\n%s\n",
            MAKE_SCHEMA_VERSION, name, rolls(found) ? "rolling: true\n" : "");
    write_timing(stream, found);
    fputs(list->as_levels ? "runs_as_levels: true\n" : "", stream);
    write_framing(stream, list, found);
    write_fixed(stream, found);
    fputs("\nfields:\n", stream);
    write_field(stream, found, SERIAL_ROLES, "  serial: ", "\n");
    write_field(stream, found, ROLE_BUTTON, "  button: {bits: ", ", as: number}\n");
    write_actions(stream, list, found);
    write_field(stream, found, ROLE_COUNTER, "  counter: {bits: ",
                found->counter_way & COUNTS_DOWN ? ", as: number, invert: true}\n"
                                                 : ", as: number}\n");
    write_field(
        stream, found, ROLE_ROLLING,
        layout_count(found, ROLE_ROLLING) >= ENCRYPTED_BITS ? "  encrypted: " : "  toggle: ", "\n");
}
