/* Grouping repeats, adding their soft bits, and telling damage from other codes. */
#include "unit.h"

#include <string.h>

#include "press/press.h"

static const char BITS[] = "101100111000101001010011";
static const frame_origin ORIGIN = {1, 1, {.modulation = FOBRX_MODULATION_OOK, .snr_db = 30}, 1};
static const float SURE_NATS = 20;
static const float DOUBTFUL_NATS = 1;
enum {
    LONGEST = 64
};

/* In the text, 'o' and 'i' are a doubtful 0 and 1. Valid until the next call. */
static const frame *frame_of(const char *text, fobrx_coding coding, double slot)
{
    static symbol_odds margined[LONGEST + 2 * FRAME_MARGIN];
    symbol_odds *odds = margined + FRAME_MARGIN;
    static frame made;
    const size_t count = strlen(text);
    for (size_t at = 0; at < FRAME_MARGIN; at++) {
        margined[at] = odds[count + at] = odds_even(2, -SURE_NATS, 0);
    }
    for (size_t at = 0; at < count; at++) {
        odds[at] = odds_even(2, 0, -SURE_NATS);
        odds[at].nats[text[at] == '0' || text[at] == 'o'] =
            text[at] > '1' ? -DOUBTFUL_NATS : -SURE_NATS;
    }
    made = (frame){.code = {.coding = coding,
                            .symbol_count = 2,
                            .widths = {{1050, 350}, {350, 1050}},
                            .step = coding == FOBRX_CODING_NRZ ? 350 : 0},
                   .count = count,
                   .odds = odds,
                   .start_sample = 1000 * slot,
                   .end_sample = 1000 * slot + 800,
                   .evidence = 4 * (float)count,
                   .wholeness = 1};
    return &made;
}

static bool take_frame(message *sent, const frame *next)
{
    message other;
    message_of_frame(&other, next, &ORIGIN);
    return message_take(sent, &other, false);
}

static bool begin_with(message *sent, const frame *first)
{
    message borrowed;
    message_of_frame(&borrowed, first, &ORIGIN);
    message_free(sent);
    return message_copy(sent, &borrowed);
}

static bool take(message *sent, const char *text, double slot)
{
    return take_frame(sent, frame_of(text, sent->code.coding, slot));
}

static void begin(message *sent, const char *text, fobrx_coding coding, int first, int repeats)
{
    assert_true(begin_with(sent, frame_of(text, coding, first)));
    for (int repeat = 1; repeat < repeats; repeat++) {
        assert_true(take(sent, text, first + repeat));
    }
}

static void resolve(const message *const *heard, size_t count, press_verdict *verdicts)
{
    scratch pool = {0};
    press_resolve(heard, count, verdicts, &pool);
    assert_false(pool.failed);
    scratch_free(&pool);
}

/* What the second is, in a press of the two. The first must stand. */
static press_verdict verdict_beside(const message *sent, const message *other)
{
    press_verdict verdicts[2];
    resolve((const message *[]){sent, other}, 2, verdicts);
    assert_int_equal(verdicts[0].damage, DAMAGE_NONE);
    assert_true(verdicts[0].chance > 0.9);
    return verdicts[1];
}

static void assert_bits(const message *sent, const char *bits)
{
    assert_int_equal(message_data_count(sent), strlen(bits));
    for (size_t at = 0; bits[at]; at++) {
        assert_int_equal(message_symbol(sent, at), bits[at] - '0');
    }
}

static void one_damaged_header_does_not_speak_for_the_message(void **state)
{
    (void)state;
    for (int whole = 0; whole < 4; whole++) {
        message sent = {0};
        for (int repeat = 0; repeat < 4; repeat++) {
            frame next = *frame_of(BITS, FOBRX_CODING_PWM, repeat);
            claims_add(&next.claims,
                       (claim){7, repeat == whole ? FRAMING_SHOWN : FRAMING_ABSENT, 350});
            assert_true((repeat ? take_frame : begin_with)(&sent, &next));
        }
        assert_int_equal(sent.claims.count, 1);
        assert_int_equal(sent.claims.items[0].framing, FRAMING_SHOWN);
        message_free(&sent);
    }
}

static void repeats_that_are_each_wrong_add_up_to_the_right_bits(void **state)
{
    (void)state;
    message sent = {0};
    begin(&sent, "10o100111000101001010011", FOBRX_CODING_PWM, 0, 1);
    assert_near(message_confidence(&sent), 1 / (1 + expf(-DOUBTFUL_NATS)), 0.01);
    assert_true(take(&sent, "1011001110i0101001010011", 1));
    assert_bits(&sent, BITS);
    assert_int_equal(sent.frames, 2);
    assert_near(message_confidence(&sent), 1, 1e-3);
    message_free(&sent);
}

/* Any first pulse could be a stray, so a whole frame is less sure of it than of the others. */
static void one_frame_that_lost_its_first_pulse_does_not_shorten_the_rest(void **state)
{
    (void)state;
    for (int damaged = 0; damaged < 3; damaged++) {
        message sent = {0};
        for (int repeat = 0; repeat < 3; repeat++) {
            const frame *next = frame_of(BITS + (repeat == damaged), FOBRX_CODING_PWM, repeat);
            next->odds[0].nats[LABEL_NONE] = -6;
            assert_true(repeat == 0 ? begin_with(&sent, next) : take_frame(&sent, next));
        }
        assert_bits(&sent, BITS);
        message_free(&sent);
    }
}

static void a_clean_frame_that_differs_in_one_bit_is_another_code(void **state)
{
    (void)state;
    const char *neighbour = "101100111000101001011011";
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 5);
    assert_false(take(&sent, neighbour, 5));
    begin(&other, neighbour, FOBRX_CODING_PWM, 5, 1);
    assert_false(message_take(&sent, &other, true));
    assert_true(verdict_beside(&sent, &other).chance > 0.9);
    message_free(&sent);
    message_free(&other);
}

static void a_lone_frame_that_fails_the_check_of_its_neighbours_is_damage(void **state)
{
    (void)state;
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 5);
    sent.vouched_nats = 11;
    begin(&other, "101100111000101001011011", FOBRX_CODING_PWM, 5, 1);
    assert_int_equal(verdict_beside(&sent, &other).damage, DAMAGE_GARBLED);
    other.vouched_nats = sent.vouched_nats;
    assert_int_equal(verdict_beside(&sent, &other).damage, DAMAGE_NONE);
    message_free(&sent);
    message_free(&other);
}

static void a_faint_copy_with_the_same_wrong_bit_in_each_frame_is_an_image(void **state)
{
    (void)state;
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 8);
    begin(&other, "101100111000101001011011", FOBRX_CODING_PWM, 2, 3);
    other.emitter_ids[0]++;
    other.measures.level_dbfs = -30;
    assert_int_equal(verdict_beside(&sent, &other).damage, DAMAGE_IMAGE);
    message_free(&sent);
    message_free(&other);
}

static void a_copy_of_a_frame_is_counted_once(void **state)
{
    (void)state;
    message sent = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 2);
    assert_true(take(&sent, BITS, 1.01));
    assert_int_equal(sent.frames, 2);
    message_free(&sent);
}

static void cut_and_doubtful_repeats_are_damage(void **state)
{
    (void)state;
    const char *spoilt[] = {"10110011100010", "1000101001010011", "1011o0111i0i1o1001i10011"};
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 3);
    for (size_t at = 0; at < 3; at++) {
        begin(&other, spoilt[at], FOBRX_CODING_PWM, 3, 1);
        assert_int_equal(verdict_beside(&sent, &other).damage,
                         at < 2 ? DAMAGE_CUT : DAMAGE_GARBLED);
    }
    message_free(&sent);
    message_free(&other);
}

static void a_loud_scrap_does_not_displace_the_repeats_under_it(void **state)
{
    (void)state;
    message sent = {0};
    message scraps[2] = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 5);
    begin(&scraps[0], "1101000111010", FOBRX_CODING_NRZ, 0, 1);
    begin(&scraps[1], &BITS[6], FOBRX_CODING_PWM, 0, 1);
    for (message *scrap = scraps; scrap < scraps + 2; scrap++) {
        scrap->measures.snr_db += 10;
        scrap->measures.level_dbfs += 10;
        assert_int_equal(verdict_beside(&sent, scrap).damage, DAMAGE_SCRAP);
        message_free(scrap);
    }
    message_free(&sent);
}

static void one_changed_bit_is_damage_where_the_timing_shows_an_accident(void **state)
{
    (void)state;
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 5);
    begin(&other, "101100111000101001011011", FOBRX_CODING_PWM, 5, 1);
    other.odds[other.first + 20].mark_nats = 8;
    assert_int_equal(verdict_beside(&sent, &other).damage, DAMAGE_GARBLED);
    /* The same misfit in every frame is the transmitter's habit. */
    sent.odds[sent.first + 20].mark_nats = 8;
    assert_true(verdict_beside(&sent, &other).chance > 0.9);
    message_free(&sent);
    message_free(&other);
}

static void a_last_pulse_that_is_cut_short_is_no_new_code(void **state)
{
    (void)state;
    message sent = {0};
    message other = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 9);
    begin(&other, "101100111000101001010010", FOBRX_CODING_PWM, 9, 1);
    assert_int_not_equal(verdict_beside(&sent, &other).damage, DAMAGE_NONE);
    message_free(&sent);
    message_free(&other);
}

static void two_fobs_are_not_halves_of_the_frame_where_they_collide(void **state)
{
    (void)state;
    message heard[3] = {0};
    begin(&heard[0], BITS, FOBRX_CODING_PWM, 0, 3);
    begin(&heard[1], "10110011100010100101001111101000001110110110001010", FOBRX_CODING_PWM, 3, 1);
    begin(&heard[2], "101000001110110110001010", FOBRX_CODING_PWM, 4, 3);
    press_verdict verdicts[3];
    resolve((const message *[]){&heard[0], &heard[1], &heard[2]}, 3, verdicts);
    assert_true(verdicts[0].chance > 0.9 && verdicts[2].chance > 0.9);
    assert_int_equal(verdicts[1].damage, DAMAGE_GARBLED);
    for (size_t at = 0; at < 3; at++) {
        message_free(&heard[at]);
    }
}

static void an_image_and_its_pieces_go_together(void **state)
{
    (void)state;
    message heard[3] = {0};
    begin(&heard[0], BITS, FOBRX_CODING_PWM, 0, 12);
    begin(&heard[1], "010011000111010110101100", FOBRX_CODING_PWM, 0, 8);
    begin(&heard[2], "010110101100", FOBRX_CODING_PWM, 8, 3);
    for (size_t at = 1; at < 3; at++) {
        heard[at].emitter_ids[0] = 2;
        heard[at].measures.level_dbfs = -20;
    }
    press_verdict verdicts[3];
    resolve((const message *[]){&heard[0], &heard[1], &heard[2]}, 3, verdicts);
    assert_true(verdicts[0].chance > 0.99);
    assert_int_equal(verdicts[1].damage, DAMAGE_IMAGE);
    assert_int_equal(verdicts[2].damage, DAMAGE_IMAGE);
    for (size_t at = 0; at < 3; at++) {
        message_free(&heard[at]);
    }
}

/* Each has lost two bits, in places so near that they look like two values of a counter. */
static void two_damaged_frames_do_not_vouch_for_each_other(void **state)
{
    (void)state;
    message heard[3] = {0};
    begin(&heard[0], "1011001110001010010111010001101111000010010110", FOBRX_CODING_PWM, 0, 1);
    begin(&heard[1], "1011001110001010010011010001101111000010010110", FOBRX_CODING_PWM, 1, 1);
    begin(&heard[2], "101100111000101001010011010001101111000010010110", FOBRX_CODING_PWM, 2, 6);
    press_verdict verdicts[3];
    resolve((const message *[]){&heard[0], &heard[1], &heard[2]}, 3, verdicts);
    for (size_t at = 0; at < 3; at++) {
        assert_int_equal(verdicts[at].damage, at < 2 ? DAMAGE_GARBLED : DAMAGE_NONE);
        message_free(&heard[at]);
    }
}

static void a_frame_that_passes_its_checks_is_no_damaged_copy_of_its_pieces(void **state)
{
    (void)state;
    message whole = {0};
    message pieces = {0};
    begin(&whole, "01110000100011110000000011111111", FOBRX_CODING_PWM, 0, 1);
    whole.vouched_nats = 11;
    begin(&pieces, "0000000011111111", FOBRX_CODING_PWM, 1, 2);
    press_verdict verdicts[2];
    resolve((const message *[]){&whole, &pieces}, 2, verdicts);
    assert_int_equal(verdicts[0].damage, DAMAGE_NONE);
    assert_int_equal(verdicts[1].damage, DAMAGE_CUT);
    message_free(&whole);
    message_free(&pieces);
}

/* It is in another code, so only its frames' limits give it away. */
static void an_image_is_known_after_its_source_has_been_reported(void **state)
{
    (void)state;
    message sent = {0};
    message image = {0};
    begin(&sent, BITS, FOBRX_CODING_PWM, 0, 12);
    message_end_part(&sent);
    begin(&image, "0010100001000100", FOBRX_CODING_NRZ, 6, 5);
    image.emitter_ids[0]++;
    image.measures.level_dbfs = -20;
    assert_int_equal(verdict_beside(&sent, &image).damage, DAMAGE_IMAGE);
    message_free(&sent);
    message_free(&image);
}

/* Their periods are alike, so the overlap gives the same frame three times. */
static void the_splice_of_two_fobs_is_no_third_message(void **state)
{
    (void)state;
    message heard[3] = {0};
    begin(&heard[0], "010111000111", FOBRX_CODING_PWM, 0, 3);
    begin(&heard[1], "00101110111110000010", FOBRX_CODING_PWM, 3, 3);
    begin(&heard[2], "111010000010", FOBRX_CODING_PWM, 6, 3);
    press_verdict verdicts[3];
    resolve((const message *[]){&heard[0], &heard[1], &heard[2]}, 3, verdicts);
    for (size_t at = 0; at < 3; at++) {
        assert_int_equal(verdicts[at].damage == DAMAGE_NONE, at != 1);
        message_free(&heard[at]);
    }
}

static void a_last_short_pulse_is_a_sync_only_after_whole_bytes(void **state)
{
    (void)state;
    message sent = {0};
    begin(&sent, "1011001110001010010100110", FOBRX_CODING_PWM, 0, 1);
    assert_bits(&sent, BITS);
    begin(&sent, "1011001110000", FOBRX_CODING_PWM, 0, 1);
    assert_bits(&sent, "1011001110000");
    frame gap_first = *frame_of("0101100111000101001010010", FOBRX_CODING_PWM, 0);
    gap_first.code.gap_first = gap_first.has_start_pulse = true;
    assert_true(begin_with(&sent, &gap_first));
    assert_bits(&sent, "0101100111000101001010010");
    message_free(&sent);
}

static void a_longer_preamble_makes_no_other_message(void **state)
{
    (void)state;
    const char *bits = "1111111111110010110100111010";
    message sent = {0};
    message first = {0};
    begin(&first, "111111111111111111111111111111110010110100111010", FOBRX_CODING_MANCHESTER, 0,
          1);
    begin(&sent, bits, FOBRX_CODING_MANCHESTER, 1, 3);
    assert_true(message_take(&sent, &first, true));
    assert_bits(&sent, bits);
    assert_int_equal(sent.frames, 4);
    message_free(&sent);
    message_free(&first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_splice_of_two_fobs_is_no_third_message),
        cmocka_unit_test(two_damaged_frames_do_not_vouch_for_each_other),
        cmocka_unit_test(a_frame_that_passes_its_checks_is_no_damaged_copy_of_its_pieces),
        cmocka_unit_test(an_image_is_known_after_its_source_has_been_reported),
        cmocka_unit_test(repeats_that_are_each_wrong_add_up_to_the_right_bits),
        cmocka_unit_test(one_damaged_header_does_not_speak_for_the_message),
        cmocka_unit_test(one_frame_that_lost_its_first_pulse_does_not_shorten_the_rest),
        cmocka_unit_test(a_clean_frame_that_differs_in_one_bit_is_another_code),
        cmocka_unit_test(a_copy_of_a_frame_is_counted_once),
        cmocka_unit_test(cut_and_doubtful_repeats_are_damage),
        cmocka_unit_test(a_loud_scrap_does_not_displace_the_repeats_under_it),
        cmocka_unit_test(one_changed_bit_is_damage_where_the_timing_shows_an_accident),
        cmocka_unit_test(a_last_pulse_that_is_cut_short_is_no_new_code),
        cmocka_unit_test(two_fobs_are_not_halves_of_the_frame_where_they_collide),
        cmocka_unit_test(an_image_and_its_pieces_go_together),
        cmocka_unit_test(a_last_short_pulse_is_a_sync_only_after_whole_bytes),
        cmocka_unit_test(a_lone_frame_that_fails_the_check_of_its_neighbours_is_damage),
        cmocka_unit_test(a_faint_copy_with_the_same_wrong_bit_in_each_frame_is_an_image),
        cmocka_unit_test(a_longer_preamble_makes_no_other_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
