/* A names file and then requests, as JSON values one after another. Whatever is accepted stays well
 * formed, and gives topics that are safe. */
#include "harness.h"

#include <string.h>

#include "events/name_set.h"
#include "events/page_names.h"

static bool is_known(const char *name)
{
    return name[0] < 't';
}

static bool has_flag(const char *make_name, const char *field_name)
{
    return is_known(make_name) && is_known(field_name);
}

static void check_in_force(json_t *names)
{
    document_error error = {.name = "names"};
    REQUIRE(page_names_check(names, &error));
    name_set *set = name_set_create(NULL, names, &(make_vocabulary){is_known, is_known, has_flag});
    for (size_t i = 0; set && i < set->names.remotes.button_count; i++) {
        REQUIRE(!strpbrk(set->names.remotes.buttons[i].topic, "#+ "));
    }
    name_set_destroy(set);
}

static json_t *next_value(const uint8_t **data, size_t *size)
{
    json_error_t progress;
    json_t *value = json_loadb((const char *)*data, *size, JSON_DISABLE_EOF_CHECK, &progress);
    *data += value ? progress.position : 0;
    *size -= value ? (size_t)progress.position : 0;
    return value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    page_names_edit *const edits[] = {page_names_give, page_names_rename, page_names_forget};
    document_error error = {.name = "names"};
    json_t *names = next_value(&data, &size);
    bool is_sound = names && page_names_check(names, &error);
    for (size_t turn = 0; is_sound; turn++) {
        check_in_force(names);
        json_t *request = next_value(&data, &size);
        const char *given_id;
        is_sound = request && edits[turn % 3](names, request, &given_id, &error);
        json_decref(request);
    }
    json_decref(names);
    return 0;
}
