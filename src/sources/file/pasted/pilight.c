/* pilight's pulse trains, which OpenMQTTGateway also prints: "c:011002;p:350,1050,10850@". Each
 * digit is the index of a width in microseconds. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/packet.h"
#include "sources/file/text.h"

enum {
    MOST_WIDTHS = 10
};

packet_status read_pilight_train(const char **at, run_queue *queue, run_list *runs)
{
    if (!starts_with(*at, "c:")) {
        return PACKET_NONE;
    }
    const char *indices = *at + strlen("c:");
    size_t run_count = strspn(indices, "0123456789");
    if (!starts_with(indices + run_count, ";p:")) {
        return PACKET_NONE;
    }
    double widths_us[MOST_WIDTHS];
    size_t width_count = 0;
    *at = indices + run_count + strlen(";p:");
    while (width_count < MOST_WIDTHS && isdigit((unsigned char)**at)) {
        char *end;
        widths_us[width_count++] = (double)strtoul(*at, &end, 10);
        *at = end + strspn(end, ", ");
    }
    for (size_t i = 0; i < run_count; i++) {
        size_t index = (size_t)(indices[i] - '0');
        if (index >= width_count) {
            return PACKET_DAMAGED;
        }
        add_run(queue, runs, widths_us[index]);
    }
    return PACKET_WHOLE;
}
