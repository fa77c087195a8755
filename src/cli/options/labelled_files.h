/* The operands of fobrx learn: FILE, LABEL=FILE, and either with @FROM-TO. */
#ifndef FOBRX_CLI_OPTIONS_LABELLED_FILES_H
#define FOBRX_CLI_OPTIONS_LABELLED_FILES_H

#include <limits.h>

#include "inspect/segment.h"

typedef struct {
    char path[PATH_MAX];
    time_range range;
    char label[PATH_MAX];
    bool has_own_label; /* the user gave it, and not the file's name or folder */
} labelled_file;

typedef struct {
    labelled_file *files; /* to free */
    size_t count;
} labelled_files;

/* Appends the operand's file, or the files of its wildcard, labelled by name unless it has a label.
 * False after saying what is wrong. */
bool labelled_files_add(labelled_files *list, const char *operand);

/* Where files of one name lie in different folders, either may stand for the button. */
typedef enum {
    LABELS_BY_NAME,   /* no name recurs in another folder */
    LABELS_BY_FOLDER, /* on/a.cu8 off/a.cu8 */
    LABELS_BY_EITHER  /* the same, where a folder holds several names */
} label_source;

label_source labelled_files_source(const labelled_files *list);

/* Relabels those that have no label of their own. */
void labelled_files_use_folders(labelled_files *list);

#endif
