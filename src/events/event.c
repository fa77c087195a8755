#include "events/event.h"

const char *event_type_name(event_type type)
{
    static const char *const names[EVENT_TYPE_COUNT] = {
        [EVENT_PRESS] = "press", [EVENT_HOLD] = "hold", [EVENT_RELEASE] = "release"};
    return names[type];
}

const char *event_name_for(event_type type, const named_button *named)
{
    return type == EVENT_PRESS && named && named->is_doorbell ? "ring" : event_type_name(type);
}
