#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "output/sigmf.h"

#define META "x.sigmf-meta"
#define DATA "x.sigmf-data"

static char folder[] = "/tmp/fobrx-sigmf-XXXXXX";
static const float samples[2 * 200];

static int enter_folder(void **state)
{
    (void)state;
    signal(SIGXFSZ, SIG_IGN);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int leave_folder(void **state)
{
    (void)state;
    return rmdir(folder);
}

static int remove_files(void **state)
{
    (void)state;
    unlink(META);
    unlink(DATA);
    return 0;
}

/* Writes until a write fails at `limit_bytes`. Returns the annotations that were accepted. */
static size_t write_until_full(rlim_t limit_bytes, int *error)
{
    json_t *fields = json_pack("{ss}", "core:label", "abc");
    sigmf_header header = {.sample_rate_hz = 1e6, .first_sample = 7, .annotated = true};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit_bytes, usual.rlim_max});
    sigmf_writer *writer = NULL;
    size_t count = 0;
    *error = sigmf_create("x", &header, &writer);
    if (*error == 0) {
        sigmf_write(writer, samples, 200);
        while ((*error = sigmf_annotate(writer, 7, 1000, fields)) == 0) {
            count++;
        }
    }
    sigmf_close(writer);
    setrlimit(RLIMIT_FSIZE, &usual);
    json_decref(fields);
    return count;
}

static void a_disk_full_at_any_byte_leaves_a_valid_pair_or_nothing(void **state)
{
    size_t most_annotations = 0;
    for (rlim_t limit_bytes = 0; limit_bytes < 700; limit_bytes++) {
        int error = 0;
        size_t count = write_until_full(limit_bytes, &error);
        assert_int_equal(error, EFBIG);
        struct stat data;
        if (stat(DATA, &data) != 0) {
            assert_int_not_equal(access(META, F_OK), 0);
            continue;
        }
        assert_int_equal(data.st_size, limit_bytes / 8 * 8);
        json_t *meta = json_load_file(META, JSON_REJECT_DUPLICATES, NULL);
        assert_non_null(meta);
        json_t *annotations = json_object_get(meta, "annotations");
        assert_int_equal(json_array_size(annotations), count);
        if (count > 0) {
            json_t *length = json_object_get(json_array_get(annotations, 0), "core:sample_count");
            assert_int_equal(json_integer_value(length), limit_bytes / 8);
        }
        most_annotations = count;
        json_decref(meta);
        remove_files(state);
    }
    assert_true(most_annotations >= 3);
}

static void a_gap_starts_a_capture(void **state)
{
    (void)state;
    sigmf_writer *writer = NULL;
    sigmf_header header = {
        .input = FOBRX_INPUT_CU8, .sample_rate_hz = 1e6, .center_freq_hz = 315e6};
    utc_text utc = format_utc((struct timespec){86400, 999999999});
    assert_int_equal(sigmf_create("x", &header, &writer), 0);
    assert_int_equal(sigmf_write(writer, samples, 100), 0);
    assert_int_equal(sigmf_resume(writer, 5000000000, utc.text), 0);

    /* Before it is closed, as after a kill. */
    json_t *meta = json_load_file(META, 0, NULL);
    json_t *wanted = json_pack("{si sI sf ss}", "core:sample_start", 100, "core:global_index",
                               (json_int_t)5000000000, "core:frequency", 315e6, "core:datetime",
                               "1970-01-02T00:00:00.999999Z");
    assert_true(json_equal(json_array_get(json_object_get(meta, "captures"), 1), wanted));
    json_decref(wanted);
    json_decref(meta);
    assert_int_equal(sigmf_close(writer), 0);
}

static void a_link_in_the_way_is_not_followed(void **state)
{
    (void)state;
    sigmf_writer *writer = NULL;
    assert_int_equal(symlink("elsewhere", DATA), 0);
    assert_int_equal(sigmf_check_absent("x"), EEXIST);
    assert_int_equal(sigmf_create("x", &(sigmf_header){.sample_rate_hz = 1e6}, &writer), EEXIST);
    assert_int_not_equal(access(META, F_OK), 0);
    assert_int_not_equal(access("elsewhere", F_OK), 0);
    assert_int_equal(unlink(DATA), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_disk_full_at_any_byte_leaves_a_valid_pair_or_nothing,
                                  remove_files),
        cmocka_unit_test_teardown(a_gap_starts_a_capture, remove_files),
        cmocka_unit_test_teardown(a_link_in_the_way_is_not_followed, remove_files)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
