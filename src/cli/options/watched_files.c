#include "cli/options/watched_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fobrx/makes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/terminal/messages.h"

typedef struct watched_path {
    struct watched_path *next;
    uint64_t digest;
    char path[];
} watched_path;

static watched_path *first;
static bool includes_pipe;

/* A step of FNV-1a, on whole words. */
static uint64_t mix(uint64_t digest, uint64_t value)
{
    return (digest ^ value) * 0x100000001b3U;
}

/* The change time moves with every write, rename and chmod. 0 for what is no regular file. */
static uint64_t digest_file(int folder, const char *path)
{
    struct stat facts;
    if (fstatat(folder, path, &facts, 0) != 0 || !S_ISREG(facts.st_mode)) {
        return 0;
    }
    const uint64_t digest = mix(mix(1, facts.st_ino), (uint64_t)facts.st_size);
    return mix(mix(digest, (uint64_t)facts.st_ctim.tv_sec), (uint64_t)facts.st_ctim.tv_nsec);
}

static uint64_t digest_path(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return digest_file(AT_FDCWD, path);
    }
    uint64_t sum = 0; /* which the order of the entries does not change */
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fobrx_is_make_file_name(entry->d_name)) {
            sum += digest_file(dirfd(folder), entry->d_name);
        }
    }
    closedir(folder);
    return sum;
}

void watch_path(const char *path)
{
    const size_t size = strlen(path) + 1;
    watched_path *added = malloc(sizeof *added + size);
    if (!added) {
        say_warning("out of memory; a change to %s will need a restart", path);
        return;
    }
    struct stat facts;
    includes_pipe |= stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
    added->next = first;
    added->digest = digest_path(path);
    memcpy(added->path, path, size);
    first = added;
}

void forget_watched_paths(void)
{
    while (first) {
        watched_path *next = first->next;
        free(first);
        first = next;
    }
    includes_pipe = false;
}

uint64_t watched_paths_change(void)
{
    uint64_t all = 1;
    bool has_changed = false;
    for (const watched_path *each = first; each; each = each->next) {
        const uint64_t digest = digest_path(each->path);
        has_changed |= digest != each->digest;
        all = mix(all, digest);
    }
    return has_changed ? all << 1U | 1U : 0;
}

bool watched_paths_include_pipe(void)
{
    return includes_pipe;
}
