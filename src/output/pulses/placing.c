#include "output/pulses/placing.h"

#include "support/numeric.h"

/* A repeat whose length is further from its shape's is cut off, or holds more than the frame. */
#define LENGTH_RATIO 1.06F
/* A repeat that the receiver missed must match this share as well as those that it found. */
#define MATCH_SHARE 0.6

enum {
    NEIGHBOURS = 3
};

/* Frames may follow each other with no pause, and their limits are not exact. */
static bool is_free(const frame_layout *layout, interval when, double slack_s)
{
    for (size_t at = 0; at < layout->count; at++) {
        const interval other = layout->frames[at].when;
        if (when.start_s + slack_s < other.end_s && other.start_s + slack_s < when.end_s) {
            return false;
        }
    }
    return layout->count < MOST_PLACED_FRAMES;
}

static void place(frame_layout *layout, const frame_shape *shape, interval when)
{
    size_t at = layout->count++;
    for (; at > 0 && layout->frames[at - 1].when.start_s > when.start_s; at--) {
        layout->frames[at] = layout->frames[at - 1];
    }
    layout->frames[at] = (placed_frame){shape, when};
}

/* The correlation with a frame counts its gaps too, or any dense signal would match. */
static double correlation(const level_grid *grid, const frame_shape *shape, interval when)
{
    return 2 * grid_frame_nats(grid, shape, when) - grid_nats(grid, when);
}

/* A wrong first or last symbol moves a repeat's limit. So the length that the other repeats have is
 * tried too, from either limit. */
static interval best_limits(const level_grid *grid, const repeated_frame *sent, size_t index)
{
    const interval found = sent->repeats.at[index];
    interval best = found;
    for (size_t step = 1; step <= NEIGHBOURS && step < sent->repeats.count; step++) {
        const double length_s = interval_s(sent->repeats.at[(index + step) % sent->repeats.count]);
        const interval tried[] = {{found.start_s, found.start_s + length_s},
                                  {found.end_s - length_s, found.end_s}};
        for (size_t at = 0; at < COUNT_OF(tried); at++) {
            if (correlation(grid, &sent->shape, tried[at]) >
                correlation(grid, &sent->shape, best)) {
                best = tried[at];
            }
        }
    }
    return best;
}

static void place_known(frame_layout *layout, const level_grid *grid, const repeated_frame *sent,
                        interval extent)
{
    for (size_t at = 0; at < sent->repeats.count; at++) {
        const interval when = best_limits(grid, sent, at);
        const double middle_s = (when.start_s + when.end_s) / 2;
        if (middle_s >= extent.start_s && middle_s < extent.end_s &&
            within_ratio(interval_s(when), shape_length_s(&sent->shape), LENGTH_RATIO) &&
            is_free(layout, when, sent->shape.shortest_pulse_s)) {
            place(layout, &sent->shape, when);
        }
    }
}

typedef struct {
    const frame_shape *shape;
    double length_s;
    double least_nats, least_correlation;
} wanted_frame;

/* Places the best match that lies within `room`, if it is good enough. */
static bool place_best(frame_layout *layout, const level_grid *grid, const wanted_frame *wanted,
                       interval room)
{
    const double step_s = fmax(wanted->shape->shortest_pulse_s / 4, grid->cell_s);
    interval best = {0, 0};
    double most = wanted->least_correlation;
    for (size_t step = 0; (double)step * step_s + wanted->length_s <= interval_s(room); step++) {
        const double start_s = room.start_s + (double)step * step_s;
        const interval when = {start_s, start_s + wanted->length_s};
        const double nats = grid_frame_nats(grid, wanted->shape, when);
        if (nats > wanted->least_nats && 2 * nats - grid_nats(grid, when) > most) {
            most = 2 * nats - grid_nats(grid, when);
            best = when;
        }
    }
    const bool found = interval_s(best) > 0 && layout->count < MOST_PLACED_FRAMES;
    if (found) {
        place(layout, wanted->shape, best);
    }
    return found;
}

static void place_missed(frame_layout *layout, const level_grid *grid, const frame_shape *shape)
{
    const interval extent = grid->when;
    wanted_frame wanted = {.shape = shape};
    double known = 0;
    for (const placed_frame *each = layout->frames; each < layout->frames + layout->count; each++) {
        if (each->shape == shape) {
            known++;
            wanted.length_s += interval_s(each->when);
            wanted.least_nats += MATCH_SHARE / 2 * grid_frame_nats(grid, shape, each->when);
            wanted.least_correlation += MATCH_SHARE * correlation(grid, shape, each->when);
        }
    }
    if (known == 0 || wanted.least_nats <= 0) {
        return;
    }
    wanted = (wanted_frame){shape, wanted.length_s / known, wanted.least_nats / known,
                            wanted.least_correlation / known};
    for (size_t next = 0; next <= layout->count;) {
        const interval room = {next > 0 ? layout->frames[next - 1].when.end_s : extent.start_s,
                               next < layout->count ? layout->frames[next].when.start_s
                                                    : extent.end_s};
        next += !place_best(layout, grid, &wanted, room);
    }
}

void place_frames(const transmission *whole, const level_grid *grid, interval extent,
                  frame_layout *layout)
{
    layout->count = 0;
    for (const repeated_frame *sent = whole->frames; sent; sent = sent->next) {
        place_known(layout, grid, sent, extent);
    }
    for (const repeated_frame *sent = whole->frames; sent; sent = sent->next) {
        place_missed(layout, grid, &sent->shape);
    }
}
