#include "sources/file/signature.h"

#include <ctype.h>
#include <string.h>

#include "sources/file/pmt.h"
#include "sources/file/reader.h"
#include "sources/file/text.h"
#include "support/numeric.h"

#define MAGIC(text) text, sizeof(text) - 1
/* Of random bytes, 39 and 24 in a hundred are. */
#define PRINTABLE_SHARE 0.85
#define ALPHANUMERIC_SHARE 0.4

enum {
    SHORTEST_CODE = 24,
    TEXT_PEEK_SIZE = 2048
};

static const struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *advice;
} foreign_files[] = {
    {0, MAGIC("\x1f\x8b\x08"), "a file compressed with gzip: unpack it, or pipe it through zcat"},
    {0, MAGIC("\xfd\x37zXZ"), "a file compressed with xz: unpack it, or pipe it through xzcat"},
    {0, MAGIC("\x28\xb5\x2f\xfd"),
     "a file compressed with zstd: unpack it, or pipe it through zstdcat"},
    {4, MAGIC("1AY&SY"), "a file compressed with bzip2: unpack it, or pipe it through bzcat"},
    {0, MAGIC("\x04\x22\x4d\x18"),
     "a file compressed with lz4: unpack it, or pipe it through lz4cat"},
    {26, MAGIC("\x07\0\0\0version"), SIGROK_ADVICE}, /* a zip archive's first entry */
    {0, MAGIC("PK\x03\x04"), "a compressed zip archive: unpack it first"},
    {0, MAGIC("7z\xbc\xaf\x27\x1c"), "a compressed 7z archive: unpack it first"},
    {0, MAGIC("Rar!\x1a\x07"), "a compressed RAR archive: unpack it first"},
    {257, MAGIC("ustar"), "a tar archive, as a .sigmf file is: unpack it with tar -xf"},
    {0, MAGIC("fLaC"), "compressed FLAC audio: convert it to WAV"},
    {0, MAGIC("OggS\0"), "compressed Ogg audio: convert it to WAV"},
    {0, MAGIC("ID3\x03\0"), "compressed MP3 audio: convert it to WAV"},
    {0, MAGIC("ID3\x04\0"), "compressed MP3 audio: convert it to WAV"},
    {0, MAGIC("\x89PNG"), "a PNG picture, not a recording"},
    {0, MAGIC("%PDF-"), "a PDF document, not a recording"},
    {0, MAGIC("\177ELF"), "a program, not a recording"},
    {0, MAGIC("\x93NUMPY"), "a NumPy array: write its samples raw, with tofile()"},
    {0, MAGIC("version https://git-lfs"), "a Git LFS pointer: fetch the file with git lfs pull"}};

static bool has_magic(const byte_stream *stream, size_t offset, const char *magic, size_t length)
{
    return stream_available(stream) >= offset + length &&
           memcmp(stream_data(stream) + offset, magic, length) == 0;
}

static bool is_wav(const byte_stream *stream)
{
    return has_magic(stream, 8, MAGIC("WAVE")) &&
           (has_magic(stream, 0, MAGIC("RIFF")) || has_magic(stream, 0, MAGIC("RIFX")) ||
            has_magic(stream, 0, MAGIC("RF64")));
}

/* Quiet cu8 is all "}~" and high bytes, so text must also be mostly ASCII, and have words. */
static bool is_text(const char *start)
{
    size_t length = 0, ascii = 0, breaks = 0;
    for (; *start; start++) {
        unsigned char character = (unsigned char)*start;
        length += (character & 0xc0) != 0x80;
        if (iscntrl(character) && !isspace(character)) {
            return false;
        }
        ascii += character < 0x80;
        breaks += isspace(character) || character == ',';
    }
    return breaks > 0 && 4 * ascii >= 3 * length;
}

/* Serial logs hold colour codes and line noise, and a packed code is one long word. */
bool is_mostly_text(const byte_stream *stream)
{
    char start[TEXT_PEEK_SIZE];
    text_peek(stream, start, sizeof start);
    size_t end = strlen(start);
    while (end > 0 && start[end - 1] == TEXT_PEEK_ZERO) {
        end--;
    }
    size_t length = 0, printable = 0, alphanumeric = 0;
    for (size_t i = 0; i < end; i++) {
        unsigned char character = (unsigned char)start[i];
        length += (character & 0xc0) != 0x80;
        printable += isprint(character) || isspace(character);
        alphanumeric += isalnum(character) != 0;
    }
    return length >= SHORTEST_CODE && printable >= PRINTABLE_SHARE * length &&
           alphanumeric >= ALPHANUMERIC_SHARE * length;
}

static file_kind kind_of_lines(char *start)
{
    char *rest;
    for (char *line = strtok_r(start, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        line += strspn(line, " \t");
        if (value_of_key(line, "Filetype") || value_of_key(line, "RAW_Data") ||
            value_of_key(line, "Bit_RAW")) {
            return KIND_FLIPPER;
        }
        if (starts_with(line, ";pulse data") || starts_with(line, ";ook ") ||
            starts_with(line, ";fsk ")) {
            return KIND_RTL433_PULSES;
        }
    }
    return KIND_RAW;
}

file_kind read_signature(const byte_stream *stream, const char **advice)
{
    if (is_wav(stream)) {
        return KIND_WAV;
    }
    if (pmt_starts_header(stream_data(stream), stream_available(stream))) {
        return KIND_GNURADIO_META;
    }
    if (sdriq_starts_header(stream)) {
        return KIND_SDRIQ;
    }
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++) {
        if (has_magic(stream, foreign_files[i].offset, foreign_files[i].magic,
                      foreign_files[i].length)) {
            *advice = foreign_files[i].advice;
            return KIND_FOREIGN;
        }
    }
    char start[TEXT_PEEK_SIZE];
    text_peek(stream, start, sizeof start);
    bool text = is_text(start);
    if (start[0] == '{' && strstr(start, "\"core:")) {
        return KIND_SIGMF_META;
    }
    file_kind kind = kind_of_lines(start);
    return kind == KIND_RAW && text ? KIND_TEXT : kind;
}
