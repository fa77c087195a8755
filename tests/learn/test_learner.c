/* learn_make as a program calls it: one press to a recording, in memory, with no makes given. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "learn/learner.h"
#include "unit.h"

enum {
    CODE_BITS = 32,
    FRAMES = 4,
    RUNS = FRAMES * 2 * (CODE_BITS + 1)
};

typedef struct {
    source base;
    int32_t runs_us[RUNS];
    bool is_read;
} press_source;

static source_event read_press(source *base, source_block *block)
{
    press_source *self = (press_source *)base;
    *block = (source_block){self->runs_us, RUNS};
    const bool was_read = self->is_read;
    self->is_read = true;
    return was_read ? SOURCE_END : SOURCE_SAMPLES;
}

static void close_press(source *base)
{
    free(base);
}

static source *open_press(void *user, char *error, size_t error_size)
{
    if (!user) {
        snprintf(error, error_size, "it is gone");
        return NULL;
    }
    press_source *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    self->base = (source){read_press, close_press, FOBRX_INPUT_PULSES, .sample_rate_hz = 1e6};
    for (size_t at = 0; at < RUNS / 2; at++) {
        const size_t bit = at % (CODE_BITS + 1);
        const bool is_long = bit < CODE_BITS && *(uint32_t *)user >> (CODE_BITS - 1 - bit) & 1U;
        self->runs_us[2 * at] = is_long ? 900 : 300;
        self->runs_us[2 * at + 1] = bit == CODE_BITS ? -9300 : is_long ? -300 : -900;
    }
    return &self->base;
}

static void presses_that_share_a_label_are_one_button(void **state)
{
    (void)state;
    uint32_t codes[] = {0x9c35e111, 0x9c35e12c};
    labelled_recording presses[] = {{"on", "1", {0, INFINITY}, open_press, codes},
                                    {"off", "2", {0, INFINITY}, open_press, codes + 1},
                                    {"on", "3", {0, INFINITY}, open_press, codes}};
    const fobrx_config config = FOBRX_CONFIG_INIT;
    learnt_make learnt;
    assert_true(learn_make("mine", presses, 3, &config, &learnt));
    assert_non_null(strstr(learnt.findings, "2 of 2 were named"));
    assert_non_null(strstr(learnt.make_text, "0x11: 'on'\n      0x2c: 'off'\n"));
    learnt_make_clear(&learnt);

    presses[1].user = NULL;
    assert_false(learn_make("mine", presses, 3, &config, &learnt));
    assert_string_equal(learnt.error, "2: it is gone");
    assert_null(learnt.make_text);
    assert_false(learn_make("mine", NULL, 0, &config, &learnt));
    assert_string_equal(learnt.error, "there is no recording to learn from");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(presses_that_share_a_label_are_one_button)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
