/* Sends a remote's frame through IQ or as pulses to a receiver. */
#ifndef FOBRX_TESTS_PROTOCOLS_AIR_H
#define FOBRX_TESTS_PROTOCOLS_AIR_H

#include "hearing/hearing.h"
#include "sender.h"

/* The remote supplies the press's gap and deviation. `snr_db` is as in a record. */
void hear_iq(const remote *fob, gen_press press, double snr_db, hearing *heard);

/* `config` supplies the settings that are not about the input. */
void hear_pulses(const remote *fob, unsigned repeats, fobrx_config config, hearing *heard);

/* Whether the record's best make is this one. */
bool is_won_by(const heard_record *record, const char *protocol);

#endif
