#include "sources/radio/chatter.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    COLLECT_BYTES = 4096
};

/* There is one standard error to a process, so there is one of these. */
static struct {
    FILE *real_stream;
    int pipe_out;
    void (*on_line)(const char *line);
} diversion;

FILE *chatter_divert(void (*on_line)(const char *line))
{
    /* Left closed, its number would go to a recording or a socket, and the messages with it. */
    if (fcntl(STDERR_FILENO, F_GETFD) < 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    }
    int real = fcntl(STDERR_FILENO, F_DUPFD, STDERR_FILENO + 1);
    if (real < 0) {
        return stderr;
    }
    FILE *stream = fdopen(real, "w");
    if (!stream) {
        close(real);
        return stderr;
    }
    int ends[2];
    if (pipe(ends) != 0) {
        fclose(stream);
        return stderr;
    }
    setvbuf(stream, NULL, _IONBF, 0);
    /* A full pipe must lose chatter, and never hold up the thread that captures. */
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    dup2(ends[1], STDERR_FILENO);
    close(ends[1]);
    diversion.real_stream = stream;
    diversion.pipe_out = ends[0];
    diversion.on_line = on_line;
    return stream;
}

bool chatter_collect(const char *phrase)
{
    bool heard = false;
    char text[COLLECT_BYTES + 1];
    ssize_t length = 0;
    fflush(stderr); /* some of librtlsdr's messages end without a line break */
    while (diversion.real_stream && (length = read(diversion.pipe_out, text, COLLECT_BYTES)) > 0) {
        text[length] = '\0';
        heard = heard || (phrase && strstr(text, phrase));
        char *rest = text;
        while (diversion.on_line && rest) {
            const char *line = strsep(&rest, "\n");
            if (line[0] != '\0') {
                diversion.on_line(line);
            }
        }
    }
    return heard;
}

void chatter_restore(void)
{
    if (diversion.real_stream) {
        chatter_collect(NULL);
        dup2(fileno(diversion.real_stream), STDERR_FILENO);
        fclose(diversion.real_stream);
        close(diversion.pipe_out);
        diversion.real_stream = NULL;
        clearerr(stderr);
    }
}
