/* A viewer that stops reading loses its own updates, is told so, and never gets half an event. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "web/http/broadcast.h"

enum {
    ROOM = 1024 * 1024,
    ROUNDS = 2000
};

static size_t count_of(const char *text, const char *phrase)
{
    size_t count = 0;
    for (; *text; text++) {
        count += *text == *phrase && strncmp(text, phrase, strlen(phrase)) == 0;
    }
    return count;
}

static json_t *padded(int number)
{
    return json_pack("{si so}", "number", number, "padding", json_sprintf("%0200d", 0));
}

static void a_frozen_viewer(void **state)
{
    (void)state;
    char *text = calloc(1, ROOM);
    assert_non_null(text);
    broadcast news;
    broadcast_init(&news);
    viewer *frozen = viewer_join(&news);
    viewer *quick = viewer_join(&news);
    viewer_read(quick, text, ROOM);
    for (int round = 0; round < ROUNDS; round++) {
        broadcast_dispensable(&news, "spectrum", padded(round));
        broadcast_json(&news, "record", padded(round));
        text[viewer_read(quick, text, ROOM - 1)] = '\0';
        assert_int_equal(count_of(text, "event: "), 2);
    }
    broadcast_close(&news);
    size_t length = 0;
    for (size_t count; (count = viewer_read(frozen, text + length, 1000)) > 0;) {
        length += count;
    }
    text[length] = '\0';
    const size_t records = count_of(text, "event: record");
    const size_t spectra = count_of(text, "event: spectrum");
    assert_in_range(records, 2 * spectra, ROUNDS / 2);
    assert_int_equal(count_of(text, "event: lost"), 1);
    assert_int_equal(count_of(text, "}\n\n"), count_of(text, "event: "));
    viewer_leave(frozen);
    viewer_leave(quick);
    assert_false(broadcast_is_watched(&news));
    broadcast_destroy(&news);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frozen_viewer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
