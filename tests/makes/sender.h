/* A stand-in for each make's remote. The senders share nothing with the descriptors: they work in
 * microseconds, from the fields to the air. */
#ifndef FOBRX_TESTS_PROTOCOLS_SENDER_H
#define FOBRX_TESTS_PROTOCOLS_SENDER_H

#include "generator/generator.h"

enum {
    TEXT_SIZE = 512
};

typedef struct {
    gen_random *random;
    bool spoil_check; /* a sender that has a checksum gets it wrong */

    /* For the sender to fill in. */
    char data[TEXT_SIZE]; /* the bits so far, in the make's own polarity */
    gen_runs frame;
    double gap_us;
    double deviation_hz;
    char bits[TEXT_SIZE];    /* what the record should give; empty if that is the blind decoder's */
    char reading[TEXT_SIZE]; /* the code and the fields, as in "5a1 serial=5a button=1" */
} remote;

/* A list ends with a null protocol. */
typedef struct {
    const char *protocol;
    void (*send)(remote *fob);
    bool has_check;
} sender;

extern const sender fixed_senders[];
extern const sender rolling_senders[];

/* Null past the last one. */
const sender *sender_at(size_t index);
const sender *sender_named(const char *protocol);

unsigned pick(remote *fob, unsigned width);
/* These append to `data`. */
void put(remote *fob, uint64_t value, unsigned width);
void put_lsb_first(remote *fob, uint64_t value, unsigned width);
unsigned put_random(remote *fob, unsigned width);

/* The CRC of the last `width` bits of `data`, spoilt if the test asks for that. */
unsigned crc8_of_last(const remote *fob, unsigned width, unsigned polynomial);

/* Sets `bits` to `data`, or to its inverse, and returns it. */
const char *as_sent(remote *fob);
const char *inverted(remote *fob);

void add_runs(remote *fob, const char *signed_us);
/* 1 is a short gap and a long pulse; 0 is a long gap and a short pulse. */
void add_gap_first(remote *fob, const char *bits, double unit_us);

/* Sets `reading` to the first `code_bits` of `data` in hex, and then the fields. */
void expect(remote *fob, size_t code_bits, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
