/* fobrx decode: prints the frames in recordings. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/pipeline.h"
#include "cli/recording.h"
#include "cli/shared_options.h"
#include "support/numeric.h"

typedef struct {
    file_options input;
    fobrx_config config;
    printer printer;
    int output_error; /* an errno value, which ends the whole run */
    const char *path;
} decoder;

static void on_record(const fobrx_record *record, void *user)
{
    decoder *self = user;
    if (!self->output_error) {
        clear_transient_line();
        self->output_error =
            print_record(&self->printer, record, &(record_origin){.file = self->path});
    }
}

static bool decode_file(decoder *self, const char *path)
{
    source *file = open_recording(path, &self->input);
    if (!file) {
        return false;
    }
    self->path = path;
    pipeline run = {.source = file, .config = self->config, .on_record = on_record, .user = self};
    while (!self->output_error && pipeline_step(&run)) {
    }
    bool complete = pipeline_finish(&run);
    if (!complete) {
        say_error("%s: %s", recording_name(path), run.error);
    }
    file->close(file);
    return complete;
}

int decode_command(int argc, char **argv)
{
    decoder self = {.config = FOBRX_CONFIG_INIT};
    print_style style = PRINT_TEXT;
    const option_group groups[] = {
        {"Input (a flag beats metadata, which beats the file's name)", input_options, &self.input},
        {"Decoding (inferred unless given)", decoding_options, &self.config},
        {"Output", printing_options, &style}};
    const command_syntax syntax = {
        .name = "decode",
        .operands = "FILE...",
        .description = "Prints the frames in recordings. \"-\" is standard input.",
        .examples = "  fobrx decode g001_433.92M_250k.cu8\n"
                    "  fobrx decode -s 2M -F json recording.cfile\n"
                    "  rtl_sdr -f 433.92M -s 250k - | fobrx decode --format cu8 -s 250k -",
        .groups = groups,
        .group_count = COUNT_OF(groups)};
    int file_count;
    int status;
    if (!parse_options(&syntax, argc, argv, &file_count, &status)) {
        return status;
    }
    if (file_count == 0) {
        return usage_error(syntax.name, "name a recording, or - for standard input");
    }
    self.printer = standard_printer(style);
    self.printer.name_files = file_count > 1;
    self.output_error = print_header(&self.printer);
    for (int i = 1; i <= file_count && !self.output_error; i++) {
        if (!decode_file(&self, argv[i])) {
            status = EXIT_FAILURE;
        }
    }
    return self.output_error ? report_output_error(self.output_error) : status;
}
