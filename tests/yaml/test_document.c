#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"
#include "support/yaml_document.h"

static void expect_refusal(const char *text, size_t size, const char *wanted)
{
    document_error error = {.name = "a.yaml"};
    assert_null(document_parse(text, size, &error));
    if (!strstr(error.text, wanted)) {
        fail_msg("'%s' lacks '%s'", error.text, wanted);
    }
}

static void every_value_is_text_and_knows_its_line(void **state)
{
    (void)state;
    const char text[] =
        "\xef\xbb\xbf---\r\na: 0123\r\nb:\r\n  - 1e5\r\n  - {c: no}\r\nd:\r\n---\r\n";
    document_error error = {.name = "a.yaml"};
    document_item *root = document_parse(text, strlen(text), &error);
    assert_non_null(root);
    assert_int_equal(root->count, 3);
    assert_string_equal(document_find(root, "a")->text, "0123");
    const document_item *list = document_find(root, "b");
    assert_int_equal(list->kind, ITEM_LIST);
    assert_int_equal(list->line, 3);
    assert_string_equal(list->first->text, "1e5");
    assert_string_equal(document_find(list->first->next, "c")->text, "no");
    assert_int_equal(list->first->next->line, 5);
    assert_int_equal(document_find(root, "d")->kind, ITEM_BLANK);
    assert_null(document_find(root, "e"));
    assert_null(document_find(list, "c"));
    document_free(root);
}

static void a_mistake_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3\n", "a.yaml:3: 'a' is already on line 1"},
        {"a:\n\tb: 1\n", "a.yaml:2: a tab"},
        {"a: 1\nb: \xe9t\n", "a.yaml:2: invalid"},
        {"a: 'x\nb: 2\n", "began on line 1"},
        {"a: &x [1]\nb: *x\n", "a.yaml:2: aliases"},
        {"a: 1\nb:\xc2\xa0x\nc: 3\n", "a.yaml:2: this line has a no-break space"},
        {"```yaml\na: 1\n```\n", "a.yaml:1: remove the ```"},
        {"a: !secret x\n", "a.yaml:1: tags"},
        {"a: \"\\0\"\n", "NUL"},
        {"[a]: 1\n", "a key must be text"},
        {"a: 1\n---\nb: 2\n", "a.yaml:3: a second document"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
}

static void the_limits_hold(void **state)
{
    (void)state;
    static char text[DOCUMENT_MAX_BYTES + 1];
    memset(text, '[', sizeof text);
    expect_refusal(text, sizeof text, "a.yaml: larger than the limit of 256 KiB");
    expect_refusal(text, DOCUMENT_MAX_BYTES, "nested more than 16 deep");
    memset(text + DOCUMENT_MAX_DEPTH, ']', DOCUMENT_MAX_DEPTH);
    document_error error = {.name = "a.yaml"};
    document_item *root = document_parse(text, (size_t)2 * DOCUMENT_MAX_DEPTH, &error);
    assert_non_null(root);
    document_free(root);
    size_t size = 0;
    for (int i = 0; i <= DOCUMENT_MAX_ENTRIES; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "k%d: v\n", i);
    }
    expect_refusal(text, size, "a.yaml:1001: more than 1000 entries");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_value_is_text_and_knows_its_line),
                                       cmocka_unit_test(a_mistake_gets_its_line_and_cause),
                                       cmocka_unit_test(the_limits_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
