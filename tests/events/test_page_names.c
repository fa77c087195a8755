/* Any run of changes from the page keeps its names well formed, and keeps each entity's id. */
#include "unit.h"

#include <string.h>

#include "cli/options/make_filter.h"
#include "events/name_set.h"
#include "events/page_names.h"
#include "generator/generator.h"
#include "support/numeric.h"

static const char *const NAMES[] = {"a", "b", "c d", "class"};
static const char *const CODES[] = {"000001", "0000a2", "000003", "000004", "000005"};

static size_t below(gen_random *random, size_t count)
{
    return (size_t)(gen_next(random) >> 8U) % count;
}

static json_t *random_request(gen_random *random, const char *code)
{
    const char *name = NAMES[below(random, COUNT_OF(NAMES))];
    const char *button = below(random, 4) ? NAMES[below(random, COUNT_OF(NAMES))] : NULL;
    return json_pack("{ss ss* ss s{ss ss}}", "remote", name, "button", button, "to",
                     NAMES[below(random, COUNT_OF(NAMES))], "match", "protocol", "ev1527", "code",
                     code);
}

/* Null if no button has that code, which at most one may have. */
static const named_button *button_of(const name_set *set, const char *code, size_t *match_count)
{
    const remote_list *list = &set->names.remotes;
    const named_button *named = NULL;
    for (size_t i = 0; i < list->rule_count; i++) {
        if (strcmp(document_find(list->rules[i].match, "code")->text, code) == 0) {
            assert_null(named);
            named = list->rules[i].named;
        }
    }
    *match_count = 0;
    for (size_t i = 0; i < list->rule_count; i++) {
        *match_count += list->rules[i].named == named;
    }
    return named;
}

static void assert_ids_are_unique(const remote_list *list)
{
    for (size_t at = 0; at < list->button_count; at++) {
        const named_button *one = &list->buttons[at];
        for (const named_button *other = list->buttons; other < one; other++) {
            assert_string_not_equal(one->button_id, other->button_id);
            assert_int_equal(strcmp(one->remote_id, other->remote_id) == 0,
                             strcmp(one->remote, other->remote) == 0);
        }
    }
}

/* A code's id changes only where naming moves it out of, or into, a button with other codes. */
static void assert_ids_are_kept(const name_set *before, const name_set *after,
                                page_names_edit *edit, const char *named_code)
{
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        size_t count_before;
        size_t count_after;
        const named_button *was = button_of(before, CODES[i], &count_before);
        const named_button *is = button_of(after, CODES[i], &count_after);
        const bool is_named_now = edit == page_names_give && CODES[i] == named_code;
        assert_true(is ? was || is_named_now
                       : !is_named_now && (!was || edit == page_names_forget));
        if (was && is && (!is_named_now || count_before + count_after == 2)) {
            assert_string_equal(was->button_id, is->button_id);
        }
    }
}

static void random_changes(void **state)
{
    (void)state;
    page_names_edit *const edits[] = {page_names_give, page_names_give, page_names_rename,
                                      page_names_forget};
    gen_random random = {1};
    json_t *empty = page_names_empty();
    name_set *in_force = name_set_create(NULL, empty, &loaded_vocabulary);
    json_decref(empty);
    size_t accepted = 0;
    for (size_t step = 0; step < 3000; step++) {
        page_names_edit *edit = edits[below(&random, COUNT_OF(edits))];
        const char *code = CODES[below(&random, COUNT_OF(CODES))];
        json_t *request = random_request(&random, code);
        json_t *names = json_deep_copy(in_force->page);
        document_error error = {.name = "test"};
        const char *given_id = NULL;
        if (edit(names, request, &given_id, &error)) {
            assert_true(page_names_check(names, &error));
            name_set *changed = name_set_create(NULL, names, &loaded_vocabulary);
            assert_int_equal(json_object_size(changed->set_aside), 0);
            assert_ids_are_unique(&changed->names.remotes);
            assert_ids_are_kept(in_force, changed, edit, code);
            name_set_destroy(in_force);
            in_force = changed;
            accepted++;
        }
        json_decref(names);
        json_decref(request);
    }
    name_set_destroy(in_force);
    assert_in_range(accepted, 1000, 2500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
