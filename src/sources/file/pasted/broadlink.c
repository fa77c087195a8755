/* The codes that a Broadlink hub learns: a type, a repeat count, a 16-bit length, and that many
 * bytes of runs, from a pulse on. A run is a byte of ticks, or a zero and then 16 bits. */
#include <ctype.h>
#include <resolv.h>
#include <string.h>

#include "sources/file/pasted/packet.h"
#include "support/numeric.h"

#define TICK_US (8192.0 / 269)

enum {
    RM4_MARK = 0xc0, /* in place of the repeat count */
    FREQUENCY_BYTES = 4,
    HEADER_BYTES = 4,
    LONGEST_CODE_BYTES = 4096, /* a hub's packets hold less; most hashes claim more */
    LONGEST_SYMBOL_US = 3000,
    GROUP_CHARACTERS = 4,
    GROUP_BYTES = 3
};

typedef struct {
    long byte;
    bool has_frequency; /* before its runs */
} code_type;

static const code_type rf_types[] = {{0xb2, false}, {0xd7, false}, {0x78, false},
                                     {0x79, false}, {0xb0, true},  {0xb1, true}};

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

static void reverse(int32_t *us, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const int32_t first = us[i];
        us[i] = us[count - 1 - i];
        us[count - 1 - i] = first;
    }
}

/* A frame starts after a long gap, or with a long sync pulse. The list is taken as a ring. */
static bool starts_frame(const run_list *runs, const longest_runs *longest, size_t pulse)
{
    const size_t marker = (pulse + runs->count - longest->parity) % runs->count;
    return (float)runs->us[marker] * ALIKE_RATIO > (float)longest->us;
}

/* A learnt code is one period of a loop, and may start in mid-frame. Rotates it so that its two
 * ends make one frame again. A longer capture that the hub's memory cut short is no loop, and shows
 * it by ends that do not add up to a frame like its others. */
static void close_loop(run_list *runs)
{
    while (runs->count > 0 && runs->us[runs->count - 1] == 0) {
        runs->count--; /* padding that the length included */
    }
    const longest_runs longest = find_longest_runs(runs);
    if (runs->count < FEWEST_RUNS || runs->count % 2 == 1 || !longest.stand_out ||
        starts_frame(runs, &longest, 0)) {
        return;
    }
    size_t first = 0, last = 0;
    for (size_t pulse = 2; pulse < runs->count; pulse += 2) {
        last = starts_frame(runs, &longest, pulse) ? pulse : last;
        first = first ? first : last;
    }
    const size_t joined_runs = first + runs->count - last;
    size_t whole_frames = 0, like_joined = 0, like_start = 0;
    for (size_t start = first, pulse = first + 2; pulse <= last; pulse += 2) {
        if (starts_frame(runs, &longest, pulse)) {
            whole_frames++;
            like_joined += pulse - start == joined_runs;
            like_start += pulse - start == first;
            start = pulse;
        }
    }
    if (like_joined > 0 || (like_start == 0 && whole_frames < 2)) {
        reverse(runs->us, first);
        reverse(runs->us + first, runs->count - first);
        reverse(runs->us, runs->count);
    }
}

/* Of the random bytes of a hash that happens to start alike, fewer than half are this short. */
static bool has_short_runs(const run_list *runs)
{
    size_t short_count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        short_count += runs->us[i] <= LONGEST_SYMBOL_US;
    }
    return runs->count >= FEWEST_RUNS && 4 * short_count >= 3 * runs->count;
}

static const code_type *find_type(long byte)
{
    for (size_t i = 0; i < COUNT_OF(rf_types); i++) {
        if (rf_types[i].byte == byte) {
            return &rf_types[i];
        }
    }
    return NULL;
}

static packet_status read_code(const char **at, bool is_base64, run_queue *queue, run_list *runs)
{
    byte_source in = {.at = *at, .is_base64 = is_base64};
    const code_type *type = find_type(next_byte(&in));
    if (!type) {
        return PACKET_NONE;
    }
    long repeats = next_byte(&in);
    long byte_count = next_byte(&in);
    byte_count += 256 * next_byte(&in);
    if (byte_count < FEWEST_RUNS || byte_count > LONGEST_CODE_BYTES) {
        return PACKET_NONE;
    }
    for (int i = 0; (type->has_frequency || repeats == RM4_MARK) && i < FREQUENCY_BYTES; i++) {
        next_byte(&in);
        byte_count--;
    }
    packet_status status = read_runs(&in, byte_count, queue, runs);
    if (status == PACKET_WHOLE) {
        close_loop(runs);
    } else if (!has_short_runs(runs)) {
        return PACKET_NONE;
    }
    *at = in.at;
    return status;
}

/* Types 78 and 79 start as "780, 1560, ..." does. But hex is one long word, or a word a byte. */
static bool is_decimal_list(const char *at)
{
    const size_t first_length = strspn(at, "0123456789");
    if (first_length < 2 || first_length >= 2 * (size_t)HEADER_BYTES ||
        isalpha((unsigned char)at[first_length])) {
        return false;
    }
    for (size_t i = 0; i < HEADER_BYTES; i++) {
        if (strspn(at, HEX_DIGITS) != 2) {
            return true;
        }
        at += 2 + strspn(at + 2, " ,");
    }
    return false;
}

packet_status read_broadlink_hex(const char **at, run_queue *queue, run_list *runs)
{
    return is_decimal_list(*at) ? PACKET_NONE : read_code(at, false, queue, runs);
}

packet_status read_broadlink_base64(const char **at, run_queue *queue, run_list *runs)
{
    return read_code(at, true, queue, runs);
}
