/* The makes with a rolling code. Random bits stand in for the encrypted parts. */
#include "sender.h"

typedef struct {
    unsigned encrypted, serial, button, battery_low;
} code_word;

static code_word put_code_word(remote *fob)
{
    code_word word;
    put_lsb_first(fob, word.encrypted = pick(fob, 32), 32);
    put_lsb_first(fob, word.serial = pick(fob, 28), 28);
    put_lsb_first(fob, word.button = pick(fob, 4), 4);
    word.battery_low = put_random(fob, 1);
    return word;
}

static void add_code_word(remote *fob, double unit_us, double header_units)
{
    gen_runs_add_pulses(&fob->frame, 12, unit_us, unit_us);
    gen_runs_add(&fob->frame, false, (header_units - 1) * unit_us);
    gen_runs_add_pwm(&fob->frame, inverted(fob), unit_us, 2 * unit_us);
    fob->gap_us = 39 * unit_us;
}

static void send_keeloq(remote *fob)
{
    const code_word word = put_code_word(fob);
    const unsigned repeat = put_random(fob, 1);
    add_code_word(fob, pick(fob, 1) ? 400 : 200, 10);
    fob->deviation_hz = pick(fob, 1) ? 30e3 : 0;
    expect(fob, 64, " serial=%07x button=%u battery_low=%u repeat=%u encrypted=%08x", word.serial,
           word.button, word.battery_low, repeat, word.encrypted);
}

static void send_hcs362(remote *fob)
{
    const code_word word = put_code_word(fob);
    /* The datasheet's two-bit register, as the state that follows each state and bit. */
    static const unsigned following[4][2] = {{0, 3}, {3, 0}, {1, 2}, {2, 1}};
    unsigned crc = 0;
    for (const char *bit = fob->data; *bit; bit++) {
        crc = following[crc][*bit == '1'];
    }
    put_lsb_first(fob, crc ^ fob->spoil_check, 2);
    const unsigned queue = pick(fob, 2);
    put_lsb_first(fob, queue, 2);
    const double unit_us = pick(fob, 1) ? 400 : 200;
    add_code_word(fob, unit_us, pick(fob, 1) ? 3 : 10);
    expect(fob, 64, " serial=%07x button=%u battery_low=%u queue=%u encrypted=%08x", word.serial,
           word.button, word.battery_low, queue, word.encrypted);
}

static void send_somfy_rts(remote *fob)
{
    static const char *const actions[] = {"my", "up", "down", "prog"};
    const unsigned pressed = pick(fob, 2);
    const unsigned counter = pick(fob, 16);
    const unsigned serial = pick(fob, 24);
    unsigned bytes[7] = {0xA0 | pick(fob, 4), 0x10U << pressed,   counter >> 8, counter & 0xFF,
                         serial & 0xFF,       serial >> 8 & 0xFF, serial >> 16};
    unsigned checksum = fob->spoil_check;
    for (size_t i = 0; i < 7; i++) {
        checksum ^= bytes[i] ^ bytes[i] >> 4;
    }
    bytes[1] |= checksum & 0xF;
    for (unsigned i = 0, sent = 0; i < 7; i++) {
        sent ^= bytes[i];
        put(fob, sent, 8);
    }
    gen_runs_add_pulses(&fob->frame, pick(fob, 1) ? 7 : 2, 2416, 2416);
    add_runs(fob, "4550 -604");
    gen_runs_add_manchester(&fob->frame, inverted(fob), 604);
    fob->gap_us = 30400;
    expect(fob, 56, " serial=%06x button=%u action=%s counter=%u", serial, 1U << pressed,
           actions[pressed], counter);
}

static void send_faac_slh(remote *fob)
{
    const unsigned serial = put_random(fob, 28);
    const unsigned button = put_random(fob, 4);
    const unsigned encrypted = put_random(fob, 32);
    add_runs(fob, "1120 -1150");
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 280, 580);
    expect(fob, 64, " serial=%07x button=%u encrypted=%08x", serial, button, encrypted);
}

static void send_nice_flor_s(remote *fob)
{
    const unsigned button = 1U << pick(fob, 2);
    const unsigned frame = pick(fob, 4);
    put(fob, button, 4);
    put(fob, ~button ^ frame, 4);
    const unsigned high = put_random(fob, 12);
    const unsigned low = put_random(fob, 32);
    add_runs(fob, "1500 -1500");
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 500, 1000);
    add_runs(fob, "1500");
    fob->gap_us = 19000;
    expect(fob, 52, " button=%u encrypted=%03x%08x frame=%u", button, high, low, frame);
}

/* A mirrored spectrum exchanges the tones, so either may come first. */
static void add_square_waves(remote *fob, size_t preamble_periods, double closing_us, bool stops)
{
    const bool first_level = pick(fob, 1);
    for (size_t at = 0; at < preamble_periods + 60; at++) {
        const bool is_long = at >= preamble_periods && fob->data[at - preamble_periods] == '1';
        gen_runs_add(&fob->frame, first_level, is_long ? 500 : 250);
        gen_runs_add(&fob->frame, !first_level, is_long ? 500 : 250);
    }
    gen_runs_add(&fob->frame, first_level, closing_us);
    gen_runs_add(&fob->frame, !first_level, stops ? closing_us : 0);
    fob->deviation_hz = 30e3;
}

static void send_kia(remote *fob)
{
    put(fob, 0xF, 4);
    const unsigned counter = put_random(fob, 16);
    const unsigned serial = put_random(fob, 28);
    const unsigned button = put_random(fob, 4);
    put(fob, crc8_of_last(fob, 48, 0x7F), 8);
    add_square_waves(fob, 16, 1500, true);
    expect(fob, 60, " serial=%07x button=%u counter=%u", serial, button, counter);
}

static void send_honda(remote *fob)
{
    const bool unlocks = pick(fob, 1);
    put(fob, 0xF, 4);
    const unsigned counter = put_random(fob, 16);
    const unsigned serial = put_random(fob, 28);
    put(fob, unlocks ? 4 : 3, 4);
    put_random(fob, 8);
    add_square_waves(fob, 324, 250, false);
    fob->gap_us = 20000;
    expect(fob, 60, " serial=%07x button=%s counter=%u", serial,
           unlocks ? "4 action=unlock" : "3 action=lock", counter);
}

const sender rolling_senders[] = {{"faac-slh", send_faac_slh, false},
                                  {"hcs362", send_hcs362, true},
                                  {"honda", send_honda, false},
                                  {"keeloq", send_keeloq, false},
                                  {"kia", send_kia, true},
                                  {"nice-flor-s", send_nice_flor_s, false},
                                  {"somfy-rts", send_somfy_rts, true},
                                  {0}};
