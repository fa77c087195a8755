#include "web/model/shelf.h"

static void remove_at(shelf *self, size_t index)
{
    recording_free(self->items[index]);
    for (self->count--; index < self->count; index++) {
        self->items[index] = self->items[index + 1];
    }
}

void shelf_add(shelf *self, recording *added)
{
    size_t kept = 0;
    uint64_t kept_bytes = 0;
    for (size_t index = self->count; index-- > 0;) {
        if (self->items[index]->folder.path[0]) {
            kept_bytes += self->items[index]->dropped_bytes;
            if (++kept >= MOST_DROPPED_RECORDINGS || kept_bytes > MOST_DROPPED_BYTES) {
                remove_at(self, index);
            }
        }
    }
    added->id = ++self->last_id;
    self->items[self->count++] = added;
}

recording *shelf_find(const shelf *self, uint64_t id)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i]->id == id) {
            return self->items[i];
        }
    }
    return NULL;
}

void shelf_clear(shelf *self)
{
    while (self->count > 0) {
        remove_at(self, self->count - 1);
    }
}
