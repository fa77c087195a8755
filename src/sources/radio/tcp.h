/* The little of TCP that the rtl_tcp client needs. Nothing here waits without a limit. */
#ifndef FOBRX_SOURCES_RADIO_TCP_H
#define FOBRX_SOURCES_RADIO_TCP_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Tries each address of the host. Returns a socket, or -1 with a phrase in `reason` and the cause
 * in errno. */
int tcp_connect(const char *host, const char *port, bool (*stop_requested)(void),
                const char **reason);

/* Waits DRIVER_WAIT_S at most. Returns the bytes read, which may be 0, or -1 once closed. */
ssize_t tcp_receive(int socket_fd, void *bytes, size_t most);

/* For a few bytes, which always fit the socket's buffer. */
bool tcp_send(int socket_fd, const void *bytes, size_t count);

#endif
