/* The codes that a Broadlink hub learns: a type, a repeat count, a 16-bit length, and that many
 * bytes of runs, from a pulse on. A run is a byte of ticks, or a zero and then 16 bits. */
#include <ctype.h>
#include <resolv.h>
#include <string.h>

#include "sources/file/pasted/packet.h"

#define TICK_US 32.84

enum {
    TYPE_433_MHZ = 0xb2,
    TYPE_315_MHZ = 0xd7,
    TYPE_RM4 = 0xb1, /* whose runs follow a frequency */
    RM4_MARK = 0xc0, /* in place of the repeat count */
    FREQUENCY_BYTES = 4,
    LONGEST_CODE_BYTES = 4096, /* a hub's packets hold less; most hashes claim more */
    GROUP_CHARACTERS = 4,
    GROUP_BYTES = 3
};

typedef struct {
    const char *at;
    bool is_base64;
    unsigned char group[GROUP_BYTES];
    size_t group_start, group_end;
} byte_source;

/* People drop the padding, and JSON may escape the slashes. */
static void decode_group(byte_source *in)
{
    char text[] = "AAAA";
    size_t length = 0;
    for (; length < GROUP_CHARACTERS; length++) {
        in->at += strncmp(in->at, "\\/", 2) == 0;
        if (!isalnum((unsigned char)*in->at) && *in->at != '+' && *in->at != '/') {
            break;
        }
        text[length] = *in->at++;
    }
    bool decoded = b64_pton(text, in->group, sizeof in->group) == GROUP_BYTES;
    in->group_start = 0;
    in->group_end = decoded ? length * GROUP_BYTES / GROUP_CHARACTERS : 0;
}

/* -1 at the end. */
static long next_byte(byte_source *in)
{
    if (!in->is_base64) {
        return read_hex(&in->at, 2);
    }
    if (in->group_start == in->group_end) {
        decode_group(in);
    }
    return in->group_start < in->group_end ? in->group[in->group_start++] : -1;
}

static packet_status read_runs(byte_source *in, long byte_count, run_queue *queue, run_list *runs)
{
    runs->starts_with_pulse = true;
    while (byte_count > 0) {
        long ticks = next_byte(in);
        byte_count--;
        if (ticks == 0 && byte_count >= 2) {
            long high = next_byte(in);
            long low = next_byte(in);
            ticks = low < 0 ? -1 : 256 * high + low;
            byte_count -= 2;
        }
        if (ticks < 0) {
            return PACKET_CUT;
        }
        add_run(queue, runs, (double)ticks * TICK_US);
    }
    return PACKET_WHOLE;
}

static packet_status read_code(const char **at, bool is_base64, run_queue *queue, run_list *runs)
{
    byte_source in = {.at = *at, .is_base64 = is_base64};
    long type = next_byte(&in);
    if (type != TYPE_433_MHZ && type != TYPE_315_MHZ && type != TYPE_RM4) {
        return PACKET_NONE;
    }
    long repeats = next_byte(&in);
    long byte_count = next_byte(&in);
    byte_count += 256 * next_byte(&in);
    if (byte_count < FEWEST_RUNS || byte_count > LONGEST_CODE_BYTES) {
        return PACKET_NONE;
    }
    for (int i = 0; (type == TYPE_RM4 || repeats == RM4_MARK) && i < FREQUENCY_BYTES; i++) {
        next_byte(&in);
        byte_count--;
    }
    packet_status status = read_runs(&in, byte_count, queue, runs);
    if (status == PACKET_CUT && runs->count < FEWEST_RUNS) {
        return PACKET_NONE; /* a word or an address that happens to start alike */
    }
    *at = in.at;
    return status;
}

packet_status read_broadlink_hex(const char **at, run_queue *queue, run_list *runs)
{
    return read_code(at, false, queue, runs);
}

packet_status read_broadlink_base64(const char **at, run_queue *queue, run_list *runs)
{
    return read_code(at, true, queue, runs);
}
