/* Sends a remote's frame through IQ or as pulses to a receiver, and keeps what it reports. */
#ifndef FOBRX_TESTS_PROTOCOLS_AIR_H
#define FOBRX_TESTS_PROTOCOLS_AIR_H

#include <fobrx/receiver.h>

#include "sender.h"

enum {
    MOST_HEARD = 16
};

typedef struct {
    char bits[TEXT_SIZE];
    char makes[TEXT_SIZE];   /* best first, with commas between; empty for an unknown make */
    char reading[TEXT_SIZE]; /* the best one, written as a remote's */
    bool rolling;
    fobrx_check check;
} heard_record;

typedef struct {
    heard_record records[MOST_HEARD];
    size_t count;
} hearing;

/* The remote supplies the press's gap and deviation. `snr_db` is as in a record. */
void hear_iq(const remote *fob, gen_press press, double snr_db, hearing *heard);

/* `config` supplies the settings that are not about the input. */
void hear_pulses(const remote *fob, unsigned repeats, fobrx_config config, hearing *heard);

/* Whether the record's best make is this one. */
bool is_won_by(const heard_record *record, const char *protocol);

#endif
