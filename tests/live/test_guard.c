/* Who may use the page: addresses, the Host and Origin headers, and the pace of wrong passwords. */
#include "unit.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/numeric.h"
#include "web/http/guard.h"

static socket_address parsed(const char *text)
{
    socket_address address;
    assert_true(address_parse(text, &address));
    return address;
}

static void addresses(void **state)
{
    (void)state;
    const char *const local[] = {"8434", "localhost:8434", "127.0.0.1:8434", "[::1]:8434"};
    for (size_t i = 0; i < COUNT_OF(local); i++) {
        const socket_address address = parsed(local[i]);
        assert_true(address_is_localhost(&address));
        assert_int_equal(ntohs(i < 3 ? address.v4.sin_port : address.v6.sin6_port), 8434);
    }
    const char *const open[] = {"0.0.0.0:1", "[::]:1", "192.0.2.7:65535", "[::ffff:0.0.0.0]:1"};
    for (size_t i = 0; i < COUNT_OF(open); i++) {
        const socket_address address = parsed(open[i]);
        assert_false(address_is_localhost(&address));
    }
    const char *const wrong[] = {"",       ":80",  "65536",   "-1",     "80x", "127.0.0.1",
                                 "::1:80", "[::1", "[::1]80", "hub:80", "0:80"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        socket_address address;
        assert_false(address_parse(wrong[i], &address));
    }
}

static guard_verdict judge_once(const char *bound, visitor who)
{
    const access_rules rules = {
        .address = parsed(bound), .host_names = {"Hub.test"}, .host_name_count = 1};
    guard door;
    guard_init(&door, &rules);
    const guard_verdict verdict = guard_judge(&door, &who, 0);
    guard_destroy(&door);
    return verdict;
}

static void hosts(void **state)
{
    (void)state;
    char own[300] = "";
    assert_int_equal(gethostname(own, 256), 0);
    char lookalike[sizeof own + 20];
    snprintf(lookalike, sizeof lookalike, "%s.other.test", own);
    char endless[1000] = "";
    memset(endless, 'a', sizeof endless - 1);
    const struct {
        const char *host;
        bool on_loopback, on_network;
    } cases[] = {{"127.0.0.1:8434", true, true},
                 {"LOCALHOST", true, true},
                 {"[::1]:9", true, true},
                 {"hub.test:80", true, true},
                 {"192.0.2.7:8434", false, true},
                 {own, strcmp(own, "localhost") == 0, true},
                 {lookalike, false, false},
                 {"localhost.other.test", false, false},
                 {"127.0.0.1.other.test", false, false},
                 {"localhost:80@other.test", false, false},
                 {"[::1]x", false, false},
                 {endless, false, false},
                 {"", false, false},
                 {NULL, false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const visitor who = {.host = cases[i].host};
        assert_int_equal(judge_once("8434", who) == GUARD_ADMITS, cases[i].on_loopback);
        assert_int_equal(judge_once("0.0.0.0:8434", who) == GUARD_ADMITS, cases[i].on_network);
    }
}

static void origins(void **state)
{
    (void)state;
    const char *const foreign[] = {"null",
                                   "",
                                   "http://localhost",
                                   "http://localhost:84340",
                                   "http://localhost:8434.other.test",
                                   "http://other.test/://localhost:8434"};
    visitor who = {.host = "localhost:8434"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        who.origin = foreign[i];
        assert_int_equal(judge_once("8434", who), GUARD_FOREIGN_ORIGIN);
    }
    who.origin = "https://localhost:8434";
    assert_int_equal(judge_once("8434", who), GUARD_ADMITS);
    who.fetch_site = "same-site"; /* another port of this host */
    assert_int_equal(judge_once("8434", who), GUARD_FOREIGN_ORIGIN);
}

static void an_hour_of_guessing_gets_one_try_in_five_seconds(void **state)
{
    (void)state;
    const access_rules rules = {.address = parsed("0.0.0.0:1"), .password = "abab"};
    const socket_address stranger = parsed("192.0.2.7:1");
    const socket_address owner = parsed("192.0.2.8:1");
    const char *const guesses[] = {"", "ab", "ababab", "abaB"};
    guard door;
    guard_init(&door, &rules);
    visitor who = {.client = &stranger, .host = "192.0.2.1"};
    unsigned tries = 0;
    for (size_t tenth = 0; tenth < 36000; tenth++) {
        who.password = guesses[tries % COUNT_OF(guesses)];
        const guard_verdict verdict = guard_judge(&door, &who, 100 + (double)tenth / 10);
        assert_int_not_equal(verdict, GUARD_ADMITS);
        tries += verdict == GUARD_NEEDS_PASSWORD;
    }
    assert_in_range(tries, 720, 725);
    who.password = "abab";
    assert_int_equal(guard_judge(&door, &who, 3699.9), GUARD_THROTTLES);
    who.client = &owner;
    assert_int_equal(guard_judge(&door, &who, 3699.9), GUARD_ADMITS);
    who.client = &stranger;
    assert_int_equal(guard_judge(&door, &who, 3705), GUARD_ADMITS);
    guard_destroy(&door);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses), cmocka_unit_test(hosts), cmocka_unit_test(origins),
        cmocka_unit_test(an_hour_of_guessing_gets_one_try_in_five_seconds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
