#include "learn/presses.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "receiver/assembler.h"
#include "support/numeric.h"

/* An RC clock moves this much with the battery and the weather. */
static const double SAME_CLOCK_RATIO = 1.15;
/* A receiver module's bias on a short pulse adds this much, which only like bits excuse. */
static const double LOOSE_CLOCK_RATIO = 1.35;
/* A SAW resonator and a cheap dongle together stay within this. */
static const double SAME_CARRIER_HZ = 30e3;
/* An LC oscillator may be anywhere, so nearly the same bits count as one transmitter too. */
static const double NEARLY_SAME_SHARE = 0.85;
/* Two groups are one transmitter if another view of their bits saves this much. */
static const double LEAST_SAVED_BITS = 6;
/* Bits that agree this many standard deviations more than chance come from one transmitter. */
static const double KIN_DEVIATIONS = 3.2;
enum {
    SERIAL_BITS = 16,     /* as do so many in a row */
    MOST_LENGTH_GAP = 32, /* a preamble's start may be lost */
    LOOP_REPEATS = 3,     /* with fewer, the decoder cannot have cut a frame from a loop */
    JUDGED_BITS = 1024,   /* these three bound the work on a crowded recording */
    MOST_LEADERS = 64,
    RECENT_PRESSES = 64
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

static fobrx_coding coding_of(const press *sent)
{
    fobrx_coding coding = FOBRX_CODING_RZ;
    while (coding > FOBRX_CODING_AUTO &&
           strcmp(text_at(sent->record, "coding"), fobrx_coding_name(coding)) != 0) {
        coding--;
    }
    return coding;
}

static bool same_clock(const press *one, const press *other, double ratio)
{
    return within_ratio(number_at(one->record, "symbol_us"), number_at(other->record, "symbol_us"),
                        ratio);
}

static bool same_frame(const press *one, const press *other)
{
    const long length_gap = labs(one->bit_count - other->bit_count);
    return length_gap <= LESSER(one->bit_count / 8, MOST_LENGTH_GAP) &&
           same_text(one->record, other->record, "coding") &&
           same_text(one->record, other->record, "modulation");
}

static bool same_format(const press *one, const press *other)
{
    return same_frame(one, other) && same_clock(one, other, SAME_CLOCK_RATIO);
}

/* Where the carriers cannot be compared, they count as the same. */
static bool same_carrier(const press *one, const press *other)
{
    const char *key = one->file_index == other->file_index ? "offset_hz" : "freq_hz";
    return !(fabs(number_at(one->record, key) - number_at(other->record, key)) > SAME_CARRIER_HZ);
}

typedef struct {
    long same, compared, longest_run;
} likeness;

static likeness likeness_at(const press *leader, const press *sent, long shift)
{
    likeness found = {0};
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

static likeness best_likeness(const press *leader, const press *sent)
{
    const long spare = leader->bit_count - sent->bit_count;
    const long most_slack = alignment_slack_bits(coding_of(sent));
    const long slack = LESSER(most_slack, sent->bit_count / 8);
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

static bool are_nearly_same(likeness found)
{
    return (double)found.same >= NEARLY_SAME_SHARE * (double)found.compared;
}

static bool same_transmitter(const press *leader, const press *sent, likeness found)
{
    if (!same_clock(leader, sent, SAME_CLOCK_RATIO) && found.longest_run < SERIAL_BITS) {
        return false;
    }
    if (both_have_serials(leader, sent)) {
        return !serials_differ(leader, sent);
    }
    const double compared = (double)found.compared;
    if (!same_carrier(leader, sent)) {
        return are_nearly_same(found);
    }
    if (flag_at(sent->record, "rolling") && same_text(leader->record, sent->record, "protocol")) {
        return true; /* the make hides its serial */
    }
    /* A shorter frame has too few bits to tell a serial from the buttons. */
    return found.compared < SERIAL_BITS + 4 || found.longest_run >= SERIAL_BITS ||
           2 * (double)found.same - compared >= KIN_DEVIATIONS * sqrt(compared);
}

static void join_leaders(press_list *list, bool one_remote)
{
    size_t leaders[MOST_LEADERS];
    size_t leader_count = 0;
    for (size_t at = 0; at < list->count; at++) {
        press *sent = &list->presses[at];
        sent->leader = at;
        long best_score = LONG_MIN;
        for (size_t index = 0; index < leader_count; index++) {
            const press *leader = &list->presses[leaders[index]];
            if (!same_frame(leader, sent) || !same_clock(leader, sent, LOOSE_CLOCK_RATIO)) {
                continue;
            }
            const likeness found = best_likeness(leader, sent);
            if ((one_remote || same_transmitter(leader, sent, found)) &&
                likeness_score(found) > best_score) {
                best_score = likeness_score(found);
                sent->leader = leaders[index];
            }
        }
        if (sent->leader == at && leader_count < MOST_LEADERS) {
            leaders[leader_count++] = at;
        }
    }
}

static void merge_groups(press_list *list, const press *one, const press *other)
{
    const size_t kept = LESSER(one->leader, other->leader);
    const size_t merged = GREATER(one->leader, other->leader);
    for (press *sent = list->presses; sent < list->presses + list->count; sent++) {
        sent->leader = sent->leader == merged ? kept : sent->leader;
    }
}

/* A make with neither a check nor a rolling code may be a chip whose pins any remote wires its own
 * way, so that buttons lie in what the make calls the serial. */
static bool serial_is_certain(const press *sent)
{
    return flag_at(sent->record, "rolling") || *text_at(sent->record, "check");
}

/* Single-linkage clustering: the codes of a remote with many buttons, or with a knob, may each be
 * close to another and yet far from the first. */
static void join_near_codes(press_list *list)
{
    for (size_t at = 0; at < list->count; at++) {
        const press *sent = &list->presses[at];
        for (const press *other = sent - LESSER(at, RECENT_PRESSES); other < sent; other++) {
            if (other->leader != sent->leader && other->bit_count == sent->bit_count &&
                same_frame(other, sent) && same_clock(other, sent, LOOSE_CLOCK_RATIO) &&
                same_carrier(other, sent) &&
                !(serials_differ(other, sent) && serial_is_certain(sent))) {
                const likeness found = likeness_at(other, sent, 0);
                if (are_nearly_same(found) ||
                    (serials_differ(other, sent) && found.longest_run >= SERIAL_BITS)) {
                    merge_groups(list, other, sent);
                }
            }
        }
    }
}

alignment presses_align(const press *const *members, size_t count, aligned_row *rows)
{
    size_t looped = 0;
    for (size_t at = 0; at < count; at++) {
        rows[at] = (aligned_row){.bits = members[at]->bits, .count = strlen(members[at]->bits)};
        looped += number_at(members[at]->record, "repeats") >= LOOP_REPEATS;
    }
    const fobrx_coding coding = coding_of(members[0]);
    return alignment_find(rows, count, coding,
                          alignment_views_of(coding) | (2 * looped > count ? VIEW_ROTATED : 0));
}

/* Joins the groups that have bits in common only when rotated, inverted or read differentially. */
static void join_other_views(press_list *list)
{
    const press *leaders[MOST_LEADERS];
    size_t count = 0;
    for (size_t at = 0; at < list->count && count < MOST_LEADERS; at++) {
        const press *sent = &list->presses[at];
        for (size_t index = 0; sent->leader == at && index < count; index++) {
            const press *pair[] = {leaders[index], sent};
            aligned_row rows[COUNT_OF(pair)];
            if (same_format(pair[0], sent) && same_carrier(pair[0], sent) &&
                !both_have_serials(pair[0], sent)) {
                const alignment found = presses_align(pair, COUNT_OF(pair), rows);
                if (found.view & ~VIEW_SHIFTED && found.saved_bits >= LEAST_SAVED_BITS) {
                    merge_groups(list, pair[0], sent);
                }
            }
        }
        if (sent->leader == at) {
            leaders[count++] = sent;
        }
    }
}

/* A fob that scrambles its whole frame sends messages that have nothing in common, but for a few
 * that do by chance. So where most messages of a format stand alone, all are put together. */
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
                merge_groups(list, leader, sent);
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
    join_leaders(list, false);
    join_near_codes(list);
    join_strangers(list);
    join_other_views(list);
}

void presses_sort_as_one(press_list *list)
{
    qsort(list->presses, list->count, sizeof list->presses[0], by_file_and_time);
    join_leaders(list, true);
}

bool presses_is_alone(const press_list *list, size_t index)
{
    size_t members = 0;
    for (size_t at = 0; at < list->count; at++) {
        members += list->presses[at].leader == list->presses[index].leader;
    }
    return members == 1;
}

void presses_clear(press_list *list)
{
    while (list->count > 0) {
        json_decref(list->presses[--list->count].record);
    }
}
