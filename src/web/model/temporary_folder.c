#include "web/model/temporary_folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool temporary_folder_create(temporary_folder *self)
{
    const char *parent = getenv("TMPDIR");
    snprintf(self->path, sizeof self->path, "%s/fobrx-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(self->path)) {
        self->path[0] = '\0';
    }
    return self->path[0];
}

path_text temporary_path(const temporary_folder *self, const char *name)
{
    path_text path;
    snprintf(path.text, sizeof path.text, "%s/%.255s", self->path, name);
    return path;
}

void temporary_folder_remove(temporary_folder *self)
{
    DIR *folder = opendir(self->path);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));) {
            unlinkat(dirfd(folder), entry->d_name, 0); /* which fails for . and .. */
        }
        closedir(folder);
        rmdir(self->path);
    }
    self->path[0] = '\0';
}
