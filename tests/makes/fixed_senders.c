/* The makes with a fixed code. */
#include <stdio.h>
#include <string.h>

#include "sender.h"

/* A frame of one repeated symbol is only a preamble, so short codes get one bit of each kind. */
static void put_switches(remote *fob, unsigned count)
{
    put(fob, 1 + gen_below(fob->random, (1U << count) - 2), count);
}

/* Appends tri-state pins, each as one of three pairs, and writes down their letters. */
static void put_pins(remote *fob, size_t count, const unsigned pairs[3], const char *letters,
                     char *text)
{
    for (size_t pin = 0; pin < count; pin++) {
        const size_t state = gen_below(fob->random, 3);
        put(fob, pairs[state], 2);
        text[pin] = letters[state];
    }
}

/* Data pins that float until a button pulls them high. */
static unsigned put_buttons(remote *fob, unsigned count)
{
    const unsigned button = 1U << gen_below(fob->random, count);
    while (count-- > 0) {
        put(fob, button >> count & 1 ? 3 : 2, 2);
    }
    return button;
}

static void send_ev1527(remote *fob)
{
    char pins[13] = "";
    if (pick(fob, 1)) {
        put_pins(fob, 12, (const unsigned[]){0, 1, 3}, "0F1", pins);
    } else {
        put(fob, 2, 2); /* no tri-state pin sends this */
        put_random(fob, 22);
    }
    unsigned code = 0;
    for (const char *bit = fob->data; *bit; bit++) {
        code = code << 1 | (*bit == '1');
    }
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 350, 1050);
    add_runs(fob, "350");
    fob->gap_us = 10850;
    expect(fob, 24, " serial=%05x button=%u%s%s", code >> 4, code & 15, *pins ? " tristate=" : "",
           pins);
}

static void send_switches_or_long_code(remote *fob, double unit_us, double gap_us)
{
    if (pick(fob, 1)) {
        put_switches(fob, 10);
        const unsigned button = put_random(fob, 2);
        expect(fob, 12, " dip=%.10s button=%u", fob->data, button);
    } else {
        put_random(fob, 24);
        expect(fob, 24, "%s", "");
    }
    gen_runs_add(&fob->frame, true, unit_us);
    add_gap_first(fob, inverted(fob), unit_us);
    fob->gap_us = gap_us;
}

static void send_came(remote *fob)
{
    send_switches_or_long_code(fob, 320, pick(fob, 1) ? 15040 : 23000);
}

static void send_nice_flo(remote *fob)
{
    send_switches_or_long_code(fob, 700, 25200);
}

static void send_holtek_ht12(remote *fob)
{
    const double unit_us = pick(fob, 1) ? 333 : 205;
    const unsigned button = 1U << pick(fob, 2);
    put_switches(fob, 8);
    put(fob, ~button, 4);
    gen_runs_add(&fob->frame, true, unit_us);
    add_gap_first(fob, inverted(fob), unit_us);
    fob->gap_us = 36 * unit_us;
    expect(fob, 12, " dip=%.8s button=%u", fob->data, button);
}

static void send_holtek_ht6(remote *fob)
{
    /* Low bit first, a pair of 10 would be sent as 01, which no pin gives. */
    unsigned serial = pick(fob, 20);
    serial |= serial >> 1 & 0x55555;
    put(fob, 5, 4);
    put_lsb_first(fob, serial, 20);
    const unsigned button = put_buttons(fob, 8);
    add_runs(fob, "430");
    add_gap_first(fob, inverted(fob), 430);
    fob->gap_us = 15500;
    expect(fob, 40, " serial=%05x button=%u", serial, button);
}

static void send_gate_tx(remote *fob)
{
    const unsigned serial = pick(fob, 20);
    const unsigned button = pick(fob, 4);
    put_lsb_first(fob, serial >> 12, 8);
    put_lsb_first(fob, serial >> 4, 8);
    put_lsb_first(fob, serial << 4 | button, 8);
    add_runs(fob, "700");
    add_gap_first(fob, inverted(fob), 350);
    fob->gap_us = 16500;
    expect(fob, 24, " serial=%05x button=%u", serial, button);
}

static void send_linear(remote *fob)
{
    put_switches(fob, 10);
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 500, 1500);
    fob->gap_us = 20500;
    expect(fob, 10, " dip=%s", fob->data);
}

static void send_linear_delta3(remote *fob)
{
    put_switches(fob, 8);
    for (const char *bit = inverted(fob); *bit; bit++) {
        add_runs(fob, *bit == '1' ? "2000 -2000" : "500 -3500");
    }
    fob->gap_us = 32500;
    expect(fob, 8, " dip=%s", inverted(fob));
}

static void send_megacode(remote *fob)
{
    put(fob, 1, 1);
    const unsigned facility = put_random(fob, 4);
    const unsigned serial = put_random(fob, 16);
    const unsigned button = put_random(fob, 3);
    for (const char *bit = as_sent(fob); *bit; bit++) {
        add_runs(fob, *bit == '1' ? "-5000 1000" : "-2000 1000 -3000");
    }
    fob->gap_us = 6000;
    expect(fob, 24, " serial=%04x button=%u facility=%u", serial, button, facility);
}

static void send_smc5326(remote *fob)
{
    char switches[9] = "";
    put_pins(fob, 8, (const unsigned[]){0, 2, 3}, "-o+", switches);
    const unsigned button = put_buttons(fob, 4);
    put(fob, 1, 1);
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 300, 900);
    add_runs(fob, pick(fob, 1) ? "900" : "300");
    fob->gap_us = 7500;
    expect(fob, 25, " dip=%s button=%u", switches, button);
}

static void send_hormann_hsm(remote *fob)
{
    put(fob, 0xFF, 8);
    put_random(fob, 24);
    const unsigned button = put_random(fob, 4);
    put_random(fob, 6);
    put(fob, 3, 2);
    add_runs(fob, "12000 -500");
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 500, 1000);
    expect(fob, 44, " button=%u", button);
}

static void send_marantec(remote *fob)
{
    put(fob, 0x13, 5);
    const unsigned high = put_random(fob, 24);
    const unsigned button = put_random(fob, 4);
    const unsigned low = put_random(fob, 8);
    put(fob, crc8_of_last(fob, 40, 0x1D), 8);
    gen_runs_add_manchester(&fob->frame, inverted(fob), 1000);
    fob->gap_us = 8000;
    expect(fob, 49, " serial=%06x%02x button=%u", high, low, button);
}

static void send_dooya(remote *fob)
{
    static const unsigned buttons[] = {0x11, 0x3C, 0x55, 0x02};
    static const char *const actions[] = {" action=up", " action=down", " action=stop", ""};
    const unsigned pressed = pick(fob, 2);
    const unsigned serial = put_random(fob, 24);
    put(fob, 1, 4);
    const unsigned channel = put_random(fob, 4);
    put(fob, buttons[pressed], 8);
    add_runs(fob, "4800 -1500");
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 360, 720);
    fob->gap_us = 7500;
    expect(fob, 40, " serial=%06x button=%u%s channel=%u", serial, buttons[pressed],
           actions[pressed], channel);
}

static void send_intertechno(remote *fob)
{
    const bool dims = pick(fob, 1);
    const bool on = !dims && pick(fob, 1);
    const unsigned serial = put_random(fob, 26);
    const unsigned group = put_random(fob, 1);
    put(fob, on, 1);
    const unsigned button = put_random(fob, 4);
    char setting[16];
    if (dims) {
        snprintf(setting, sizeof setting, "level=%u", put_random(fob, 4));
    } else {
        snprintf(setting, sizeof setting, "action=%s", on ? "on" : "off");
    }
    for (size_t at = 0; fob->data[at]; at++) {
        fob->bits[2 * at] = fob->data[at];
        fob->bits[2 * at + 1] = fob->data[at] == '1' || (dims && at == 27) ? '0' : '1';
    }
    add_runs(fob, "275 -2650");
    gen_runs_add_ppm(&fob->frame, fob->bits, 275, 250, 1320);
    fob->gap_us = 10300;
    expect(fob, strlen(fob->data), " serial=%07x button=%u %s group=%u", serial, button, setting,
           group);
}

static void send_x10(remote *fob)
{
    static const unsigned houses[] = {6, 7, 4, 5, 8, 9, 10, 11, 14, 15, 12, 13, 0, 1, 2, 3};
    static const unsigned units[] = {0x00, 0x10, 0x08, 0x18, 0x40, 0x50, 0x48, 0x58};
    const unsigned house = pick(fob, 4);
    const bool dims = pick(fob, 2) == 0;
    const unsigned unit = dims ? 0 : pick(fob, 4);
    const unsigned off = pick(fob, 1);
    const unsigned first = houses[house] << 4 | (unit >= 8 ? 4 : 0);
    const unsigned second = dims ? 0x88 | off << 4 : units[unit % 8] | off << 5;
    put(fob, first << 8 | (first ^ 0xFF), 16);
    put(fob, second << 8 | (second ^ 0xFF ^ fob->spoil_check), 16);
    add_runs(fob, "9000 -4500");
    gen_runs_add_ppm(&fob->frame, as_sent(fob), 562, 562, 1687);
    fob->gap_us = 40000;
    if (dims) {
        expect(fob, 32, " house=%c action=%s", 'A' + house, off ? "dim" : "bright");
    } else {
        expect(fob, 32, " house=%c button=%u action=%s", 'A' + house, unit + 1, off ? "off" : "on");
    }
}

static void send_cardin_s466(remote *fob)
{
    /* Where each switch has its two bits, in a word whose lowest bit is sent last. */
    static const unsigned places[9][2] = {{19, 11}, {20, 12}, {21, 13}, {22, 14}, {23, 15},
                                          {7, 6},   {16, 8},  {17, 9},  {18, 10}};
    const unsigned button = pick(fob, 2);
    unsigned short_pulses = 12 - 3 * button;
    char switches[10] = "";
    for (size_t i = 0; i < 9; i++) {
        const size_t state = gen_below(fob->random, 3);
        switches[i] = "-o+"[state];
        short_pulses |= (unsigned)(state > 0) << places[i][0] | (unsigned)(state > 1)
                                                                    << places[i][1];
    }
    put(fob, ~short_pulses, 24);
    add_runs(fob, "6000");
    add_gap_first(fob, as_sent(fob), 710);
    fob->gap_us = 30500;
    expect(fob, 24, " dip=%s button=%u", switches, button);
}

static void send_honeywell_doorbell(remote *fob)
{
    const unsigned serial = put_random(fob, 20);
    put(fob, 0x02, 8);
    put(fob, 0, 10);
    const unsigned alert = put_random(fob, 2);
    put(fob, 0, 3);
    const unsigned flags = put_random(fob, 4);
    unsigned parity = fob->spoil_check;
    for (const char *bit = fob->data; *bit; bit++) {
        parity ^= *bit == '1';
    }
    put(fob, parity, 1);
    add_runs(fob, "-480");
    gen_runs_add_pwm(&fob->frame, as_sent(fob), 160, 320);
    add_runs(fob, "480");
    fob->deviation_hz = pick(fob, 1) ? 50e3 : 0;
    expect(fob, 48,
           " serial=%05x device=doorbell alert=%u secret_knock=%u relayed=%u battery_low=%u",
           serial, alert, flags >> 3, flags >> 2 & 1, flags & 1);
}

const sender fixed_senders[] = {{"came", send_came, false},
                                {"cardin-s466", send_cardin_s466, false},
                                {"dooya", send_dooya, false},
                                {"ev1527", send_ev1527, false},
                                {"gate-tx", send_gate_tx, false},
                                {"holtek-ht12", send_holtek_ht12, false},
                                {"holtek-ht6", send_holtek_ht6, false},
                                {"honeywell-doorbell", send_honeywell_doorbell, true},
                                {"hormann-hsm", send_hormann_hsm, false},
                                {"intertechno", send_intertechno, false},
                                {"linear", send_linear, false},
                                {"linear-delta3", send_linear_delta3, false},
                                {"marantec", send_marantec, true},
                                {"megacode", send_megacode, false},
                                {"nice-flo", send_nice_flo, false},
                                {"smc5326", send_smc5326, false},
                                {"x10", send_x10, true},
                                {0}};
