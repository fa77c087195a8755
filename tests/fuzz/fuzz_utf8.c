/* Any bytes become text that JSON accepts, and valid text stays as it is. */
#include "harness.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "output/safe_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);
    char *valid = valid_utf8_copy(text);
    json_t *as_given = json_string(text);
    json_t *repaired = json_string(valid);
    REQUIRE(valid && repaired);
    REQUIRE((as_given != NULL) == (strcmp(text, valid) == 0));
    json_decref(as_given);
    json_decref(repaired);
    free(valid);
    free(text);
    return 0;
}
