/* One read call for everything that gives samples: files and radios. */
#ifndef FOBRX_SOURCES_SOURCE_H
#define FOBRX_SOURCES_SOURCE_H

#include <fobrx/receiver.h>

enum {
    SOURCE_ERROR_SIZE = 1024,
    SOURCE_MAX_BANDS = 16
};

typedef enum {
    SOURCE_SAMPLES, /* `elements` and `count` are set */
    SOURCE_TIMEOUT, /* nothing yet: ask again */
    SOURCE_GAP,     /* `count` samples are missing here; 0 for a break of unknown length */
    SOURCE_END,
    SOURCE_LOST /* it failed for good, and `error` says why */
} source_event;

typedef struct {
    const void *elements; /* the source's own, valid until the next read */
    size_t count;
} source_block;

/* Each kind of source embeds this as its first member. */
typedef struct source {
    source_event (*read)(struct source *self, source_block *block);
    void (*close)(struct source *self);
    /* These five change only at a gap. */
    fobrx_input input;
    double sample_rate_hz;
    double center_freq_hz;       /* 0: unknown */
    fobrx_modulation modulation; /* known only to pulse files */
    size_t band;                 /* which of its frequencies a radio that hops is on */
    char error[SOURCE_ERROR_SIZE];
} source;

#endif
