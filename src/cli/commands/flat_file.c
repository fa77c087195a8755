#include "cli/commands/flat_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/terminal/messages.h"
#include "support/numeric.h"

static const char *const SIGMF_ENDINGS[] = {".sigmf-meta", ".sigmf-data", ".sigmf"};
/* Every reader would take these for something other than cf32. */
static const char *const FOREIGN_ENDINGS[] = {
    ".cu8",        ".cs8",        ".cu16", ".cs16",  ".cs32", ".cf64",       ".c8",
    ".c16",        ".s8",         ".s16",  ".f32",   ".data", ".complex16u", ".complex16s",
    ".complex32u", ".complex32s", ".wav",  ".sdriq", ".sub",  ".ook"};

/* The ending of `path`, if it is one of these. */
static const char *ending_among(const char *path, const char *const *endings, size_t count)
{
    const char *ending = strrchr(path, '.');
    for (size_t at = 0; ending && at < count; at++) {
        if (strcasecmp(ending, endings[at]) == 0) {
            return ending;
        }
    }
    return NULL;
}

const char *flat_file_objection(const char *path)
{
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO)) {
        return "standard output is a terminal";
    }
    return ending_among(path, FOREIGN_ENDINGS, COUNT_OF(FOREIGN_ENDINGS))
               ? "the samples are cf32, so end the name in .cfile, .cf32, .complex or .sigmf-meta"
               : NULL;
}

static int open_sigmf(flat_file *file, int base_length, const source *input)
{
    char base[PATH_MAX];
    if (snprintf(base, sizeof base, "%.*s", base_length, file->path) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    const sigmf_header header = {.input = FOBRX_INPUT_CF32,
                                 .sample_rate_hz = input->sample_rate_hz,
                                 .center_freq_hz = input->center_freq_hz,
                                 .description = "Each burst levelled by fobrx flatten"};
    return sigmf_create(base, &header, &file->sigmf);
}

static int open_plain(flat_file *file)
{
    struct stat status;
    const bool holds_nothing =
        stat(file->path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
    file->stream = fopen(file->path, holds_nothing ? "wb" : "wbx");
    return file->stream ? 0 : errno;
}

bool flat_file_open(flat_file *file, const char *path, const source *input)
{
    *file = (flat_file){.path = path};
    if (strcmp(path, "-") == 0) {
        *file = (flat_file){.path = "standard output", .stream = stdout};
        return true;
    }
    const char *sigmf_ending = ending_among(path, SIGMF_ENDINGS, COUNT_OF(SIGMF_ENDINGS));
    const int error =
        sigmf_ending ? open_sigmf(file, (int)(sigmf_ending - path), input) : open_plain(file);
    if (error == EEXIST) {
        say_error("%s: %s there already, and flatten overwrites nothing", path,
                  sigmf_ending ? "its data or metadata is" : "it is");
    } else if (error) {
        say_error("%s: %s", path, strerror(error));
    }
    return !error;
}

void flat_file_write(flat_file *file, const float *iq, size_t count)
{
    if (file->error) {
        return;
    }
    if (file->sigmf) {
        file->error = sigmf_write(file->sigmf, iq, count);
    } else if (fwrite(iq, 2 * sizeof *iq, count, file->stream) < count ||
               fflush(file->stream) != 0) {
        file->error = errno;
    }
}

void flat_file_resume(flat_file *file, uint64_t next_sample, double center_freq_hz)
{
    if (file->sigmf && !file->error) {
        sigmf_retune(file->sigmf, center_freq_hz);
        file->error = sigmf_resume(file->sigmf, next_sample, NULL);
    }
}

bool flat_file_close(flat_file *file)
{
    int error = sigmf_close(file->sigmf);
    if (file->stream && file->stream != stdout && fclose(file->stream) != 0) {
        error = errno;
    }
    error = file->error ? file->error : error;
    if (error && file->stream == stdout) {
        report_output_error(error);
    } else if (error) {
        say_error("%s: %s; it is incomplete", file->path, strerror(error));
    }
    return !error;
}
