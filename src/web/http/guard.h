/* Who may use the page. A fixed code opens someone's gate, so to read is as guarded as to write. */
#ifndef FOBRX_WEB_HTTP_GUARD_H
#define FOBRX_WEB_HTTP_GUARD_H

#include <netinet/in.h>
#include <pthread.h>
#include <stdbool.h>

enum {
    MOST_HOST_NAMES = 16,
    THROTTLE_BUCKETS = 64
};

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

/* "PORT", "ADDRESS:PORT" or "[IPV6]:PORT", where the address is 127.0.0.1 unless given. */
bool address_parse(const char *text, socket_address *address);

/* 127.0.0.1 or ::1. */
bool address_is_localhost(const socket_address *address);

typedef struct {
    socket_address address;
    const char *password; /* or null */
    const char *host_names[MOST_HOST_NAMES];
    size_t host_name_count;
} access_rules;

typedef struct {
    const access_rules *rules;
    pthread_mutex_t lock;
    double forgiven_s[THROTTLE_BUCKETS]; /* when each bucket's wrong passwords will be forgotten */
} guard;

/* Each header is null where the request lacks it. */
typedef struct {
    const socket_address *client;
    const char *host;
    const char *origin;
    const char *fetch_site; /* Sec-Fetch-Site; null for the page itself, to which others may link */
    const char *password;
} visitor;

typedef enum {
    GUARD_ADMITS,
    GUARD_FOREIGN_HOST,
    GUARD_FOREIGN_ORIGIN,
    GUARD_NEEDS_PASSWORD,
    GUARD_THROTTLES
} guard_verdict;

void guard_init(guard *self, const access_rules *rules);
void guard_destroy(guard *self);

/* `now_s` is on the monotonic clock. Any thread may ask. */
guard_verdict guard_judge(guard *self, const visitor *who, double now_s);

#endif
