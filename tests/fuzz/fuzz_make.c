/* A make's file: it is refused with its name, or its rules stay within its frames. */
#include <string.h>

#include "harness.h"
#include "makes/make.h"

static void run_rules(const make *kind, size_t length, uint8_t pattern)
{
    static field_list fields;
    bit_string bits = {.count = length * (kind->symbol_count > 4   ? 3
                                          : kind->symbol_count > 2 ? 2
                                                                   : 1)};
    REQUIRE(bits.count <= MOST_MAKE_BITS);
    for (size_t at = 0; at < bits.count; at++) {
        bits.at[at] = pattern >> at % 8 & 1U;
    }
    if (transform_bits(&kind->transforms, kind->words, &bits) &&
        transform_bits(&kind->unscramble, kind->words, &bits)) {
        size_t checked_bits;
        REQUIRE(bits.count > 0);
        bits_pass(&bits, kind->fixed);
        REQUIRE((checks_run(kind->checks, &bits, &checked_bits) == FOBRX_CHECK_OK) ==
                (checked_bits > 0));
        read_fields(&fields, kind->fields, &bits);
        for (size_t i = 0; i < fields.count; i++) {
            REQUIRE(!fields.fields[i].text || strlen(fields.fields[i].text) < FIELD_TEXT_SIZE);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    document_error error = {.name = "a.yaml"};
    make *kind = make_compile((const char *)data, size, &error);
    REQUIRE(kind || strncmp(error.text, "a.yaml:", strlen("a.yaml:")) == 0);
    for (size_t i = 0; kind && i < MOST_LENGTHS && kind->lengths[i]; i++) {
        run_rules(kind, kind->lengths[i], (uint8_t)size);
    }
    make_free(kind);
    return 0;
}
