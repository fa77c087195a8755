#include "web/model/excerpt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

#define LONGEST_S 10.0 /* of samples, all of which each look at the burst decodes again */

enum {
    MOST_BYTES = 128 * 1024 * 1024,
    BLOCK_ELEMENTS = 64 * 1024
};

static source_event read_excerpt(source *base, source_block *block)
{
    excerpt *self = (excerpt *)base;
    if (self->read_count == self->count) {
        return SOURCE_END;
    }
    *block = (source_block){self->elements + self->read_count * fobrx_input_size(base->input),
                            LESSER(self->count - self->read_count, (size_t)BLOCK_ELEMENTS)};
    self->read_count += block->count;
    return SOURCE_SAMPLES;
}

static void close_excerpt(source *base)
{
    excerpt_free((excerpt *)base);
}

excerpt *excerpt_create(const source *like, double start_s)
{
    excerpt *self = malloc(sizeof *self);
    if (self) {
        *self = (excerpt){.base = {.read = read_excerpt,
                                   .close = close_excerpt,
                                   .input = like->input,
                                   .sample_rate_hz = like->sample_rate_hz,
                                   .center_freq_hz = like->center_freq_hz,
                                   .modulation = like->modulation},
                          .lasting = {start_s, start_s}};
    }
    return self;
}

/* Returns how many it had room for. */
static size_t store(excerpt *self, const void *elements, size_t count)
{
    const size_t size = fobrx_input_size(self->base.input);
    count = LESSER(count, MOST_BYTES / size - self->count);
    if (self->count + count > self->capacity) {
        const size_t capacity = LESSER(2 * (self->count + count), MOST_BYTES / size);
        char *larger = realloc(self->elements, capacity * size);
        if (!larger) {
            return 0;
        }
        self->elements = larger;
        self->capacity = capacity;
    }
    if (count > 0) {
        memcpy(self->elements + self->count * size, elements, count * size);
    }
    self->count += count;
    return count;
}

bool excerpt_append(excerpt *self, const void *samples, size_t count)
{
    const size_t room = (size_t)(LONGEST_S * self->base.sample_rate_hz) - self->count;
    const size_t taken = store(self, samples, LESSER(count, room));
    self->lasting.to_s = self->lasting.from_s + (double)self->count / self->base.sample_rate_hz;
    return taken == count;
}

/* Walks through a file, counting time as the pipeline does. */
typedef struct {
    source *file;
    time_range wanted;
    double segment_start_s; /* of the latest gap's end */
    double rate_hz;
    uint64_t position; /* in samples since then */
    excerpt *piece;
} cutter;

static double now_s(const cutter *self)
{
    return self->segment_start_s + (double)self->position / self->rate_hz;
}

static uint64_t samples_until(const cutter *self, double time_s)
{
    return (uint64_t)CLAMPED(round((time_s - now_s(self)) * self->rate_hz), 0, 0x1p62);
}

static bool has_piece(cutter *self)
{
    return self->piece || (self->piece = excerpt_create(self->file, now_s(self)));
}

/* These two return false once there is no more to take. */
static bool take_samples(cutter *self, const source_block *block)
{
    const size_t before = (size_t)LESSER(samples_until(self, self->wanted.from_s), block->count);
    self->position += before;
    const size_t count =
        (size_t)LESSER(samples_until(self, self->wanted.to_s), block->count - before);
    const char *first =
        (const char *)block->elements + before * fobrx_input_size(self->file->input);
    const bool goes_on =
        count == 0 || (has_piece(self) && excerpt_append(self->piece, first, count));
    self->position += count;
    return goes_on && before + count == block->count;
}

/* The first and the last run are cut to the range. */
static bool take_runs(cutter *self, const source_block *block)
{
    const int32_t *runs = block->elements;
    for (size_t at = 0; at < block->count; at++) {
        const uint64_t length = (uint64_t)llabs(runs[at]);
        const uint64_t before = LESSER(samples_until(self, self->wanted.from_s), length);
        self->position += before;
        const uint64_t within = LESSER(samples_until(self, self->wanted.to_s), length - before);
        const int32_t run = runs[at] < 0 ? -(int32_t)within : (int32_t)within;
        if (within > 0 && (!has_piece(self) || store(self->piece, &run, 1) == 0)) {
            return false;
        }
        self->position += within;
        if (self->piece) {
            self->piece->lasting.to_s = now_s(self);
        }
        if (before + within < length) {
            return false;
        }
    }
    return true;
}

static bool take_gap(cutter *self, uint64_t lost_samples, double core_s)
{
    if (now_s(self) > core_s) {
        return false;
    }
    excerpt_free(self->piece);
    self->piece = NULL;
    self->position += lost_samples;
    self->segment_start_s = now_s(self);
    self->position = 0;
    self->rate_hz = self->file->sample_rate_hz;
    return true;
}

excerpt *excerpt_of_file(const char *path, const file_options *options, time_range wanted,
                         double core_s, char error[SOURCE_ERROR_SIZE])
{
    source *file = file_source_open(path, options, error);
    if (!file) {
        return NULL;
    }
    cutter self = {.file = file, .wanted = wanted, .rate_hz = file->sample_rate_hz};
    for (bool goes_on = true; goes_on;) {
        self.position += file_source_skip(file, samples_until(&self, wanted.from_s));
        source_block block = {0};
        const source_event event = file->read(file, &block);
        if (event == SOURCE_SAMPLES) {
            goes_on = (file->input == FOBRX_INPUT_PULSES ? take_runs : take_samples)(&self, &block);
        } else {
            goes_on = event == SOURCE_GAP && take_gap(&self, block.count, core_s);
        }
    }
    snprintf(error, SOURCE_ERROR_SIZE, "%s",
             file->error[0] ? file->error : "the file holds nothing at that time");
    file->close(file);
    return self.piece;
}

source *excerpt_rewind(excerpt *self)
{
    self->read_count = 0;
    return &self->base;
}

void excerpt_free(excerpt *self)
{
    if (self) {
        free(self->elements);
        free(self);
    }
}
