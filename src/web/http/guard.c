#include "web/http/guard.h"

#include <arpa/inet.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* A leaky bucket: so many wrong passwords at once, and then one in each interval. */
#define FREE_GUESSES 5
#define GUESS_INTERVAL_S 5.0

enum {
    HOST_SIZE = 256,
    HIGHEST_PORT = 65535
};

/* Copies the host out of "HOST", "HOST:PORT" or "[HOST]:PORT". Returns the rest, or null. */
static const char *split_host(const char *text, char host[HOST_SIZE])
{
    const bool is_bracketed = text[0] == '[';
    text += is_bracketed;
    const size_t length = strcspn(text, is_bracketed ? "]" : ":");
    snprintf(host, HOST_SIZE, "%.*s", (int)(length % HOST_SIZE), text);
    return length >= HOST_SIZE || (is_bracketed && !text[length]) ? NULL
                                                                  : text + length + is_bracketed;
}

static bool is_port(const char *text)
{
    return text[0] && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= HIGHEST_PORT;
}

/* Only what needs no name server. */
static bool parse_host(const char *host, socket_address *address)
{
    *address = (socket_address){.v4 = {.sin_family = AF_INET}};
    if (inet_pton(AF_INET, strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host,
                  &address->v4.sin_addr) == 1) {
        return true;
    }
    *address = (socket_address){.v6 = {.sin6_family = AF_INET6}};
    return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1;
}

bool address_parse(const char *text, socket_address *address)
{
    char host[HOST_SIZE] = "localhost";
    const char *port = text;
    if (!is_port(text)) {
        port = split_host(text, host);
        port = port && *port == ':' ? port + 1 : "";
    }
    if (!is_port(port) || !parse_host(host, address)) {
        return false;
    }
    const in_port_t number = htons((uint16_t)strtoul(port, NULL, 10));
    *(address->any.sa_family == AF_INET ? &address->v4.sin_port : &address->v6.sin6_port) = number;
    return true;
}

bool address_is_localhost(const socket_address *address)
{
    return address->any.sa_family == AF_INET ? ntohl(address->v4.sin_addr.s_addr) == INADDR_LOOPBACK
                                             : IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

void guard_init(guard *self, const access_rules *rules)
{
    *self = (guard){.rules = rules};
    pthread_mutex_init(&self->lock, NULL);
}

void guard_destroy(guard *self)
{
    pthread_mutex_destroy(&self->lock);
}

static bool is_this_computer(const char *host)
{
    char own[HOST_SIZE] = "";
    gethostname(own, sizeof own - 1);
    const size_t length = strlen(own);
    return length > 0 && strncasecmp(host, own, length) == 0 &&
           (!host[length] || strcasecmp(host + length, ".local") == 0);
}

/* Against DNS rebinding, in which a stranger's site points its own name at this address, and so
 * passes for the page's origin. The port may be any, since a tunnel changes it. */
static bool is_own_host(const access_rules *rules, const char *header)
{
    char host[HOST_SIZE];
    const char *rest = header ? split_host(header, host) : NULL;
    if (!rest || (*rest && !(*rest == ':' && is_port(rest + 1)))) {
        return false;
    }
    for (size_t i = 0; i < rules->host_name_count; i++) {
        if (strcasecmp(host, rules->host_names[i]) == 0) {
            return true;
        }
    }
    const bool is_public = !address_is_localhost(&rules->address);
    socket_address named;
    return parse_host(host, &named) ? is_public || address_is_localhost(&named)
                                    : is_public && is_this_computer(host);
}

/* Against cross-site requests. A script that is no browser sends neither header. */
static bool is_own_origin(const visitor *who)
{
    const char *site = who->fetch_site;
    if (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0) {
        return false;
    }
    const char *after_scheme = who->origin ? strstr(who->origin, "://") : NULL;
    return !who->origin || (after_scheme && strcasecmp(after_scheme + 3, who->host) == 0);
}

/* Its time depends on the guess's length alone. `password` is not empty. */
static bool is_password(const char *guess, const char *password)
{
    const size_t length = strlen(password);
    size_t differences = strlen(guess) ^ length;
    for (size_t at = 0; guess[at]; at++) {
        differences |= (unsigned char)(guess[at] ^ password[at % length]);
    }
    return differences == 0;
}

/* Clients share a fixed set of buckets, so that many addresses buy few more guesses. */
static size_t bucket_of(const socket_address *client)
{
    const bool is_v4 = client->any.sa_family == AF_INET;
    const unsigned char *bytes =
        is_v4 ? (const unsigned char *)&client->v4.sin_addr : client->v6.sin6_addr.s6_addr;
    size_t sum = 0;
    for (size_t at = 0; at < (is_v4 ? sizeof(struct in_addr) : sizeof(struct in6_addr)); at++) {
        sum += bytes[at];
    }
    return sum % THROTTLE_BUCKETS;
}

/* A throttled client is refused even the right password, or it could go on guessing. */
static guard_verdict judge_password(guard *self, const visitor *who, double now_s)
{
    guard_verdict verdict = GUARD_ADMITS;
    pthread_mutex_lock(&self->lock);
    double *forgiven_s = &self->forgiven_s[bucket_of(who->client)];
    if (*forgiven_s - now_s > (FREE_GUESSES - 1) * GUESS_INTERVAL_S) {
        verdict = GUARD_THROTTLES;
    } else if (!is_password(who->password, self->rules->password)) {
        *forgiven_s = fmax(*forgiven_s, now_s) + GUESS_INTERVAL_S;
        verdict = GUARD_NEEDS_PASSWORD;
    }
    pthread_mutex_unlock(&self->lock);
    return verdict;
}

guard_verdict guard_judge(guard *self, const visitor *who, double now_s)
{
    if (!is_own_host(self->rules, who->host)) {
        return GUARD_FOREIGN_HOST;
    }
    if (!is_own_origin(who)) {
        return GUARD_FOREIGN_ORIGIN;
    }
    if (!self->rules->password) {
        return GUARD_ADMITS;
    }
    return who->password ? judge_password(self, who, now_s) : GUARD_NEEDS_PASSWORD;
}
