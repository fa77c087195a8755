/* Lining up: the view that hides a serial is undone, and none is claimed without cause. */
#include <string.h>

#include "generator/generator.h"
#include "learn/alignment.h"
#include "unit.h"

enum {
    ROWS = 6,
    WIDTH = 56,
    SERIAL_FIRST = 24,
    SERIAL_BITS = WIDTH - SERIAL_FIRST,
    SEEDS = 100
};

typedef struct {
    char serial[SERIAL_BITS + 1];
    char sent[ROWS][WIDTH + 1];
    aligned_row rows[ROWS];
} remote;

/* Random bits and then a serial, hidden as `view` says. */
static void send(remote *fob, gen_random *random, unsigned view)
{
    gen_bits(random, SERIAL_BITS, fob->serial);
    for (size_t row = 0; row < ROWS; row++) {
        char plain[WIDTH + 1];
        char *sent = fob->sent[row];
        gen_bits(random, SERIAL_FIRST, plain);
        memcpy(plain + SERIAL_FIRST, fob->serial, SERIAL_BITS);
        const size_t turn = view == VIEW_ROTATED ? 9 * row : view == VIEW_SHIFTED ? row : 0;
        for (size_t at = 0; at < WIDTH; at++) {
            const bool flips = (view == VIEW_INVERTED && row % 2) ||
                               (view == VIEW_XOR_CHAIN && at >= 8 && sent[at - 8] == '1');
            sent[at] = (char)(plain[(at + turn) % WIDTH] ^ flips);
        }
        fob->rows[row] =
            (aligned_row){sent, view == VIEW_SHIFTED ? WIDTH - row : WIDTH, .first = 0};
    }
}

static void each_view_is_undone(void **state)
{
    (void)state;
    static const unsigned views[] = {0, VIEW_ROTATED, VIEW_SHIFTED, VIEW_INVERTED, VIEW_XOR_CHAIN};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const unsigned view = views[seed % (sizeof views / sizeof *views)];
        remote fob;
        send(&fob, &(gen_random){seed}, view);
        const unsigned allowed = VIEW_ROTATED | VIEW_SHIFTED | VIEW_INVERTED | VIEW_XOR_CHAIN;
        assert_int_equal(alignment_find(fob.rows, ROWS, FOBRX_CODING_MANCHESTER, allowed).view,
                         view);
        size_t column = SIZE_MAX;
        for (size_t row = 0; row < ROWS; row++) {
            char bits[WIDTH + 1] = "";
            alignment_spell(view, &fob.rows[row], bits);
            const char *serial = strstr(bits, fob.serial);
            assert_non_null(serial);
            const size_t found = fob.rows[row].first + (size_t)(serial - bits);
            assert_true(row == 0 || found == column);
            column = found;
        }
    }
}

static void random_rows_seldom_get_a_view(void **state)
{
    (void)state;
    size_t claimed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        gen_random random = {seed};
        remote noise;
        const size_t count = 2 + seed % (ROWS - 1);
        for (size_t row = 0; row < count; row++) {
            gen_bits(&random, WIDTH, noise.sent[row]);
            noise.rows[row] = (aligned_row){.bits = noise.sent[row], .count = WIDTH};
        }
        claimed +=
            alignment_find(noise.rows, count, FOBRX_CODING_MANCHESTER, VIEW_END - 1).view != 0;
    }
    assert_in_range(claimed, 0, 3); /* a view needs odds of 64 to 1 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_view_is_undone),
                                       cmocka_unit_test(random_rows_seldom_get_a_view)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
