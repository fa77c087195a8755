#include "learn/presses.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "receiver/assembler.h"
#include "support/numeric.h"

/* An RC clock moves this much with the battery and the weather. */
static const double SAME_CLOCK_RATIO = 1.15;
/* A SAW resonator and a cheap dongle together stay within this. */
static const double SAME_CARRIER_HZ = 30e3;
/* An LC oscillator may be anywhere, so nearly the same bits count as one transmitter too. */
static const double NEARLY_SAME_SHARE = 0.85;
/* Bits that agree this many standard deviations more than chance come from one transmitter. */
static const double KIN_DEVIATIONS = 3.2;
enum {
    SERIAL_BITS = 16,     /* as do so many in a row */
    MOST_LENGTH_GAP = 32, /* a preamble's start may be lost */
    NRZ_SLACK_BITS = 8,
    JUDGED_BITS = 1024, /* these two bound the work on a crowded recording */
    MOST_LEADERS = 64
};

void presses_add(press_list *list, json_t *record, size_t file_index)
{
    const double start_s = number_at(record, "time");
    const double end_s = start_s + number_at(record, "duration");
    const char *bits = text_at(record, "bits");
    for (size_t at = list->count; at-- > 0 && list->presses[at].file_index == file_index;) {
        press *earlier = &list->presses[at];
        const double apart_s = fmax(start_s - earlier->end_s, earlier->start_s - end_s);
        if (apart_s < ASSEMBLER_HOLD_S && strcmp(earlier->bits, bits) == 0) {
            earlier->end_s = fmax(earlier->end_s, end_s);
            return;
        }
    }
    if (list->count == MOST_PRESSES) {
        list->left_out++;
        return;
    }
    list->presses[list->count++] = (press){.record = json_incref(record),
                                           .file_index = file_index,
                                           .start_s = start_s,
                                           .end_s = end_s,
                                           .bits = bits,
                                           .bit_count = (long)strlen(bits)};
}

static bool same_text(const json_t *one, const json_t *other, const char *key)
{
    return strcmp(text_at(one, key), text_at(other, key)) == 0;
}

static bool is_nrz(const press *sent)
{
    return strcmp(text_at(sent->record, "coding"), fobrx_coding_name(FOBRX_CODING_NRZ)) == 0;
}

static bool same_format(const press *one, const press *other)
{
    const double ratio =
        number_at(one->record, "symbol_us") / number_at(other->record, "symbol_us");
    const long length_gap = labs(one->bit_count - other->bit_count);
    return length_gap <= LESSER(one->bit_count / 8, MOST_LENGTH_GAP) &&
           fmax(ratio, 1 / ratio) <= SAME_CLOCK_RATIO &&
           same_text(one->record, other->record, "coding") &&
           same_text(one->record, other->record, "modulation");
}

/* Where the carriers cannot be compared, they count as the same. */
static bool same_carrier(const press *one, const press *other)
{
    const char *key = one->file_index == other->file_index ? "offset_hz" : "freq_hz";
    return !(fabs(number_at(one->record, key) - number_at(other->record, key)) > SAME_CARRIER_HZ);
}

typedef struct {
    long shift;
    long same, compared, longest_run;
} likeness;

static likeness likeness_at(const press *leader, const press *sent, long shift)
{
    likeness found = {.shift = shift};
    for (long at = GREATER(-shift, 0), run = 0;
         at < sent->bit_count && at + shift < leader->bit_count && at < JUDGED_BITS; at++) {
        run = sent->bits[at] == leader->bits[at + shift] ? run + 1 : 0;
        found.longest_run = GREATER(found.longest_run, run);
        found.same += run > 0;
        found.compared++;
    }
    return found;
}

/* Random bits agree by chance at any shift, so a long run of fixed ones counts twice. */
static long likeness_score(likeness found)
{
    return 2 * found.same - found.compared + found.longest_run;
}

static likeness line_up(const press *leader, const press *sent)
{
    const long spare = leader->bit_count - sent->bit_count;
    const long slack = is_nrz(sent) ? LESSER(NRZ_SLACK_BITS, sent->bit_count / 8) : 0;
    likeness best = likeness_at(leader, sent, 0);
    for (long shift = LESSER(spare, 0) - slack; shift <= GREATER(spare, 0) + slack; shift++) {
        const likeness tried = likeness_at(leader, sent, shift);
        best = likeness_score(tried) > likeness_score(best) ? tried : best;
    }
    return best;
}

static const char *serial_of(const press *sent)
{
    return text_at(json_object_get(sent->record, "fields"), "serial");
}

/* Where one make has named both serials, they settle it. */
static bool both_have_serials(const press *one, const press *other)
{
    return *serial_of(one) && *serial_of(other) &&
           same_text(one->record, other->record, "protocol");
}

static bool serials_differ(const press *one, const press *other)
{
    return both_have_serials(one, other) && strcmp(serial_of(one), serial_of(other)) != 0;
}

static bool are_kin(const press *leader, const press *sent, likeness found)
{
    if (both_have_serials(leader, sent)) {
        return !serials_differ(leader, sent);
    }
    const double compared = (double)found.compared;
    if (!same_carrier(leader, sent)) {
        return (double)found.same >= NEARLY_SAME_SHARE * compared;
    }
    if (flag_at(sent->record, "rolling") && same_text(leader->record, sent->record, "protocol")) {
        return true; /* the make hides its serial */
    }
    /* A shorter frame has too few bits to tell a serial from the buttons. */
    return found.compared < SERIAL_BITS + 4 || found.longest_run >= SERIAL_BITS ||
           2 * (double)found.same - compared >= KIN_DEVIATIONS * sqrt(compared);
}

static void join_kin(press_list *list, bool all_kin)
{
    size_t leaders[MOST_LEADERS];
    size_t leader_count = 0;
    for (size_t at = 0; at < list->count; at++) {
        press *sent = &list->presses[at];
        sent->leader = at;
        sent->shift = 0;
        long best_score = LONG_MIN;
        for (size_t index = 0; index < leader_count; index++) {
            const press *leader = &list->presses[leaders[index]];
            if (!same_format(leader, sent)) {
                continue;
            }
            const likeness found = line_up(leader, sent);
            if ((all_kin || are_kin(leader, sent, found)) && likeness_score(found) > best_score) {
                best_score = likeness_score(found);
                sent->leader = leaders[index];
                sent->shift = found.shift;
            }
        }
        if (sent->leader == at && leader_count < MOST_LEADERS) {
            leaders[leader_count++] = at;
        }
    }
}

/* A fob that scrambles its whole frame sends messages that are no kin at all, but for a few that
 * are so by chance. So where most messages of a format stand alone, all are put together. */
static void join_strangers(press_list *list)
{
    size_t followers[MOST_PRESSES] = {0};
    bool judged[MOST_PRESSES] = {false};
    for (size_t at = 0; at < list->count; at++) {
        followers[list->presses[at].leader]++;
    }
    for (size_t first = 0; first < list->count; first++) {
        const press *leader = &list->presses[first];
        size_t alike[MOST_PRESSES];
        size_t count = 0;
        size_t alone = 0;
        for (size_t at = first; at < list->count && !judged[first]; at++) {
            const press *sent = &list->presses[at];
            if (!judged[at] && sent->leader >= first && sent->bit_count == leader->bit_count &&
                same_format(leader, sent) && same_carrier(leader, sent)) {
                alike[count++] = at;
                alone += followers[at] == 1;
            }
        }
        for (size_t index = 0; index < count; index++) {
            press *sent = &list->presses[alike[index]];
            judged[alike[index]] = true;
            if (2 * alone > count && leader->leader == first && !serials_differ(leader, sent)) {
                sent->leader = first;
                sent->shift = 0;
            }
        }
    }
}

static int by_file_and_time(const void *one, const void *other)
{
    const press *first = one;
    const press *second = other;
    if (first->file_index != second->file_index) {
        return first->file_index < second->file_index ? -1 : 1;
    }
    return (first->start_s > second->start_s) - (first->start_s < second->start_s);
}

void presses_sort(press_list *list)
{
    qsort(list->presses, list->count, sizeof list->presses[0], by_file_and_time);
    join_kin(list, false);
    join_strangers(list);
}

void presses_sort_as_one(press_list *list)
{
    qsort(list->presses, list->count, sizeof list->presses[0], by_file_and_time);
    join_kin(list, true);
}

void presses_clear(press_list *list)
{
    while (list->count > 0) {
        json_decref(list->presses[--list->count].record);
    }
}
