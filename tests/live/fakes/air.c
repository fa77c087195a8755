#include "air.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Only the thread that streams touches these. */
static uint64_t position;
static double position_s; /* when the sample at `position` is taken */
static bool fault_has_struck;
static int heard_mhz;
static double retuning_s; /* of the stream, since `heard_mhz` was left */

static atomic_int tuned_mhz;

static int open_in_folder(const char *name, int flags)
{
    const char *folder = getenv("FAKE_RADIO_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "/nonexistent", name);
    return open(path, flags, 0666);
}

double air_setting(const char *variable, double otherwise)
{
    const char *text = getenv(variable);
    return text ? strtod(text, NULL) : otherwise;
}

void air_log_text(const char *key, const char *value)
{
    int log = open_in_folder("log", O_WRONLY | O_CREAT | O_APPEND);
    if (log >= 0) {
        dprintf(log, "%s %s\n", key, value);
        close(log);
    }
}

void air_log(const char *key, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    air_log_text(key, text);
}

bool air_has_fault(const char *name)
{
    const char *fault = getenv("FAKE_RADIO_FAULT");
    return fault && strcmp(fault, name) == 0;
}

bool air_fault_strikes(const char *name)
{
    bool strikes = !fault_has_struck && air_has_fault(name) &&
                   (double)position >= air_setting("FAKE_RADIO_FAULT_AT", 0);
    fault_has_struck |= strikes;
    return strikes;
}

bool air_is_unplugged(void)
{
    int marker = open_in_folder("unplugged", O_RDONLY);
    return marker >= 0 && close(marker) == 0;
}

void air_unplug(void)
{
    close(open_in_folder("unplugged", O_WRONLY | O_CREAT));
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double playing_time_s(double count, double rate_hz)
{
    return count / rate_hz / air_setting("FAKE_RADIO_SPEED", 1);
}

void air_tune(double freq_hz)
{
    tuned_mhz = (int)((freq_hz + 1e3) / 1e6); /* a PLL may fall just short of a whole MHz */
    air_log("freq", freq_hz);
}

void air_start(double rate_hz)
{
    heard_mhz = tuned_mhz;
    position_s = now_s();
    air_log("origin", position_s - playing_time_s((double)position, rate_hz));
}

double air_lateness_s(size_t count, double rate_hz)
{
    return now_s() - position_s - playing_time_s((double)count, rate_hz);
}

void air_sleep(double seconds)
{
    if (seconds > 0) {
        usleep((useconds_t)ceil(seconds * 1e6));
    }
}

static void read_capture(unsigned char *bytes, size_t length)
{
    char name[sizeof "capture--2147483648.cu8"];
    snprintf(name, sizeof name, "capture-%d.cu8", heard_mhz);
    int capture = open_in_folder(name, O_RDONLY);
    capture = capture >= 0 ? capture : open_in_folder("capture.cu8", O_RDONLY);
    off_t size = capture >= 0 ? lseek(capture, 0, SEEK_END) : 0;
    for (size_t done = 0; done < length;) {
        off_t offset = size > 0 ? (off_t)(2 * position + done) % size : 0;
        ssize_t count = pread(capture, bytes + done, length - done, offset);
        if (count <= 0) {
            perror("the fake radio has no capture.cu8");
            abort();
        }
        done += (size_t)count;
    }
    close(capture);
}

void air_take(unsigned char *cu8, size_t count, double rate_hz)
{
    const int wanted_mhz = tuned_mhz;
    if (retuning_s >= air_setting("FAKE_RADIO_RETUNE_S", 0)) {
        heard_mhz = wanted_mhz;
    }
    retuning_s = heard_mhz == wanted_mhz ? 0 : retuning_s + (double)count / rate_hz;
    if (cu8) {
        read_capture(cu8, 2 * count);
    }
    double second = floor((double)(position + count) / rate_hz);
    if (second > floor((double)position / rate_hz)) {
        air_log("second", second);
    }
    position += count;
    position_s += playing_time_s((double)count, rate_hz);
}
