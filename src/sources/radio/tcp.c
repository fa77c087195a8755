#include "sources/radio/tcp.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sources/radio/driver.h"
#include "sources/radio/stream_clock.h"

#define CONNECT_S 5.0 /* time for two lost SYNs */

static bool becomes_ready(int socket_fd, short events)
{
    struct pollfd watched = {.fd = socket_fd, .events = events};
    return poll(&watched, 1, (int)(DRIVER_WAIT_S * 1000)) > 0;
}

/* Returns 0 or an errno. */
static int connect_in_time(int socket_fd, const struct addrinfo *address,
                           bool (*stop_requested)(void))
{
    int on = 1;
    setsockopt(socket_fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (fcntl(socket_fd, F_SETFL, O_NONBLOCK) != 0 ||
        (connect(socket_fd, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS)) {
        return errno;
    }
    double give_up_s = monotonic_s() + CONNECT_S;
    while (!becomes_ready(socket_fd, POLLOUT)) {
        if (stop_requested()) {
            return EINTR;
        }
        if (monotonic_s() > give_up_s) {
            return ETIMEDOUT;
        }
    }
    int failure = 0;
    socklen_t size = sizeof failure;
    return getsockopt(socket_fd, SOL_SOCKET, SO_ERROR, &failure, &size) == 0 ? failure : errno;
}

int tcp_connect(const char *host, const char *port, bool (*stop_requested)(void),
                const char **reason)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    int unresolved = getaddrinfo(host, port, &hints, &addresses);
    if (unresolved) {
        *reason = gai_strerror(unresolved);
        errno = EHOSTUNREACH;
        return -1;
    }
    int socket_fd = -1;
    int failure = EHOSTUNREACH;
    for (const struct addrinfo *address = addresses; address && failure;
         address = address->ai_next) {
        socket_fd = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
        failure = socket_fd < 0 ? errno : connect_in_time(socket_fd, address, stop_requested);
        if (failure && socket_fd >= 0) {
            close(socket_fd);
        }
    }
    freeaddrinfo(addresses);
    *reason = strerror(failure);
    errno = failure;
    return failure ? -1 : socket_fd;
}

ssize_t tcp_receive(int socket_fd, void *bytes, size_t most)
{
    if (!becomes_ready(socket_fd, POLLIN)) {
        return 0;
    }
    ssize_t count = recv(socket_fd, bytes, most, 0);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
        return 0;
    }
    return count > 0 ? count : -1;
}

bool tcp_send(int socket_fd, const void *bytes, size_t count)
{
    return send(socket_fd, bytes, count, MSG_NOSIGNAL) == (ssize_t)count;
}
