/* What both fake radios receive, and how a test steers and watches them. All by environment:
 *
 *   FAKE_RADIO_DIR       holds capture.cu8, which plays in a loop; log, which gets "KEY VALUE"
 *                        lines; and, for as long as the radio is absent, a file named unplugged
 *                        Where there is one, the likes of capture-433.cu8 plays in that MHz
 *   FAKE_RADIO_RETUNE_S  how long the old frequency goes on after a retune; 0 if not set
 *   FAKE_RADIO_SPEED     times real time; 1 if not set
 *   FAKE_RADIO_FAULT     the name of a fault, which each fake lists
 *   FAKE_RADIO_FAULT_AT  for a fault of the stream, the sample before which it strikes, once */
#ifndef FOBRX_TESTS_LIVE_FAKES_AIR_H
#define FOBRX_TESTS_LIVE_FAKES_AIR_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

double air_setting(const char *variable, double otherwise);
void air_log(const char *key, double value);
void air_log_text(const char *key, const char *value);

bool air_has_fault(const char *name);
bool air_fault_strikes(const char *name);
bool air_is_unplugged(void);
void air_unplug(void);

/* Any thread may retune. */
void air_tune(double freq_hz);

/* The next sample is taken now. Logs "origin", the monotonic time of sample 0. */
void air_start(double rate_hz);

/* Seconds since the next `count` samples were complete; negative until then. */
double air_lateness_s(size_t count, double rate_hz);
void air_sleep(double seconds);

/* With null for `cu8` the samples are lost. Logs "second" for each one of the stream. */
void air_take(unsigned char *cu8, size_t count, double rate_hz);

#ifdef __cplusplus
}
#endif

#endif
