/* Flipper Zero .sub files: "Key: value" headers, then "RAW_Data:" lines of signed microseconds,
 * or BinRAW's "Data_RAW:" lines. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pulse_text.h"
#include "sources/file/text.h"
#include "sources/quantity.h"

/* The CC1101's register MDMCFG2 holds the modulation in bits 6 to 4. */
enum {
    MODEM_REGISTER = 0x12,
    MODEM_OOK = 3
};

/* Pairs of a register and its value, in hex, up to register 0. */
static void read_custom_preset(char *text, pulse_headers *headers)
{
    for (unsigned long address; (address = strtoul(text, &text, 16)) != 0;) {
        unsigned long value = strtoul(text, &text, 16);
        if (address == MODEM_REGISTER) {
            headers->modulation =
                (value >> 4 & 7) == MODEM_OOK ? FOBRX_MODULATION_OOK : FOBRX_MODULATION_FSK;
        }
    }
}

static void read_header(file_reader *reader, char *line, pulse_headers *headers)
{
    const char *type = value_of_key(line, "Filetype");
    const char *protocol = value_of_key(line, "Protocol");
    const char *frequency = value_of_key(line, "Frequency");
    const char *preset = value_of_key(line, "Preset");
    char *registers = value_of_key(line, "Custom_preset_data");
    if (type && !mentions(type, "SubGhz")) {
        reader_fail(reader, "its type is '%.60s', not a Flipper SubGhz RAW file", type);
    } else if (protocol && starts_with(protocol, "BinRAW")) {
        headers->is_binraw = true;
    } else if (protocol && !starts_with(protocol, "RAW")) {
        reader_fail(reader,
                    "it is a Flipper key file, which holds a decoded %.40s key and no signal; "
                    "record with Read RAW instead",
                    protocol);
    } else if (frequency && !parse_written_quantity(frequency, &headers->freq_hz)) {
        reader_warn(reader, "ignoring the frequency '%.40s', which is not a number", frequency);
        headers->freq_hz = 0;
    } else if (preset) {
        bool shifts = mentions(preset, "FSK") || mentions(preset, "MSK");
        headers->modulation = shifts ? FOBRX_MODULATION_FSK : FOBRX_MODULATION_OOK;
    } else if (registers) {
        read_custom_preset(registers, headers);
    } else {
        read_binraw_header(reader, &headers->binraw, line);
    }
}

static char *read_line(file_reader *reader, char *line, pulse_headers *headers)
{
    line += strspn(line, "\"");
    char *timings = value_of_key(line, "RAW_Data");
    char *bytes = value_of_key(line, "Data_RAW");
    if (timings || bytes) {
        headers->is_binraw = bytes;
        return bytes ? bytes : timings;
    }
    if (isdigit((unsigned char)line[*line == '-' || *line == '+']) ||
        (headers->is_binraw && !line[strspn(line, "0123456789abcdefABCDEF ,;\"")])) {
        return line; /* an editor wrapped a long line */
    }
    read_header(reader, line, headers);
    return NULL;
}

bool open_flipper(file_reader *reader)
{
    static const pulse_dialect dialect = {"Flipper RAW", false, read_line};
    return open_pulse_text(reader, &dialect);
}
