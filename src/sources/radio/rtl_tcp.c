/* A dongle on another machine. The server greets with "RTL0" and two numbers, and then sends cu8
 * for ever. It takes five-byte commands and answers none, so every setting is checked here. */
#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <rtl-sdr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sources/radio/rtl_limits.h"
#include "sources/radio/stream_clock.h"
#include "sources/radio/tcp.h"
#include "support/numeric.h"

enum {
    SET_FREQUENCY = 1,
    SET_RATE = 2,
    SET_MANUAL_GAIN = 3,
    SET_GAIN = 4,
    SET_PPM = 5,
    SET_DIGITAL_AGC = 8,
    SET_BIAS_TEE = 14
};

enum {
    MAGIC_BYTES = 4,
    GREETING_BYTES = 12,
    RECEIVE_BYTES = 65536,
    SERVER_BLOCK_SAMPLES = 131072,
    HOST_SIZE = 256,
    HIGHEST_PORT = 65535
};

/* The server sends 131072 samples at a time. At half this rate that would delay a press by 128 ms.
 */
#define DEFAULT_RATE_HZ 2.048e6

#define GREETING_S 3.0
#define STALL_S 5.0   /* longer than for USB: Wi-Fi pauses */
#define RETUNE_S 0.05 /* the first samples were taken before our commands arrived */
#define SETTLE_S 0.2  /* nothing tells when a hop has crossed the network and reached the tuner */
#define FAREWELL_S 0.3

typedef struct {
    radio_driver base;
    int socket_fd;
    uint32_t tuner; /* an rtlsdr_tuner */
    bool bias_tee;
    size_t stale_samples;
    size_t held_bytes; /* 1 when a read ended between I and Q */
    unsigned char bytes[RECEIVE_BYTES];
} client;

typedef struct {
    char host[HOST_SIZE];
    const char *port;
} server_address;

/* After "rtl_tcp": nothing, ":HOST", ":HOST:PORT" or ":[IPV6]:PORT". rtl_433 also allows "://". */
static bool parse_address(const char *text, server_address *address)
{
    *address = (server_address){"127.0.0.1", "1234"};
    text += strncmp(text, "://", 3) == 0 ? 3 : text[0] == ':';
    bool bracketed = text[0] == '[';
    text += bracketed;
    size_t length = strcspn(text, bracketed ? "]" : ":");
    if (length >= sizeof address->host || (bracketed && text[length] != ']')) {
        return false;
    }
    if (length > 0) {
        snprintf(address->host, sizeof address->host, "%.*s", (int)length, text);
    }
    text += length + bracketed;
    if (text[0] == '\0') {
        return true;
    }
    address->port = text + 1;
    unsigned long port = strtoul(address->port, NULL, 10);
    return text[0] == ':' && address->port[strspn(address->port, "0123456789")] == '\0' &&
           port >= 1 && port <= HIGHEST_PORT;
}

/* A failure shows at the next read, after whatever samples the server did send. */
static void send_command(const client *self, unsigned char command, long long value)
{
    unsigned char bytes[1 + sizeof(uint32_t)] = {command};
    uint32_t big_endian = htonl((uint32_t)value);
    memcpy(bytes + 1, &big_endian, sizeof big_endian);
    tcp_send(self->socket_fd, bytes, sizeof bytes);
}

static radio_status fail_closed(const client *self, char *error)
{
    return driver_fail(RADIO_UNAVAILABLE, error, "%s closed the connection%s",
                       self->base.tuning.name,
                       self->bias_tee ? ", so its bias tee could not be turned off" : "");
}

static bool pump(radio_driver *base, sample_ring *ring, char *error)
{
    client *self = (client *)base;
    ssize_t received = tcp_receive(self->socket_fd, self->bytes + self->held_bytes,
                                   sizeof self->bytes - self->held_bytes);
    if (received < 0) {
        fail_closed(self, error);
        return false;
    }
    size_t length = self->held_bytes + (size_t)received;
    size_t stale = LESSER(self->stale_samples, length / 2);
    self->stale_samples -= stale;
    ring_write(ring, self->bytes + 2 * stale, length / 2 - stale);
    self->held_bytes = length % 2;
    if (self->held_bytes) {
        self->bytes[0] = self->bytes[length - 1];
    }
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other drivers can fail here */
static bool retune(radio_driver *base, double *freq_hz, char *error)
{
    (void)error;
    *freq_hz = round(*freq_hz);
    send_command((client *)base, SET_FREQUENCY, llround(*freq_hz));
    return true;
}

static void close_client(radio_driver *base)
{
    client *self = (client *)base;
    if (self->bias_tee) {
        send_command(self, SET_BIAS_TEE, 0);
        /* Closing on unread samples resets the connection, and the command would go with it. */
        double until_s = monotonic_s() + FAREWELL_S;
        while (monotonic_s() < until_s &&
               tcp_receive(self->socket_fd, self->bytes, sizeof self->bytes) >= 0) {
        }
    }
    if (self->socket_fd >= 0) {
        close(self->socket_fd);
    }
    free(self);
}

static radio_status read_greeting(client *self, const radio_settings *settings, char *error)
{
    radio_tuning *tuning = &self->base.tuning;
    unsigned char greeting[GREETING_BYTES];
    double give_up_s = monotonic_s() + GREETING_S;
    for (size_t length = 0; length < sizeof greeting;) {
        ssize_t count = tcp_receive(self->socket_fd, greeting + length, sizeof greeting - length);
        if (count < 0) {
            return fail_closed(self, error);
        }
        length += (size_t)count;
        if (memcmp(greeting, "RTL0", LESSER(length, MAGIC_BYTES)) != 0) {
            return driver_fail(RADIO_UNAVAILABLE, error,
                               "%s is not an rtl_tcp server: its greeting is not RTL0. Check the "
                               "port.",
                               tuning->name);
        }
        if (count == 0 && (monotonic_s() > give_up_s || settings->stop_requested())) {
            return driver_fail(RADIO_UNAVAILABLE, error,
                               "%s sent no greeting: it is busy with another client, or it is not "
                               "an rtl_tcp server",
                               tuning->name);
        }
    }
    uint32_t tuner;
    memcpy(&tuner, greeting + MAGIC_BYTES, sizeof tuner);
    self->tuner = ntohl(tuner);
    tuning->gain_db = rtl_snap_gain_db(self->tuner, tuning->gain_db);
    if (self->tuner == RTLSDR_TUNER_R828D) { /* the greeting tells no more */
        tuning->note = "if the server's dongle is an RTL-SDR Blog V4, the server needs librtlsdr "
                       "2.0 or later; an older one tunes it wrongly";
    }
    return rtl_check_frequencies(self->tuner, settings, tuning, error);
}

static void send_gain(const client *self, double gain_db)
{
    send_command(self, SET_MANUAL_GAIN, !isnan(gain_db));
    if (!isnan(gain_db)) {
        send_command(self, SET_GAIN, llround(gain_db * 10));
    }
}

/* A correction and a bias tee that were not asked for stay as the server's owner set them. */
static void send_settings(client *self, const radio_settings *settings)
{
    const radio_tuning *tuning = &self->base.tuning;
    send_command(self, SET_RATE, llround(tuning->sample_rate_hz));
    send_command(self, SET_FREQUENCY, llround(tuning->center_freq_hz));
    if (settings->ppm != 0) {
        send_command(self, SET_PPM, llround(settings->ppm));
    }
    send_command(self, SET_DIGITAL_AGC, 0);
    send_gain(self, tuning->gain_db);
    self->bias_tee = settings->bias_tee;
    if (self->bias_tee) {
        send_command(self, SET_BIAS_TEE, 1);
    }
    self->stale_samples = (size_t)(RETUNE_S * tuning->sample_rate_hz);
}

/* In place, since a server can take many seconds to notice that its client has gone. */
static radio_status adjust(radio_driver *base, const radio_settings *settings, char *error)
{
    client *self = (client *)base;
    radio_tuning tuning = base->tuning;
    tuning.center_freq_hz = round(settings->center_freq_hz);
    tuning.gain_db = rtl_snap_gain_db(self->tuner, settings->gain_db);
    const radio_status status = rtl_check_frequencies(self->tuner, settings, &tuning, error);
    if (status == RADIO_OK) {
        base->tuning = tuning;
        send_command(self, SET_FREQUENCY, llround(tuning.center_freq_hz));
        send_gain(self, tuning.gain_db);
        self->stale_samples = SERVER_BLOCK_SAMPLES + (size_t)(SETTLE_S * tuning.sample_rate_hz);
    }
    return status;
}

static radio_status connect_client(client *self, const radio_settings *settings, char *error)
{
    server_address address;
    if (!parse_address(settings->device + strlen("rtl_tcp"), &address)) {
        return driver_fail(RADIO_BAD_SETTING, error,
                           "'%.300s' is not rtl_tcp:HOST:PORT with a port from 1 to 65535 (an "
                           "IPv6 address goes in brackets)",
                           settings->device);
    }
    radio_tuning *tuning = &self->base.tuning;
    radio_status status = rtl_plan_tuning(settings, DEFAULT_RATE_HZ, tuning, error);
    if (status != RADIO_OK) {
        return status;
    }
    snprintf(tuning->name, sizeof tuning->name,
             strchr(address.host, ':') ? "rtl_tcp:[%s]:%s" : "rtl_tcp:%s:%s", address.host,
             address.port);
    const char *reason = NULL;
    self->socket_fd = tcp_connect(address.host, address.port, settings->stop_requested, &reason);
    if (self->socket_fd < 0 && errno == ECONNREFUSED) {
        return driver_fail(RADIO_UNAVAILABLE, error,
                           "cannot reach %s: connection refused. Is rtl_tcp running there? It "
                           "serves other machines only when started with -a ADDRESS.",
                           tuning->name);
    }
    if (self->socket_fd < 0) {
        return driver_fail(RADIO_UNAVAILABLE, error, "cannot reach %s: %s", tuning->name, reason);
    }
    return read_greeting(self, settings, error);
}

radio_status driver_open_rtl_tcp(const radio_settings *settings, radio_driver **opened, char *error)
{
    client *self = calloc(1, sizeof *self);
    if (!self) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->base = (radio_driver){.pump = pump,
                                .retune = retune,
                                .adjust = adjust,
                                .close = close_client,
                                .settle_s = SETTLE_S,
                                .stall_s = STALL_S,
                                .stall_advice = "Check the network and the server's dongle."};
    self->socket_fd = -1;
    radio_status status = connect_client(self, settings, error);
    if (status != RADIO_OK) {
        close_client(&self->base);
        return status;
    }
    send_settings(self, settings);
    *opened = &self->base;
    return RADIO_OK;
}
