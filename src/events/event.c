#include "events/event.h"

const char *event_type_name(event_type type)
{
    static const char *const names[EVENT_TYPE_COUNT] = {
        [EVENT_PRESS] = "press", [EVENT_HOLD] = "hold", [EVENT_RELEASE] = "release"};
    return names[type];
}
