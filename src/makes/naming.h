/* Names a message's make, and reads its fields. */
#ifndef FOBRX_MAKES_NAMING_H
#define FOBRX_MAKES_NAMING_H

#include "makes/halves.h"
#include "makes/registry.h"
#include "press/message.h"

enum {
    MOST_READINGS = 3
};

typedef struct {
    fobrx_reading reading;
    frame_reading frame;
    field_list fields;
    char code[FIELD_TEXT_SIZE];
} held_reading;

/* Points into itself, so it must not be moved. */
typedef struct {
    size_t first_bit, bit_count; /* which symbols are bits: the best make's word, if it has one */
    size_t count;                /* 0 for an unknown make */
    float vouched_nats;          /* the most that one of its makes' fixed bits and checks give */
    const fobrx_reading *readings[MOST_READINGS];
    held_reading held[MOST_READINGS];
} naming;

/* `symbols` holds message_symbol for each of the message's symbols. */
void name_message(const fobrx_makes *makes, const message *sent, const uint8_t *symbols,
                  double sample_rate_hz, naming *named);

sighting sight_message(const message *sent, const uint8_t *symbols, double sample_rate_hz);

#endif
