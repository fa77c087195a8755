#include "receiver/judge.h"

#include "receiver/report.h"
#include "support/numeric.h"

typedef struct {
    assembler_entry *entries[ASSEMBLER_ENTRIES];
    size_t count;
} press_members;

/* Keeps them in order of time. */
static void add_member(press_members *press, assembler_entry *entry)
{
    size_t at = press->count++;
    for (;
         at > 0 && press->entries[at - 1]->sent.whole.start_sample > entry->sent.whole.start_sample;
         at--) {
        press->entries[at] = press->entries[at - 1];
    }
    press->entries[at] = entry;
}

/* A press is a chain of messages that follow each other closely. One that was reported long ago
 * still has a say on its neighbours, but links no others in. */
static press_members gather(assembler *messages, assembler_entry *first)
{
    press_members press = {.count = 0};
    assembler_entry *links[ASSEMBLER_ENTRIES] = {first};
    bool taken[ASSEMBLER_ENTRIES] = {false};
    taken[first - messages->entries] = true;
    add_member(&press, first);
    for (size_t next = 0, link_count = 1; next < link_count; next++) {
        for (size_t at = 0; at < ASSEMBLER_ENTRIES; at++) {
            assembler_entry *other = &messages->entries[at];
            if (taken[at] || other->state == ENTRY_FREE ||
                !assembler_are_near(messages, links[next]->on_air, other->on_air)) {
                continue;
            }
            taken[at] = true;
            add_member(&press, other);
            if (other->state == ENTRY_OPEN || other->due) {
                links[link_count++] = other;
            }
        }
    }
    return press;
}

void judge_press(assembler *messages, assembler_entry *entry)
{
    if (entry->judged_revision == messages->revision) {
        return;
    }
    const press_members press = gather(messages, entry);
    const message *heard[ASSEMBLER_ENTRIES] = {NULL};
    press_verdict verdicts[ASSEMBLER_ENTRIES];
    for (size_t at = 0; at < press.count; at++) {
        message *sent = &press.entries[at]->sent;
        sent->vouched_nats = press.count > 1 ? report_vouched_nats(messages->config, sent) : 0;
        heard[at] = sent;
    }
    press_resolve(heard, press.count, verdicts, messages->pool);
    for (size_t at = 0; at < press.count; at++) {
        assembler_entry *member = press.entries[at];
        const size_t model = verdicts[at].model;
        member->verdict = verdicts[at];
        member->model = model < press.count ? press.entries[model] : NULL;
        member->judged_revision = messages->revision;
    }
}

void judge_absorb_repeats(assembler *messages, assembler_entry *entry)
{
    judge_press(messages, entry);
    for (assembler_entry *other = messages->entries; other < messages->entries + ASSEMBLER_ENTRIES;
         other++) {
        const damage_kind damage = other->verdict.damage;
        if (other->state == ENTRY_FREE || other->judged_revision != messages->revision ||
            other->model != entry || other->absorbed || damage == DAMAGE_IMAGE) {
            continue;
        }
        other->absorbed = true;
        if (damage != DAMAGE_SCRAP) {
            entry->on_air = spans_joined(entry->on_air, other->on_air);
            if (kinship_add_repeat(&entry->sent, &other->sent, messages->pool)) {
                assembler_forget(messages, other);
            }
        }
    }
}

double judge_confidence(const assembler *messages, const assembler_entry *entry)
{
    return entry->verdict.chance * report_confidence(messages->config, &entry->sent);
}
