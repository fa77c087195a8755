#include "harness.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sources/file.h"

enum {
    SAMPLE_BYTES = 2048,
    PIPE_BYTES = 16384 /* written before anything reads, so it must fit the pipe */
};

static char folder[PATH_MAX / 2];

void give_up(const char *condition)
{
    fprintf(stderr, "does not hold: %s\n", condition);
    abort();
}

char *text_copy(const uint8_t *data, size_t size)
{
    char *text = strndup(size ? (const char *)data : "", size);
    REQUIRE(text);
    return text;
}

static void remove_folder(void)
{
    DIR *listing = opendir(folder);
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
        closedir(listing);
    }
    rmdir(folder);
}

static const char *path_of(const char *name)
{
    static char path[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/fobrx-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder));
        atexit(remove_folder);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void put_file(const char *name, const uint8_t *data, size_t size)
{
    unlink(path_of(name)); /* rewriting a file in place makes some file systems wait for the disk */
    FILE *file = fopen(path_of(name), "w");
    REQUIRE(file);
    REQUIRE(size == 0 || fwrite(data, size, 1, file) == 1);
    REQUIRE(fclose(file) == 0);
}

void put_samples(const char *name)
{
    if (access(path_of(name), F_OK) == 0) {
        return;
    }
    uint8_t bytes[SAMPLE_BYTES];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)(120 + (state >> 28));
    }
    put_file(name, bytes, sizeof bytes);
}

static void check_block(const source *file, const source_block *block)
{
    static const size_t sizes[] = {8, 2, 2, 4, 4, 4};
    static const size_t alignments[] = {4, 1, 1, 2, 4, 4};
    if (block->count > 0) {
        REQUIRE((uintptr_t)block->elements % alignments[file->input] == 0);
        const volatile uint8_t *bytes = block->elements;
        (void)bytes[block->count * sizes[file->input] - 1]; /* for ASan to see */
    }
}

static void drain(source *file)
{
    for (source_event event = SOURCE_GAP; event != SOURCE_END && event != SOURCE_LOST;) {
        REQUIRE(file->sample_rate_hz >= FOBRX_MIN_RATE_HZ);
        REQUIRE(file->sample_rate_hz <= FOBRX_MAX_RATE_HZ);
        REQUIRE(file->center_freq_hz >= 0 && file->center_freq_hz <= 1e12);
        source before = *file;
        source_block block;
        event = file->read(file, &block);
        REQUIRE(event != SOURCE_LOST || file->error[0]);
        REQUIRE(event != SOURCE_END || !file->error[0]);
        if (event == SOURCE_SAMPLES) {
            REQUIRE(file->input == before.input && file->modulation == before.modulation);
            REQUIRE(file->sample_rate_hz == before.sample_rate_hz);
            REQUIRE(file->center_freq_hz == before.center_freq_hz);
            check_block(file, &block);
        }
    }
}

static void read_path(const char *path, const char *format)
{
    char error[SOURCE_ERROR_SIZE] = "";
    source *file = file_source_open(path, &(file_options){.format = format}, error);
    REQUIRE(file || *error);
    if (file) {
        REQUIRE(file_source_facts(file).format_reason);
        drain(file);
        file->close(file);
    }
}

void read_file(const char *name, const char *format)
{
    read_path(path_of(name), format);
}

void read_pipe(const uint8_t *data, size_t size, const char *format)
{
    int ends[2];
    size = size < PIPE_BYTES ? size : PIPE_BYTES;
    REQUIRE(pipe(ends) == 0);
    REQUIRE(write(ends[1], data, size) == (ssize_t)size);
    close(ends[1]);
    if (ends[0] != STDIN_FILENO) {
        REQUIRE(dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
        close(ends[0]);
    }
    read_path("-", format);
}
