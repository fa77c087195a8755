#include "web/model/recent_samples.h"

#include <sys/mman.h>

#include "sources/radio/radio.h"
#include "station/fates.h"
#include "support/numeric.h"

/* All the pages hold this much time, which is some 25 presses, unless that takes more memory. */
#define KEPT_S 16.0
#define MOST_KEPT_BYTES (256.0 * 1024 * 1024)

typedef struct {
    uint64_t first, end;
} sample_range;

static size_t page_samples(const source *radio)
{
    const double most = MOST_KEPT_BYTES / (double)fobrx_input_size(radio->input);
    return (size_t)ceil(fmin(KEPT_S * radio->sample_rate_hz, most) / SAMPLE_PAGES);
}

static uint64_t sample_at(const source *radio, double time_s)
{
    return (uint64_t)llround(fmax(time_s, 0) * radio->sample_rate_hz);
}

static sample_range with_margins(const source *radio, time_range burst)
{
    return (sample_range){sample_at(radio, burst.from_s - BURST_MARGIN_S),
                          sample_at(radio, burst.to_s + BURST_MARGIN_S)};
}

static sample_page *page_holding(recent_samples *self, uint64_t sample)
{
    for (sample_page *page = self->pages; page < self->pages + self->count; page++) {
        if (sample >= page->first_sample && sample - page->first_sample < page->count) {
            return page;
        }
    }
    return NULL;
}

/* The least recently used of the kind that has more pages, so that interference cannot push the
 * presses out, nor a busy sensor a fob that fails to decode. Null if memory ran out. */
static sample_page *free_page(recent_samples *self, const source *radio)
{
    self->page_bytes = page_samples(radio) * fobrx_input_size(radio->input);
    if (self->count < SAMPLE_PAGES) {
        /* Faulting new memory in piece by piece would cost a tenth of what the receiver does. */
        char *samples = mmap(NULL, self->page_bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (samples == MAP_FAILED) {
            return NULL;
        }
        self->pages[self->count].samples = samples;
        return &self->pages[self->count++];
    }
    sample_page *stalest[2] = {NULL, NULL};
    size_t decoded = 0;
    for (sample_page *page = self->pages; page < self->pages + SAMPLE_PAGES; page++) {
        sample_page **rival = &stalest[page->is_decoded];
        *rival = !*rival || page->last_use < (*rival)->last_use ? page : *rival;
        decoded += page->is_decoded;
    }
    return stalest[2 * decoded > SAMPLE_PAGES];
}

/* Pages lie on a fixed grid, except that a stretch's first starts with the stretch. */
static void fill_page(recent_samples *self, const source *radio, double center_hz,
                      uint64_t first_sample, uint64_t end_sample)
{
    sample_page *page = page_holding(self, first_sample);
    if (!page && (page = free_page(self, radio))) {
        *page = (sample_page){.stretch = self->stretch,
                              .first_sample = first_sample,
                              .center_hz = center_hz,
                              .samples = page->samples};
    }
    if (!page) {
        return;
    }
    const uint64_t next = first_sample + page->count;
    page->count += radio_recall(radio, next, (size_t)(end_sample - next),
                                page->samples + page->count * fobrx_input_size(radio->input));
    page->last_use = page->count > 0 ? ++self->use_count : 0;
}

static void copy_range(recent_samples *self, const source *radio, double center_hz,
                       sample_range wanted)
{
    const size_t size = page_samples(radio);
    const uint64_t end = LESSER(wanted.end, radio_position(radio));
    for (uint64_t start = GREATER(wanted.first, self->stretch_start) / size * size; start < end;
         start += size) {
        fill_page(self, radio, center_hz, GREATER(start, self->stretch_start), start + size);
    }
}

void recent_keep(recent_samples *self, const source *radio, double center_hz, time_range burst)
{
    const sample_range wanted = with_margins(radio, burst);
    copy_range(self, radio, center_hz, wanted);
    if (self->owed_from >= self->owed_until) {
        self->owed_from = radio_position(radio);
    }
    self->owed_until = GREATER(self->owed_until, wanted.end);
}

void recent_catch_up(recent_samples *self, const source *radio, double center_hz)
{
    if (self->owed_from < self->owed_until) {
        copy_range(self, radio, center_hz, (sample_range){self->owed_from, self->owed_until});
        self->owed_from = radio_position(radio);
    }
}

void recent_take_gap(recent_samples *self, const source *radio, double now_s)
{
    self->stretch++;
    self->stretch_start = sample_at(radio, now_s);
    self->owed_until = 0;
}

static bool overlaps(const sample_page *page, sample_range range)
{
    return page->count > 0 && page->first_sample < range.end &&
           range.first < page->first_sample + page->count;
}

void recent_mark_decoded(recent_samples *self, const source *radio, time_range burst)
{
    const sample_range kept = with_margins(radio, burst);
    for (sample_page *page = self->pages; page < self->pages + self->count; page++) {
        page->is_decoded |= overlaps(page, kept);
    }
}

/* The page that holds a sample, if that joins on to `page`. */
static sample_page *neighbour(recent_samples *self, const sample_page *page, uint64_t sample)
{
    sample_page *found = page_holding(self, sample);
    return found && found->stretch == page->stretch ? found : NULL;
}

excerpt *recent_excerpt(recent_samples *self, const source *radio, time_range burst)
{
    const sample_range wanted = with_margins(radio, burst);
    /* Of a long burst, the end is what is still kept. */
    const double core_s = burst.to_s - fmin(range_length_s(burst) / 2, BURST_MARGIN_S);
    sample_page *page = page_holding(self, sample_at(radio, core_s));
    for (sample_page *earlier = page; earlier;
         earlier = page->first_sample > wanted.first ? neighbour(self, page, page->first_sample - 1)
                                                     : NULL) {
        page = earlier;
    }
    if (!page) {
        return NULL;
    }
    uint64_t next = GREATER(wanted.first, page->first_sample);
    excerpt *piece = excerpt_create(radio, (double)next / radio->sample_rate_hz);
    while (piece && page && next < wanted.end) {
        const uint64_t end = LESSER(wanted.end, page->first_sample + page->count);
        const size_t offset = (size_t)(next - page->first_sample) * fobrx_input_size(radio->input);
        piece->base.center_freq_hz = page->center_hz;
        page->last_use = ++self->use_count;
        const bool has_room = excerpt_append(piece, page->samples + offset, (size_t)(end - next));
        next = end;
        page = has_room ? neighbour(self, page, next) : NULL;
    }
    return piece;
}

void recent_clear(recent_samples *self)
{
    for (size_t at = 0; at < self->count; at++) {
        munmap(self->pages[at].samples, self->page_bytes);
    }
}
