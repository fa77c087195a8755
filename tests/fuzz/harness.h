/* What the fuzz targets share: files in a scratch folder, and a reader that checks every event. */
#ifndef FOBRX_TESTS_FUZZ_HARNESS_H
#define FOBRX_TESTS_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))
_Noreturn void give_up(const char *condition);

/* The input as a string to free. */
char *text_copy(const uint8_t *data, size_t size);

void put_file(const char *name, const uint8_t *data, size_t size);

/* A few kilobytes of noise, for a sidecar to describe. */
void put_samples(const char *name);

/* Opens the file and reads it to its end. `format` may be null. */
void read_file(const char *name, const char *format);

/* The same through a pipe. */
void read_pipe(const uint8_t *data, size_t size, const char *format);

#endif
