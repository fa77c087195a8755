/* The decoding thread's side of a radio: the duration, the count of lost samples, reconnecting. */
#include "sources/radio/radio.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/radio/state.h"
#include "sources/radio/stream_clock.h"
#include "support/numeric.h"

/* The ring holds a second of samples, within these bounds. The least is 3.5 s of a fast dongle. */
#define RING_S 1.0
#define RING_LEAST_BYTES (16.0 * 1024 * 1024)
#define RING_MOST_BYTES (128.0 * 1024 * 1024)

#define RETRY_S 1.0        /* between attempts to reconnect */
#define LOSS_NOTICE_S 5.0  /* at least this long between two notices of lost samples */
#define HOP_BACKLOG_S 0.04 /* more that is unread may hold the start of a press */
#define SILENCE_S 1.0      /* longer than any radio takes between two blocks */
#define HOP_PATIENCE_S 2.0 /* for a caller to catch up; then the radio moves on ahead of it */
#define FIRST_BLOCK_S 0.2  /* for a whole block to arrive, which sets the stream's clock */

/* Says why it is waiting, once for each reason. */
static void notice_wait(radio *self, const char *fault)
{
    if (strcmp(fault, self->noticed_fault) != 0) {
        snprintf(self->noticed_fault, sizeof self->noticed_fault, "%s", fault);
        self->settings.warn(fault);
        self->settings.inform("waiting for the radio");
    }
}

static void notice_losses(radio *self)
{
    uint64_t lost = self->lost_samples - self->noticed_lost_samples;
    if (lost == 0 || monotonic_s() < self->next_loss_notice_s) {
        return;
    }
    char text[SOURCE_ERROR_SIZE];
    snprintf(text, sizeof text,
             "lost %llu samples (%.3f s): the computer, the disk or the terminal "
             "fell behind the radio",
             (unsigned long long)lost, (double)lost / self->tuning.sample_rate_hz);
    self->settings.warn(text);
    self->noticed_lost_samples = self->lost_samples;
    self->next_loss_notice_s = monotonic_s() + LOSS_NOTICE_S;
}

static source_event fail(radio *self, const char *fault)
{
    snprintf(self->base.error, sizeof self->base.error, "%s", fault);
    return SOURCE_LOST;
}

static void take_tuning(radio *self, const radio_tuning *tuning)
{
    if (tuning->note && tuning->note != self->tuning.note) {
        self->settings.inform(tuning->note);
    }
    self->tuning = *tuning;
}

source_event radio_resume(radio *self, radio_driver *driver)
{
    if (driver->tuning.sample_rate_hz != self->tuning.sample_rate_hz) {
        driver->close(driver);
        return fail(self, "the radio came back with another sample rate");
    }
    take_tuning(self, &driver->tuning);
    ring_mark_loss(self->ring);
    if (!reader_start(&self->reader, driver, self->ring, self->settings.stop_requested)) {
        return fail(self, self->reader.fault);
    }
    self->outage_gap_due = true;
    return SOURCE_TIMEOUT;
}

/* Said when samples flow, not on opening: a server may greet and hang up once a second. */
static void notice_return(radio *self)
{
    char text[SOURCE_ERROR_SIZE];
    snprintf(text, sizeof text, "reconnected to %s", self->tuning.name);
    self->settings.inform(text);
    self->noticed_fault[0] = '\0';
}

/* The stream's clock follows a radio that trickles, so the time spent waiting for it counts too. */
static bool is_time_up(const radio *self)
{
    if (self->position == 0) {
        return monotonic_s() >= self->first_sample_due_s;
    }
    const double left_s = (double)(self->end_sample - self->position) / self->tuning.sample_rate_hz;
    return self->silent_s >= left_s || monotonic_s() >= ring_time_of(self->ring, self->end_sample);
}

static source_event try_reconnecting(radio *self)
{
    if (self->reader.fault[0] != '\0') {
        notice_wait(self, self->reader.fault);
        self->reader.fault[0] = '\0';
    }
    if (self->settings.stop_requested()) {
        return SOURCE_END;
    }
    if (is_time_up(self)) {
        return self->position == 0 ? fail(self, self->noticed_fault) : SOURCE_END;
    }
    if (monotonic_s() < self->next_attempt_s) {
        sleep_s(DRIVER_WAIT_S);
        return SOURCE_TIMEOUT;
    }
    char error[SOURCE_ERROR_SIZE];
    radio_driver *driver = NULL;
    radio_status status = driver_open(&self->settings, &driver, error);
    self->next_attempt_s = monotonic_s() + RETRY_S;
    if (status == RADIO_OK) {
        return radio_resume(self, driver);
    }
    if (status == RADIO_BAD_SETTING) {
        return fail(self, error);
    }
    if (!self->settings.stop_requested()) {
        notice_wait(self, error);
    }
    return SOURCE_TIMEOUT;
}

static source_event on_reader_end(radio *self, source_block *block)
{
    reader_stop(&self->reader);
    if (self->reader.fault[0] == '\0') {
        return SOURCE_END;
    }
    if (!self->settings.reconnect && !self->settings.outlasts_loss) {
        return fail(self, self->reader.fault);
    }
    /* A break makes the receiver give up the last press now, before the fault is mentioned. */
    self->next_attempt_s = monotonic_s() + RETRY_S;
    *block = (source_block){NULL, 0};
    return SOURCE_GAP;
}

static source_event give_discarded(radio *self, source_block *block)
{
    *block =
        (source_block){NULL, (size_t)LESSER(self->hop_samples, self->end_sample - self->position)};
    self->position += block->count;
    return SOURCE_GAP;
}

static source_event arrive(radio *self, source_block *block)
{
    const bool retuned = self->reader.retuned_sample != UINT64_MAX;
    self->hopping = false;
    self->base.center_freq_hz = retuned ? self->reader.retune_hz : self->settings.center_freq_hz;
    self->base.band = (self->base.band + 1) % self->settings.hop_count;
    return give_discarded(self, block);
}

/* From the request until the radio has settled, samples belong to neither band. */
static source_event discard_until_retuned(radio *self, source_block *block)
{
    for (;;) {
        const uint64_t retuned_sample = self->reader.retuned_sample;
        const uint64_t position = self->position + self->hop_samples;
        if (position >= retuned_sample) {
            return arrive(self, block);
        }
        const size_t most = (size_t)LESSER(retuned_sample - position, SIZE_MAX);
        const source_event event = ring_read(self->ring, most, DRIVER_WAIT_S, block);
        if (event == SOURCE_TIMEOUT) {
            return event;
        }
        if (event == SOURCE_END) {
            return arrive(self, block);
        }
        self->hop_samples += block->count;
    }
}

static void note_unbroken(radio *self, size_t count)
{
    if (self->unbroken.end_sample != self->position) {
        self->unbroken.first_sample = self->position;
        self->unbroken.first_index = ring_block_index(self->ring);
    }
    self->unbroken.end_sample = self->position + count;
}

static source_event read_samples(radio *self, source_block *block)
{
    size_t most = (size_t)ceil(DRIVER_WAIT_S * self->tuning.sample_rate_hz);
    if (self->hopping) {
        most = (size_t)LESSER(most, self->leave_sample - self->position);
    }
    source_event event = ring_read(self->ring, most, DRIVER_WAIT_S, block);
    if (event == SOURCE_END) {
        return on_reader_end(self, block);
    }
    if (event != SOURCE_TIMEOUT) {
        if (self->position == 0 || self->outage_gap_due) {
            self->first_hop_s = monotonic_s() + FIRST_BLOCK_S;
        }
        block->count = (size_t)LESSER(block->count, self->end_sample - self->position);
        const bool was_retuning = self->outage_gap_due && !self->noticed_fault[0];
        if (event == SOURCE_SAMPLES) {
            note_unbroken(self, block->count);
        } else if (!was_retuning) {
            self->lost_samples += block->count;
            self->noticed_lost_samples += self->outage_gap_due ? block->count : 0;
        }
        self->position += block->count;
        if (self->outage_gap_due && !was_retuning) {
            notice_return(self);
        }
        self->outage_gap_due = false;
    }
    return event;
}

/* The duration is over before the silence is long enough to be a stall. */
static source_event end_in_silence(radio *self)
{
    char text[SOURCE_ERROR_SIZE];
    snprintf(text, sizeof text, "%s had sent no samples for %.0f s when the duration ended",
             self->tuning.name, self->silent_s);
    if (self->position == 0) {
        return fail(self, text);
    }
    self->settings.warn(text);
    return SOURCE_END;
}

static void count_silence(radio *self, double waited_s)
{
    const uint64_t arrived = ring_position(self->ring);
    const double given_s = (double)(arrived - self->arrived) / self->tuning.sample_rate_hz;
    self->silent_s = fmax(0, self->silent_s + fmin(waited_s, DRIVER_LONGEST_WAIT_S) - given_s);
    self->arrived = arrived;
}

static source_event read_connected(radio *self, source_block *block)
{
    if (self->silent_s >= SILENCE_S && ring_waiting(self->ring) == 0 && is_time_up(self)) {
        return end_in_silence(self);
    }
    self->hop_due_sample = self->hop_was_asked ? self->hop_due_sample : 0;
    self->hop_was_asked = false;
    return self->hopping && self->position >= self->leave_sample
               ? discard_until_retuned(self, block)
               : read_samples(self, block);
}

static source_event read_radio(source *base, source_block *block)
{
    radio *self = (radio *)base;
    notice_losses(self);
    if (self->position >= self->end_sample) {
        return SOURCE_END;
    }
    if (self->retune_gap_due) {
        self->retune_gap_due = false;
        base->center_freq_hz = self->tuning.center_freq_hz;
        return give_discarded(self, block);
    }
    const double before_s = monotonic_s();
    const source_event event =
        self->reader.running ? read_connected(self, block) : try_reconnecting(self);
    count_silence(self, monotonic_s() - before_s);
    return event;
}

static void close_radio(source *base)
{
    radio *self = (radio *)base;
    reader_stop(&self->reader);
    ring_destroy(self->ring);
    free(self);
}

static radio_status wait_for_driver(radio *self, radio_driver **driver, char *error)
{
    const radio_settings *settings = &self->settings;
    for (;;) {
        radio_status status = driver_open(settings, driver, error);
        if (status != RADIO_UNAVAILABLE || !settings->reconnect || settings->stop_requested()) {
            return status;
        }
        notice_wait(self, error);
        for (double retry_s = monotonic_s() + RETRY_S; monotonic_s() < retry_s;) {
            if (settings->stop_requested() || monotonic_s() >= self->first_sample_due_s) {
                return status;
            }
            sleep_s(DRIVER_WAIT_S);
        }
    }
}

static radio_status start_capture(radio *self, radio_driver *driver, char *error)
{
    take_tuning(self, &driver->tuning);
    driver_leave_out_unreachable(&self->settings, &self->tuning);
    double rate_hz = self->tuning.sample_rate_hz;
    self->base = (source){.read = read_radio,
                          .close = close_radio,
                          .input = self->tuning.input,
                          .sample_rate_hz = rate_hz,
                          .center_freq_hz = self->tuning.center_freq_hz};
    double duration_samples = ceil(self->settings.duration_s * rate_hz);
    bool ends = duration_samples > 0 && duration_samples < (double)INT64_MAX;
    self->end_sample = ends ? (uint64_t)duration_samples : UINT64_MAX;
    self->noticed_fault[0] = '\0';

    size_t sample_size = fobrx_input_size(self->tuning.input);
    double bytes = CLAMPED(RING_S * rate_hz * sample_size, RING_LEAST_BYTES, RING_MOST_BYTES);
    self->ring_s = bytes / (double)sample_size / rate_hz;
    self->ring = ring_create(sample_size, (size_t)bytes / sample_size, rate_hz);
    if (!self->ring) {
        driver->close(driver);
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    if (!reader_start(&self->reader, driver, self->ring, self->settings.stop_requested)) {
        return driver_fail(RADIO_UNAVAILABLE, error, "%s", self->reader.fault);
    }
    return RADIO_OK;
}

radio_status radio_open(const radio_settings *settings, source **opened, char *error)
{
    radio *self = calloc(1, sizeof *self);
    if (!self) {
        return driver_fail(RADIO_UNAVAILABLE, error, "out of memory");
    }
    self->settings = *settings;
    self->first_sample_due_s =
        settings->duration_s > 0 ? monotonic_s() + settings->duration_s : INFINITY;
    radio_driver *driver = NULL;
    radio_status status = wait_for_driver(self, &driver, error);
    if (status == RADIO_OK) {
        status = start_capture(self, driver, error);
    }
    if (status != RADIO_OK) {
        close_radio(&self->base);
        return status;
    }
    *opened = &self->base;
    return RADIO_OK;
}

const radio_settings *radio_get_settings(const source *opened)
{
    return &((const radio *)opened)->settings;
}

const radio_tuning *radio_get_tuning(const source *opened)
{
    return &((const radio *)opened)->tuning;
}

uint64_t radio_position(const source *opened)
{
    return ((const radio *)opened)->position;
}

uint64_t radio_lost_samples(const source *opened)
{
    return ((const radio *)opened)->lost_samples;
}

double radio_backlog_s(const source *opened)
{
    const radio *self = (const radio *)opened;
    const uint64_t waiting = ring_waiting(self->ring);
    return (double)LESSER(waiting, self->end_sample - self->position) / self->tuning.sample_rate_hz;
}

double radio_ring_s(const source *opened)
{
    return ((const radio *)opened)->ring_s;
}

bool radio_is_connected(const source *opened)
{
    return ((const radio *)opened)->reader.running;
}

const char *radio_fault(const source *opened)
{
    return ((const radio *)opened)->noticed_fault;
}

size_t radio_recall(const source *opened, uint64_t first_sample, size_t most, void *samples)
{
    const radio *self = (const radio *)opened;
    if (first_sample < self->unbroken.first_sample || first_sample >= self->unbroken.end_sample) {
        return 0;
    }
    const size_t count = (size_t)LESSER(most, self->unbroken.end_sample - first_sample);
    const uint64_t index = self->unbroken.first_index + first_sample - self->unbroken.first_sample;
    return ring_recall(self->ring, index, count, samples) ? count : 0;
}

void radio_hop(source *opened)
{
    radio *self = (radio *)opened;
    if (self->hopping || !self->reader.running || self->outage_gap_due ||
        monotonic_s() < self->first_hop_s) {
        return;
    }
    const double rate_hz = self->tuning.sample_rate_hz;
    const uint64_t arrived = ring_position(self->ring);
    const uint64_t unread = arrived - self->position + ring_in_transit(self->ring);
    self->hop_was_asked = true;
    self->hop_due_sample = self->hop_due_sample ? self->hop_due_sample : self->position;
    if ((double)unread > HOP_BACKLOG_S * rate_hz &&
        (double)(self->position - self->hop_due_sample) < HOP_PATIENCE_S * rate_hz) {
        return;
    }
    self->hop_due_sample = 0;
    self->leave_sample = arrived;
    /* A radio that is lost on the way comes back on the new frequency. */
    self->settings.center_freq_hz =
        self->settings.hop_freqs_hz[(opened->band + 1) % self->settings.hop_count];
    self->hopping = true;
    self->hop_samples = 0;
    reader_retune(&self->reader, self->settings.center_freq_hz);
}

double radio_age_s(const source *opened, uint64_t sample)
{
    return monotonic_s() - ring_time_of(((const radio *)opened)->ring, sample);
}

struct timespec radio_utc_of(const source *opened, uint64_t sample)
{
    double taken_s = ring_time_of(((const radio *)opened)->ring, sample);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double shift_s = (double)now.tv_nsec * 1e-9 + taken_s - monotonic_s();
    double whole_s = floor(shift_s);
    return (struct timespec){now.tv_sec + (time_t)whole_s, (long)((shift_s - whole_s) * 1e9)};
}
