#include "station/subscriber.h"

bool subscribers_add(subscriber_list *list, subscriber *added)
{
    if (added) {
        added->next = list->first;
        list->first = added;
    }
    return added != NULL;
}

void subscribers_begin(const subscriber_list *list)
{
    for (subscriber *each = list->first; each; each = each->next) {
        if (each->on_begin) {
            each->on_begin(each);
        }
    }
}

bool subscribers_have_failed(const subscriber_list *list)
{
    for (const subscriber *each = list->first; each; each = each->next) {
        if (each->has_failed && each->has_failed(each)) {
            return true;
        }
    }
    return false;
}

bool subscribers_close(subscriber_list *list)
{
    bool succeeded = true;
    while (list->first) {
        subscriber *closing = list->first;
        list->first = closing->next;
        succeeded &= !closing->close || closing->close(closing);
    }
    return succeeded;
}
