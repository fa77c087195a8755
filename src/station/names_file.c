#include "station/names_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "station/folders.h"

#define NAME "names.json"
#define DRAFT_NAME NAME ".new"

names_file names_file_in(const char *folder)
{
    const char *of_service = getenv("STATE_DIRECTORY"); /* systemd's, a list with colons */
    const char *of_user = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    names_file file = {"", ""};
    if (folder) {
        snprintf(file.folder, sizeof file.folder, "%s", folder);
    } else if (of_service && *of_service) {
        snprintf(file.folder, sizeof file.folder, "%.*s", (int)strcspn(of_service, ":"),
                 of_service);
    } else if (of_user && *of_user == '/') {
        snprintf(file.folder, sizeof file.folder, "%s/fobrx", of_user);
    } else if (home && *home) {
        snprintf(file.folder, sizeof file.folder, "%s/.local/state/fobrx", home);
    } else {
        return file;
    }
    snprintf(file.path, sizeof file.path, "%s/" NAME, file.folder);
    return file;
}

json_t *names_file_read(const names_file *file, document_error *error)
{
    error->name = file->path;
    if (access(file->path, F_OK) != 0) {
        document_fail(error, 0, "out of memory");
        return page_names_empty();
    }
    json_error_t fault;
    json_t *names = json_load_file(file->path, JSON_REJECT_DUPLICATES, &fault);
    if (!names) {
        document_fail(error, fault.line > 0 ? (size_t)fault.line : 0, "%s", fault.text);
    } else if (!page_names_check(names, error)) {
        json_decref(names);
        return NULL;
    }
    return names;
}

/* Only its owner may read the folder or the file, since a fixed code opens a gate. */
int names_file_lock(const names_file *file)
{
    errno = file->folder[0] ? make_folders(file->folder, 0700) : ENOENT;
    const int folder = errno ? -1 : open(file->folder, O_RDONLY | O_DIRECTORY);
    if (folder >= 0 && flock(folder, LOCK_EX) != 0) {
        close(folder);
        return -1;
    }
    return folder;
}

static int write_draft(int folder, const json_t *names)
{
    const int descriptor = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream) {
        return errno;
    }
    const bool is_written = json_dumpf(names, stream, JSON_INDENT(2)) == 0 &&
                            fputc('\n', stream) != EOF && fflush(stream) == 0 &&
                            fsync(descriptor) == 0;
    const int error = is_written ? 0 : errno;
    return fclose(stream) != 0 && !error ? errno : error;
}

int names_file_write(int lock, const json_t *names)
{
    int error = write_draft(lock, names);
    if (!error && renameat(lock, DRAFT_NAME, lock, NAME) != 0) {
        error = errno;
    }
    if (error) {
        unlinkat(lock, DRAFT_NAME, 0);
    } else {
        fsync(lock); /* the rename is an entry in the folder */
    }
    return error;
}
